package dev.drover.itest.daemon;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.AsyncAssertions.throughout;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.Manifests.SERVICE;
import static dev.drover.itest.support.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the running process: its endpoints, its shutdown, its restart, and the loss of its hub. */
class LifecycleIT extends FleetTestBase {
    private static final Path ASSORTED = ChildProcess.PROJECT.resolve("itest/src/test/resources/assorted.yaml");

    /** What the barrier writes, and what Kubernetes does by itself. */
    private static final String NOT_COUNTED =
            ".* (runtimeclasses|propagations|leases|events|endpoints|endpointslices)|status of namespaces";

    @Test
    void sigtermEndsItPromptlyAndLeavesTheCopies() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);

        drover.process().terminate();

        assertThat(drover.process().awaitExit(Duration.ofSeconds(8)).code()).isZero();
        assertThat(drover.log()).contains("Stopping").doesNotContain("ERROR", "\tat ");
        assertThat(edgesHolding(settings)).containsExactly(edge1, edge2);
    }

    @Test
    @PushOnly("an agent counts its own requests")
    void metricsCountTheRequestsToEdges() {
        letDroverCatchUp();
        double before = creations();

        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitTrue(policy, "Applied");

        eventually(() ->
                assertThat(creations()).as("a Namespace and a ConfigMap more").isEqualTo(before + 2));
        assertThat(drover.get("/metrics").body())
                .contains("drover_queue_depth{", "drover_status_writes_total{", "jvm_memory_used_bytes{");
    }

    private double creations() {
        return drover.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith("drover_edge_requests_total{action=\"Create\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Test
    void aHubThatGoesAwayIsWaitedForAndNothingIsDeletedMeanwhile() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        List<String> uids = uids();

        hub.stop();
        eventually(() -> assertThat(drover.get("/readyz").code()).isEqualTo(503));
        assertThat(drover.get("/readyz").body()).contains("the hub does not answer");
        assertThat(drover.get("/healthz").code()).isEqualTo(200);
        // Twice the grace before a withdrawal.
        throughout(Duration.ofSeconds(4), () -> assertThat(uids()).isEqualTo(uids));

        hub.start();
        eventually(() -> assertThat(drover.get("/readyz").code()).isEqualTo(200));
        hub.apply(settings, BLUE);
        awaitField(edge1, settings, "/data/colour", "blue");
        letDroverCatchUp();
        assertThat(uids()).isEqualTo(uids);
    }

    private List<String> uids() {
        return List.of(edge1.uid(settings), edge2.uid(settings));
    }

    @Test
    @NeedsProcessBackend
    void aRestartWritesNothing() {
        hub.apply(settings, RED);
        hub.apply(service, SERVICE);
        hub.apply(web, deployment());
        hub.kubectl("apply", "--namespace", ns, "--filename", ASSORTED).orFail();
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
        awaitTrue(web, "Available");
        fleet.edges.forEach(this::awaitEarlierTestsWithdrawn);
        letDroverCatchUp();
        Map<String, Object> before = writes();

        fleet.restartAll();
        letDroverCatchUp();

        // Each edge's ledger takes the hub's count before the barrier's marker is deleted.
        Map<String, Object> expected = new HashMap<>(before);
        fleet.edges.forEach(edge -> expected.compute(edge + " configmaps", (key, count) -> (Long) count + 1));
        assertThat(writes()).containsExactlyInAnyOrderEntriesOf(expected);
        assertThat(before).containsKeys("edge-1 deployments", "status of deployments");
        assertThat(before.containsKey("edge-2 secrets")).isNotEqualTo(fleet.isPull(edge2));
    }

    @Test
    void aRestartKeepsHeldCopiesInStatus() {
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        fleet.edges.forEach(this::awaitEarlierTestsWithdrawn);
        hub.apply(policy, "spec: {clusters: %s, objects: [%s], suspend: true}".formatted(EVERY_EDGE, wholeNamespace));
        hub.delete(settings);
        for (TestCluster edge : fleet.edges) {
            awaitProblem(edge, settings, "Held");
            awaitField(hub, ObjectRef.ofEdge(edge.name()), "/status/problems/0/reason", "Held");
        }
        letDroverCatchUp();
        List<ObjectRef> showing = List.of(policy, ObjectRef.ofEdge(edge1.name()), ObjectRef.ofEdge(edge2.name()));
        List<JsonNode> before = showing.stream().map(hub::get).toList();

        drover.restart();
        letDroverCatchUp();

        assertThat(showing.stream().map(hub::get)).containsExactlyElementsOf(before);
    }

    private void awaitEarlierTestsWithdrawn(TestCluster edge) {
        eventually(() -> assertThat(edge.listLike(namespace))
                .filteredOn(each -> each.at("/metadata/labels").has("drover.dev/hub"))
                .extracting(each -> each.at("/metadata/name").asText())
                .containsExactly(ns));
    }

    private Map<String, Object> writes() {
        Map<String, Object> writes = fleet.writes();
        writes.keySet().removeIf(key -> key.matches(NOT_COUNTED));
        writes.put(policy.toString(), hub.get(policy).at("/metadata/resourceVersion"));
        return writes;
    }
}
