package dev.drover.placement;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.state.ChangeEvent.EdgeKind;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Map;

/**
 * Delays the queueing of copies whose kind is not yet listed on their edge, since they could only wait. Of a kind that
 * is new to an edge, one copy goes ahead and asks for the watch, and the listing wakes the others. They are only
 * delayed, so none can be left behind. Any thread may call it.
 */
public final class CacheWarmupDelay {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration PER_EDGE = Duration.ofMillis(15);

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final Map<EdgeKind, Boolean> sent;

    public CacheWarmupDelay(HubQueries hub, EdgeStateQueries edgeStates, Ticker ticker) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.sent = Caffeine.newBuilder()
                .ticker(ticker::nanos)
                .expireAfterWrite(Duration.ofSeconds(10))
                .executor(Runnable::run)
                .<EdgeKind, Boolean>build()
                .asMap();
    }

    /** How long a copy may wait for its kind's listing: zero if it needs none, or is the one to ask for it. */
    public Duration delayOf(CopyKey key) {
        return !hub.transport(key.edge()).hasAgent() && isPremature(key)
                ? SHORTEST.plus(PER_EDGE.multipliedBy(hub.edgeCount()))
                : Duration.ZERO;
    }

    private boolean isPremature(CopyKey key) {
        EdgeState edge = edgeStates.get(key.edge());
        if (!edge.isOpen()) {
            return edge.health().is(EdgeHealth.State.UNHEARD)
                    && hub.edge(key.edge()).isPresent();
        }
        Kind kind = key.object().kind();
        return edge.watched(kind)
                .map(watched -> watched.syncState().isPending())
                .orElseGet(() -> edge.discovery().find(kind).isPresent()
                        && sent.putIfAbsent(new EdgeKind(key.edge(), kind), true) != null);
    }
}
