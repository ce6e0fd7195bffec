package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the Kubernetes Events for the conditions that a status write has changed on a policy or an EdgeCluster. */
public final class ConditionEvents {
    /** Conditions that are True when all is well. Every other condition is False when all is well. */
    private static final Set<String> GOALS = Set.of("Ready", "Applied");

    private static final Set<String> ALARMS = Set.of("WithdrawalHeld", "HubBehind");

    /** Every change passes through these reasons, so they cause no Warning. */
    private static final Set<String> ROUTINE_REASONS = Set.of("Pending", "NotReady");

    /** Leaves room for the suffix in the 253 characters of a name. */
    private static final int MAX_PREFIX = 200;

    /**
     * A condition that is to be announced in an Event.
     *
     * @param scope words that follow the condition's status in the Event's message, or nothing
     */
    public record Notice(JsonNode condition, boolean isWarning, String scope) {
        static Notice of(JsonNode condition) {
            return new Notice(condition, ConditionEvents.isWarning(condition), "");
        }
    }

    private ConditionEvents() {}

    /** A notice for each condition whose status or reason has changed. */
    static List<Notice> changes(JsonNode stored, JsonNode status) {
        return Conditions.all(status)
                .filter(condition -> hasChanged(condition, Conditions.find(stored, Conditions.type(condition))))
                .map(Notice::of)
                .toList();
    }

    /** An Event for each notice. Equal reasons and messages share one Event. */
    public static List<CanonicalJson> events(HubObject object, List<Notice> notices, Instant now) {
        Map<List<JsonNode>, CanonicalJson> events = new LinkedHashMap<>();
        for (Notice notice : notices) {
            events.computeIfAbsent(
                    List.of(
                            notice.condition().path("reason"),
                            notice.condition().path("message")),
                    same -> event(object, notice, now));
        }
        return List.copyOf(events.values());
    }

    static boolean hasChanged(JsonNode condition, JsonNode before) {
        if (Conditions.isForKstatus(condition)) { // Reconciling and Stalled only repeat Ready.
            return false;
        }
        if (before.isMissingNode()) {
            return Conditions.isTrue(condition) || GOALS.contains(Conditions.type(condition));
        }
        return !before.path("status").equals(condition.path("status"))
                || !before.path("reason").equals(condition.path("reason"));
    }

    static boolean isWarning(JsonNode condition) {
        String type = Conditions.type(condition);
        return Conditions.isTrue(condition) ? ALARMS.contains(type) : GOALS.contains(type) && !isRoutine(condition);
    }

    static boolean isRoutine(JsonNode condition) {
        return ROUTINE_REASONS.contains(Conditions.reason(condition));
    }

    private static CanonicalJson event(HubObject object, Notice notice, Instant now) {
        JsonNode condition = notice.condition();
        String state =
                Conditions.type(condition) + " is " + condition.path("status").asText();
        ObjectNode event = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Event")
                .put("type", notice.isWarning() ? "Warning" : "Normal")
                .put("reason", Conditions.reason(condition))
                .put("message", state + notice.scope() + ": " + Conditions.message(condition))
                .put("count", 1)
                .put("firstTimestamp", Conditions.timestamp(now))
                .put("lastTimestamp", Conditions.timestamp(now))
                .put("reportingComponent", Ownership.MANAGER);
        event.putObject("source").put("component", Ownership.MANAGER);
        event.putObject("involvedObject")
                .put("apiVersion", object.apiVersion())
                .put("kind", object.key().kind().name())
                .put("namespace", object.key().namespace())
                .put("name", object.key().name())
                .put("uid", object.uid())
                .put("resourceVersion", object.resourceVersion());
        // Named after its content, so that sending it twice stores it once.
        String name = object.key().name();
        String prefix = name.substring(0, Math.min(name.length(), MAX_PREFIX)).replaceFirst("[.-]+$", "");
        String suffix = CanonicalJson.of(event).hash().substring(0, 16);
        // The API server takes the Events of a cluster-scoped object in no other namespace.
        event.putObject("metadata")
                .put("namespace", object.key().isNamespaced() ? object.key().namespace() : "default")
                .put("name", prefix + "." + suffix);
        return CanonicalJson.of(event);
    }
}
