package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.LabelSelector;
import dev.drover.core.LabelSyntax;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * A validated list of label selectors. A requirement that Kubernetes would refuse gives unknown, never a mismatch.
 *
 * @param errors one line for each selector that has such a requirement
 */
public record LabelSelectorList(List<LabelSelector> all, List<String> errors) {
    private static final LabelSelector.Requirement MALFORMED = new LabelSelector.Requirement("", "", Set.of());

    /** Parses a list of selectors. {@code field} is the list's path, for error messages. */
    public static LabelSelectorList of(JsonNode list, String field) {
        return of(list.valueStream().toList(), index -> field + "[" + index + "]");
    }

    /** Parses a field that holds one selector. An absent selector matches everything. */
    public static LabelSelectorList ofOne(JsonNode selector, String field) {
        return of(List.of(selector), index -> field);
    }

    private static LabelSelectorList of(List<JsonNode> list, IntFunction<String> fields) {
        List<LabelSelector> all = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        for (JsonNode selector : list) {
            List<LabelSelector.Requirement> given = LabelSelector.of(selector).requirements();
            given.stream()
                    .flatMap(each -> validate(each).stream())
                    .sorted()
                    .findFirst()
                    .ifPresent(error ->
                            errors.add(MessageText.oneLine(fields.apply(all.size()) + " is invalid: " + error)));
            all.add(new LabelSelector(given.stream()
                    .map(each -> validate(each).isPresent() ? MALFORMED : each)
                    .toList()));
        }
        return new LabelSelectorList(List.copyOf(all), List.copyOf(errors));
    }

    private static Optional<String> validate(LabelSelector.Requirement requirement) {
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

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** Whether one of the selectors is {@code {}}, which matches everything. */
    public boolean takesAnything() {
        return all.stream().anyMatch(LabelSelector::isEmpty);
    }

    public MatchResult any(Map<String, String> labels) {
        MatchResult match = MatchResult.NO;
        for (LabelSelector selector : all) {
            match = match.or(selector.test(labels));
        }
        return match;
    }

    public MatchResult every(Map<String, String> labels) {
        MatchResult match = MatchResult.YES;
        for (LabelSelector selector : all) {
            match = match.and(selector.test(labels));
        }
        return match;
    }
}
