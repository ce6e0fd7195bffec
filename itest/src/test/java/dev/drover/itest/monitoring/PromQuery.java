package dev.drover.itest.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the names in a PromQL query and in its caption against Prometheus. Prometheus answers a wrong name with an
 * empty result, just as it does an alert that is not firing, so the names are checked one by one.
 */
record PromQuery(String expression, String caption) {
    private static final Pattern GROUPING = Pattern.compile("\\b(?:by|on|without|ignoring) *\\(([^)]*)\\)");
    private static final Pattern SELECTOR = Pattern.compile("\\b([a-zA-Z_]\\w*+)(?! *\\()(?:\\{([^}]*)})?");
    private static final Pattern MATCHER = Pattern.compile("(\\w+) *[=!]~?=? *\"([^\"]*)\"");
    private static final Pattern SHOWN = Pattern.compile("\\{\\{ *(?:\\$labels\\.)?(\\w+) *}}");
    private static final Pattern OPERATOR = Pattern.compile("\\b(and|or|unless|offset \\w+)\\b");

    /**
     * Returns the metrics, labels and label values that the query names and Prometheus has not seen.
     *
     * @param rare the pairs, as {@code label=value}, that Drover exports only when something is wrong
     */
    List<String> unknownNames(PrometheusServer prometheus, Set<String> rare) {
        List<String> grouped = GROUPING.matcher(expression)
                .results()
                .flatMap(clause -> Stream.of(clause.group(1).split(", *")))
                .toList();
        List<String> unknown = new ArrayList<>();
        SHOWN.matcher(caption)
                .results()
                .map(shown -> shown.group(1))
                .filter(label -> !grouped.contains(label))
                .forEach(unknown::add);
        String selectors =
                OPERATOR.matcher(GROUPING.matcher(expression).replaceAll("")).replaceAll("+");
        SELECTOR.matcher(selectors).results().forEach(selector -> {
            List<JsonNode> series = prometheus.evaluate(selector.group(1));
            if (series.isEmpty()) {
                unknown.add(selector.group(1));
                return;
            }
            grouped.stream().filter(label -> !series.get(0).has(label)).forEach(unknown::add);
            MATCHER.matcher(String.valueOf(selector.group(2)))
                    .results()
                    .forEach(matcher -> unknown.addAll(unmatched(matcher.group(1), matcher.group(2), series, rare)));
        });
        return unknown;
    }

    private static List<String> unmatched(String label, String values, List<JsonNode> series, Set<String> rare) {
        if (!series.get(0).has(label)) {
            return List.of(label);
        }
        return Stream.of(values.split("\\|"))
                .filter(value -> series.stream()
                        .noneMatch(each -> each.path(label).asText().equals(value)))
                .filter(value -> !rare.contains(label + "=" + value))
                .toList();
    }
}
