package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.StringJoiner;

/**
 * One version of a Propagation.
 *
 * @param born the step that created it, which stands for its UID
 */
record Policy(String name, int born, Reach reach, List<Rule> rules, Terms terms) {
    static final int EVERY = Integer.MAX_VALUE;

    /** @param count {@link #EVERY} where it is left out */
    record Reach(Selector selector, int count) {}

    record Terms(boolean adopts, Removal removal, boolean isCreateOnly, boolean isSuspended, List<Tweak> tweaks) {
        static final Terms PLAIN = new Terms(false, Removal.DELETE, false, false, List.of());
    }

    boolean selects(Item item, JsonNode homeLabels) {
        return rules.stream().anyMatch(rule -> rule.selects(item, homeLabels));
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
        spec.add("clusters: {selector: %s%s}"
                .formatted(reach.selector().yaml(), reach.count() == EVERY ? "" : ", count: " + reach.count()));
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
        if (!terms.tweaks().isEmpty()) {
            spec.add("overrides: " + terms.tweaks().stream().map(Tweak::yaml).toList());
        }
        return spec.toString();
    }
}
