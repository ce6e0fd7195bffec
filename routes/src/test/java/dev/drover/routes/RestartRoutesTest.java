package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.PullRouteTestBase;
import dev.drover.spi.Policy;
import dev.drover.status.PolicyInputDigester;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests {@code restartOnChange}. A Deployment's copy loses its status with each write, as if its pods were rolling. */
class RestartRoutesTest extends PullRouteTestBase {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String PASSWORD = "Secret/shop/password";
    private static final String KEY = "Secret/drover-system/drover-restart-key";
    private static final String SPEC = "spec: {restartOnChange: true, clusters: {selector: {}}, objects: [%s], %s}";
    private static final String ALL = "{namespaces: [shop]}";
    private static final String CANARY = "rollout: {waves: [{matchLabels: {name: a}}]}";
    private static final String WORKLOAD = """
            spec: {replicas: 1, template: {spec: {containers: [{image: '%s', envFrom: [
              {configMapRef: {name: settings}}, {secretRef: {name: password}}]}]}}}""";
    private static final List<String> EDGES = List.of("a", "b", "c");

    private void deliver(String more) {
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        hub.put(POLICY, SPEC.formatted(ALL, more));
        paint("red");
        hub.put(PASSWORD, "data: {word: b25l}");
        expectReady();
    }

    private void run(String edge) {
        if (edges.get(edge, WEB).isObject() && !edges.get(edge, WEB).has("status")) {
            String status = "{observedGeneration: 0, replicas: 1, updatedReplicas: 1, availableReplicas: 1}";
            edges.edit(edge, WEB, copy -> copy.set("status", MemoryHub.yaml(status)));
        }
    }

    private void expectReady() {
        eventually(() -> {
            EDGES.forEach(this::run);
            assertThat(EDGES).allMatch(edge -> report(edge).isReady());
            assertThat(Conditions.isTrue(hub.status(POLICY), "Ready")).isTrue();
        });
    }

    private CopyReport report(String edge) {
        ObjectKey web = MemoryHub.key(WEB);
        return wiring.reports.of(
                new CopyKey(edge, web), wiring.hubCache.get(web).orElseThrow());
    }

    private JsonNode digests(String edge) {
        return edges.get(edge, WEB).at("/spec/template/metadata/annotations");
    }

    private List<String> updates(String edge) {
        return edges.writes.stream()
                .filter(write -> write.startsWith("Update") && write.endsWith(" on " + edge))
                .map(write -> write.split(" ")[1])
                .toList();
    }

    private void expectUpdates(String edge, String... kinds) {
        eventually(() -> assertThat(updates(edge)).containsExactly(kinds));
    }

    @Test
    void aFirstDeliveryWritesOnceAndOnlyNewDataRestarts() {
        deliver("");
        assertThat(digests("a").size()).isEqualTo(2);
        hub.put(SETTINGS, "{metadata: {labels: {team: a}}, data: {colour: red}}");
        expectUpdates("a", "ConfigMap");
        expectReady();
        hub.put(PASSWORD, "data: {word: dHdv}");
        expectUpdates("a", "ConfigMap", "Secret", "Deployment");
        expectReady();

        hub.delete(SETTINGS);
        eventually(() -> assertThat(edges.get("a", SETTINGS).isMissingNode()).isTrue());
        paint("red");
        expectColours("red", "red", "red");
        expectReady();
        assertThat(updates("a")).containsExactly("ConfigMap", "Secret", "Deployment");
    }

    @Test
    void anotherPolicysOverrideRestartsOnlyItsEdgeAndNoSettingChangesItsHash() {
        String settings =
                "spec: {clusters: {selector: {}}, objects: [{kinds: [ConfigMap, Secret], namespaces: [shop]}], %s}";
        paint("red");
        hub.put(PASSWORD, "data: {word: b25l}");
        hub.put(OTHER, settings.formatted(""));
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        expectColours("red", "red", "red");
        hub.put(POLICY, SPEC.formatted("{kinds: [Deployment], namespaces: [shop]}", ""));
        expectReady();

        String override = "{clusters: {matchLabels: {name: b}}, objects: {kinds: [ConfigMap]}, merge: {data: {x: y}}}";
        hub.edit(OTHER, settings.formatted("overrides: [" + override + "]"));
        expectUpdates("b", "ConfigMap", "Deployment");
        expectReady();
        assertThat(updates("a")).isEmpty();
    }

    @Test
    void aPlaceholdersNewValueRestartsOnlyItsEdge() {
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        hub.put(POLICY, SPEC.formatted(ALL, "overrides: [{substitute: true}]"));
        paint("'${edge.labels.name}'");
        hub.put(PASSWORD, "data: {word: b25l}");
        expectReady();
        hub.edit("EdgeCluster.drover.dev//b", "metadata: {labels: {name: renamed}}");
        expectUpdates("b", "ConfigMap", "Deployment");
        expectReady();
        assertThat(updates("a")).isEmpty();
    }

    @Test
    void aRestartForAnotherPolicysSettingsGoesThroughTheWavesBeforeAWaitCanEnd() {
        paint("red");
        hub.put(OTHER, "spec: {clusters: {selector: {}}, objects: [{kinds: [ConfigMap], namespaces: [shop]}]}");
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        hub.put(POLICY, SPEC.formatted("{kinds: [Deployment], namespaces: [shop]}", CANARY));
        expectReady();
        eventually(() -> assertThat(wouldWaitEnd()).isTrue());

        paint("blue");
        assertThat(wouldWaitEnd()).isFalse();
        expectUpdates("a", "ConfigMap", "Deployment");
        expectHeld(POLICY, "b", "waits for wave 1");
        assertThat(updates("b")).containsExactly("ConfigMap");
        expectReady();
        eventually(() -> assertThat(wouldWaitEnd()).isTrue());
        assertThat(updates("b")).containsExactly("ConfigMap", "Deployment");

        hub.put(PASSWORD, "data: {word: b25l}"); // No policy sends it.
        eventually(() -> assertThat(wouldWaitEnd()).isTrue());
    }

    private boolean wouldWaitEnd() {
        Policy policy = wiring.hubCache.policies().get(MemoryHub.key(POLICY));
        return new PolicyInputDigester(wiring.hubCache, wiring.placements)
                .digests(policy, wiring.hubCache.keys().toList())
                .equals(Json.stringMap(hub.status(POLICY).path(PolicyInputDigester.STATUS_FIELD)));
    }

    @Test
    void aWorkloadIsNotCurrentFromTheEditOfItsSettingsUntilItHasRestarted() {
        deliver("");
        JsonNode before = digests("a");
        paint("blue");
        eventually(() -> {
            boolean isCurrent = report("a").isCurrent();
            if (isCurrent && digests("a").equals(before)) {
                throw new IllegalStateException("the workload counts as current with its old settings");
            }
            assertThat(isCurrent).isTrue();
        });
    }

    @Test
    void aCanaryMustRunTheNewSettingsAndTheOtherEdgesAreRepairedWithoutARestart() {
        deliver(CANARY);
        JsonNode before = digests("b");
        paint("blue");
        hub.put(PASSWORD, "data: {word: dHdv}");
        hub.put(WEB, WORKLOAD.formatted("web:2"));
        eventually(() -> assertThat(updates("a")).hasSize(3).last().isEqualTo("Deployment"));
        expectHeld(POLICY, "b", "waits for wave 1");

        edges.edit("b", WEB, copy -> copy.withObjectProperty("metadata").remove("managedFields"));
        expectUpdates("b", "Deployment");
        assertThat(digests("b")).isEqualTo(before);
        assertThat(colours()).containsExactly("blue", "red", "red");

        expectReady();
        assertThat(updates("c")).hasSize(3).last().isEqualTo("Deployment");
        assertThat(digests("c")).isEqualTo(digests("a")).isNotEqualTo(before);
    }

    @Test
    void anUndoRestartsWithTheOldConfigMapAndLeavesTheSecret() {
        deliver(CANARY);
        JsonNode before = digests("a");
        paint("blue");
        hub.put(PASSWORD, "data: {word: dHdv}");
        eventually(() -> assertThat(updates("a")).hasSize(3));
        expectHeld(POLICY, "b", "waits for wave 1");
        JsonNode tried = digests("a");

        hub.edit(POLICY, SPEC.formatted(ALL, CANARY.replace("]}", "], deadline: 1s, onFailure: Rollback}")));
        eventually(() -> assertThat(digests("a").path("configmap.drover.dev/settings"))
                .isEqualTo(before.path("configmap.drover.dev/settings")));
        assertThat(colours()).containsOnly("red");
        assertThat(digests("a").path("secret.drover.dev/password")).isEqualTo(tried.path("secret.drover.dev/password"));
        assertThat(updates("b")).isEmpty();
    }

    @Test
    void aRefusedKeyIsNamedAndADeletedOneIsStoredAgain() {
        hub.refusedKinds.add("Secret");
        hub.put(PASSWORD, "data: {word: b25l}");
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        hub.put(POLICY, SPEC.formatted(ALL, ""));
        expectProblem(POLICY, "needs a key in Secret drover-system/drover-restart-key, which the hub refuses");
        hub.refusedKinds.clear();
        expectReady();

        JsonNode key = hub.get(KEY).path("data");
        hub.delete(KEY);
        eventually(() -> assertThat(hub.get(KEY).path("data")).isEqualTo(key));
        assertThat(updates("a")).isEmpty();
    }

    @Test
    void aMailboxGetsTheRestartOnlyOnceItsAgentHasReportedTheNewSettings() {
        joinThePullEdge();
        paint("red");
        hub.put(WEB, WORKLOAD.formatted("web:1"));
        hub.put(POLICY, SPEC.formatted(ALL, ""));
        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(12));
        JsonNode before = inMailbox(WEB);
        assertThat(before.at("/spec/template/metadata/annotations")).isEqualTo(digests("a"));

        paint("blue");
        expectUpdates("a", "ConfigMap", "Deployment");
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(10));
        assertThat(inMailbox(WEB)).isEqualTo(before);

        withAgent(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(12));
        assertThat(inMailbox(WEB).at("/spec/template/metadata/annotations")).isEqualTo(digests("a"));
    }
}
