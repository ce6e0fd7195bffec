package dev.drover.placement;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.spi.HubView;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Answers a policy's questions about the edges from the caches, while that policy chooses its edges. One thread uses an
 * instance, for one placement decision.
 */
public final class CachedSchedulingContext implements SchedulingContext {
    private record Place(String edge, PlacementDecision.Details details) {}

    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final Policy policy;
    private final HubQueries hub;
    private final List<EdgeClusterSpec> edges;
    private final Set<String> saved;
    private final Map<Place, HeldCopies> heldByPlace = new HashMap<>();
    private final List<Duration> waits = new ArrayList<>();

    /** {@code hub} is the watch cache, or a fresh read of the hub. */
    public CachedSchedulingContext(
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            Policy policy,
            HubQueries hub,
            Set<String> saved) {
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.policy = policy;
        this.hub = hub;
        this.edges = hub.edges();
        this.saved = saved;
    }

    @Override
    public Collection<EdgeClusterSpec> edges() {
        return edges;
    }

    @Override
    public HubView hub() {
        return hub;
    }

    @Override
    public Set<String> savedEdges() {
        return saved;
    }

    @Override
    public EdgeHealth.State health(String edge) {
        return edgeStates.get(edge).health().state();
    }

    @Override
    public boolean isLostFor(String edge, Duration span) {
        return isOver(edgeStates.lostFor(edge).map(span::minus));
    }

    @Override
    public boolean isDownFor(String edge, Duration span) {
        return isOver(edgeStates.downFor(edge).map(span::minus));
    }

    @Override
    public boolean hasPassed(Instant time) {
        return isOver(Optional.of(Ticker.delayUntil(Instant.now(), time)));
    }

    private boolean isOver(Optional<Duration> left) {
        left.filter(time -> !time.isNegative()).ifPresent(waits::add);
        return left.filter(Duration::isNegative).isPresent();
    }

    /** How soon an answer that the policy was given will change by the passing of time alone. */
    public Optional<Duration> expiry() {
        return waits.stream().min(Comparator.naturalOrder());
    }

    @Override
    public HeldCopies heldCopies(String edge, PlacementDecision.Details details) {
        return heldByPlace.computeIfAbsent(new Place(edge, details), this::count);
    }

    private HeldCopies count(Place place) {
        String edge = place.edge();
        int selected = 0;
        int held = 0;
        int unclaimed = 0;
        for (ObjectKey source : placements.policyMatches().objectsOf(policy.key())) {
            if (!source.is(Kind.NAMESPACE)) {
                CopyKey copy = new CopyKey(edge, place.details().identityOf(source));
                selected++;
                if (copies.observed(copy).isPresent()
                        || jobRuns.startedRun(copy).isPresent()) {
                    held++;
                    unclaimed += isSentByAnother(source, edge) ? 0 : 1;
                }
            }
        }
        return new HeldCopies(selected, held, unclaimed);
    }

    private boolean isSentByAnother(ObjectKey source, String edge) {
        return placements.policyMatches().of(source).matching().stream()
                .filter(other -> !other.key().equals(policy.key()))
                .anyMatch(other -> placements.decision(other).edges().contains(edge));
    }
}
