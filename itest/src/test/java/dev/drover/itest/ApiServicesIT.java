package dev.drover.itest;

import static dev.drover.itest.Bodies.EMPTY;
import static dev.drover.itest.Bodies.RED;
import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What an unavailable APIService holds up, on the hub and on the edges, and what it does not. */
@Tag("slow")
@Pull("edge-2")
@NeedsProcesses
class ApiServicesIT extends Scenario {
    private final Ref metrics = ApiServices.of("v1beta1", "metrics.k8s.io");
    private final Ref other = ApiServices.of("v1", group);
    private final Ref backend = new Ref("v1", "Service", "default", ns);

    @Test
    void aMetricsApiThatNoClusterServesKeepsNoNamespaceButOneWithSomeoneElsesObject() {
        Ref theirs = settings.named("theirs");
        applyForNow(hub, metrics, ApiServices.body(metrics, backend));
        fleet.edges.forEach(edge -> deleteLater(edge, metrics));
        hub.apply(settings, RED);
        propagate(policy, EVERY_EDGE, wholeNamespace + ", {names: [%s]}".formatted(metrics.name()));
        awaitOn(settings, edge1, edge2);
        List.of(hub, edge1, edge2).forEach(site -> ApiServices.awaitUnavailable(site, metrics));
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
        for (Site edge : fleet.edges) {
            eventually(
                    () -> assertThat(edge.get(namespace).at("/metadata/labels").has("drover.dev/released-by"))
                            .isTrue());
        }
        assertThat(holders(theirs)).containsExactly(edge1, edge2);
    }

    @Test
    void anyApiServiceThatTheHubOnlyStoresLetsANamespaceGoOnceItIsEmpty() {
        Ref pod = new Ref("v1", "Pod", ns, "lingering");
        applyForNow(hub, backend, "spec: {ports: [{port: 443}]}");
        applyForNow(hub, other, ApiServices.body(other, backend));
        ApiServices.awaitUnavailable(hub, other);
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
        applyForNow(hub, new Ref("v1", "Node", "", ns), EMPTY);
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitOn(settings, edge1);
        for (Site site : List.of(hub, edge1)) {
            applyForNow(site, other, ApiServices.body(other, backend));
            ApiServices.awaitUnavailable(site, other);
        }

        hub.delete(namespace);
        awaitDiscoveryFailureOnHub();
        eventually(() -> assertThat(
                        hub.get(Ref.ofEdge(edge1.name())).at("/status/problems").toString())
                .contains(group + " are unavailable"));
        letDroverCatchUp();
        assertThat(hub.has(namespace)).isTrue();
        edge1.uid(namespace);
        Child.Exit plan = plan();
        assertThat(plan.out() + plan.err()).contains(group + " is unavailable");

        edge1.delete(other);
        awaitGone(namespace);
    }

    private Child.Exit plan() {
        return Child.drover(List.of("plan", "--kubeconfig", hub.kubeconfig()), Map.of())
                .awaitExit();
    }

    private void awaitDiscoveryFailureOnHub() {
        eventually(() -> assertThat(Fleet.claims(hub.get(namespace), "NamespaceDeletionDiscoveryFailure"))
                .isTrue());
    }

    private void awaitGoneFromHub() {
        eventually(
                () -> assertThat(hub.has(namespace)).as("the hub's Namespace").isFalse());
    }
}
