package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Dialect;
import dev.drover.model.Dialects;
import dev.drover.model.Edge;
import dev.drover.model.Gate;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.plan.Brake;
import dev.drover.plan.Loss;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Shows the {@link Brake} what waits to be deleted, and is the gate for what it holds. */
public final class Braking implements Gate {
    /** After a start, so long may pass before the brake counts without the edges that have not answered. */
    private static final Duration MUSTER = Duration.ofSeconds(20);

    private final Store store;
    private final Holds holds;
    private final Verdicts verdicts;
    private final long startedAt;
    private final long startMillis;

    public Braking(Store store, Clock clock) {
        this.store = store;
        this.holds = new Holds(store);
        this.verdicts = new Verdicts(store);
        this.startedAt = store.ticker().nanos();
        this.startMillis = clock.millis();
    }

    /** The time of day, which does not jump while Drover runs. */
    public long now() {
        return millis(store.ticker().nanos());
    }

    private long millis(long reading) {
        return startMillis + Duration.ofNanos(reading - startedAt).toMillis();
    }

    @Override
    public Order pass(CopyKey key, Order order) {
        return order instanceof Order.Remove && holds(key)
                ? new Order.Keep(new Problem(
                        Reason.HELD,
                        "the brake holds its deletion: " + store.brake().get().cause()))
                : order;
    }

    public boolean holds(CopyKey key) {
        Brake brake = store.brake().get();
        return brake.isEngaged()
                && loss(key).filter(loss -> brake.holds(loss, now())).isPresent();
    }

    /** Whether it is too soon after the start to know all that is waiting. */
    public boolean isMustering() {
        return !isOff()
                && !store.ticker().hasPassed(MUSTER, startedAt)
                && store.hub().edges().stream()
                        .anyMatch(
                                edge -> store.edges().get(edge.name()).health().is(Health.State.UNHEARD));
    }

    /** The brake once it has looked at the whole fleet and, unless it is engaged, counted these removals. */
    public Brake review(Brake brake, List<CopyKey> removals) {
        if (isOff()) {
            return brake.review(List.of(), true, Brake.Limits.OFF, now());
        }
        if (removals.isEmpty() && !brake.isEngaged()) {
            return brake;
        }
        // Asked first: a copy that is judged meanwhile must not slip between the two.
        boolean isWhole = isWhole(brake.held());
        Brake.Limits limits = store.caution().limits();
        Brake next = brake.review(losses(store.copies().unwanted()), isWhole, limits, now());
        return next.isEngaged() ? next : next.after(losses(removals), now()).within(limits);
    }

    /** The brake once it has let go of all that it holds, as of now. */
    public Brake release(Brake brake, long count) {
        return review(brake, List.of()).release(losses(store.copies().unwanted()), now(), count);
    }

    private boolean isOff() {
        return store.caution().limits().equals(Brake.Limits.OFF);
    }

    private boolean isWhole(Brake.Scope held) {
        return store.demand().isDecided()
                && held.edges().stream()
                        .filter(edge -> store.hub().edge(edge).isPresent())
                        .allMatch(edge -> isKnown(edge, held));
    }

    private boolean isKnown(String edge, Brake.Scope held) {
        EdgeState state = store.edges().get(edge);
        return state.connections() > 0
                && state.agent().isListed()
                && state.kinds().values().stream()
                        .allMatch(kind -> kind.listing().isComplete())
                && store.copies()
                        .on(
                                edge,
                                (key, copy) -> copy.wish() instanceof Copy.Wish.Unknown
                                        && !key.isContainer()
                                        && held.has(Loss.mark(copy.source()), edge))
                        .findAny()
                        .isEmpty();
    }

    private List<Loss> losses(List<CopyKey> keys) {
        return keys.stream().flatMap(key -> loss(key).stream()).toList();
    }

    /** Empty for a copy that is not to be deleted, and for any on an edge that is draining. */
    private Optional<Loss> loss(CopyKey key) {
        Copy copy = store.copies().get(key).orElse(null);
        Seen seen = copy == null ? null : copy.seen();
        if (copy == null
                || seen == null
                || seen.shape().isDeleting()
                || seen.shape().removal() == Removal.ORPHAN
                || !(copy.wish() instanceof Copy.Wish.Unwanted wish)
                || wish.isSpared()
                || store.hub().edge(key.edge()).map(Edge::isDraining).orElse(true)
                || isDrainedByDialect(key.edge(), seen)) {
            return Optional.empty();
        }
        Set<Loss.Trait> traits = EnumSet.noneOf(Loss.Trait.class);
        if (key.object().isContainer()) {
            traits.add(Loss.Trait.CONTAINER);
        }
        if (holds.keepsUnwanted(key)) {
            traits.add(Loss.Trait.SUSPENDED);
        }
        if (isStillOnHub(copy, seen)) {
            traits.add(Loss.Trait.ON_HUB);
        }
        List<String> containers = verdicts.containersOf(key).stream()
                .map(container -> Loss.mark(store.copies().sourceOf(container)))
                .toList();
        long wantedUntil =
                wish.wantedUntil().stream().map(this::millis).findAny().orElse(0);
        return Optional.of(new Loss(
                Loss.mark(copy.source()),
                key.edge(),
                containers,
                wantedUntil,
                seen.stamp().count(),
                traits));
    }

    /** Whether each policy that wanted a copy is of a dialect which drains the edge in its own way. */
    private boolean isDrainedByDialect(String edge, Seen seen) {
        Dialects dialects = store.hub().dialects();
        Predicate<Dialect> drains = dialect -> dialect.drains(edge, store.hub(), Instant.ofEpochMilli(now()));
        List<ObjectKey> policies =
                dialects.all().stream().anyMatch(drains) ? seen.stamp().policies() : List.of();
        return !policies.isEmpty()
                && policies.stream()
                        .allMatch(policy ->
                                dialects.of(policy.kind()).filter(drains).isPresent());
    }

    /** A Namespace that only its contents needed goes because they have, whether or not the hub keeps its own. */
    private boolean isStillOnHub(Copy copy, Seen seen) {
        boolean wasImplied = copy.source().is(Kind.NAMESPACE)
                && (copy.rendering() == null
                        ? seen.stamp().policies().isEmpty()
                        : copy.rendering().variant().recipe().policies().isEmpty());
        return !wasImplied
                && !store.hub().isInDeletedNamespace(copy.source())
                && store.hub()
                        .get(copy.source())
                        .filter(object -> !object.isDeleting())
                        .isPresent();
    }
}
