package dev.drover.edge;

import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.ledger.Ledger;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The kinds that copies are waiting for on one edge. A need that no copy repeats lapses. */
final class PendingWatches {
    /** Longer than the longest wait between two attempts of a copy. */
    private static final Duration LIFE = Duration.ofSeconds(45);

    private record Need(Ledger.Entry entry, long time) {}

    private final Ticker ticker;
    private final Map<Kind, Need> needs = new ConcurrentHashMap<>();

    PendingWatches(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Says whether that is news. */
    boolean add(Kind kind, Ledger.Entry entry) {
        Need before = needs.put(kind, new Need(entry, ticker.nanos()));
        return before == null || !before.entry().equals(entry);
    }

    Map<Kind, Ledger.Entry> current() {
        needs.values().removeIf(need -> ticker.hasPassed(LIFE, need.time()));
        return needs.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().entry()));
    }

    void met(Kind kind, Ledger.Entry entry) {
        needs.computeIfPresent(kind, (same, need) -> need.entry().equals(entry) ? null : need);
    }
}
