package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.LabelSelector;
import dev.drover.model.LabelSyntax;
import dev.drover.model.Match;
import dev.drover.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A list of label selectors. A requirement that Kubernetes would refuse is unknown, never a mismatch.
 *
 * @param faults one line for each selector that has such a requirement
 */
record Selectors(List<LabelSelector> all, List<String> faults) {
    private static final LabelSelector.Requirement MALFORMED = new LabelSelector.Requirement("", "", Set.of());

    /** The field is where the list is in its policy. */
    static Selectors of(JsonNode list, String field) {
        List<LabelSelector> all = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        for (JsonNode selector : list) {
            List<LabelSelector.Requirement> given = LabelSelector.of(selector).requirements();
            given.stream()
                    .flatMap(each -> fault(each).stream())
                    .sorted()
                    .findFirst()
                    .ifPresent(fault -> faults.add(Text.oneLine(field + "[" + all.size() + "] is invalid: " + fault)));
            all.add(new LabelSelector(given.stream()
                    .map(each -> fault(each).isPresent() ? MALFORMED : each)
                    .toList()));
        }
        return new Selectors(List.copyOf(all), List.copyOf(faults));
    }

    private static Optional<String> fault(LabelSelector.Requirement requirement) {
        String operator = requirement.operator();
        boolean takesValues = operator.equals("In") || operator.equals("NotIn");
        if (!takesValues && !operator.equals("Exists") && !operator.equals("DoesNotExist")) {
            return Optional.of("'" + operator + "' is no operator; use In, NotIn, Exists or DoesNotExist");
        }
        if (takesValues == requirement.values().isEmpty()) {
            return Optional.of(operator + (takesValues ? " needs values" : " takes no values"));
        }
        if (!LabelSyntax.isKey(requirement.key())) {
            return Optional.of("'" + requirement.key() + "' cannot be the key of a label");
        }
        return requirement.values().stream()
                .filter(value -> !LabelSyntax.isValue(value))
                .sorted()
                .findFirst()
                .map(value -> "'" + value + "' cannot be the value of a label");
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** Whether one of them is {@code {}}. */
    boolean takesAnything() {
        return all.stream().anyMatch(LabelSelector::isEmpty);
    }

    Match any(Map<String, String> labels) {
        Match match = Match.NO;
        for (LabelSelector selector : all) {
            match = match.or(selector.test(labels));
        }
        return match;
    }

    Match every(Map<String, String> labels) {
        Match match = Match.YES;
        for (LabelSelector selector : all) {
            match = match.and(selector.test(labels));
        }
        return match;
    }
}
