package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.gate.Gate;
import dev.drover.gate.GateChain;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.VerdictResolver;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.PendingDeletion;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectHooks;
import dev.drover.spi.DialectSet;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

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
    private final GateChain earlierGates;
    private final VerdictResolver verdicts;
    private final long startedAt;
    private final long startMillis;

    public BrakeGate(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            BrakeState brakeState,
            VerdictResolver verdicts,
            GateChain earlierGates,
            Ticker ticker,
            Clock clock) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.brakeState = brakeState;
        this.ticker = ticker;
        this.earlierGates = earlierGates;
        this.verdicts = verdicts;
        this.startedAt = ticker.nanos();
        this.startMillis = clock.millis();
    }

    /** The time of day, which does not jump while Drover runs. */
    public long now() {
        return millis(ticker.nanos());
    }

    private long millis(long reading) {
        return startMillis + Duration.ofNanos(reading - startedAt).toMillis();
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        return desired instanceof DesiredState.Remove && holds(key)
                ? new DesiredState.Keep(new Problem(
                        ProblemReason.HELD,
                        "the brake holds its deletion: " + brakeState.get().cause()))
                : desired;
    }

    public boolean holds(CopyKey key) {
        DeletionBrake brake = brakeState.get();
        return brake.isEngaged()
                && pendingDeletion(key)
                        .filter(deletion -> brake.holds(deletion, now()))
                        .isPresent();
    }

    /** Whether it is too soon after the start to know all the deletions that are waiting. */
    public boolean isWaitingForEdges() {
        return !isOff()
                && !ticker.hasPassed(STARTUP_WAIT, startedAt)
                && hub.edges().stream()
                        .anyMatch(edge -> edgeStates.get(edge.name()).health().is(EdgeHealth.State.UNHEARD));
    }

    /** The brake after a check of the whole fleet. Unless it is then engaged, it has counted these removals. */
    public DeletionBrake review(DeletionBrake brake, List<CopyKey> removals) {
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
    public DeletionBrake release(DeletionBrake brake, long count) {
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
        EdgeState state = edgeStates.get(edge);
        return state.connections() > 0
                && state.agent().isListed()
                && state.kinds().values().stream()
                        .allMatch(kind -> kind.listing().isComplete())
                && copies.on(
                                edge,
                                (key, copy) -> copy.wish() instanceof CopyState.Wish.Unknown
                                        && !key.isContainer()
                                        && held.has(PendingDeletion.mark(copy.source()), edge))
                        .findAny()
                        .isEmpty();
    }

    private List<PendingDeletion> pendingDeletions(List<CopyKey> keys) {
        return keys.stream().flatMap(key -> pendingDeletion(key).stream()).toList();
    }

    /** Empty for a copy that is not to be deleted, and for any on an edge that is draining. */
    private Optional<PendingDeletion> pendingDeletion(CopyKey key) {
        CopyState copy = copies.get(key).orElse(null);
        ObservedCopy observed = copy == null ? null : copy.seen();
        if (copy == null
                || observed == null
                || observed.shape().isDeleting()
                || observed.shape().removal() == DeletionPolicy.ORPHAN
                || !(copy.wish() instanceof CopyState.Wish.Unwanted unwanted)
                || unwanted.isSpared()
                || hub.edge(key.edge()).map(EdgeClusterSpec::isDraining).orElse(true)
                || isDrainedByDialect(key.edge(), observed)) {
            return Optional.empty();
        }
        Set<PendingDeletion.Trait> traits = EnumSet.noneOf(PendingDeletion.Trait.class);
        if (key.object().isContainer()) {
            traits.add(PendingDeletion.Trait.CONTAINER);
        }
        if (earlierGates.pausesDeletion(key)) {
            traits.add(PendingDeletion.Trait.PAUSED);
        }
        if (isStillOnHub(copy, observed)) {
            traits.add(PendingDeletion.Trait.ON_HUB);
        }
        List<String> containers = verdicts.containersOf(key).stream()
                .map(container -> PendingDeletion.mark(copies.sourceOf(container)))
                .toList();
        long wantedUntil =
                unwanted.wantedUntil().stream().map(this::millis).findAny().orElse(0);
        return Optional.of(new PendingDeletion(
                PendingDeletion.mark(copy.source()),
                key.edge(),
                containers,
                wantedUntil,
                observed.stamp().count(),
                traits));
    }

    /** Whether each policy that wanted a copy is of a dialect which drains the edge in its own way. */
    private boolean isDrainedByDialect(String edge, ObservedCopy observed) {
        DialectSet dialects = hub.dialects();
        Predicate<Dialect> drains = dialect ->
                dialect instanceof DialectHooks.Drain drain && drain.isDraining(edge, hub, Instant.ofEpochMilli(now()));
        List<ObjectKey> policies =
                dialects.all().stream().anyMatch(drains) ? observed.stamp().policies() : List.of();
        return !policies.isEmpty()
                && policies.stream()
                        .allMatch(policy ->
                                dialects.of(policy.kind()).filter(drains).isPresent());
    }

    /** A Namespace that only its contents needed goes because they have gone, whether or not the hub has its own. */
    private boolean isStillOnHub(CopyState copy, ObservedCopy observed) {
        boolean wasImplied = copy.source().is(Kind.NAMESPACE)
                && (copy.rendering() == null
                        ? observed.stamp().policies().isEmpty()
                        : copy.rendering().variant().recipe().policies().isEmpty());
        return !wasImplied
                && !hub.isInDeletedNamespace(copy.source())
                && hub.get(copy.source()).filter(object -> !object.isDeleting()).isPresent();
    }
}
