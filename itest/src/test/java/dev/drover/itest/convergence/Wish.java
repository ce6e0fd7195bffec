package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What the hub now asks for at one spot. Where policies disagree, the choice that destroys less wins.
 *
 * @param policies those that want it there, by name
 */
record Wish(Item item, Edge edge, List<Policy> policies) {
    static Map<Spot, Wish> all(World world, Snapshot now) {
        Map<Spot, Wish> wishes = new HashMap<>();
        for (Edge edge : world.edges().values()) {
            for (Item item : world.items().values()) {
                List<Policy> policies = world.policies().values().stream()
                        .filter(policy -> world.selects(policy, item)
                                && now.chosenBy(policy).contains(edge.name()))
                        .toList();
                if (!policies.isEmpty()) {
                    wishes.put(new Spot(edge.name(), item.ref()), new Wish(item, edge, policies));
                }
            }
        }
        return wishes;
    }

    boolean isHeld() {
        return edge.isSuspended() || any(Policy.Terms::isSuspended);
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

    ObjectNode essence() {
        ObjectNode body = item.body().deepCopy();
        policies.stream()
                .flatMap(policy -> policy.terms().tweaks().stream())
                .filter(tweak -> tweak.sort() == item.sort() && tweak.clusters().matches(edge.labels()))
                .forEach(tweak -> tweak.applyTo(body));
        return item.sort().essence(body);
    }

    private boolean any(Predicate<Policy.Terms> term) {
        return policies.stream().map(Policy::terms).anyMatch(term);
    }
}
