package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.convergence.oracle.ObservedFleet;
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
public record ExpectedCopy(
        ModelObject item,
        ModelEdge edge,
        List<ModelPolicy> policies,
        OptionalInt share,
        Optional<JobResult> goneJobResult) {
    public static Map<CopyId, ExpectedCopy> all(HubModel world, ObservedFleet now) {
        Map<CopyId, ExpectedCopy> wishes = new HashMap<>();
        for (ModelEdge edge : world.edges().values()) {
            for (ModelObject item : world.items().values()) {
                List<ModelPolicy> policies = world.policies().values().stream()
                        .filter(policy -> world.selects(policy, item)
                                && now.chosenBy(policy).contains(edge.name()))
                        .toList();
                if (!policies.isEmpty()) {
                    wishes.put(
                            new CopyId(edge.name(), item.ref()),
                            new ExpectedCopy(item, edge, policies, share(world, now, item, edge), Optional.empty()));
                }
            }
        }
        return wishes;
    }

    public ExpectedCopy withGoneJobResult(Optional<JobResult> result) {
        return new ExpectedCopy(item, edge, policies, share, result);
    }

    /** Webster's method, one replica at a time. */
    private static OptionalInt share(HubModel world, ObservedFleet now, ModelObject item, ModelEdge edge) {
        List<ModelPolicy> senders = world.policies().values().stream()
                .filter(policy ->
                        world.selects(policy, item) && !now.chosenBy(policy).isEmpty())
                .toList();
        if (item.sort() != TestKind.DEPLOYMENT
                || !senders.stream().allMatch(policy -> policy.terms().divides())) {
            return OptionalInt.empty();
        }
        Map<ModelEdge, Integer> shares = new HashMap<>();
        senders.forEach(policy ->
                now.chosenBy(policy).forEach(name -> shares.put(world.edges().get(name), 0)));
        for (int left = item.body().at("/spec/replicas").asInt(); left > 0; left--) {
            ModelEdge next = Collections.max(
                    shares.keySet(), Comparator.comparing(each -> each.weight() / (shares.get(each) + 0.5)));
            shares.merge(next, 1, Integer::sum);
        }
        return OptionalInt.of(shares.get(edge));
    }

    /** Whether nothing may be written, whatever the other copies do. */
    public boolean isHeld() {
        return edge.isSuspended() || any(ModelPolicy.Terms::isSuspended) || isUnrenderable();
    }

    public boolean isUnrenderable() {
        return render().isEmpty();
    }

    /** Whether it can have to wait for other copies. {@code AllowedRolloutWaits} tells whether it has to now. */
    public boolean isStaged() {
        return policies.stream()
                .anyMatch(
                        policy -> policy.staging().rollsOut() || policy.after().isPresent());
    }

    public boolean isCreateOnly() {
        return any(ModelPolicy.Terms::isCreateOnly);
    }

    public boolean adopts() {
        return !any(terms -> !terms.adopts());
    }

    public ExpectedRemoval removal() {
        return item.removal()
                .orElse(
                        any(terms -> terms.removal() == ExpectedRemoval.ORPHAN)
                                ? ExpectedRemoval.ORPHAN
                                : ExpectedRemoval.DELETE);
    }

    /** What a copy must share with this wish. */
    public ObjectNode essenceOf(JsonNode copy) {
        return any(ModelPolicy.Terms::leavesFields)
                ? item.sort().essenceButOwned(copy)
                : item.sort().essence(copy);
    }

    public ObjectNode essence() {
        return essenceOf(render().orElseThrow());
    }

    private Optional<ObjectNode> render() {
        ObjectNode body = item.body().deepCopy();
        share.ifPresent(replicas -> body.withObjectProperty("spec").put("replicas", replicas));
        if (any(ModelPolicy.Terms::leavesFields)
                && (item.sort() == TestKind.DEPLOYMENT || item.sort() == TestKind.GADGET)) {
            body.withObject("/metadata/annotations").put(ModelPolicy.OWNED_MARK, "partly");
        }
        boolean isWhole = policies.stream()
                .flatMap(policy -> policy.terms().tweaks().stream())
                .filter(tweak ->
                        tweak.form().sort == item.sort() && tweak.clusters().matches(edge.labels()))
                .allMatch(tweak -> tweak.applyTo(body, edge));
        return isWhole ? Optional.of(body) : Optional.empty();
    }

    private boolean any(Predicate<ModelPolicy.Terms> term) {
        return policies.stream().map(ModelPolicy::terms).anyMatch(term);
    }
}
