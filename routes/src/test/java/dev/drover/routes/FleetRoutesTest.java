package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Failover, tolerance, division, per-edge values and dependencies, each woken by the event that it depends on. */
class FleetRoutesTest extends RouteTestBase {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String EDGE_A = "EdgeCluster.drover.dev//a";
    private static final String NEEDY =
            "spec: {template: {spec: {containers: [{envFrom: [{configMapRef: {name: %s}}]}]}}}";

    private void policy(String clusters, String kind, String more) {
        hub.put(
                POLICY,
                "spec: {clusters: {selector: {}, %s}, objects: [{kinds: [%s]}], %s}".formatted(clusters, kind, more));
    }

    @Test
    void aLostEdgeIsReplacedWhenItsTimeIsUpWithNoFurtherEvent() {
        hub.put(SETTINGS, "data: {colour: red}");
        policy("count: 1, failoverAfter: 1500ms", "ConfigMap", "");
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(1));
        String first = hub.status(POLICY).at("/clusters/0").asText();
        long lostAt = wiring.ticker.nanos();
        lose(first);
        expectColour(first.equals("a") ? "b" : "a", "red");
        assertThat(wiring.ticker.since(lostAt)).isGreaterThan(Duration.ofMillis(1500));
    }

    @Test
    void aToleratedEdgeIsListedAndLeftOutButTheLastOneIsNot() {
        hub.put(SETTINGS, "data: {colour: red}");
        policy("tolerateUnreachable: 100%", "ConfigMap", "");
        expectColour("a", "red");
        lose("a");
        eventually(() -> assertThat(hub.status(POLICY).path("copies").toString())
                .isEqualTo("{\"applied\":1,\"desired\":1,\"ready\":1}"));
        assertThat(hub.status(POLICY).findValuesAsText("reason"))
                .containsExactlyInAnyOrder("Unreachable", "Applied", "Ready");
        lose("b");
        eventually(() -> assertThat(hub.status(POLICY).findValuesAsText("status"))
                .as("Applied, Ready and Reconciling")
                .containsExactly("False", "False", "True"));
    }

    @Test
    void theSmallestToleranceOfAnObjectsPoliciesApplies() {
        hub.put(WEB, "spec: {replicas: 1}");
        policy("tolerateUnreachable: 1", "Deployment", "");
        eventually(() -> assertThat(edges.get("b", WEB).isObject()).isTrue());
        lose("a");
        edges.edit("b", WEB, copy -> copy.set("status", MemoryHub.yaml("{replicas: 1, readyReplicas: 1}")));
        eventually(
                () -> assertThat(hub.status(WEB).path("readyReplicas").asInt()).isEqualTo(1));
        hub.put("Propagation.drover.dev//strict", EVERYWHERE);
        eventually(
                () -> assertThat(hub.status(WEB).path("readyReplicas").asInt()).isZero());
    }

    @Test
    void oneEdgesWeightChangesTheSharesOfAll() {
        hub.put(WEB, "spec: {replicas: 4}");
        policy("", "Deployment", "replicas: Divide");
        eventually(() ->
                assertThat(edges.get("b", WEB).at("/spec/replicas").asInt()).isEqualTo(2));
        hub.put(EDGE_A, "spec: {weight: 3}");
        eventually(() -> assertThat(Stream.of("a", "b")
                        .map(edge -> edges.get(edge, WEB).at("/spec/replicas").asInt()))
                .containsExactly(3, 1));
    }

    @Test
    void aChangeOfAnEdgesValuesRendersAgainAndTheirLossKeepsTheCopy() {
        String secret = "Secret/shop/db";
        String values = "Secret/drover-system/values";
        hub.put(secret, "stringData: {password: '${edge.secret.db}'}");
        hub.put(EDGE_A, "spec: {valuesSecretName: values}");
        policy("", "Secret", "overrides: [{substitute: true}]");
        expectProblem(POLICY, "the hub has no Secret drover-system/values");
        for (String password : List.of("b25l", "dHdv")) {
            hub.put(values, "data: {db: " + password + "}");
            eventually(
                    () -> assertThat(edges.get("a", secret).at("/data/password").asText())
                            .isEqualTo(password));
        }
        hub.put(values, "{}");
        expectProblem(POLICY, "has no key db");
        assertThat(edges.get("a", secret).at("/data/password").asText()).isEqualTo("dHdv");
        assertThat(edges.get("b", secret).isMissingNode()).isTrue();
    }

    @Test
    void aDependencyComesAndGoesWithTheTemplateThatNamesIt() {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(WEB, NEEDY.formatted("later"));
        policy("", "Deployment", "dependencies: true");
        eventually(() -> assertThat(edges.get("a", WEB).isObject()).isTrue());
        hub.put("ConfigMap/shop/later", "{}");
        eventually(() -> assertThat(edges.writes).contains("Create ConfigMap shop/later on a"));
        assertThat(edges.get("a", SETTINGS).isMissingNode()).isTrue();
        hub.put(WEB, NEEDY.formatted("settings"));
        expectColour("a", "red");
        eventually(() -> assertThat(edges.writes).contains("Delete ConfigMap shop/later on a"));
    }

    @Test
    void aDependencyStaysIfOnlyTheFreshReadShowsWhatNeedsIt() {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(WEB, NEEDY.formatted("settings"));
        policy("", "Deployment", "dependencies: true");
        expectColour("a", "red");
        hub.putUnseen("Deployment.apps/shop/unseen", NEEDY.formatted("settings"));
        hub.put(WEB, "{}");
        eventually(() -> assertThat(hub.freshReads).hasValueGreaterThan(1));
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete"));
    }
}
