package dev.drover.itest.edge;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.EMPTY;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.UnavailableApiServices;
import dev.drover.itest.support.process.ChildProcess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests what an unavailable APIService blocks, on the hub and on the edges, and what it does not. */
@Tag("slow")
@PullEdges("edge-2")
@NeedsProcessBackend
class ApiServicesIT extends FleetTestBase {
    private final ObjectRef metrics = UnavailableApiServices.of("v1beta1", "metrics.k8s.io");
    private final ObjectRef other = UnavailableApiServices.of("v1", group);
    private final ObjectRef backend = new ObjectRef("v1", "Service", "default", ns);

    @Test
    void aMetricsApiThatNoClusterServesKeepsNoNamespaceButOneWithSomeoneElsesObject() {
        ObjectRef theirs = settings.named("theirs");
        applyForThisTest(hub, metrics, UnavailableApiServices.body(metrics, backend));
        fleet.edges.forEach(edge -> deleteLater(edge, metrics));
        hub.apply(settings, RED);
        propagate(policy, EVERY_EDGE, wholeNamespace + ", {names: [%s]}".formatted(metrics.name()));
        awaitOn(settings, edge1, edge2);
        List.of(hub, edge1, edge2).forEach(cluster -> UnavailableApiServices.awaitUnavailable(cluster, metrics));
        assertThat(plan().code()).isZero();

        hub.delete(namespace);
        awaitGoneFromHub();
        awaitGone(namespace);

        hub.apply(namespace, EMPTY);
        hub.apply(settings, RED);
        awaitOn(settings, edge1, edge2);
        fleet.edges.forEach(edge -> edge.apply(theirs, RED));
        emptyEdgesLater();
        hub.delete(namespace);
        for (TestCluster edge : fleet.edges) {
            eventually(
                    () -> assertThat(edge.get(namespace).at("/metadata/labels").has("drover.dev/released-by"))
                            .isTrue());
        }
        assertThat(edgesHolding(theirs)).containsExactly(edge1, edge2);
    }

    @Test
    void anyApiServiceThatTheHubOnlyStoresLetsANamespaceGoOnceItIsEmpty() {
        ObjectRef pod = new ObjectRef("v1", "Pod", ns, "lingering");
        applyForThisTest(hub, backend, "spec: {ports: [{port: 443}]}");
        applyForThisTest(hub, other, UnavailableApiServices.body(other, backend));
        UnavailableApiServices.awaitUnavailable(hub, other);
        eventually(() -> assertThat(plan().orFail()).doesNotContain(group));

        hub.apply(pod, "{metadata: {finalizers: [example.com/wait]}, spec: {containers: [{name: a, image: a}]}}");
        hub.delete(namespace);
        awaitDiscoveryFailureOnHub();
        letDroverCatchUp();
        assertThat(hub.has(namespace)).as("the Namespace, while it has a pod").isTrue();

        hub.patch(pod, "metadata: {finalizers: null}");
        awaitGoneFromHub();
    }

    @Test
    void anApiThatMayHoldObjectsKeepsANamespaceOnAHubWithNodesAndOnAnEdge() {
        applyForThisTest(hub, new ObjectRef("v1", "Node", "", ns), EMPTY);
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitOn(settings, edge1);
        for (TestCluster cluster : List.of(hub, edge1)) {
            applyForThisTest(cluster, other, UnavailableApiServices.body(other, backend));
            UnavailableApiServices.awaitUnavailable(cluster, other);
        }

        hub.delete(namespace);
        awaitDiscoveryFailureOnHub();
        eventually(() -> assertThat(hub.get(ObjectRef.ofEdge(edge1.name()))
                        .at("/status/problems")
                        .toString())
                .contains(group + " are unavailable"));
        letDroverCatchUp();
        assertThat(hub.has(namespace)).isTrue();
        edge1.uid(namespace);
        ChildProcess.Exit plan = plan();
        assertThat(plan.out() + plan.err()).contains(group + " is unavailable");

        edge1.delete(other);
        awaitGone(namespace);
    }

    private ChildProcess.Exit plan() {
        return ChildProcess.drover(List.of("plan", "--kubeconfig", hub.kubeconfig()), Map.of())
                .awaitExit();
    }

    private void awaitDiscoveryFailureOnHub() {
        eventually(() -> assertThat(TestFleet.hasTrueCondition(hub.get(namespace), "NamespaceDeletionDiscoveryFailure"))
                .isTrue());
    }

    private void awaitGoneFromHub() {
        eventually(
                () -> assertThat(hub.has(namespace)).as("the hub's Namespace").isFalse());
    }
}
