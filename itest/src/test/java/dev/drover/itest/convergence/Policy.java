package dev.drover.itest.convergence;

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
record Policy(String name, int born, Reach reach, List<Rule> rules, Terms terms, Staging staging) {
    static final int EVERY = Integer.MAX_VALUE;

    /** The pointers of {@code edgeOwned}: what an edge's admin changes in a Deployment, and in a Gadget. */
    static final List<String> OWNED = List.of("/spec/replicas", "/spec/colour");

    /** Goes on those copies with {@code edgeOwned}, so that what changes their hash also shows in their content. */
    static final String OWNED_MARK = Sort.DOMAIN + "owned";

    /**
     * @param count {@link #EVERY} where it is left out
     * @param failsOver whether it does so at once. Otherwise it takes longer than any outage of the test's
     * @param isTolerant whether one edge may be unreachable
     */
    record Reach(Selector selector, int count, boolean spreads, boolean failsOver, boolean isTolerant) {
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

    record Terms(
            boolean adopts,
            Removal removal,
            boolean isCreateOnly,
            boolean isSuspended,
            boolean divides,
            boolean leavesFields,
            boolean sendsDependencies,
            List<Tweak> tweaks) {
        static final Terms PLAIN = new Terms(false, Removal.DELETE, false, false, false, false, false, List.of());
    }

    /** @param workload the Deployment in the item's Namespace, which may depend on it */
    boolean selects(Item item, JsonNode homeLabels, Optional<Item> workload) {
        return Stream.concat(
                        Stream.of(item),
                        workload.filter(each -> terms.sendsDependencies() && each.needs(item)).stream())
                .anyMatch(each -> rules.stream().anyMatch(rule -> rule.selects(each, homeLabels)));
    }

    /** The hub refuses a policy that comes after itself, as one might after a rename. */
    Optional<String> after() {
        return Optional.of(staging.after()).filter(other -> !other.isEmpty() && !other.equals(name));
    }

    /** Whether it may keep the edge. A cordon only stops it from choosing one anew. */
    boolean admits(Edge edge) {
        return !edge.isDraining() && reach.selector().matches(edge.labels());
    }

    /** Whether it has the edge whatever it chose before. */
    boolean mustChoose(Edge edge) {
        return admits(edge) && !edge.isCordoned() && reach.count() == EVERY;
    }

    boolean isSameAs(Policy other) {
        return name.equals(other.name) && born == other.born;
    }

    String yaml() {
        StringJoiner spec = new StringJoiner(", ", "spec: {", "}");
        spec.add(reach.yaml());
        spec.add("objects: " + rules.stream().map(Rule::yaml).toList());
        if (terms.adopts()) {
            spec.add("onConflict: Adopt");
        }
        if (terms.removal() == Removal.ORPHAN) {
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
                new ArrayList<>(terms.tweaks().stream().map(Tweak::yaml).toList());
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
