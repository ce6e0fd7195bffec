package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A Kubernetes label selector. With no requirement, it matches everything. */
public record LabelSelector(List<Requirement> requirements) {
    public record Requirement(String key, String operator, Set<String> values) {
        MatchResult test(Map<String, String> labels) {
            String value = labels.get(key);
            boolean isListed = value != null && values.contains(value);
            return switch (operator) {
                case "In" -> values.isEmpty() ? MatchResult.UNKNOWN : MatchResult.of(isListed);
                case "NotIn" -> values.isEmpty() ? MatchResult.UNKNOWN : MatchResult.of(!isListed);
                case "Exists" -> MatchResult.of(value != null);
                case "DoesNotExist" -> MatchResult.of(value == null);
                default -> MatchResult.UNKNOWN;
            };
        }
    }

    public static LabelSelector of(JsonNode selector) {
        List<Requirement> requirements = new ArrayList<>();
        Json.stringMap(selector.path("matchLabels"))
                .forEach((key, value) -> requirements.add(new Requirement(key, "In", Set.of(value))));
        for (JsonNode expression : selector.path("matchExpressions")) {
            String key = expression.path("key").asText();
            Set<String> values = Set.copyOf(Json.strings(expression.path("values")));
            requirements.add(new Requirement(key, expression.path("operator").asText(), values));
        }
        return new LabelSelector(List.copyOf(requirements));
    }

    /** A malformed requirement is unknown, never a mismatch: a mismatch would withdraw copies. */
    public MatchResult test(Map<String, String> labels) {
        MatchResult match = MatchResult.YES;
        for (Requirement requirement : requirements) {
            match = match.and(requirement.test(labels));
        }
        return match;
    }

    public boolean isEmpty() {
        return requirements.isEmpty();
    }
}
