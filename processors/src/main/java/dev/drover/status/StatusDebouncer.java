package dev.drover.status;

import dev.drover.core.EdgeHealth;
import dev.drover.core.Ticker;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Delays a status write while a change is on its way to the edges, so that the status does not flicker. The status
 * queue and the dialects' queues each have an instance, and call it for one key from one thread at a time.
 */
public final class StatusDebouncer {
    private static final Duration DEFAULT_WAIT = Duration.ofSeconds(2);

    /** Longer, since every copy on an edge is reconciled at once after the edge's first list. */
    private static final Duration WAIT_AFTER_LIST = Duration.ofSeconds(10);

    private static final Duration STARTUP_PERIOD = Duration.ofMinutes(2);

    private record Wait(long since, Duration span) {}

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final Ticker ticker;
    private final long startedAt;
    private final Duration startupGrace;
    private final Map<Object, Wait> waits = new ConcurrentHashMap<>();
    private final Map<Object, Long> knownWrongSince = new ConcurrentHashMap<>();
    private volatile boolean hasHubSynced;

    public StatusDebouncer(HubQueries hub, EdgeStateQueries edgeStates, Ticker ticker, Duration unreachableAfter) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.ticker = ticker;
        this.startedAt = ticker.nanos();
        this.startupGrace = unreachableAfter.plus(DEFAULT_WAIT);
    }

    /** Whether a status is to stay as it is for now, given the edges from which a change is awaited. */
    boolean shouldWait(Object key, boolean isChangeInFlight, Stream<String> edges) {
        hasHubSynced = hasHubSynced || hub.hasSynced();
        if (!isChangeInFlight) {
            forget(key);
            return false;
        }
        return shouldWait(key, !hasHubSynced || edges.anyMatch(this::awaitsFirstList));
    }

    /**
     * Whether a status is to stay as it is for now. A status that is known to be wrong waits only the default time,
     * even for an edge's first list.
     *
     * @param isKnownWrong whether an edge that has answered is not ready, and the stored status does not say so
     */
    public boolean shouldWait(
            Object key, boolean isChangeInFlight, Stream<String> edges, BooleanSupplier isKnownWrong) {
        boolean shouldWait = shouldWait(key, isChangeInFlight, edges);
        if (!shouldWait || !hub.hasSynced() || !isKnownWrong.getAsBoolean()) {
            knownWrongSince.remove(key);
            return shouldWait;
        }
        return !ticker.hasPassed(DEFAULT_WAIT, knownWrongSince.computeIfAbsent(key, same -> ticker.nanos()));
    }

    boolean awaitsFirstList(String edge) {
        return edgeStates.get(edge).health().is(EdgeHealth.State.UNHEARD)
                && hub.edge(edge).isPresent();
    }

    /**
     * Whether to go on waiting for a change.
     *
     * @param awaitsFirstList whether a server's first list is awaited. A server that answers may take longer over that
     *     than a lost one takes to count as unreachable
     */
    boolean shouldWait(Object key, boolean awaitsFirstList) {
        if (awaitsFirstList && isStartingUp()) {
            waits.put(key, new Wait(ticker.nanos(), WAIT_AFTER_LIST));
        }
        Wait wait = waits.computeIfAbsent(key, same -> new Wait(ticker.nanos(), DEFAULT_WAIT));
        return !ticker.hasPassed(wait.span(), wait.since()) || !ticker.hasPassed(startupGrace, startedAt);
    }

    /** Whether a status was last found to wait for the first list of an edge or of the hub. */
    boolean isAwaitingFirstList(Object key) {
        Wait wait = waits.get(key);
        return wait != null && wait.span().equals(WAIT_AFTER_LIST) && !ticker.hasPassed(DEFAULT_WAIT, wait.since());
    }

    /** Whether the first lists, and the first reconcile of each listed copy, may still be under way. */
    boolean isStartingUp() {
        return !ticker.hasPassed(STARTUP_PERIOD, startedAt);
    }

    public void forget(Object key) {
        waits.remove(key);
        knownWrongSince.remove(key);
    }
}
