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

/** Decides how long a status stays as it is while a change is on its way, so that it does not flicker. */
public final class StatusDebouncer {
    private static final Duration USUAL = Duration.ofSeconds(2);

    /** After a first listing, every copy on the edge is judged at once. */
    private static final Duration AFTER_LISTING = Duration.ofSeconds(10);

    private static final Duration LONGEST_LISTING = Duration.ofMinutes(2);

    private record Wait(long since, Duration span) {}

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final Ticker ticker;
    private final long startedAt;
    private final Duration startAllowance;
    private final Map<Object, Wait> waits = new ConcurrentHashMap<>();
    private final Map<Object, Long> knownWrongSince = new ConcurrentHashMap<>();
    private volatile boolean hasSettled;

    public StatusDebouncer(HubQueries hub, EdgeStateQueries edgeStates, Ticker ticker, Duration unreachableAfter) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.ticker = ticker;
        this.startedAt = ticker.nanos();
        this.startAllowance = unreachableAfter.plus(USUAL);
    }

    /** Whether an object's status is to stay as it is for now, given the edges that a change would be awaited from. */
    boolean lasts(Object key, boolean isInMotion, Stream<String> edges) {
        hasSettled = hasSettled || hub.isSettled();
        if (!isInMotion) {
            forget(key);
            return false;
        }
        return lasts(key, !hasSettled || edges.anyMatch(this::isListing));
    }

    /**
     * Likewise, but a status that is known to be wrong waits only the usual moment, also for an edge's first listing.
     *
     * @param isKnownWrong whether an edge that has answered is not ready, and the stored status does not say so
     */
    public boolean lasts(Object key, boolean isInMotion, Stream<String> edges, BooleanSupplier isKnownWrong) {
        boolean lasts = lasts(key, isInMotion, edges);
        if (!lasts || !hub.isSettled() || !isKnownWrong.getAsBoolean()) {
            knownWrongSince.remove(key);
            return lasts;
        }
        return !ticker.hasPassed(USUAL, knownWrongSince.computeIfAbsent(key, same -> ticker.nanos()));
    }

    boolean isListing(String edge) {
        return edgeStates.get(edge).health().is(EdgeHealth.State.UNHEARD)
                && hub.edge(edge).isPresent();
    }

    /**
     * Whether to go on waiting for a change.
     *
     * @param isListing whether it waits for a server's first listing. One that answers may take longer over that than
     *     a lost one takes to count as unreachable
     */
    boolean lasts(Object key, boolean isListing) {
        if (isListing && isEarly()) {
            waits.put(key, new Wait(ticker.nanos(), AFTER_LISTING));
        }
        Wait wait = waits.computeIfAbsent(key, same -> new Wait(ticker.nanos(), USUAL));
        return !ticker.hasPassed(wait.span(), wait.since()) || !ticker.hasPassed(startAllowance, startedAt);
    }

    /** Whether the first listings, and the first look at all that they show, may still be under way. */
    boolean isEarly() {
        return !ticker.hasPassed(LONGEST_LISTING, startedAt);
    }

    public void forget(Object key) {
        waits.remove(key);
        knownWrongSince.remove(key);
    }
}
