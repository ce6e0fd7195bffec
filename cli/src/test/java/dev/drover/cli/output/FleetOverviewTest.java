package dev.drover.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.Json;
import dev.drover.spi.EdgeListCodec;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetOverviewTest {
    private static final JsonNode EDGE = Json.parse("""
            {"metadata": {"name": "edge-1", "generation": 2, "labels": {"zone": "a", "region": "eu"}},
             "spec": {"drain": true},
             "status": {"kubernetesVersion": "v1.34.3", "conditions": [
               {"type": "Ready", "status": "True", "observedGeneration": 2},
               {"type": "Drained", "status": "True", "observedGeneration": 1}]}}
            """);
    private static final JsonNode POLICY = Json.parse("""
            {"apiVersion": "drover.dev/v1alpha1", "kind": "Propagation", "metadata": {"name": "shop", "generation": 1},
             "status": {"clusters": ["edge-1"], "copies": {"desired": 4, "applied": 3, "ready": 2},
               "conditions": [{"type": "Ready", "status": "False", "observedGeneration": 1}],
               "problems": [{"cluster": "edge-1", "object": "Service shop/web", "reason": "Rejected",
                             "message": "no\\r\\n\\u001b\\u009bport\\u202e"}]}}
            """);
    private static final FleetOverview FLEET = FleetOverview.of(List.of(EDGE), List.of(POLICY));

    @Test
    void tablesShowEdgesPoliciesAndProblemsWithoutControlCharacters() {
        StringWriter text = new StringWriter();
        OverviewTables.print(FLEET, new Terminal(new PrintWriter(text), ""));
        assertThat(text.toString()).isEqualToNormalizingNewlines("""
                EDGE     READY   STATE      VERSION   LABELS
                edge-1   True    Draining   v1.34.3   region=eu,zone=a

                POLICY   READY   COPIES APPLIED   COPIES READY   EDGES
                shop     False   3/4              2/4            edge-1

                PROBLEM    POLICY   EDGE     OBJECT             MESSAGE
                Rejected   shop     edge-1   Service shop/web   no port
                """);
    }

    @Test
    void aDialectsPolicyIsShownWithItsKindAndWithTheMistakeBehindItsProblems() {
        ObjectNode other = POLICY.deepCopy();
        other.put("apiVersion", "control.kubestellar.io/v1alpha1").put("kind", "BindingPolicy");
        other.withObject("/status/conditions/0").put("reason", "Invalid").put("message", "In needs values");
        FleetOverview both = FleetOverview.of(List.of(), List.of(POLICY, other));
        StringWriter text = new StringWriter();
        OverviewTables.print(both, new Terminal(new PrintWriter(text), ""));
        assertThat(text.toString())
                .containsPattern("(?m)^shop +False")
                .containsPattern("(?m)^BindingPolicy/shop +False")
                .containsPattern("Invalid +BindingPolicy/shop +- +- +In needs values");
        JsonNode json = Json.parse(OutputOption.json(both)).at("/policies/1");
        assertThat(json.fieldNames()).toIterable().startsWith("name", "kind", "applied");
        assertThat(List.of(json.path("name").asText(), json.path("kind").asText()))
                .containsExactly("shop", "BindingPolicy");
    }

    @Test
    void ofALargeFleetTheTablesListTheWorstAndTheJsonHasAll() {
        List<String> names =
                IntStream.range(0, 1500).mapToObj("e%04d"::formatted).toList();
        List<JsonNode> edges = new ArrayList<>();
        for (String name : names) {
            ObjectNode edge = EDGE.deepCopy();
            edge.withObject("/metadata").put("name", name);
            edge.withObject("/status/conditions/0").put("status", name.equals("e1400") ? "False" : "True");
            edges.add(edge);
        }
        ObjectNode policy = POLICY.deepCopy();
        EdgeListCodec.putNames(policy.withObject("/status"), "clusters", names);
        FleetOverview large = FleetOverview.of(edges, List.of(policy));
        StringWriter text = new StringWriter();

        OverviewTables.print(large, new Terminal(new PrintWriter(text), ""));

        assertThat(text.toString().lines().filter(line -> line.matches("e\\d{4} .*")))
                .hasSize(100)
                .first()
                .asString()
                .startsWith("e1400");
        assertThat(text.toString()).contains("1499 of 1500 edges are Ready", "e0004 and 1495 more");
        JsonNode json = Json.parse(OutputOption.json(large));
        assertThat(json.path("edges")).hasSize(1500);
        assertThat(Json.strings(json.at("/policies/0/clusters"))).isEqualTo(names);
    }

    @Test
    void aFleetWithAPullEdgeShowsModesAndAgents() {
        JsonNode shop = Json.parse("""
                {"metadata": {"name": "shop"}, "spec": {"pull": {}}, "status": {"agentVersion": "1.2"}}
                """);
        FleetOverview mixed = FleetOverview.of(List.of(EDGE, shop), List.of());
        StringWriter text = new StringWriter();
        OverviewTables.print(mixed, new Terminal(new PrintWriter(text), ""));
        assertThat(text.toString().lines())
                .startsWith(
                        "EDGE     READY     STATE      VERSION   MODE   AGENT   LABELS",
                        "edge-1   True      Draining   v1.34.3   push   -       region=eu,zone=a",
                        "shop     Unknown   Active     -         pull   1.2     -");
        JsonNode json = Json.parse(OutputOption.json(mixed));
        assertThat(json.findValuesAsText("mode")).containsExactly("push", "pull");
        assertThat(json.findValuesAsText("agentVersion")).containsExactly("", "1.2");
    }

    @Test
    void jsonKeepsEveryCharacterButEscapesIt() {
        String text = OutputOption.json(FLEET);
        assertThat(text).matches("[ -~\\r\\n]*");
        JsonNode json = Json.parse(text);
        assertThat(json.at("/policies/0/problems")).isEqualTo(POLICY.at("/status/problems"));
        assertThat(json.at("/edges/0/ready").fieldNames()).toIterable().containsExactly("status", "reason", "message");
    }

    @Test
    void pathsInSuggestedCommandsAreQuotedForAShell() {
        assertThat(Terminal.quoted("/plain/hub.kubeconfig")).isEqualTo("/plain/hub.kubeconfig");
        assertThat(Terminal.quoted("/it's $HOME")).isEqualTo("'/it'\\''s $HOME'");
    }
}
