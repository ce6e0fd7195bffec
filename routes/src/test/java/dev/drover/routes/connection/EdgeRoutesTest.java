package dev.drover.routes.connection;

import static dev.drover.routes.support.RouteTestBase.POLICY;
import static dev.drover.routes.support.RouteTestBase.SETTINGS;
import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.ConnectedRouteTestBase;
import dev.drover.routes.support.MemoryApiServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** edges.yaml and probe.yaml. */
class EdgeRoutesTest extends ConnectedRouteTestBase {
    @Test
    void theFirstContactClaimsTheLedgerAndMakesTheEdgeReady() {
        join();
        expectReady();
        assertThat(edge.get(LEDGER).at("/data/edgeCluster").asText()).isEqualTo("a");
        assertThat(edge.requests).noneMatch(request -> request.startsWith("WATCH"));
    }

    @Test
    void aLostEdgeHasItsWatchesStoppedAndCatchesUpWhenItRecovers() {
        deliverSettings();
        edge.goDown();
        expectNotReady("Unreachable");
        eventually(() -> assertThat(edge.openWatches()).isZero());

        hub.put(SETTINGS, "data: {colour: blue}");
        edge.recover();
        expectColour(edge, "blue");
        expectReady();
    }

    @Test
    void aChangedSecretMovesTheEdgeToAnotherClusterAndLeavesTheOldOneAsItIs() {
        deliverSettings();
        try (MemoryApiServer replacement = new MemoryApiServer()) {
            putSecret(replacement);
            expectColour(replacement, "red");
            eventually(() -> assertThat(edge.openWatches()).isZero());
            expectColour(edge, "red");
        }
    }

    @Test
    void anEdgeWhoseSecretIsDeletedIsNotReadyUntilTheSecretIsBack() {
        deliverSettings();
        hub.delete("Secret/drover-system/a");
        expectNotReady("CredentialsMissing");
        putSecret(edge);
        expectReady();
    }

    @Test
    void aKubeconfigThatPointsAtTheHubIsRefused() {
        putSecret(hub);
        hub.put(EDGE_CLUSTER, "spec: {push: {secretName: a}}");
        expectNotReady("Duplicate");
        assertThat(hub.get(LEDGER).isMissingNode()).isTrue();
    }

    @Test
    void aDeletedEdgeClusterIsDisconnectedAndKeepsItsCopiesAndLedger() {
        deliverSettings();
        hub.delete(EDGE_CLUSTER);
        eventually(() -> assertThat(edge.openWatches()).isZero());
        expectColour(edge, "red");
        assertThat(edge.get(LEDGER).isMissingNode()).isFalse();
    }

    /** The hub in memory has no garbage collector. */
    @Test
    void aDeletedEdgeClusterLosesOnlyTheAgentsRoleBindingThatItOwns() {
        String binding = "RoleBinding.rbac.authorization.k8s.io/drover-edge-%s/drover-agent";
        List<String> pullEdges = List.of("orphaned", "staying", "deleted");
        for (String name : pullEdges) {
            String owners = name.equals("orphaned") ? "" : "{kind: EdgeCluster, name: " + name + "}";
            hub.put("Namespace//drover-edge-" + name, "{}");
            hub.put(binding.formatted(name), "metadata: {ownerReferences: [" + owners + "]}");
            hub.put("EdgeCluster.drover.dev//" + name, "spec: {pull: {}}");
        }
        deliverSettings();

        hub.delete("EdgeCluster.drover.dev//orphaned");
        hub.delete("EdgeCluster.drover.dev//deleted");

        eventually(() -> assertThat(pullEdges)
                .filteredOn(name -> hub.get(binding.formatted(name)).isMissingNode())
                .containsExactly("deleted"));
    }

    @Test
    void aCopyThatWaitsForItsKindIsDeliveredOnceTheEdgeServesIt() {
        hub.serve("Widget.example.com", "v1", "widgets", true);
        hub.put("Widget.example.com/shop/w", "spec: {size: 1}");
        deliverSettings();
        eventually(() -> assertThat(hub.get(POLICY).at("/status/problems").findValuesAsText("reason"))
                .contains("KindMissing"));

        edge.serve("Widget.example.com", "v1", "widgets", true);
        eventually(() -> assertThat(
                        edge.get("Widget.example.com/shop/w").at("/spec/size").asInt())
                .isOne());
    }

    @Test
    void aHeldCopyLearnsThatTheEdgeServesItsKindAndAddsNothingToTheLedger() {
        hub.serve("Widget.example.com", "v1", "widgets", true);
        hub.put("Widget.example.com/shop/w", "spec: {size: 1}");
        join();
        hub.put(POLICY, "spec: {suspend: true, clusters: {selector: {}}, objects: [{names: [w]}]}");
        eventually(() -> assertThat(hub.get(POLICY).at("/status/problems").findValuesAsText("reason"))
                .containsExactly("KindMissing"));

        edge.serve("Widget.example.com", "v1", "widgets", true);

        eventually(() -> assertThat(hub.get(POLICY).at("/status/problems").findValuesAsText("reason"))
                .containsExactly("Held"));
        assertThat(edge.get(LEDGER).toString()).doesNotContain("Widget");
    }
}
