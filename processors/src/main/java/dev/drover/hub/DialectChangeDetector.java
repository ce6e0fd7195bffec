package dev.drover.hub;

import dev.drover.core.Kind;
import dev.drover.spi.Dialect;
import dev.drover.spi.OptionalDialect;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bean {@code installedDialects}: restarts the pipeline once a dialect has been installed on the hub or removed
 * from it, since no earlier decision holds then.
 */
public record DialectChangeDetector(HubQueries hubCache, HubConnection hub, HubLedger ledger) {
    private static final Logger LOG = LoggerFactory.getLogger(DialectChangeDetector.class);

    public CompletableFuture<Void> restartIfChanged() {
        if (hubCache.syncState(Kind.CRD).isComplete() && hubCache.dialects().isOutdatedBy(hubCache::get)) {
            restart();
            return CompletableFuture.completedFuture(null);
        }
        List<String> staying = new ArrayList<>(hubCache.dialects().names());
        boolean hasEnded = staying.removeAll(hubCache.dialects().retiring().stream()
                .filter(this::hasLeftNoMetadata)
                .map(Dialect::name)
                .toList());
        return hasEnded
                ? InstalledDialects.recordInLedger(ledger, staying).thenRun(this::restart)
                : CompletableFuture.completedFuture(null);
    }

    private boolean hasLeftNoMetadata(OptionalDialect dialect) {
        return hubCache.hasSynced()
                && hubCache.keys().flatMap(key -> hubCache.get(key).stream()).noneMatch(dialect::hasMarkers);
    }

    private void restart() {
        LOG.info("The hub's dialects have changed");
        hub.restartPipeline();
    }
}
