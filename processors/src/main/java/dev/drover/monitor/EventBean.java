package dev.drover.monitor;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.hub.StatusWriter;
import dev.drover.monitor.rules.ConditionEvents;
import dev.drover.spi.DialectSet;
import dev.drover.status.StatusBean;
import dev.drover.status.StatusDecision;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;

/**
 * The bean {@code events}: turns a status write into Kubernetes Events on the policy or the EdgeCluster. The status
 * queue builds the Events, and the events queue records their outcomes one at a time.
 */
public final class EventBean {
    private final DialectSet dialects;
    private final Clock clock;
    private final AtomicBoolean wasLastRefused = new AtomicBoolean();

    public EventBean(DialectSet dialects, Clock clock) {
        this.dialects = dialects;
        this.clock = clock;
    }

    /** A write lands only on the version that it was computed from, so a change gives one Event, whoever leads. */
    public List<CanonicalJson> ofWrite(
            @ExchangeProperty(StatusBean.WRITE) StatusDecision.Write decided,
            @Header("DroverHubOutcome") StatusWriter.Outcome outcome) {
        HubObject object = decided.write().object();
        return outcome == StatusWriter.Outcome.WRITTEN
                        && dialects.reportingKinds().contains(object.key().kind())
                ? ConditionEvents.events(object, decided.write().status(), clock.instant())
                : List.of();
    }

    /** Records the hub's answer to an Event. Returns whether it begins a run of refusals, which is logged once. */
    public boolean recordOutcome(StatusWriter.Result result) {
        boolean isRefused = result.outcome() == StatusWriter.Outcome.INVALID;
        return !wasLastRefused.getAndSet(isRefused) && isRefused;
    }

    public String describeRefusal(StatusWriter.Result result) {
        return MessageText.oneLine("The hub takes no Events; status is not affected: " + result.detail());
    }
}
