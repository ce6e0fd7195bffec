package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.gate.Gate;
import dev.drover.placement.PlacementIndex;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.PendingDeletion;
import dev.drover.state.BrakeState;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * The gate that holds deletions while the {@link DeletionBrake} is engaged. It also shows the brake which copies wait
 * to be deleted. It keeps no state but its start time, and any thread may call it.
 */
public final class BrakeGate implements Gate {
    /** How long after a start the brake waits for every edge to answer, before it counts without them. */
    private static final Duration STARTUP_WAIT = Duration.ofSeconds(20);

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final BrakeState brakeState;
    private final Ticker ticker;
    private final PendingDeletionBuilder deletions;
    private final long startedAt;
    private final long startMillis;

    public BrakeGate(
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            BrakeState brakeState,
            PendingDeletionBuilder deletions,
            Ticker ticker,
            Clock clock) {
        this.hub = placements.hub();
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.brakeState = brakeState;
        this.ticker = ticker;
        this.deletions = deletions;
        this.startedAt = ticker.nanos();
        this.startMillis = clock.millis();
    }

    /** The time of day, which does not jump while Drover runs. */
    long now() {
        return millis(ticker.nanos());
    }

    private long millis(long reading) {
        return startMillis + Duration.ofNanos(reading - startedAt).toMillis();
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (!(desired instanceof DesiredState.Remove) || !holds(key)) {
            return desired;
        }
        String cause = "the brake holds its deletion: " + brakeState.get().cause();
        return new DesiredState.Keep(new Problem(ProblemReason.HELD, cause));
    }

    public boolean holds(CopyKey key) {
        DeletionBrake brake = brakeState.get();
        return brake.isEngaged() && pendingDeletion(key).stream().anyMatch(deletion -> brake.holds(deletion, now()));
    }

    /** Whether it is too soon after the start to know all the deletions that are waiting. */
    boolean isWaitingForEdges() {
        return !isOff()
                && !ticker.hasPassed(STARTUP_WAIT, startedAt)
                && hub.edges().stream()
                        .anyMatch(edge -> edgeStates.get(edge.name()).health().is(EdgeHealth.State.UNHEARD));
    }

    /** The brake after a check of the whole fleet. Unless it is then engaged, it has counted these removals. */
    DeletionBrake review(DeletionBrake brake, List<CopyKey> removals) {
        if (isOff()) {
            return brake.review(List.of(), true, DeletionBrake.Limits.OFF, now());
        }
        if (removals.isEmpty() && !brake.isEngaged()) {
            return brake;
        }
        // The order of these two reads keeps held copies from being deleted. Were the unwanted copies read first, a
        // copy that went from unknown to unwanted in between would be missed by both, and the brake could let go.
        boolean isFullyKnown = isFullyKnown(brake.held());
        DeletionBrake.Limits limits = brakeState.limits();
        DeletionBrake next = brake.review(pendingDeletions(copies.unwanted()), isFullyKnown, limits, now());
        return next.isEngaged()
                ? next
                : next.after(pendingDeletions(removals), now()).within(limits);
    }

    /** The brake after {@code drover release}, which lets go of all that it holds as of now. */
    DeletionBrake release(DeletionBrake brake, long count) {
        return review(brake, List.of()).release(pendingDeletions(copies.unwanted()), now(), count);
    }

    private boolean isOff() {
        return brakeState.limits().equals(DeletionBrake.Limits.OFF);
    }

    /** Whether the verdict on every copy that the brake holds is known. */
    private boolean isFullyKnown(DeletionBrake.Scope held) {
        return placements.isDecided()
                && held.edges().stream()
                        .filter(edge -> hub.edge(edge).isPresent())
                        .allMatch(edge -> isKnown(edge, held));
    }

    private boolean isKnown(String edge, DeletionBrake.Scope held) {
        BiPredicate<ObjectKey, CopyState> isHeldAndUnknown =
                (key, copy) -> copy.desire() instanceof CopyState.Desire.Unknown
                        && !key.isContainer()
                        && held.has(PendingDeletion.digest(copy.source()), edge);
        EdgeState state = edgeStates.get(edge);
        return state.connections() > 0
                && state.agent().isListed()
                && state.syncStates().allMatch(CacheSyncState::isComplete)
                && !copies.anyOn(edge, isHeldAndUnknown);
    }

    private List<PendingDeletion> pendingDeletions(List<CopyKey> keys) {
        return keys.stream().flatMap(key -> pendingDeletion(key).stream()).toList();
    }

    private Optional<PendingDeletion> pendingDeletion(CopyKey key) {
        return deletions.build(key, this::millis, now());
    }
}
