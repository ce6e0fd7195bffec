package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, builds and timestamps the entries of a Kubernetes {@code status.conditions} list. */
public final class Conditions {
    /** kstatus waits for an object while this condition is True. */
    public static final String RECONCILING = "Reconciling";

    /** kstatus calls an object failed while this condition is True. */
    public static final String STALLED = "Stalled";

    public static final String SINCE = "lastTransitionTime";

    private Conditions() {}

    /** The condition of a type, or a missing node. */
    public static JsonNode find(JsonNode status, String type) {
        for (JsonNode condition : status.path("conditions")) {
            if (condition.path("type").asText().equals(type)) {
                return condition;
            }
        }
        return MissingNode.getInstance();
    }

    public static boolean isTrue(JsonNode condition) {
        return condition.path("status").asText().equals("True");
    }

    public static boolean isForKstatus(JsonNode condition) {
        String type = condition.path("type").asText();
        return type.equals(RECONCILING) || type.equals(STALLED);
    }

    public static ObjectNode of(String type, boolean isTrue, String reason, String message) {
        return Json.object()
                .put("type", type)
                .put("status", isTrue ? "True" : "False")
                .put("reason", reason)
                .put("message", MessageText.oneLine(message));
    }

    /** A condition as one line: {@code Ready is False: Reason: message}. */
    public static String describe(JsonNode condition) {
        String state = text(condition, "type") + " is " + text(condition, "status");
        return Stream.of(state, text(condition, "reason"), text(condition, "message"))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }

    private static String text(JsonNode condition, String field) {
        return condition.path(field).asText();
    }

    /** Sets {@code lastTransitionTime}. An unchanged condition keeps its stored time, so that it causes no write. */
    public static ObjectNode withTransitionTime(ObjectNode condition, JsonNode previousStatus, Instant now) {
        JsonNode previous = find(previousStatus, condition.path("type").asText());
        boolean isAsBefore = previous.path("status").equals(condition.path("status")) && previous.hasNonNull(SINCE);
        return condition.put(SINCE, isAsBefore ? previous.path(SINCE).asText() : timestamp(now));
    }

    public static String timestamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
