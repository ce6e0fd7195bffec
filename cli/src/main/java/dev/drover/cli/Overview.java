package dev.drover.cli;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.DialectKind;
import dev.drover.model.Dialects;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import java.util.ArrayList;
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

    /** The title is what tables call it. The group tells apart two dialects' kinds of one name. */
    record Policy(
            String name,
            String kind,
            @JsonIgnore String title,
            Condition applied,
            Condition ready,
            List<String> clusters,
            Copies copies,
            List<Problem> problems,
            String apiGroup) {}

    record Copies(long desired, long applied, long ready) {}

    record Problem(String cluster, String object, String reason, String message) {}

    static Overview read(Connection hub) {
        List<JsonNode> edges = hub.list(Edges.PLURAL);
        List<JsonNode> policies = new ArrayList<>(hub.list("propagations"));
        Dialects.optional().stream()
                .flatMap(dialect -> dialect.kinds().stream())
                .filter(kind -> kind.role() == DialectKind.Role.POLICY)
                .forEach(kind -> policies.addAll(hub.list(kind)));
        return of(edges, policies);
    }

    static Overview of(List<JsonNode> edges, List<JsonNode> policies) {
        Dialects dialects = Dialects.builtIn();
        return new Overview(
                edges.stream().map(Overview::edge).toList(),
                policies.stream().map(policy -> policy(policy, dialects)).toList());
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

    private static Policy policy(JsonNode stored, Dialects dialects) {
        ObjectKey key = ObjectKey.of(stored);
        JsonNode policy =
                stored.<ObjectNode>deepCopy().set("status", dialects.translate(key.kind(), stored.path("status")));
        JsonNode copies = policy.at("/status/copies");
        return new Policy(
                key.name(),
                key.kind().name(),
                dialects.nameOf(key),
                Condition.of(policy, "Applied"),
                Condition.of(policy, "Ready"),
                Json.strings(policy.at("/status/clusters")),
                new Copies(
                        copies.path("desired").asLong(),
                        copies.path("applied").asLong(),
                        copies.path("ready").asLong()),
                problems(policy),
                key.kind().group());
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
