package dev.drover.camel;

import dev.drover.hub.StatusDesk;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.model.Dialects;
import dev.drover.model.Document;
import dev.drover.model.Text;
import dev.drover.status.Transitions;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;

/** The bean {@code events}: Kubernetes Events on policies and edges. */
public final class EventBean {
    private final Dialects dialects;
    private final Clock clock;
    private final AtomicBoolean isRefused = new AtomicBoolean();

    EventBean(Dialects dialects, Clock clock) {
        this.dialects = dialects;
        this.clock = clock;
    }

    /** A write lands only on the version that it was computed from, so each change is told once, by any leader. */
    public List<Document> ofWrite(
            @ExchangeProperty(StatusBean.WRITE) StatusDesk.Decision.Write decided,
            @Header(Headers.OUTCOME) String outcome) {
        StatusWrite write = decided.write();
        return outcome.equals(StatusWriter.Verdict.WRITTEN.name())
                        && dialects.reportingKinds()
                                .contains(write.object().key().kind())
                ? Transitions.events(write.object(), write.status(), clock.instant())
                : List.of();
    }

    /** A line for the log, at the first of a run of refusals. */
    public List<String> news(StatusWriter.Result result) {
        boolean refused = result.verdict() == StatusWriter.Verdict.INVALID;
        return !isRefused.getAndSet(refused) && refused
                ? List.of(Text.oneLine("The hub takes no Events; status is not affected: " + result.detail()))
                : List.of();
    }
}
