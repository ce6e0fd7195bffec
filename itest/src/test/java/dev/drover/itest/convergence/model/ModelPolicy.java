package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Models one version of a Propagation.
 *
 * @param createdAtStep the step that created it, which stands for its UID
 */
public record ModelPolicy(
        String name,
        int createdAtStep,
        ClusterChoice clusterChoice,
        List<ModelRule> rules,
        Options options,
        ModelRollout rollout) {
    public static final int EVERY = Integer.MAX_VALUE;

    /**
     * The pointers of {@code edgeOwned}, which are the fields that an edge's admin changes in Deployments and Gadgets.
     */
    public static final List<String> OWNED = List.of("/spec/replicas", "/spec/colour");

    /** Annotates the copies with {@code edgeOwned}, so that a change of their hash also shows in their content. */
    static final String OWNED_MARK = TestKind.DOMAIN + "owned";

    /**
     * Models {@code spec.clusters}.
     *
     * @param count {@link #EVERY} if the policy sets no count
     * @param failsOver whether the policy fails over at once, or only after longer than any outage in the test
     * @param isTolerant whether one edge may be unreachable
     */
    public record ClusterChoice(
            ModelSelector selector, int count, boolean spreads, boolean failsOver, boolean isTolerant) {
        String yaml() {
            String counted = ", count: %d, failoverAfter: %s%s"
                    .formatted(count, failsOver ? "1s" : "1h", spreads ? ", spreadBy: region" : "");
            return "clusters: {selector: %s%s%s}"
                    .formatted(
                            selector.yaml(),
                            count == EVERY ? "" : counted,
                            isTolerant ? ", tolerateUnreachable: 1" : "");
        }
    }

    public record Options(
            boolean adopts,
            ExpectedRemoval removal,
            boolean isCreateOnly,
            boolean isSuspended,
            boolean divides,
            boolean leavesFields,
            boolean sendsDependencies,
            List<ModelOverride> overrides) {
        public static final Options PLAIN =
                new Options(false, ExpectedRemoval.DELETE, false, false, false, false, false, List.of());
    }

    /** @param workload the Deployment in the object's Namespace, which may depend on the object */
    public boolean selects(ModelObject hubObject, JsonNode namespaceLabels, Optional<ModelObject> workload) {
        return Stream.concat(
                        Stream.of(hubObject),
                        workload.filter(each -> options.sendsDependencies() && each.needs(hubObject)).stream())
                .anyMatch(each -> rules.stream().anyMatch(rule -> rule.selects(each, namespaceLabels)));
    }

    /** Drops a reference to the policy itself, which a rename can cause and the hub would refuse. */
    public Optional<String> after() {
        return Optional.of(rollout.after()).filter(other -> !other.isEmpty() && !other.equals(name));
    }

    /** Whether the policy may keep the edge. A cordon only stops the policy from choosing an edge anew. */
    public boolean admits(ModelEdge edge) {
        return !edge.isDraining() && clusterChoice.selector().matches(edge.labels());
    }

    /** Whether the policy has the edge, whatever it chose before. */
    public boolean mustChoose(ModelEdge edge) {
        return admits(edge) && !edge.isCordoned() && clusterChoice.count() == EVERY;
    }

    public boolean isSameAs(ModelPolicy other) {
        return name.equals(other.name) && createdAtStep == other.createdAtStep;
    }

    public String yaml() {
        StringJoiner spec = new StringJoiner(", ", "spec: {", "}");
        spec.add(clusterChoice.yaml());
        spec.add("objects: " + rules.stream().map(ModelRule::yaml).toList());
        spec.add("except: [{namespaces: [" + RevisionModel.NAME + "]}]");
        if (options.adopts()) {
            spec.add("onConflict: Adopt");
        }
        if (options.removal() == ExpectedRemoval.ORPHAN) {
            spec.add("onRemoval: Orphan");
        }
        if (options.isCreateOnly()) {
            spec.add("createOnly: true");
        }
        if (options.isSuspended()) {
            spec.add("suspend: true");
        }
        if (options.divides()) {
            spec.add("replicas: Divide");
        }
        if (options.sendsDependencies()) {
            spec.add("dependencies: true");
        }
        after().ifPresent(other -> spec.add("after: [" + other + "]"));
        if (rollout.rollsOut()) {
            spec.add(rollout.rolloutYaml());
        }
        List<String> overrideYamls = new ArrayList<>(
                options.overrides().stream().map(ModelOverride::yaml).toList());
        if (options.leavesFields()) {
            spec.add("edgeOwned: " + OWNED);
            overrideYamls.add("{objects: {kinds: [Deployment, Gadget]}, merge: {metadata: {annotations: {%s: partly}}}}"
                    .formatted(OWNED_MARK));
        }
        if (!overrideYamls.isEmpty()) {
            spec.add("overrides: " + overrideYamls);
        }
        return spec.toString();
    }
}
