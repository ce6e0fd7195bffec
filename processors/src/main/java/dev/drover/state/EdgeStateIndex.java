package dev.drover.state;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.UnsearchedKinds;
import dev.drover.report.rules.ListingFailure;
import dev.drover.spi.EdgeAllowance;
import dev.drover.state.EdgeState.Watched;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The {@link EdgeState} of every edge by name, and how long each edge has been failing. The transports and the edge
 * watches write it from their own threads under its lock, and any thread may read it without one.
 */
public final class EdgeStateIndex implements EdgeStateQueries {
    /** Longer than the pause between two probes, each of which tries a failed listing again. */
    private static final Duration LISTING_GRACE = Duration.ofSeconds(8);

    private final Map<String, EdgeState> states = new ConcurrentHashMap<>();
    private final AtomicLong outages = new AtomicLong();

    private final Map<String, Long> lostAt = new ConcurrentHashMap<>();
    private final Map<String, Long> downAt = new ConcurrentHashMap<>();
    private final Map<String, Long> unlistedAt = new ConcurrentHashMap<>();

    /** For each edge that has been open since the start, the kinds whose first listing there has yet to complete. */
    private final Map<String, Set<Kind>> awaitedKinds = new ConcurrentHashMap<>();

    private final List<VisibilityListener> listeners = new CopyOnWriteArrayList<>();
    private final ChangeBus changes = new ChangeBus();
    private final Ticker ticker;

    public EdgeStateIndex(Ticker ticker) {
        this.ticker = ticker;
    }

    @Override
    public ChangeBus changes() {
        return changes;
    }

    @Override
    public EdgeState get(String edge) {
        return states.getOrDefault(edge, EdgeState.INITIAL);
    }

    /** Marks the edge as connected and Ready. */
    public void markConnected(String edge) {
        update(edge, state -> state.with(EdgeHealth.READY).connected(true));
    }

    /** Marks the edge as connected. It becomes Ready once no kind's listing is pending. */
    public void markWatching(String edge, UnsearchedKinds unsearched) {
        update(edge, state -> {
            boolean isListing = state.syncStates().anyMatch(CacheSyncState::isPending);
            // A group in which the search has found copies counts as unsearched until those have been listed.
            return (isListing ? state : state.with(EdgeHealth.READY).with(unsearched)).connected(true);
        });
    }

    /** Marks the edge as not connected, and leaves its health as it is. */
    public void markDisconnected(String edge) {
        update(edge, state -> state.connected(false));
    }

    /** Marks the edge as not connected, for the reason that {@code health} gives. */
    public void markLost(String edge, EdgeHealth health) {
        update(edge, state -> state.with(health).connected(false));
    }

    public void recordHealth(String edge, EdgeHealth health) {
        update(edge, state -> state.with(health));
    }

    public void recordDiscovery(String edge, ApiDiscovery discovery, String kubernetesVersion) {
        update(edge, state -> state.with(discovery, kubernetesVersion));
    }

    public void recordListing(String edge, Kind kind, Watched watched) {
        update(edge, state -> state.withKinds(kinds -> kinds.put(kind, watched)));
    }

    /** Marks the listing of every watched kind as failed, until the edge has listed that kind again. */
    public void failListings(String edge, CacheSyncState failure) {
        BiFunction<Kind, Watched, Watched> fail = (kind, last) -> new Watched(last.version(), last.isCustom(), failure);
        update(edge, state -> state.withKinds(kinds -> kinds.replaceAll(fail)));
    }

    public void retainKinds(String edge, Predicate<Kind> isKept) {
        update(edge, state -> state.withKinds(kinds -> kinds.keySet().removeIf(isKept.negate())));
    }

    /** Records whether an edge that is being unjoined has been emptied, and its ledger deleted. */
    public void recordLeft(String edge, boolean hasLeft) {
        update(edge, state -> state.left(hasLeft));
    }

    /** Records the health of a pull edge, which counts as connected exactly while it is Ready. */
    public void recordAgentHealth(String edge, EdgeHealth health) {
        update(edge, state -> state.with(health).connected(health.is(EdgeHealth.State.READY)));
    }

    /** Records the kinds that a pull edge serves and that its agent watches. */
    public void recordAgentKinds(String edge, ApiDiscovery discovery, Map<Kind, Watched> watched) {
        update(edge, state -> state.with(discovery, state.version()).with(watched));
    }

    /** Records what a pull edge's agent says in its heartbeat. */
    public void recordAgent(
            String edge, EdgeState.Agent agent, String kubernetesVersion, UnsearchedKinds unsearched, boolean hasLeft) {
        update(edge, state -> {
            EdgeState reported = state.with(agent).with(unsearched).left(hasLeft);
            return reported.with(state.discovery(), kubernetesVersion);
        });
    }

    private synchronized void update(String edge, UnaryOperator<EdgeState> change) {
        EdgeState last = get(edge);
        EdgeHealth before = last.health();
        EdgeState next = change.apply(last);
        states.put(edge, next);
        boolean isDown = next.health().is(EdgeHealth.State.DOWN);
        trackSince(lostAt, edge, isDown || next.health().is(EdgeHealth.State.SILENT));
        trackSince(downAt, edge, isDown);
        trackSince(unlistedAt, edge, next.isOpen() && !next.listingProblems().isEmpty());
        if (next.isOpen()) {
            Predicate<Kind> isUnlisted = kind -> next.watched(kind)
                    .filter(each -> !each.syncState().isComplete())
                    .isPresent();
            Set<Kind> awaited = awaitedKinds.getOrDefault(edge, next.kinds().keySet());
            awaitedKinds.put(edge, awaited.stream().filter(isUnlisted).collect(Collectors.toSet()));
        }
        if ((before.is(EdgeHealth.State.DOWN) || isDown) && !before.equals(next.health())) {
            outages.incrementAndGet();
        }
        notifyListeners(edge, next, kind -> last.isUnobservable(kind) != next.isUnobservable(kind));
    }

    /** Keeps the time at which a condition began to hold for an edge, for as long as it holds. */
    private void trackSince(Map<String, Long> times, String edge, boolean holds) {
        times.compute(edge, (same, since) -> holds ? Objects.requireNonNullElseGet(since, ticker::nanos) : null);
    }

    @Override
    public boolean hasNeverListed(String edge, Kind kind) {
        Set<Kind> awaited = awaitedKinds.get(edge);
        return awaited == null || awaited.contains(kind);
    }

    @Override
    public List<String> failingSinceStart() {
        return states.keySet().stream()
                .filter(edge -> Optional.ofNullable(awaitedKinds.get(edge))
                        .map(awaited -> awaited.stream().anyMatch(get(edge)::isUnobservable))
                        .orElseGet(() -> isDown(edge)))
                .toList();
    }

    @Override
    public void addListener(VisibilityListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeListener(VisibilityListener listener) {
        listeners.remove(listener);
    }

    private void notifyListeners(String edge, EdgeState state, Predicate<Kind> hasChanged) {
        listeners.forEach(listener -> state.kinds().forEach((kind, watched) -> {
            if (hasChanged.test(kind)) {
                listener.changed(edge, kind, watched.version());
            }
        }));
    }

    public synchronized void forget(String edge) {
        EdgeState last = get(edge);
        List.of(states, downAt, lostAt, unlistedAt, awaitedKinds).forEach(byEdge -> byEdge.remove(edge));
        outages.incrementAndGet();
        notifyListeners(edge, last, kind -> !last.isUnobservable(kind));
    }

    /**
     * Moves a lost edge's timers on to when the hub was last reached again. While the hub is unreachable too, the fault
     * may lie on Drover's side.
     */
    public void discountHubOutage(String edge, OptionalLong hubReachedSince) {
        long from = hubReachedSince.orElseGet(ticker::nanos);
        for (Map<String, Long> times : List.of(lostAt, downAt)) {
            times.computeIfPresent(edge, (same, time) -> from - time > 0 ? from : time);
        }
    }

    @Override
    public Optional<Duration> lostFor(String edge) {
        return since(lostAt, edge);
    }

    @Override
    public Optional<Duration> downFor(String edge) {
        return since(downAt, edge);
    }

    private Optional<Duration> since(Map<String, Long> times, String edge) {
        return isDown(edge) && !get(edge).isConnected()
                ? Optional.ofNullable(times.get(edge)).map(ticker::since)
                : Optional.empty();
    }

    @Override
    public Optional<ListingFailure> listingFailure(String edge) {
        Long since = unlistedAt.get(edge);
        List<String> causes = get(edge).listingProblems().values().stream()
                .map(Problem::message)
                .sorted()
                .toList();
        if (since == null || causes.isEmpty()) {
            return Optional.empty();
        }
        String others = causes.size() == 1 ? "" : "; " + causes.size() + " kinds in all cannot be listed";
        return Optional.of(new ListingFailure(
                MessageText.oneLine(causes.get(0)) + others, ticker.hasPassed(LISTING_GRACE, since)));
    }

    @Override
    public Set<String> tolerated(Collection<String> edges, int allowance) {
        if (allowance == 0) {
            return Set.of();
        }
        Set<String> down = edges.stream().filter(this::isDown).collect(Collectors.toCollection(TreeSet::new));
        return EdgeAllowance.tolerates(allowance, down.size(), edges.size()) ? down : Set.of();
    }

    @Override
    public long outageVersion() {
        return outages.get();
    }
}
