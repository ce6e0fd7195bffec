package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, builds and timestamps the entries of a Kubernetes {@code status.conditions} list. */
public final class Conditions {
    /** kstatus waits for an object while this condition is True. */
    public static final String RECONCILING = "Reconciling";

    /** kstatus calls an object failed while this condition is True. */
    public static final String STALLED = "Stalled";

    public static final String SINCE = "lastTransitionTime";

    private static final Set<String> MUST_BE_TRUE = Set.of("Ready", "Available", "Accepted", "Programmed");

    private Conditions() {}

    /** The condition of a type, or a missing node. */
    public static JsonNode find(JsonNode status, String type) {
        for (JsonNode condition : status.path("conditions")) {
            if (type(condition).equals(type)) {
                return condition;
            }
        }
        return MissingNode.getInstance();
    }

    public static Stream<JsonNode> all(JsonNode status) {
        return status.path("conditions").valueStream();
    }

    /**
     * The conditions that decide readiness for custom kinds, and for built-in kinds without a rule of their own. A
     * Gateway API route keeps its conditions under {@code parents}, and a policy under {@code ancestors}.
     */
    static Stream<JsonNode> decidingReadiness(JsonNode status) {
        Stream<JsonNode> attachments =
                Stream.of("parents", "ancestors").map(status::path).flatMap(JsonNode::valueStream);
        return Stream.concat(Stream.of(status), attachments)
                .flatMap(Conditions::all)
                .filter(condition -> MUST_BE_TRUE.contains(type(condition)) || isForKstatus(condition));
    }

    static Optional<JsonNode> firstUnmet(JsonNode status) {
        return decidingReadiness(status)
                .filter(condition -> isTrue(condition) != MUST_BE_TRUE.contains(type(condition)))
                .findFirst();
    }

    public static boolean isTrue(JsonNode condition) {
        return condition.path("status").asText().equals("True");
    }

    /** Whether the condition is there and False, as against Unknown or absent. */
    public static boolean isFalse(JsonNode condition) {
        return condition.path("status").asText().equals("False");
    }

    /** Whether a status has the condition of this type, and that is True. */
    public static boolean isTrue(JsonNode status, String type) {
        return isTrue(find(status, type));
    }

    public static boolean isForKstatus(JsonNode condition) {
        return type(condition).equals(RECONCILING) || type(condition).equals(STALLED);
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
        String state = type(condition) + " is " + condition.path("status").asText();
        return Stream.of(state, reason(condition), message(condition))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(": "));
    }

    public static String type(JsonNode condition) {
        return condition.path("type").asText();
    }

    public static String reason(JsonNode condition) {
        return condition.path("reason").asText();
    }

    public static String message(JsonNode condition) {
        return condition.path("message").asText();
    }

    /** Sets {@code lastTransitionTime}. An unchanged condition keeps its stored time, so that it causes no write. */
    public static ObjectNode withTransitionTime(ObjectNode condition, JsonNode previousStatus, Instant now) {
        JsonNode previous = find(previousStatus, type(condition));
        boolean isAsBefore = previous.path("status").equals(condition.path("status")) && previous.hasNonNull(SINCE);
        return condition.put(SINCE, isAsBefore ? previous.path(SINCE).asText() : timestamp(now));
    }

    /** Sets the conditions of an object's next status, each with its transition time and the object's generation. */
    public static void putInto(ObjectNode status, Stream<ObjectNode> conditions, HubObject object, Instant now) {
        ObjectNode previous = object.status().tree();
        conditions
                .map(each -> withTransitionTime(each, previous, now).put("observedGeneration", object.generation()))
                .forEach(status.putArray("conditions")::add);
    }

    /** Empty if the text is no time, as after an edit by hand. */
    public static Optional<Instant> parseTime(String text) {
        try {
            return Optional.of(Instant.parse(text));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    public static String timestamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
