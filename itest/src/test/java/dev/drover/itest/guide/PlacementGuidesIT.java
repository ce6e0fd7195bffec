package dev.drover.itest.guide;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Follows the guides to per-shop settings, failover and autoscalers, and tests what {@code dependencies} sends. */
@Tag("slow")
class PlacementGuidesIT extends GuideTestBase {
    private static String encoded(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    private static void jsonPatch(TestCluster cluster, ObjectRef clusterScoped, String patch) {
        cluster.kubectl("patch", clusterScoped.kind(), clusterScoped.name(), "--type", "json", "--patch", patch)
                .orFail();
    }

    @Test
    void eachShopGetsItsOwnValuesAndOneWithoutThemSaysWhatItLacks() {
        ObjectRef values = secret.named("shop-417");
        ObjectRef database = new ObjectRef("v1", "Secret", "checkout", "database");
        ObjectRef ingress = new ObjectRef("networking.k8s.io/v1", "Ingress", "checkout", "checkout");
        applyForThisTest(hub, values, "stringData: {password: first}");
        patch(ObjectRef.ofEdge(edge1.name()), "shop-values.patch.yaml");
        apply("per-shop.yaml");
        awaitField(
                edge1, new ObjectRef("v1", "ConfigMap", "checkout", "settings"), "/data", "{shop: '417', lanes: '2'}");
        awaitField(edge1, ingress, "/spec/rules/0/host", "shop-417.example.com");
        awaitField(edge1, database, "/data/url", encoded("postgres://checkout:first@db/shop"));
        awaitProblem(ObjectRef.ofPolicy("checkout"), edge2, "RenderFailed", "the EdgeCluster has no label shop");
        assertThat(edgesHolding(database)).containsExactly(edge1);

        hub.apply(values, "stringData: {password: second}");
        awaitField(edge1, database, "/data/url", encoded("postgres://checkout:second@db/shop"));
    }

    @Test
    void aLostEdgesShareMovesAndDoesNotMoveBack() throws IOException {
        ObjectRef orders = new ObjectRef("apps/v1", "Deployment", "orders", "orders");
        ObjectRef placing = ObjectRef.ofPolicy("orders");
        setEdge(edge1, "{metadata: {labels: {zone: north}}, spec: {weight: 2}}");
        setEdge(edge2, "metadata: {labels: {zone: south}}");
        apply("failover.yaml");
        hub.kubectl("-n", "orders", "rollout", "status", "deploy/orders", "--timeout=60s")
                .orFail();
        assertField(edge1, orders, "/spec/replicas", "4");
        assertField(edge2, orders, "/spec/replicas", "2");
        assertField(hub, orders, "/status/readyReplicas", "6");

        // With two edges, one is spare only at a count of 1. Of two that are alike, the cordoned one is let go.
        setEdge(edge2, "spec: {unschedulable: true}");
        hub.patch(placing, "spec: {clusters: {count: 1, failoverAfter: 2s}}");
        awaitOn(orders, edge1);
        setEdge(edge2, "spec: {unschedulable: false}");
        disconnectFirstEdge();
        awaitField(edge2, orders, "/spec/replicas", "6");
        reconnectFirstEdge();
        awaitOn(orders, edge2);
        assertField(hub, placing, "/status/clusters", "[edge-2]");
    }

    @Test
    void anAutoscalerAndAnInjectorKeepTheirFieldsThroughAnUpdate() {
        ObjectRef search = new ObjectRef("apps/v1", "Deployment", "search", "search");
        ObjectRef webhook =
                new ObjectRef("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "search");
        String bundle = "/webhooks/0/clientConfig/caBundle";
        apply("autoscaler.yaml");
        awaitTrue(ObjectRef.ofPolicy("search"), "Applied");
        edge1.kubectl("-n", "search", "scale", "deploy/search", "--replicas=4").orFail();
        jsonPatch(edge1, webhook, "[{op: add, path: %s, value: ZWRnZQ==}]".formatted(bundle));

        hub.patch(search, "spec: {replicas: 3}");
        setImage(search, "nginx:1.29-alpine");
        jsonPatch(
                hub,
                webhook,
                "[{op: add, path: %s, value: aHVi}, {op: add, path: /webhooks/0/timeoutSeconds, value: 3}]"
                        .formatted(bundle));
        for (TestCluster edge : fleet.edges) {
            awaitImage(edge, search, "nginx:1.29-alpine");
            awaitField(edge, webhook, "/webhooks/0/timeoutSeconds", "3");
        }
        assertField(edge1, search, "/spec/replicas", "4");
        assertField(edge2, search, "/spec/replicas", "2");
        assertField(edge1, webhook, bundle, "ZWRnZQ==");
        assertThat(edge2.get(webhook).at(bundle).isMissingNode()).isTrue();

        hub.patch(ObjectRef.ofPolicy("search"), "spec: {edgeOwned: null}");
        fleet.edges.forEach(edge -> awaitField(edge, webhook, bundle, "aHVi"));
        assertField(edge1, search, "/spec/replicas", "4");
    }

    @Test
    void aCustomObjectBringsItsCrdAndWhatItsTemplateNamesAndKeepsTheEdgesPartOfAnAtomicList() {
        String spec = "spec: {pools: [{name: a, size: 1, version: %d}], pod: {containers: [{envFrom: [%s]}]}}";
        defineGadgets(hub, Manifests.ANY_SCHEMA);
        hub.apply(settings, Manifests.RED);
        hub.apply(gadget, spec.formatted(1, "{configMapRef: {name: settings}}"));
        hub.apply(
                policy,
                "spec: {clusters: %s, objects: [{apiGroup: %s}], dependencies: true, edgeOwned: [/spec/pools/*/size]}"
                        .formatted(only(edge1), group));
        awaitOn(gadget, edge1);
        awaitOn(settings, edge1);

        edge1.patch(gadget, "spec: {pools: [{name: a, size: 5, version: 1}]}");
        hub.apply(gadget, spec.formatted(2, ""));
        awaitField(edge1, gadget, "/spec/pools", "[{name: a, size: 5, version: 2}]");
        awaitGone(settings);
        hub.delete(gadget);
        awaitGone(gadgets);
    }
}
