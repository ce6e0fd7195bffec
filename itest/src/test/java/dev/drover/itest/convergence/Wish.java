package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * What the hub now asks for at one spot. Where policies disagree, the choice that destroys less wins.
 *
 * @param policies those that want it there, by name
 * @param share its edge's replicas, if they are divided
 * @param goneJobResult how its Job ended, if the copy has gone and Drover has recorded that
 */
record Wish(Item item, Edge edge, List<Policy> policies, OptionalInt share, Optional<JobEnd> goneJobResult) {
    static Map<Spot, Wish> all(World world, Snapshot now) {
        Map<Spot, Wish> wishes = new HashMap<>();
        for (Edge edge : world.edges().values()) {
            for (Item item : world.items().values()) {
                List<Policy> policies = world.policies().values().stream()
                        .filter(policy -> world.selects(policy, item)
                                && now.chosenBy(policy).contains(edge.name()))
                        .toList();
                if (!policies.isEmpty()) {
                    wishes.put(
                            new Spot(edge.name(), item.ref()),
                            new Wish(item, edge, policies, share(world, now, item, edge), Optional.empty()));
                }
            }
        }
        return wishes;
    }

    Wish withGoneJobResult(Optional<JobEnd> result) {
        return new Wish(item, edge, policies, share, result);
    }

    /** Webster's method, one replica at a time. */
    private static OptionalInt share(World world, Snapshot now, Item item, Edge edge) {
        List<Policy> senders = world.policies().values().stream()
                .filter(policy ->
                        world.selects(policy, item) && !now.chosenBy(policy).isEmpty())
                .toList();
        if (item.sort() != Sort.DEPLOYMENT
                || !senders.stream().allMatch(policy -> policy.terms().divides())) {
            return OptionalInt.empty();
        }
        Map<Edge, Integer> shares = new HashMap<>();
        senders.forEach(policy ->
                now.chosenBy(policy).forEach(name -> shares.put(world.edges().get(name), 0)));
        for (int left = item.body().at("/spec/replicas").asInt(); left > 0; left--) {
            Edge next = Collections.max(
                    shares.keySet(), Comparator.comparing(each -> each.weight() / (shares.get(each) + 0.5)));
            shares.merge(next, 1, Integer::sum);
        }
        return OptionalInt.of(shares.get(edge));
    }

    /** Whether nothing may be written, whatever the other copies do. */
    boolean isHeld() {
        return edge.isSuspended() || any(Policy.Terms::isSuspended) || isUnrenderable();
    }

    boolean isUnrenderable() {
        return render().isEmpty();
    }

    /** Whether it can have to wait for other copies. {@link Turns} tells whether it has to now. */
    boolean isStaged() {
        return policies.stream()
                .anyMatch(
                        policy -> policy.staging().rollsOut() || policy.after().isPresent());
    }

    boolean isCreateOnly() {
        return any(Policy.Terms::isCreateOnly);
    }

    boolean adopts() {
        return !any(terms -> !terms.adopts());
    }

    Removal removal() {
        return item.removal().orElse(any(terms -> terms.removal() == Removal.ORPHAN) ? Removal.ORPHAN : Removal.DELETE);
    }

    /** What a copy must share with this wish. */
    ObjectNode essenceOf(JsonNode copy) {
        return any(Policy.Terms::leavesFields)
                ? item.sort().essenceButOwned(copy)
                : item.sort().essence(copy);
    }

    ObjectNode essence() {
        return essenceOf(render().orElseThrow());
    }

    private Optional<ObjectNode> render() {
        ObjectNode body = item.body().deepCopy();
        share.ifPresent(replicas -> body.withObjectProperty("spec").put("replicas", replicas));
        if (any(Policy.Terms::leavesFields) && (item.sort() == Sort.DEPLOYMENT || item.sort() == Sort.GADGET)) {
            body.withObject("/metadata/annotations").put(Policy.OWNED_MARK, "partly");
        }
        boolean isWhole = policies.stream()
                .flatMap(policy -> policy.terms().tweaks().stream())
                .filter(tweak ->
                        tweak.form().sort == item.sort() && tweak.clusters().matches(edge.labels()))
                .allMatch(tweak -> tweak.applyTo(body, edge));
        return isWhole ? Optional.of(body) : Optional.empty();
    }

    private boolean any(Predicate<Policy.Terms> term) {
        return policies.stream().map(Policy::terms).anyMatch(term);
    }
}
