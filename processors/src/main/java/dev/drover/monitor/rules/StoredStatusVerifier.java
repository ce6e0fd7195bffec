package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.monitor.rules.FleetSnapshot.Condition;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks a policy's stored status against the present state of its copies. The status can be older, as after a restart,
 * and the fleet page shows the two side by side.
 *
 * @param byEdge for each chosen edge, how many copies are in each state
 * @param tolerated the unreachable edges that the policy tolerates
 */
public record StoredStatusVerifier(Map<String, Map<String, Integer>> byEdge, Set<String> tolerated) {
    private static final String READY = "Ready";
    private static final String UNREACHABLE = "Unreachable";
    private static final String PENDING = "Pending";

    /** The states of a copy that is not ready, worst first. */
    private static final List<String> UNREADY =
            List.of("Failed", "NotReady", UNREACHABLE, EdgeFlags.SILENT, EdgeFlags.CONNECTING, PENDING, "Held");

    /** The status's own conditions, unless they call the policy ready and the copies do not show that. */
    public List<Condition> conditions(JsonNode status) {
        List<Condition> stored = Conditions.all(status)
                .filter(each -> !Conditions.isForKstatus(each)) // These only repeat why the policy is not ready.
                .map(each -> new Condition(
                        Conditions.type(each),
                        Conditions.isTrue(each),
                        Conditions.reason(each),
                        Conditions.message(each),
                        Conditions.parseTime(Json.text(each, Conditions.SINCE))
                                .map(Instant::toEpochMilli)
                                .orElse(0L)))
                .toList();
        Optional<String> worst = byEdge.isEmpty()
                ? Optional.of(PENDING)
                : UNREADY.stream()
                        .filter(state -> edgesWith(state).anyMatch(edge -> !tolerated.contains(edge)))
                        .findFirst();
        boolean saysReady = stored.stream().anyMatch(each -> each.type().equals(READY) && each.isTrue());
        String message = "not every copy is known to be ready, though the status on the hub still says so";
        return saysReady && worst.isPresent() ? List.of(new Condition(READY, false, worst.get(), message, 0)) : stored;
    }

    private Stream<String> edgesWith(String state) {
        return byEdge.keySet().stream()
                .filter(edge -> byEdge.getOrDefault(edge, Map.of()).containsKey(state));
    }
}
