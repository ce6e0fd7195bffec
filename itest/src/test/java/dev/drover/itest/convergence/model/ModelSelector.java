package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;

/** Models a label selector with at most one requirement. */
public record ModelSelector(Test test, String key, String value) {
    public static final ModelSelector ALL = new ModelSelector(Test.NONE, "", "");

    public enum Test {
        NONE,
        IS,
        IS_NOT,
        EXISTS
    }

    boolean matches(JsonNode labels) {
        return switch (test) {
            case NONE -> true;
            case IS -> labels.path(key).asText().equals(value);
            case IS_NOT -> !labels.path(key).asText().equals(value);
            case EXISTS -> labels.has(key);
        };
    }

    String yaml() {
        return switch (test) {
            case NONE -> "{}";
            case IS -> "{matchLabels: {%s: %s}}".formatted(key, value);
            case IS_NOT -> "{matchExpressions: [{key: %s, operator: NotIn, values: [%s]}]}".formatted(key, value);
            case EXISTS -> "{matchExpressions: [{key: %s, operator: Exists}]}".formatted(key);
        };
    }
}
