package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Ownership;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RolloutRouteTestBase;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class RolloutRoutesTest extends RolloutRouteTestBase {
    private static final String CANARY = "waves: [{matchLabels: {name: b}}]";
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String EXTRA = "ConfigMap/shop/extra";
    private static final String SPEC =
            "spec: {clusters: {selector: %s}, objects: [{namespaces: [shop]}], rollout: {%s}}";

    private void rollOut(String rollout) {
        paint("red");
        hub.put(POLICY, SPEC.formatted("{}", rollout));
        expectColours("red", "red", "red");
        expectProgress(3);
    }

    private void expectProgress(int updated, String... waitingFor) {
        eventually(() -> {
            JsonNode progress = hub.status(POLICY).path("rollout");
            assertThat(progress.path("updated").asInt(-1)).isEqualTo(updated);
            assertThat(progress.path("waitingFor")).extracting(JsonNode::asText).containsExactly(waitingFor);
        });
    }

    @Test
    void aBadChangeStopsAtTheCanaryWithItsWithdrawalsAndIsTakenBack() {
        hub.put(EXTRA, "{}");
        rollOut(CANARY);
        paint("broken");
        hub.delete(EXTRA);
        expectProgress(1, "b");
        expectHeld(POLICY, "a", "it would be deleted, but the rollout of Propagation shop waits for wave 1");
        edges.edit("c", SETTINGS, copy -> copy.withObjectProperty("metadata").remove("managedFields"));
        paint("red");
        eventually(() -> assertThat(edges.writes).contains("Delete ConfigMap shop/extra on a"));
        expectProgress(3);
        assertThat(edges.writes.stream()
                        .filter(write -> write.startsWith("Update"))
                        .map(write -> write.charAt(write.length() - 1)))
                .as("the canary, the repair of an edge that waits, and the canary again")
                .containsExactly('b', 'c', 'b');
    }

    @Test
    void anEdgeInFlightTakesEachNewerChangeAndHoldsTheOnlySlot() {
        rollOut("maxInFlight: 1");
        paint("broken");
        expectHeld(POLICY, "c", "as many edges in flight as maxInFlight allows");
        expectColours("broken", "red", "red");
        eventually(() -> assertThat(hub.status(POLICY).at("/rollout/inFlight"))
                .extracting(JsonNode::asText)
                .containsExactly("a"));
        hub.put(SETTINGS, "data: {colour: broken, more: x}");
        eventually(() -> assertThat(edges.get("a", SETTINGS).at("/data/more").isTextual())
                .isTrue());
        setReady("a", SETTINGS, true);
        expectProgress(2, "b", "c");
        assertThat(colours()).containsExactly("broken", "broken", "red");
    }

    @Test
    void aSlotThatWasSavedBeforeAStartIsStillTaken() {
        paint("broken");
        hub.put(POLICY, SPEC.formatted("{}", "maxInFlight: 1") + "\nstatus: {rollout: {inFlight: [c]}}");
        expectHeld(POLICY, "a", "as many edges in flight");
        expectColours("", "", "broken");
    }

    @Test
    void readinessThatWasReportedForThePreviousVersionOpensNoWave() {
        String web = "Deployment.apps/shop/web";
        String ready = "{observedGeneration: %d, replicas: 1, updatedReplicas: 1, availableReplicas: 1}";
        hub.put(web, "spec: {replicas: 1}");
        hub.put(POLICY, SPEC.formatted("{}", CANARY));
        expectProgress(1, "b");
        edges.edit(
                "b",
                web,
                copy -> copy.<ObjectNode>set("status", MemoryHub.yaml(ready.formatted(1)))
                        .withObjectProperty("metadata")
                        .put("generation", 2));
        expectProblem(POLICY, "its controller has not yet seen this version");
        expectHeld(POLICY, "a", "waits for wave 1");
        edges.edit("b", web, copy -> copy.set("status", MemoryHub.yaml(ready.formatted(2))));
        expectProgress(3, "a", "c");
    }

    @Test
    void aSoakStartsAgainWhenTheEdgeFalters() {
        rollOut(CANARY + ", soak: 1s");
        paint("blue");
        expectColour("b", "blue");
        setReady("b", SETTINGS, false);
        expectProblem(POLICY, "Ready is False");
        long recovered = wiring.ticker.nanos();
        setReady("b", SETTINGS, true);
        expectColour("a", "blue");
        assertThat(wiring.ticker.since(recovered)).isGreaterThan(Duration.ofSeconds(1));
    }

    @Test
    void aWaveBlocksWhileAllItsEdgesAreUnreachableOrSuspended() {
        rollOut(CANARY);
        lose("b");
        paint("blue");
        expectHeld(POLICY, "a", "wave 1 has no reachable edge");
        hub.put("EdgeCluster.drover.dev//b", "{metadata: {labels: {name: b}}, spec: {suspend: true}}");
        expectHeld(POLICY, "a", "wave 1 has no reachable edge that is not suspended");
        assertThat(colours()).containsOnly("red");
        hub.put("EdgeCluster.drover.dev//c", "metadata: {labels: {name: b}}");
        expectColours("blue", "red", "blue");
    }

    private void putWeb(int replicas, String image) {
        hub.put(WEB, "spec: {replicas: %d, image: %s}".formatted(replicas, image));
    }

    private void weigh(String edge, int weight) {
        hub.put(
                "EdgeCluster.drover.dev//" + edge,
                "{metadata: {labels: {name: %s}}, spec: {weight: %d}}".formatted(edge, weight));
    }

    /** Plays each edge's Deployment controller until the copies are as expected, each as {@code replicas image}. */
    private void expectWeb(String... expected) {
        String status = "{observedGeneration: 0, replicas: %1$d, updatedReplicas: %1$d, availableReplicas: %1$d}";
        eventually(() -> {
            List<String> found = new ArrayList<>();
            for (String edge : List.of("a", "b", "c")) {
                JsonNode copy = edges.get(edge, WEB);
                if (copy.isObject() && !copy.has("status")) {
                    edges.edit(
                            edge,
                            WEB,
                            web -> web.set(
                                    "status",
                                    MemoryHub.yaml(status.formatted(
                                            web.at("/spec/replicas").asInt()))));
                }
                found.add(copy.at("/spec/replicas").asInt() + " "
                        + copy.at("/spec/image").asText());
                assertThat(copy.has("status")).isTrue();
            }
            assertThat(found).containsExactly(expected);
        });
    }

    @Test
    void aCanaryWithoutReplicasHoldsANewVersionBackButNeitherScalingNorOtherObjects() {
        String spec = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}], replicas: Divide, %s}";
        weigh("b", 0);
        putWeb(2, "old");
        hub.put(POLICY, spec.formatted(""));
        expectWeb("1 old", "0 old", "1 old");
        hub.put(POLICY, spec.formatted("rollout: {" + CANARY + "}"));
        expectProgress(3);

        paint("blue");
        expectColours("blue", "blue", "blue");
        putWeb(4, "old");
        expectWeb("2 old", "0 old", "2 old");

        putWeb(4, "new");
        expectWeb("2 old", "0 new", "2 old");
        expectHeld(POLICY, "a", "is blocked: wave 1 runs no replica of Deployment shop/web");
        expectProgress(1, "b");
        weigh("b", 2);
        expectWeb("1 new", "2 new", "1 new");
    }

    /** Whether a Drover that starts now, and finds this in the policy's status, lets the second wave go ahead. */
    private boolean passesAfterRestart(ObjectNode status, Consumer<ObjectNode> change) {
        ObjectNode saved = status.deepCopy();
        change.accept(saved.withObjectProperty("rollout"));
        ObjectNode policy = ((ObjectNode) hub.get(POLICY)).set("status", saved);
        RolloutReconciler restarted = new RolloutReconciler(wiring.rolloutContext);
        synchronized (hub) { // No status write can replace it meanwhile.
            wiring.hubCache.put(HubObject.of(policy));
            restarted.reconcile(MemoryHub.key(POLICY));
        }
        Policy parsed = wiring.hubCache.policies().get(MemoryHub.key(POLICY));
        return restarted
                        .summary(parsed)
                        .flatMap(RolloutSummary::progress)
                        .orElseThrow()
                        .wave()
                == 2;
    }

    @Test
    void aSoakGoesOnAfterARestartOnlyForTheCopiesThatItBeganWith() {
        paint("red");
        hub.put(POLICY, SPEC.formatted("{}", CANARY + ", soak: 1h"));
        expectHeld(POLICY, "a", "waits for wave 1");
        eventually(() -> assertThat(
                        hub.status(POLICY).at("/rollout/soakingSince/b").isTextual())
                .isTrue());
        ObjectNode status = (ObjectNode) hub.status(POLICY);
        assertThat(passesAfterRestart(status, rollout -> {})).isFalse();

        status.withObject("/rollout/soakingSince")
                .put("b", Instant.now().minusSeconds(3601).toString());
        assertThat(passesAfterRestart(status, rollout -> {})).isTrue();
        assertThat(passesAfterRestart(status, rollout -> rollout.put("revision", "earlier")))
                .isFalse();
        assertThat(passesAfterRestart(status, rollout -> rollout.put("hubCounter", 0)))
                .isFalse();

        String recovered = "conditions: [{type: Ready, status: 'True', lastTransitionTime: '%s'}]";
        edges.edit("b", SETTINGS, copy -> copy.set("status", MemoryHub.yaml(recovered.formatted(Instant.now()))));
        assertThat(passesAfterRestart(status, rollout -> {})).isFalse();
    }

    @Test
    void anEdgeThatIsLetGoWaitsForItsWaveButADrainAndADeletedPolicyDoNot() {
        rollOut(CANARY);
        paint("broken");
        hub.put(POLICY, SPEC.formatted("{matchLabels: {name: b}}", CANARY));
        expectHeld(POLICY, "a", "it would be deleted");
        hub.put("EdgeCluster.drover.dev//c", "spec: {drain: true}");
        expectColours("red", "broken", "");
        hub.delete(POLICY);
        expectColours("", "", "");
    }

    @Test
    void theRemovalRuleIsRecordedOnEdgesThatWait() {
        rollOut(CANARY);
        paint("broken");
        hub.put(POLICY, SPEC.formatted("{}", CANARY).replace("rollout:", "onRemoval: Orphan, rollout:"));
        eventually(() -> assertThat(Ownership.annotation(edges.get("a", SETTINGS), Ownership.REMOVAL))
                .isEqualTo("Orphan"));
        expectColours("red", "broken", "red");
    }

    @Test
    void twoRolloutsThatHoldEachOtherUpSaySo() {
        rollOut(CANARY);
        hub.put(OTHER, SPEC.formatted("{}", "waves: [{matchLabels: {name: a}}]"));
        eventually(() ->
                assertThat(hub.status(OTHER).at("/rollout/updated").asInt()).isEqualTo(3));
        paint("blue");
        expectProblem(POLICY, "hold each other up");
        expectProblem(OTHER, "hold each other up");
        hub.put(OTHER, SPEC.formatted("{}", CANARY));
        expectColours("blue", "blue", "blue");
    }

    @Test
    void aRolloutKeepsNoNamespaceFromAnotherPolicy() {
        paint("broken");
        hub.put(POLICY, SPEC.formatted("{}", CANARY).replace("namespaces: [shop]", "names: [shop, settings]"));
        expectHeld(POLICY, "a", "waits for wave 1");
        hub.put(EXTRA, "{}");
        hub.put(OTHER, "spec: {clusters: {selector: {}}, objects: [{names: [extra]}]}");
        eventually(() -> assertThat(edges.writes)
                .containsSubsequence("Create Namespace shop on a", "Create ConfigMap shop/extra on a"));
        assertThat(colours()).containsExactly("", "broken", "");
    }
}
