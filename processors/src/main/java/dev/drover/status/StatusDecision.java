package dev.drover.status;

import dev.drover.core.HeaderCases;
import dev.drover.core.WireName;
import dev.drover.hub.StatusWrite;
import dev.drover.spi.HubWrite;
import java.time.Duration;

/** What {@code routes/status.yaml} is to do about the status of one hub object. */
@HeaderCases("DroverStatusDecision")
public sealed interface StatusDecision {
    @WireName("None")
    record None() implements StatusDecision {}

    /** A change is on its way to the edges. Saying so at once would make the status flicker on every edit. */
    @WireName("Wait")
    record Wait() implements StatusDecision {}

    /** A user's route or a hub controller writes the status, and has this much longer to bring it up to date. */
    @WireName("Recheck")
    record Recheck(Duration delay) implements StatusDecision {}

    /** Write a status. The next status is delayed for {@code pause}, unless it says that the object is ready. */
    @WireName("Write")
    record Write(StatusWrite write, Duration pause) implements StatusDecision {}

    /** A hub controller keeps writing the status, and is to be added to the ConfigMap {@code status-controllers}. */
    @WireName("Yield")
    record Yield(HubWrite.Write listing, String notice) implements StatusDecision {}
}
