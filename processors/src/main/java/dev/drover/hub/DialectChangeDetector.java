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

/** Has Drover start afresh once a dialect has been installed or removed, since nothing decided so far holds. */
public record DialectChangeDetector(HubQueries known, HubConnection hub, HubLedger ledger) {
    private static final Logger LOG = LoggerFactory.getLogger(DialectChangeDetector.class);

    public CompletableFuture<Void> restartIfChanged() {
        if (known.listing(Kind.DEFINITION).isComplete() && known.dialects().isOutdatedBy(known::get)) {
            startAfresh();
            return CompletableFuture.completedFuture(null);
        }
        List<String> staying = new ArrayList<>(known.dialects().names());
        boolean hasEnded = staying.removeAll(known.dialects().vacant().stream()
                .filter(this::hasLeftNoMark)
                .map(Dialect::name)
                .toList());
        return hasEnded
                ? InstalledDialects.note(ledger, staying).thenRun(this::startAfresh)
                : CompletableFuture.completedFuture(null);
    }

    private boolean hasLeftNoMark(OptionalDialect dialect) {
        return known.isSettled()
                && known.keys().flatMap(key -> known.get(key).stream()).noneMatch(dialect::hasMarkers);
    }

    private void startAfresh() {
        LOG.info("The hub's dialects have changed");
        hub.rewound();
    }
}
