package dev.drover.itest.safety;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.process.FaultProxy.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.UnavailableApiServices;
import dev.drover.itest.support.process.FaultProxy;
import dev.drover.itest.support.process.FaultProxy.Fault;
import dev.drover.kube.ApiResponse;
import dev.drover.report.rules.Conditions;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the search for copies on an edge that has lost its ledger, and cannot list every kind. */
@PullEdges("edge-2")
@NeedsProcessBackend
@Tag("slow")
class CopySearchIT extends EdgeConnectionTestBase {
    private void stopAndLoseLedger(TestCluster edge) {
        drover.kill();
        fleet.agent(edge2).kill();
        edge.delete(LedgerRefs.ofEdge(hub));
        hub.patch(ObjectRef.ofEdge(edge.name()), "spec: {drain: true}");
    }

    private void awaitDrained(TestCluster edge, String... words) {
        eventually(() -> assertThat(
                        Conditions.find(hub.get(ObjectRef.ofEdge(edge.name())).path("status"), "Drained")
                                .toString())
                .contains(words));
    }

    /**
     * A change of the ledger has the search tried again at the next probe, and not only after a minute. The ledger is
     * gone if a search has been quicker, and has completed an unjoin.
     */
    private void hastenSearch(TestCluster edge) {
        JsonNode patch = TestCluster.yaml("metadata: {annotations: {touched: %s}}".formatted(ns));
        ApiResponse response =
                edge.write("PATCH", LedgerRefs.ofEdge(hub).path(), "application/merge-patch+json", patch);
        assertThat(response.code()).isIn(200, 404);
    }

    @Test
    void aDrainWaitsForAGroupThatFailsAndNamesAKindThatIsForbidden(@TempDir Path folder) throws Exception {
        assumeFalse(fleet.isPull(edge1), "it changes the kubeconfig in an edge's Secret");
        defineGadgets(edge1, "{type: object}");
        defineGadgets(hub, "{type: object}");
        edge1.apply(namespace, Manifests.EMPTY); // The edge's own, so that the gadget is the only copy.
        deleteLater(edge1, namespace);
        hub.apply(gadget, "spec: {}");
        propagate(policy, only(edge1), "{namespaces: [%s], kinds: [Gadget]}".formatted(ns));
        awaitTrue(policy, "Applied");
        try (FaultProxy proxy = new FaultProxy(edge1, folder)) {
            stopAndLoseLedger(edge1);
            AtomicBoolean isBroken = new AtomicBoolean(true);
            proxy.inject(call -> {
                if (call.path().startsWith("/api/v1/podtemplates")) {
                    return new Fault.Answer(403, "");
                }
                return isBroken.get() && call.path().startsWith("/apis/" + group) ? new Fault.Answer(500, "") : NONE;
            });
            useKubeconfig(proxy.kubeconfig());
            drover.start();
            fleet.startAgents();
            awaitDrained(edge1, "\"False\"", "Unsearched", group);
            assertThat(fleet.isTrue(ObjectRef.ofEdge(edge1.name()), "Ready")).isTrue();

            isBroken.set(false);
            hastenSearch(edge1);
            awaitDrained(edge1, "\"True\"", "PodTemplate");
            assertThat(edge1.has(gadget)).isFalse();
        }
    }

    @Test
    void anUnjoinOfAPullEdgeWaitsUntilAnUnavailableApiServiceIsDeleted() {
        ObjectRef apiService = UnavailableApiServices.of("v1", group);
        ObjectRef edgeCluster = ObjectRef.ofEdge(edge2.name());
        applyForThisTest(edge2, apiService, UnavailableApiServices.body(apiService, service));
        UnavailableApiServices.awaitUnavailable(edge2, apiService);
        stopAndLoseLedger(edge2);
        drover.start();
        fleet.startAgents();
        awaitDrained(edge2, "\"False\"", "Unsearched", group, "APIService");
        assertThat(hub.get(edgeCluster).at("/status/problems").toString()).contains(group);
        try {
            hub.patch(edgeCluster, "metadata: {annotations: {drover.dev/unjoin: drain}}");
            eventually(() -> assertThat(Conditions.find(hub.get(edgeCluster).path("status"), "Unjoined")
                            .toString())
                    .contains("\"False\"", group));

            edge2.delete(apiService);
            hastenSearch(edge2);
            awaitTrue(edgeCluster, "Unjoined");
        } finally {
            hub.patch(edgeCluster, "metadata: {annotations: {drover.dev/unjoin: null}}");
        }
    }
}
