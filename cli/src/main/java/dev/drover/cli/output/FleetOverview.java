package dev.drover.cli.output;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.hub.TeamOption;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.spi.DialectKind;
import dev.drover.spi.DialectSet;
import dev.drover.spi.EdgeListCodec;
import dev.drover.spi.PlacementDecision;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code drover status} shows of the edges and policies. The component names are its JSON field names. */
public record FleetOverview(List<Edge> edges, List<Policy> policies) {
    private static final DialectKind TEAM_POLICIES =
            new DialectKind(Kind.TEAM_PROPAGATION, TeamOption.TEAM_POLICIES, DialectKind.Role.POLICY);
    private static final DialectKind EDGES =
            new DialectKind(Kind.EDGE, EdgeClusterClient.PLURAL, DialectKind.Role.INFORMATIONAL);

    /**
     * One edge.
     *
     * @param state Active, Cordoned, Draining, Drained, Leaving, Suspended or HubBehind
     * @param mode push or pull
     * @param agentVersion empty unless an agent has reported
     */
    public record Edge(
            String name,
            StatusCondition ready,
            String state,
            String kubernetesVersion,
            String mode,
            String agentVersion,
            SortedMap<String, String> labels,
            List<Problem> problems) {}

    /** One policy. The title is its name in tables, and the API group tells apart two dialects' kinds of one name. */
    public record Policy(
            String name,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String namespace,
            String kind,
            @JsonIgnore String title,
            StatusCondition applied,
            StatusCondition ready,
            List<String> clusters,
            Copies copies,
            List<Problem> problems,
            String apiGroup,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            RolloutOverview rollout) {}

    record Copies(long desired, long applied, long ready) {}

    public record Problem(String cluster, String object, String reason, String message) {}

    public static FleetOverview read(BlockingKubeClient hub) {
        List<JsonNode> edges = hub.list(EdgeClusterClient.PLURAL);
        List<JsonNode> policies = new ArrayList<>(hub.list("propagations"));
        policies.addAll(hub.list(TEAM_POLICIES));
        DialectSet.optional().stream()
                .flatMap(dialect -> dialect.kinds().stream())
                .filter(kind -> kind.role() == DialectKind.Role.POLICY)
                .forEach(kind -> policies.addAll(hub.list(kind)));
        return of(edges, policies);
    }

    /** A team's policies, and the edges that they have chosen if the account may list EdgeClusters. */
    public static FleetOverview readTeam(BlockingKubeClient hub, String namespace) {
        List<JsonNode> policies = hub.list(TeamOption.TEAM_POLICIES, namespace);
        Set<String> chosen = policies.stream()
                .flatMap(policy -> chosenEdges(policy).stream())
                .collect(Collectors.toSet());
        List<JsonNode> edges = hub.list(EDGES).stream()
                .filter(edge -> chosen.contains(edge.at("/metadata/name").asText()))
                .toList();
        return of(edges, policies);
    }

    static FleetOverview of(List<JsonNode> edges, List<JsonNode> policies) {
        DialectSet dialects = DialectSet.builtIn();
        return new FleetOverview(
                edges.stream().map(FleetOverview::edge).toList(),
                policies.stream().map(policy -> policy(policy, dialects)).toList());
    }

    private static Edge edge(JsonNode edge) {
        boolean hasAgent = EdgeClusterClient.hasAgent(edge);
        return new Edge(
                edge.at("/metadata/name").asText(),
                StatusCondition.of(edge, "Ready"),
                state(edge),
                edge.at("/status/kubernetesVersion").asText(),
                hasAgent ? "pull" : "push",
                hasAgent ? edge.at("/status/agentVersion").asText() : "",
                new TreeMap<>(Json.stringMap(edge.at("/metadata/labels"))),
                problems(edge));
    }

    private static String state(JsonNode edge) {
        if (StatusCondition.of(edge, "HubBehind").isTrue()) {
            return "HubBehind";
        }
        if (edge.at("/spec/suspend").asBoolean()) {
            return "Suspended";
        }
        if (!Ownership.annotation(edge, Ownership.UNJOIN).isBlank()) {
            return "Leaving";
        }
        if (edge.at("/spec/drain").asBoolean()) {
            return StatusCondition.of(edge, "Drained").isTrue() ? "Drained" : "Draining";
        }
        return edge.at("/spec/unschedulable").asBoolean() ? "Cordoned" : "Active";
    }

    private static Policy policy(JsonNode stored, DialectSet dialects) {
        ObjectKey key = ObjectKey.of(stored);
        JsonNode policy =
                stored.<ObjectNode>deepCopy().set("status", dialects.translate(key.kind(), stored.path("status")));
        PolicyRolloutStatus rollout = new PolicyRolloutStatus(policy);
        JsonNode copies = policy.at("/status/copies");
        return new Policy(
                key.name(),
                Teams.teamOf(key).orElse(""),
                key.kind().name(),
                dialects.nameOf(key),
                StatusCondition.of(policy, "Applied"),
                StatusCondition.of(policy, "Ready"),
                chosenEdges(policy),
                new Copies(
                        copies.path("desired").asLong(),
                        copies.path("applied").asLong(),
                        copies.path("ready").asLong()),
                problems(policy),
                key.kind().group(),
                rollout.hasRollout() ? RolloutOverview.of(rollout) : null);
    }

    public static List<String> chosenEdges(JsonNode policy) {
        return EdgeListCodec.names(policy.path("status"), PlacementDecision.STATUS_FIELD);
    }

    public static List<Problem> problems(JsonNode object) {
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
