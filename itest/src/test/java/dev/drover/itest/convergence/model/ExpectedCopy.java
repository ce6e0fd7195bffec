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
 * The desired state of one copy, according to the model. Where policies disagree, the choice that destroys less wins.
 *
 * @param policies the policies that want the copy, in the order of their names
 * @param share the edge's replicas, if the replicas are divided
 * @param goneJobResult how the Job ended, if its copy is gone and Drover has recorded the result
 */
public record ExpectedCopy(
        ModelObject hubObject,
        ModelEdge edge,
        List<ModelPolicy> policies,
        OptionalInt share,
        Optional<JobResult> goneJobResult) {
    public static Map<CopyId, ExpectedCopy> all(HubModel model, ObservedFleet now) {
        Map<CopyId, ExpectedCopy> expectedCopies = new HashMap<>();
        for (ModelEdge edge : model.edges().values()) {
            for (ModelObject hubObject : model.objects().values()) {
                List<ModelPolicy> policies = model.policies().values().stream()
                        .filter(policy -> model.selects(policy, hubObject)
                                && now.chosenBy(policy).contains(edge.name()))
                        .toList();
                if (!policies.isEmpty()) {
                    expectedCopies.put(
                            new CopyId(edge.name(), hubObject.ref()),
                            new ExpectedCopy(
                                    hubObject, edge, policies, share(model, now, hubObject, edge), Optional.empty()));
                }
            }
        }
        return expectedCopies;
    }

    public ExpectedCopy withGoneJobResult(Optional<JobResult> result) {
        return new ExpectedCopy(hubObject, edge, policies, share, result);
    }

    /** Divides the replicas among the edges by Webster's method, one replica at a time. */
    private static OptionalInt share(HubModel model, ObservedFleet now, ModelObject hubObject, ModelEdge edge) {
        List<ModelPolicy> selectingPolicies = model.policies().values().stream()
                .filter(policy -> model.selects(policy, hubObject)
                        && !now.chosenBy(policy).isEmpty())
                .toList();
        if (hubObject.kind() != TestKind.DEPLOYMENT
                || !selectingPolicies.stream()
                        .allMatch(policy -> policy.options().divides())) {
            return OptionalInt.empty();
        }
        Map<ModelEdge, Integer> shares = new HashMap<>();
        selectingPolicies.forEach(policy ->
                now.chosenBy(policy).forEach(name -> shares.put(model.edges().get(name), 0)));
        for (int left = hubObject.body().at("/spec/replicas").asInt(); left > 0; left--) {
            ModelEdge next = Collections.max(
                    shares.keySet(), Comparator.comparing(each -> each.weight() / (shares.get(each) + 0.5)));
            shares.merge(next, 1, Integer::sum);
        }
        return OptionalInt.of(shares.get(edge));
    }

    /** Whether nothing may be written, whatever the other copies do. */
    public boolean isHeld() {
        return edge.isSuspended() || any(ModelPolicy.Options::isSuspended) || isUnrenderable();
    }

    public boolean isUnrenderable() {
        return render().isEmpty();
    }

    /** Whether the copy may have to wait for other copies. {@code AllowedRolloutWaits} tells whether it has to now. */
    public boolean hasRolloutOrAfter() {
        return policies.stream()
                .anyMatch(
                        policy -> policy.rollout().rollsOut() || policy.after().isPresent());
    }

    public boolean isCreateOnly() {
        return any(ModelPolicy.Options::isCreateOnly);
    }

    public boolean adopts() {
        return !any(options -> !options.adopts());
    }

    public ExpectedRemoval removal() {
        return hubObject
                .removal()
                .orElse(
                        any(options -> options.removal() == ExpectedRemoval.ORPHAN)
                                ? ExpectedRemoval.ORPHAN
                                : ExpectedRemoval.DELETE);
    }

    /** Returns the fields in which a copy must equal the desired state. */
    public ObjectNode comparedFieldsOf(JsonNode copy) {
        return any(ModelPolicy.Options::leavesFields)
                ? hubObject.kind().comparedFieldsWithoutEdgeOwned(copy)
                : hubObject.kind().comparedFields(copy);
    }

    public ObjectNode comparedFields() {
        return comparedFieldsOf(render().orElseThrow());
    }

    private Optional<ObjectNode> render() {
        ObjectNode body = hubObject.body().deepCopy();
        share.ifPresent(replicas -> body.withObjectProperty("spec").put("replicas", replicas));
        if (any(ModelPolicy.Options::leavesFields)
                && (hubObject.kind() == TestKind.DEPLOYMENT || hubObject.kind() == TestKind.GADGET)) {
            body.withObject("/metadata/annotations").put(ModelPolicy.OWNED_MARK, "partly");
        }
        boolean isWhole = policies.stream()
                .flatMap(policy -> policy.options().overrides().stream())
                .filter(override -> override.form().kind == hubObject.kind()
                        && override.clusters().matches(edge.labels()))
                .allMatch(override -> override.applyTo(body, edge));
        return isWhole ? Optional.of(body) : Optional.empty();
    }

    private boolean any(Predicate<ModelPolicy.Options> option) {
        return policies.stream().map(ModelPolicy::options).anyMatch(option);
    }
}
