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

/** Shows the {@link DeletionBrake} what waits to be deleted, and is the gate for what it holds. */
public final class BrakeGate implements Gate {
    /** After a start, so long may pass before the brake counts without the edges that have not answered. */
    private static final Duration MUSTER = Duration.ofSeconds(20);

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
                && loss(key).filter(deletion -> brake.holds(deletion, now())).isPresent();
    }

    /** Whether it is too soon after the start to know all that is waiting. */
    public boolean isMustering() {
        return !isOff()
                && !ticker.hasPassed(MUSTER, startedAt)
                && hub.edges().stream()
                        .anyMatch(edge -> edgeStates.get(edge.name()).health().is(EdgeHealth.State.UNHEARD));
    }

    /** The brake once it has looked at the whole fleet and, unless it is engaged, counted these removals. */
    public DeletionBrake review(DeletionBrake brake, List<CopyKey> removals) {
        if (isOff()) {
            return brake.review(List.of(), true, DeletionBrake.Limits.OFF, now());
        }
        if (removals.isEmpty() && !brake.isEngaged()) {
            return brake;
        }
        // Asked first: a copy that is judged meanwhile must not slip between the two.
        boolean isWhole = isWhole(brake.held());
        DeletionBrake.Limits limits = brakeState.limits();
        DeletionBrake next = brake.review(losses(copies.unwanted()), isWhole, limits, now());
        return next.isEngaged() ? next : next.after(losses(removals), now()).within(limits);
    }

    /** The brake once it has let go of all that it holds, as of now. */
    public DeletionBrake release(DeletionBrake brake, long count) {
        return review(brake, List.of()).release(losses(copies.unwanted()), now(), count);
    }

    private boolean isOff() {
        return brakeState.limits().equals(DeletionBrake.Limits.OFF);
    }

    private boolean isWhole(DeletionBrake.Scope held) {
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

    private List<PendingDeletion> losses(List<CopyKey> keys) {
        return keys.stream().flatMap(key -> loss(key).stream()).toList();
    }

    /** Empty for a copy that is not to be deleted, and for any on an edge that is draining. */
    private Optional<PendingDeletion> loss(CopyKey key) {
        CopyState copy = copies.get(key).orElse(null);
        ObservedCopy observed = copy == null ? null : copy.seen();
        if (copy == null
                || observed == null
                || observed.shape().isDeleting()
                || observed.shape().removal() == DeletionPolicy.ORPHAN
                || !(copy.wish() instanceof CopyState.Wish.Unwanted wish)
                || wish.isSpared()
                || hub.edge(key.edge()).map(EdgeClusterSpec::isDraining).orElse(true)
                || isDrainedByDialect(key.edge(), observed)) {
            return Optional.empty();
        }
        Set<PendingDeletion.Trait> traits = EnumSet.noneOf(PendingDeletion.Trait.class);
        if (key.object().isContainer()) {
            traits.add(PendingDeletion.Trait.CONTAINER);
        }
        if (earlierGates.pausesDeletion(key)) {
            traits.add(PendingDeletion.Trait.SUSPENDED);
        }
        if (isStillOnHub(copy, observed)) {
            traits.add(PendingDeletion.Trait.ON_HUB);
        }
        List<String> containers = verdicts.containersOf(key).stream()
                .map(container -> PendingDeletion.mark(copies.sourceOf(container)))
                .toList();
        long wantedUntil =
                wish.wantedUntil().stream().map(this::millis).findAny().orElse(0);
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

    /** A Namespace that only its contents needed goes because they have, whether or not the hub keeps its own. */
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
