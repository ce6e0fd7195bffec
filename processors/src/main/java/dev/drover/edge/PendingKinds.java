package dev.drover.edge;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.ledger.Ledger;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Remembers the kinds that copies are waiting to have added to one edge's ledger and watched. Deliveries add kinds from
 * any thread, and the edge's probe removes them. A request that no copy repeats expires.
 */
final class PendingKinds {
    /** Longer than the longest backoff of a copy. */
    private static final Duration LIFETIME = Duration.ofSeconds(45);

    private record Request(Ledger.Entry entry, long time) {}

    private final Ticker ticker;
    private final Map<Kind, Request> requests = new ConcurrentHashMap<>();

    PendingKinds(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Returns whether the request is new. */
    boolean add(Kind kind, Ledger.Entry entry) {
        Request before = requests.put(kind, new Request(entry, ticker.nanos()));
        return before == null || !before.entry().equals(entry);
    }

    Map<Kind, Ledger.Entry> current() {
        requests.values().removeIf(request -> ticker.hasPassed(LIFETIME, request.time()));
        Map<Kind, Ledger.Entry> kinds = new HashMap<>();
        requests.forEach((kind, request) -> kinds.put(kind, request.entry()));
        return kinds;
    }

    Map<Kind, Ledger.Entry> servedBy(ApiDiscovery discovery) {
        return current().entrySet().stream()
                .filter(each -> discovery.serves(each.getKey(), each.getValue().version()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    boolean isAnyUnserved(ApiDiscovery discovery) {
        return current().entrySet().stream()
                .anyMatch(
                        each -> !discovery.serves(each.getKey(), each.getValue().version()));
    }

    void remove(Kind kind, Ledger.Entry entry) {
        requests.computeIfPresent(kind, (same, request) -> request.entry().equals(entry) ? null : request);
    }
}
