package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and rewrites each {@code observedGeneration} in a status. An edge's generations mean nothing on the hub. */
public final class ObservedGenerations {
    public static final String OBSERVED = "observedGeneration";

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

    private ObservedGenerations() {}

    /** Only the status and the conditions that decide readiness count. Controllers leave other conditions behind. */
    static boolean areAtLeast(JsonNode status, long generation) {
        return status.isEmpty()
                || Stream.concat(Stream.of(status), Conditions.decidingReadiness(status))
                        .filter(ObservedGenerations::isReportedBy)
                        .allMatch(part -> part.path(OBSERVED).asLong() >= generation);
    }

    public static void set(ObjectNode status, long generation) {
        for (ObjectNode part : reporters(status)) {
            if (part.path(OBSERVED).isTextual()) {
                part.put(OBSERVED, Long.toString(generation));
            } else {
                part.put(OBSERVED, generation);
            }
        }
    }

    public static void remove(ObjectNode status) {
        reporters(status).forEach(part -> part.remove(OBSERVED));
    }

    /** Some kinds write the number as a string. */
    public static boolean isReportedBy(JsonNode part) {
        return part.has(OBSERVED) && NUMBER.matcher(Json.text(part, OBSERVED)).matches();
    }

    /** The status itself and its conditions, which a route of the Gateway API keeps further down, for each parent. */
    private static List<ObjectNode> reporters(JsonNode status) {
        Stream<JsonNode> conditions = status.findValues("conditions").stream().flatMap(JsonNode::valueStream);
        return Stream.concat(Stream.of(status), conditions)
                .filter(ObservedGenerations::isReportedBy)
                .map(ObjectNode.class::cast)
                .toList();
    }
}
