package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Gate;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Policy;
import dev.drover.model.Rollout;
import dev.drover.model.Text;
import dev.drover.placement.Sequence;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The gate for {@code after} and for rollouts. A copy passes if each policy's last review gave its edge the turn. */
public final class Rollouts implements Gate {
    /**
     * What a review of one policy leads to.
     *
     * @param woken the copies to look at again
     * @param isNews whether the policy's status has something new to say
     * @param pause until the next review; empty if it needs none
     */
    public record Review(List<CopyKey> woken, boolean isNews, Optional<Duration> pause) {}

    private final Store store;
    private final Formers formers;
    private final Stages stages;

    public Rollouts(Store store) {
        this.store = store;
        this.formers = new Formers(store);
        this.stages = new Stages(store);
    }

    public Review review(ObjectKey policy) {
        return stages.review(policy);
    }

    /** Empty until every edge has been heard from since the start. */
    public Optional<Rollout.Progress> progress(ObjectKey policy) {
        return stages.progress(policy);
    }

    /** The policies whose turns may change with the copies of this object. */
    public List<ObjectKey> concerned(ObjectKey object) {
        if (store.hub().staged().isEmpty()) {
            return List.of();
        }
        Set<ObjectKey> selecting = store.demand().selections().of(object).policyKeys();
        // Any of them may have wanted a copy that is to go.
        boolean isLeaving = store.copies().of(object).stream()
                .anyMatch(key ->
                        store.copies().get(key).filter(copy -> !copy.isWanted()).isPresent());
        return store.hub().staged().stream()
                .filter(policy -> isLeaving
                        || selecting.contains(policy.key())
                        || policy.after().stream().anyMatch(selecting::contains))
                .map(Policy::key)
                .toList();
    }

    public boolean keepsUnwanted(CopyKey key) {
        return !(pass(key, new Order.Remove(false)) instanceof Order.Remove);
    }

    @Override
    public Order pass(CopyKey key, Order order) {
        if (store.hub().staged().isEmpty() || !(order instanceof Order.Put || order instanceof Order.Remove)) {
            return order;
        }
        Copy copy = store.copies().get(key).orElse(null);
        Edge edge = store.hub().edge(key.edge()).orElse(null);
        if (copy == null || edge == null || edge.isDraining() || isAwaitedNamespace(key, copy)) {
            return order;
        }
        List<Policy> policies = store.hub().staged().stream()
                .filter(policy -> order instanceof Order.Put put
                        ? put.origin().policies().contains(policy.key())
                        : formers.wanted(policy, key, copy))
                .toList();
        return Stream.concat(
                        policies.stream().flatMap(policy -> sequence(policy, key, copy, order).stream()),
                        policies.stream().flatMap(policy -> waves(policy, policies, edge, key, copy, order).stream()))
                .findFirst()
                .<Order>map(cause -> new Order.Hold(order, cause, true, true))
                .orElse(order);
    }

    /** A copy that no turn holds back gets its Namespace, whichever policy selects that. */
    private boolean isAwaitedNamespace(CopyKey key, Copy copy) {
        return key.object().is(Kind.NAMESPACE)
                && copy.seen() == null
                && store.copies()
                        .on(
                                key.edge(),
                                (object, inside) -> inside.progress().isParked()
                                        && object.namespace()
                                                .equals(key.object().name()))
                        .findAny()
                        .isPresent();
    }

    /** Only a first delivery waits, and not that of a copy which the awaited policies want too. */
    private Optional<String> sequence(Policy policy, CopyKey key, Copy copy, Order order) {
        boolean isFirst = copy.seen() == null
                && copy.progress().write() == null
                && copy.progress().proof() == null;
        if (policy.after().isEmpty()
                || !isFirst
                || !(order instanceof Order.Put put)
                || Sequence.before(policy, store.hub().policies()).keySet().stream()
                        .anyMatch(earlier -> !earlier.equals(policy.key())
                                && put.origin().policies().contains(earlier))) {
            return Optional.empty();
        }
        List<String> names = policy.after().stream().map(ObjectKey::name).toList();
        return stages.of(policy.key())
                .flatMap(stage -> withheld(stage.sequence, key, copy, order))
                .map(cause -> cause.isEmpty() ? policy.key() + " comes after " + Text.few(names) : cause);
    }

    private Optional<String> waves(Policy policy, List<Policy> all, Edge edge, CopyKey key, Copy copy, Order order) {
        Rollout rollout = policy.rollout().orElse(null);
        if (rollout == null || (rollout.maxInFlight().isEmpty() && rollout.waveOf(edge) == 1)) {
            return Optional.empty();
        }
        Stage stage = stages.of(policy.key()).orElse(null);
        String cause =
                stage == null ? null : withheld(stage.waves, key, copy, order).orElse(null);
        if (stage == null || cause == null) {
            return Optional.empty();
        }
        for (Policy other : all) {
            if (isStalemate(stage, other, edge)) {
                return Optional.of("the rollouts of " + policy.key() + " and " + other.key()
                        + " hold each other up, since they start on different edges; give them the same waves");
            }
        }
        return Optional.of(
                "the rollout of " + policy.key() + " " + (cause.isEmpty() ? "has yet to reach this edge" : cause));
    }

    /** Whether another policy would let the copy change here, and holds it back where this one would. */
    private boolean isStalemate(Stage holder, Policy other, Edge edge) {
        return stages.of(other.key())
                .filter(theirs ->
                        !theirs.equals(holder) && theirs.waves.of(edge.name()).permit() != null)
                .filter(theirs -> holder.waves
                        .open()
                        .anyMatch(open -> !theirs.waves.of(open).cause().isEmpty()))
                .isPresent();
    }

    /** The cause, which may be empty, unless it is the copy's turn. */
    private Optional<String> withheld(Turns turns, CopyKey key, Copy copy, Order order) {
        Turns.Turn turn = turns.of(key.edge());
        Revision permit = turn.permit();
        if (permit != null && permit.covers(key.edge(), copy, order, store.demand())) {
            return Optional.empty();
        }
        if (!copy.isMet(order)) {
            turns.await(key, turn);
        }
        return Optional.of(turn.cause());
    }
}
