package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Aggregates the edges' status conditions by type. A positive condition such as Ready is True only if it is True on
 * every edge, and a negative one such as Failed is True if it is True on any edge.
 */
final class ConditionAggregator {
    private static final Pattern NEGATIVE_TYPES = Pattern.compile(
            ".*(Failed|Failure|FailureTarget|Error|Degraded|Stalled|Reconciling|Pressure|Unavailable|Pending|Limited)"
                    + "|Suspended|Resizing|Denied|DisruptionTarget|Conflicted");

    private static final String NO_TARGET = "NoTarget";
    private static final String NO_TARGET_MESSAGE = "no policy sends it to an edge";

    private ConditionAggregator() {}

    /** The targets come weakest first. */
    static ArrayNode aggregate(List<ParsedReport> targets, JsonNode previous, Instant now) {
        Set<String> types = new TreeSet<>();
        for (ParsedReport target : targets) {
            addTypes(types, target.lastStatus());
            if (!target.report().isCurrent()) {
                addTypes(types, previous); // Deny what the stored status claims, rather than omit it.
            }
        }
        ArrayNode conditions = Json.array();
        for (String type : types) {
            if (NEGATIVE_TYPES.matcher(type).matches()) {
                aggregateNegative(type, targets).ifPresent(conditions::add);
            } else {
                conditions.add(aggregatePositive(type, targets));
            }
        }
        // With no target, set these to False, since a health check that finds them absent finds nothing wrong.
        for (String type : List.of("DisruptionAllowed", "Ready")) {
            if (targets.isEmpty() && Conditions.find(previous, type).isObject()) {
                conditions.add(Conditions.of(type, false, NO_TARGET, NO_TARGET_MESSAGE));
            }
        }
        if (Stream.concat(Stream.of(previous), targets.stream().map(ParsedReport::lastStatus))
                .anyMatch(status -> status.path("conditions").findValue(Conditions.SINCE) != null)) {
            // Only kinds that have this field get it, or the hub would never store what it is sent.
            conditions.forEach(condition -> Conditions.withTransitionTime((ObjectNode) condition, previous, now));
        }
        return conditions;
    }

    /** The condition by which kstatus knows to wait, if an edge is behind or there is none. */
    static Optional<ObjectNode> reconciling(List<ParsedReport> targets, JsonNode previous, Instant now) {
        String type = Conditions.RECONCILING;
        Optional<ObjectNode> condition = targets.isEmpty()
                ? Optional.of(Conditions.of(type, true, NO_TARGET, NO_TARGET_MESSAGE))
                : targets.stream()
                        .filter(target -> !target.report().isObserved())
                        .findFirst()
                        .map(target -> unreported(type, target).put("status", "True"));
        return condition.map(found -> Conditions.withTransitionTime(found, previous, now));
    }

    static void addReconciling(ObjectNode status, List<ParsedReport> targets, JsonNode previous, Instant now) {
        Optional<ObjectNode> condition = reconciling(targets, previous, now);
        condition.ifPresent(found -> status.withArrayProperty("conditions").add(found));
    }

    private static void addTypes(Set<String> types, JsonNode status) {
        Conditions.all(status)
                .filter(condition -> condition.hasNonNull("type"))
                .forEach(condition -> types.add(Conditions.type(condition)));
    }

    private static Optional<ObjectNode> aggregateNegative(String type, List<ParsedReport> targets) {
        Optional<ParsedReport> worst = first(targets, type, "True");
        if (worst.isEmpty() && targets.stream().allMatch(target -> has(target, type))) {
            worst = first(targets, type, "Unknown").or(() -> Optional.of(targets.get(0)));
        }
        return worst.map(target -> quoted(target, type));
    }

    private static ObjectNode aggregatePositive(String type, List<ParsedReport> targets) {
        // An edge's own False comes first, since tools read its reason.
        ParsedReport weakest = first(targets, type, "False")
                .or(() -> targets.stream()
                        .filter(target -> !Conditions.isTrue(target.condition(type)))
                        .findFirst())
                .orElse(targets.get(0));
        return has(weakest, type) ? quoted(weakest, type) : unreported(type, weakest);
    }

    private static ObjectNode unreported(String type, ParsedReport weakest) {
        Problem problem = weakest.report().problem();
        String edge = weakest.report().edge() + ": ";
        ObjectNode condition = problem == null
                ? Conditions.of(type, false, "Pending", edge + "has not reported this for the current version")
                : Conditions.of(type, false, problem.reason().text(), edge + problem.message());
        boolean isKnown = problem != null && problem.reason() != ProblemReason.UNREACHABLE;
        return isKnown ? condition : condition.put("status", "Unknown");
    }

    private static boolean has(ParsedReport target, String type) {
        return target.condition(type).isObject();
    }

    private static Optional<ParsedReport> first(List<ParsedReport> targets, String type, String status) {
        return targets.stream()
                .filter(target -> status.equals(Json.text(target.condition(type), "status")))
                .findFirst();
    }

    /** An edge's condition, with the edge's name in its message, and no heartbeat, since each would cost a write. */
    private static ObjectNode quoted(ParsedReport target, String type) {
        ObjectNode condition = target.condition(type).deepCopy();
        condition.remove(List.of("lastHeartbeatTime", "lastProbeTime"));
        String message = Conditions.message(condition);
        String named = target.report().edge() + (message.isEmpty() ? "" : ": " + message);
        return condition.put("message", MessageText.oneLine(named));
    }
}
