package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * One version of a Propagation.
 *
 * @param born the step that created it, which stands for its UID
 */
public record ModelPolicy(
        String name, int born, Reach reach, List<ModelRule> rules, Terms terms, ModelRollout staging) {
    public static final int EVERY = Integer.MAX_VALUE;

    /** The pointers of {@code edgeOwned}: what an edge's admin changes in a Deployment, and in a Gadget. */
    public static final List<String> OWNED = List.of("/spec/replicas", "/spec/colour");

    /** Goes on those copies with {@code edgeOwned}, so that what changes their hash also shows in their content. */
    static final String OWNED_MARK = TestKind.DOMAIN + "owned";

    /**
     * @param count {@link #EVERY} where it is left out
     * @param failsOver whether it does so at once. Otherwise it takes longer than any outage of the test's
     * @param isTolerant whether one edge may be unreachable
     */
    public record Reach(ModelSelector selector, int count, boolean spreads, boolean failsOver, boolean isTolerant) {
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

    public record Terms(
            boolean adopts,
            ExpectedRemoval removal,
            boolean isCreateOnly,
            boolean isSuspended,
            boolean divides,
            boolean leavesFields,
            boolean sendsDependencies,
            List<ModelOverride> tweaks) {
        public static final Terms PLAIN =
                new Terms(false, ExpectedRemoval.DELETE, false, false, false, false, false, List.of());
    }

    /** @param workload the Deployment in the item's Namespace, which may depend on it */
    public boolean selects(ModelObject item, JsonNode homeLabels, Optional<ModelObject> workload) {
        return Stream.concat(
                        Stream.of(item),
                        workload.filter(each -> terms.sendsDependencies() && each.needs(item)).stream())
                .anyMatch(each -> rules.stream().anyMatch(rule -> rule.selects(each, homeLabels)));
    }

    /** The hub refuses a policy that comes after itself, as one might after a rename. */
    public Optional<String> after() {
        return Optional.of(staging.after()).filter(other -> !other.isEmpty() && !other.equals(name));
    }

    /** Whether it may keep the edge. A cordon only stops it from choosing one anew. */
    public boolean admits(ModelEdge edge) {
        return !edge.isDraining() && reach.selector().matches(edge.labels());
    }

    /** Whether it has the edge whatever it chose before. */
    public boolean mustChoose(ModelEdge edge) {
        return admits(edge) && !edge.isCordoned() && reach.count() == EVERY;
    }

    public boolean isSameAs(ModelPolicy other) {
        return name.equals(other.name) && born == other.born;
    }

    public String yaml() {
        StringJoiner spec = new StringJoiner(", ", "spec: {", "}");
        spec.add(reach.yaml());
        spec.add("objects: " + rules.stream().map(ModelRule::yaml).toList());
        if (terms.adopts()) {
            spec.add("onConflict: Adopt");
        }
        if (terms.removal() == ExpectedRemoval.ORPHAN) {
            spec.add("onRemoval: Orphan");
        }
        if (terms.isCreateOnly()) {
            spec.add("createOnly: true");
        }
        if (terms.isSuspended()) {
            spec.add("suspend: true");
        }
        if (terms.divides()) {
            spec.add("replicas: Divide");
        }
        if (terms.sendsDependencies()) {
            spec.add("dependencies: true");
        }
        after().ifPresent(other -> spec.add("after: [" + other + "]"));
        if (staging.rollsOut()) {
            spec.add(staging.rolloutYaml());
        }
        List<String> overrides =
                new ArrayList<>(terms.tweaks().stream().map(ModelOverride::yaml).toList());
        if (terms.leavesFields()) {
            spec.add("edgeOwned: " + OWNED);
            overrides.add("{objects: {kinds: [Deployment, Gadget]}, merge: {metadata: {annotations: {%s: partly}}}}"
                    .formatted(OWNED_MARK));
        }
        if (!overrides.isEmpty()) {
            spec.add("overrides: " + overrides);
        }
        return spec.toString();
    }
}
