package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The fleet at a glance. The names of the fields are those of {@code status -o json}. */
record Overview(List<Edge> edges, List<Policy> policies) {
    /**
     * One edge.
     *
     * @param state Active, Cordoned, Draining, Drained, Leaving, Suspended or HubBehind
     * @param mode push or pull
     * @param agentVersion empty unless an agent has reported
     */
    record Edge(
            String name,
            Condition ready,
            String state,
            String kubernetesVersion,
            String mode,
            String agentVersion,
            SortedMap<String, String> labels,
            List<Problem> problems) {}

    record Policy(
            String name,
            Condition applied,
            Condition ready,
            List<String> clusters,
            Copies copies,
            List<Problem> problems) {}

    record Copies(long desired, long applied, long ready) {}

    record Problem(String cluster, String object, String reason, String message) {}

    static Overview read(Connection hub) {
        return of(hub.list(Edges.PLURAL), hub.list("propagations"));
    }

    static Overview of(List<JsonNode> edges, List<JsonNode> policies) {
        return new Overview(
                edges.stream().map(Overview::edge).toList(),
                policies.stream().map(Overview::policy).toList());
    }

    private static Edge edge(JsonNode edge) {
        return new Edge(
                edge.at("/metadata/name").asText(),
                Condition.of(edge, "Ready"),
                state(edge),
                edge.at("/status/kubernetesVersion").asText(),
                Edges.isPull(edge) ? "pull" : "push",
                Edges.isPull(edge) ? edge.at("/status/agentVersion").asText() : "",
                new TreeMap<>(Json.stringMap(edge.at("/metadata/labels"))),
                problems(edge));
    }

    private static String state(JsonNode edge) {
        if (Condition.of(edge, "HubBehind").isTrue()) {
            return "HubBehind";
        }
        if (edge.at("/spec/suspend").asBoolean()) {
            return "Suspended";
        }
        if (!Marks.annotation(edge, Marks.UNJOIN).isBlank()) {
            return "Leaving";
        }
        if (edge.at("/spec/drain").asBoolean()) {
            return Condition.of(edge, "Drained").isTrue() ? "Drained" : "Draining";
        }
        return edge.at("/spec/unschedulable").asBoolean() ? "Cordoned" : "Active";
    }

    private static Policy policy(JsonNode policy) {
        JsonNode copies = policy.at("/status/copies");
        return new Policy(
                policy.at("/metadata/name").asText(),
                Condition.of(policy, "Applied"),
                Condition.of(policy, "Ready"),
                Json.strings(policy.at("/status/clusters")),
                new Copies(
                        copies.path("desired").asLong(),
                        copies.path("applied").asLong(),
                        copies.path("ready").asLong()),
                problems(policy));
    }

    private static List<Problem> problems(JsonNode object) {
        return object.at("/status/problems")
                .valueStream()
                .map(each -> new Problem(
                        each.path("cluster").asText(),
                        each.path("object").asText(),
                        each.path("reason").asText(),
                        each.path("message").asText()))
                .toList();
    }
}
