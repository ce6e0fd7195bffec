package dev.drover.camel;

import dev.drover.hub.HubReader;
import dev.drover.model.CopyKey;
import dev.drover.store.Permits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Header;

/** The bean {@code withdrawals}: confirms, a batch at a time, that copies are unwanted. */
public final class WithdrawalBean {
    private final Permits permits;
    private final HubReader reader;

    WithdrawalBean(Permits permits, HubReader reader) {
        this.permits = permits;
        this.reader = reader;
    }

    public boolean needsPermit(@Header(Headers.COPY) CopyKey copy) {
        return permits.isNeeded(copy);
    }

    /** Permits the removal of those that a fresh read of the hub does not want either, and returns them all. */
    public CompletableFuture<List<CopyKey>> confirm(List<CopyKey> batch) {
        List<Permits.Due> due = permits.due(batch);
        if (due.isEmpty()) {
            return CompletableFuture.completedFuture(batch);
        }
        return reader.snapshot(due.stream().map(Permits.Due::source).toList()).thenApply(fresh -> {
            permits.grant(due, fresh);
            return batch;
        });
    }
}
