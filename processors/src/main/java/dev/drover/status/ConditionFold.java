package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A good condition is True only if it is True everywhere; a bad one, if it is anywhere. */
final class ConditionFold {
    private static final Pattern BAD = Pattern.compile(
            ".*(Failed|Failure|FailureTarget|Error|Degraded|Stalled|Reconciling|Pressure|Unavailable|Pending|Limited)"
                    + "|Suspended|Resizing|Denied|DisruptionTarget|Conflicted");

    private ConditionFold() {}

    /** The targets come weakest first. */
    static ArrayNode fold(List<Target> targets, JsonNode previous, Instant now) {
        Set<String> types = new TreeSet<>();
        for (Target target : targets) {
            addTypes(types, target.lastStatus());
            if (!target.report().isCurrent()) {
                addTypes(types, previous); // What was claimed before is denied now, not merely left out.
            }
        }
        ArrayNode conditions = Json.array();
        for (String type : types) {
            (BAD.matcher(type).matches() ? bad(type, targets) : Optional.of(good(type, targets)))
                    .ifPresent(condition -> conditions.add(Conditions.dated(condition, previous, now)));
        }
        return conditions;
    }

    private static void addTypes(Set<String> types, JsonNode status) {
        status.path("conditions")
                .valueStream()
                .filter(condition -> condition.hasNonNull("type"))
                .forEach(condition -> types.add(condition.path("type").asText()));
    }

    private static Optional<ObjectNode> bad(String type, List<Target> targets) {
        Optional<Target> worst = first(targets, type, "True");
        if (worst.isEmpty() && targets.stream().allMatch(target -> has(target, type))) {
            worst = first(targets, type, "Unknown").or(() -> Optional.of(targets.get(0)));
        }
        return worst.map(target -> quoted(target, type));
    }

    private static ObjectNode good(String type, List<Target> targets) {
        // An edge's own False comes first, since tools read its reason.
        Target weakest = first(targets, type, "False")
                .or(() -> targets.stream()
                        .filter(target -> !Conditions.isTrue(Conditions.find(target.status(), type)))
                        .findFirst())
                .orElse(targets.get(0));
        if (has(weakest, type)) {
            return quoted(weakest, type);
        }
        Problem problem = weakest.report().problem();
        String edge = weakest.report().edge() + ": ";
        ObjectNode condition = problem == null
                ? Conditions.of(type, false, "Pending", edge + "has not reported this for the current version")
                : Conditions.of(type, false, problem.reason().word(), edge + problem.message());
        boolean isKnown = problem != null && problem.reason() != Reason.UNREACHABLE;
        return isKnown ? condition : condition.put("status", "Unknown");
    }

    private static boolean has(Target target, String type) {
        return Conditions.find(target.status(), type).isObject();
    }

    private static Optional<Target> first(List<Target> targets, String type, String status) {
        return targets.stream()
                .filter(target -> Conditions.find(target.status(), type)
                        .path("status")
                        .asText()
                        .equals(status))
                .findFirst();
    }

    /** An edge's own condition, with the edge named. Its heartbeats are left out: each would cost a write. */
    private static ObjectNode quoted(Target target, String type) {
        ObjectNode condition = Conditions.find(target.status(), type).deepCopy();
        condition.remove(List.of("lastHeartbeatTime", "lastProbeTime"));
        String message = condition.path("message").asText();
        return condition.put(
                "message", Text.oneLine(target.report().edge() + (message.isEmpty() ? "" : ": " + message)));
    }
}
