package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutEventRulesTest {
    private final List<String> events = new ArrayList<>();
    private ObjectNode stored = complete(1);
    private Set<RolloutEventRules.Topic> announced = Set.of();

    private static ObjectNode status(int revision, ObjectNode... conditions) {
        ObjectNode status = Json.object();
        status.putArray("revisions").addObject().put("revision", revision);
        status.putObject("rollout");
        status.putArray("conditions").addAll(List.of(conditions));
        return status;
    }

    private static ObjectNode complete(int revision) {
        return status(
                revision,
                Conditions.of("Ready", true, "Ready", ""),
                Conditions.of("RollingOut", false, "Complete", ""));
    }

    /** As in a real status, the condition Ready repeats the wait's message if the rollout is why a copy is held. */
    private static ObjectNode waiting(int revision, int wave, String reason, String ofReady) {
        String message = "the rollout waits in wave " + wave + " for " + reason;
        ObjectNode status = status(
                revision,
                Conditions.of("Ready", false, ofReady, "1 of 3 copies are applied; " + message),
                Conditions.of("RollingOut", true, reason, message));
        status.withObject("/rollout/waiting")
                .put("reason", reason)
                .put("wave", wave)
                .put("message", message)
                .put("until", "2030-01-01T00:00:00Z");
        return status;
    }

    private static ObjectNode undone(int to) {
        ObjectNode status = status(
                3,
                Conditions.of("Ready", false, "RolledBack", "back"),
                Conditions.of("RolledBack", true, "Undo", "back"));
        status.putObject("rolledBack").put("from", 3).put("to", to);
        return status;
    }

    private void write(ObjectNode... statuses) {
        for (ObjectNode status : statuses) {
            RolloutEventRules.Decision decision = RolloutEventRules.decide(stored, status, announced);
            decision.notices()
                    .forEach(notice -> events.add(
                            (notice.isWarning() ? "Warning " : "Normal ") + Conditions.reason(notice.condition())));
            announced = decision.announced();
            stored = status;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Updating, Pending, Normal",
        "NotReady, NotReady, Normal",
        "Soak, Held, Normal",
        "Window, Held, Normal",
        "Approval, Held, Normal",
        "Unreachable, Held, Warning",
        "Blocked, Held, Warning",
        "Failed, RolloutFailed, Warning"
    })
    void aWaitGivesOneEvent(String reason, String ofReady, String type) {
        write(waiting(2, 1, reason, ofReady), waiting(2, 1, reason, ofReady));

        assertThat(events).containsExactly(type + " " + reason);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aThousandEdgesInTurnGiveEachReasonOnceInEachWave(int seed) {
        Random random = new Random(seed);
        for (int turn = 0; turn < 1000; turn++) {
            String reason = List.of("Updating", "NotReady", "Soak").get(random.nextInt(3));
            String ofReady = List.of("Pending", "NotReady", "Held", "Rejected").get(random.nextInt(4));
            write(waiting(2, 1 + random.nextInt(2), reason, ofReady));
        }

        assertThat(events)
                .hasSize(8)
                .containsOnly("Normal Updating", "Normal NotReady", "Normal Soak", "Warning Rejected");
    }

    @Test
    void anotherWaveAnotherRevisionAndTheEndOfAHaltAreAnnounced() {
        write(waiting(2, 1, "Soak", "Held"), waiting(2, 2, "Soak", "Held"), waiting(3, 2, "Soak", "Held"));
        write(waiting(3, 2, "Failed", "RolloutFailed"), waiting(3, 2, "Soak", "Held"), complete(3), complete(4));

        assertThat(String.join(", ", events))
                .isEqualTo("Normal Soak, Normal Soak, Normal Soak, Warning Failed, Normal Soak, Normal Ready,"
                        + " Normal Complete, Normal Complete");
    }

    @Test
    void aWindowThatNeverOpensIsAWarning() {
        ObjectNode status = waiting(2, 1, "Window", "Invalid");
        status.withObject("/rollout/waiting").remove("until");
        write(status);

        assertThat(events).containsExactly("Warning Invalid", "Warning Window");
    }

    @Test
    void eachUndoGivesOneWarning() {
        write(undone(2), undone(2), undone(1));

        assertThat(events).containsExactly("Warning Undo", "Warning Undo");
    }

    @Test
    void aHoldThatOutlastsTheRolloutIsAWarning() {
        ObjectNode suspended = complete(2);
        suspended.withArray("/conditions").set(0, Conditions.of("Ready", false, "Held", "the edge is suspended"));
        write(waiting(2, 1, "Soak", "Held"), suspended);

        assertThat(events).containsExactly("Normal Soak", "Warning Held", "Normal Complete");
    }

    @Test
    void aRolloutsHoldIsNoWarningThoughTheStatusShowsNoRolloutYet() {
        ObjectNode status = Json.object();
        status.putArray("conditions")
                .add(Conditions.of("Applied", false, "Held", "it would be created, but the rollout of shop waits"));

        assertThat(RolloutEventRules.decide(Json.object(), status, Set.of()).notices())
                .map(ConditionEvents.Notice::isWarning)
                .containsExactly(false);
    }
}
