package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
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
    public static List<KubernetesEvent> events(HubObject object, List<Notice> notices, Instant now) {
        Map<List<JsonNode>, KubernetesEvent> events = new LinkedHashMap<>();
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

    private static KubernetesEvent event(HubObject object, Notice notice, Instant now) {
        JsonNode condition = notice.condition();
        String state =
                Conditions.type(condition) + " is " + condition.path("status").asText();
        String message = state + notice.scope() + ": " + Conditions.message(condition);
        ObjectNode event = KubernetesEvent.body(object, notice.isWarning(), Conditions.reason(condition), message, now);
        return KubernetesEvent.named(
                object.key(), event, CanonicalJson.of(event).text());
    }
}
