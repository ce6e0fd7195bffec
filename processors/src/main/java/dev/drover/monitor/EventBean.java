package dev.drover.monitor;

import dev.drover.core.CanonicalJson;
import dev.drover.core.MessageText;
import dev.drover.monitor.rules.ConditionEvents;
import dev.drover.spi.DialectSet;
import dev.drover.status.StatusBean;
import dev.drover.status.StatusReconciler;
import dev.drover.status.StatusWrite;
import dev.drover.status.StatusWriter;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;

/** The bean {@code events}: Kubernetes Events on policies and edges. */
public final class EventBean {
    private final DialectSet dialects;
    private final Clock clock;
    private final AtomicBoolean isRefused = new AtomicBoolean();

    public EventBean(DialectSet dialects, Clock clock) {
        this.dialects = dialects;
        this.clock = clock;
    }

    /** A write lands only on the version that it was computed from, so each change is told once, by any leader. */
    public List<CanonicalJson> ofWrite(
            @ExchangeProperty(StatusBean.WRITE) StatusReconciler.Decision.Write decided,
            @Header("DroverHubOutcome") StatusWriter.Verdict outcome) {
        StatusWrite write = decided.write();
        return outcome == StatusWriter.Verdict.WRITTEN
                        && dialects.reportingKinds()
                                .contains(write.object().key().kind())
                ? ConditionEvents.events(write.object(), write.status(), clock.instant())
                : List.of();
    }

    /** A line for the log, at the first of a run of refusals. */
    public List<String> news(StatusWriter.Result result) {
        boolean refused = result.verdict() == StatusWriter.Verdict.INVALID;
        return !isRefused.getAndSet(refused) && refused
                ? List.of(MessageText.oneLine("The hub takes no Events; status is not affected: " + result.detail()))
                : List.of();
    }
}
