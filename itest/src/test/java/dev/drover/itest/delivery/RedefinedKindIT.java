package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that old objects leave the edges when their CRD is deleted on the hub and recreated in another shape. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class RedefinedKindIT extends FleetTestBase {
    /** A CRD. Each CRD of the test has an API group of its own. */
    private record Definition(String group, String kind, String plural, String scope) {
        ObjectRef crd() {
            return new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", plural + "." + group);
        }

        String body() {
            return Manifests.gadgets(group, Manifests.ANY_SCHEMA)
                    .replace("Namespaced", scope)
                    .replace("Gadget", kind)
                    .replace("plural: gadgets", "plural: " + plural);
        }

        ObjectRef object(String namespace) {
            return new ObjectRef(group + "/v1", kind, scope.equals("Cluster") ? "" : namespace, "lamp");
        }
    }

    private final List<Definition> before = List.of(
            new Definition("wider." + group, "Gadget", "gadgets", "Namespaced"),
            new Definition("narrower." + group, "Gadget", "gadgets", "Cluster"),
            new Definition("plural." + group, "Gadget", "gadgets", "Namespaced"),
            new Definition("kind." + group, "Gadget", "gadgets", "Namespaced"));
    private final List<Definition> after = List.of(
            new Definition("wider." + group, "Gadget", "gadgets", "Cluster"),
            new Definition("narrower." + group, "Gadget", "gadgets", "Namespaced"),
            new Definition("plural." + group, "Gadget", "gizmos", "Namespaced"),
            new Definition("kind." + group, "Gizmo", "gadgets", "Namespaced"));

    @Test
    void whileDroverIsDown() {
        deliverOldObjects();
        drover.kill();
        redefine();
        drover.start();

        before.forEach(definition -> awaitGone(definition.object(ns)));

        // The edges still have the old scope, which a CRD cannot change. An object of the new one must not land there.
        for (Definition definition : after.subList(0, 2)) {
            ObjectRef object = definition.object(ns);
            eventually(() -> hub.apply(object, EMPTY));
            fleet.edges.forEach(edge -> awaitProblem(edge, object, "KindMissing"));
        }
        before.forEach(
                definition -> assertThat(edgesHolding(definition.object(ns))).isEmpty());
    }

    @Test
    void whileDroverRuns() {
        deliverOldObjects();
        redefine();

        before.forEach(definition -> awaitGone(definition.object(ns)));
    }

    private void deliverOldObjects() {
        for (Definition definition : before) {
            applyForThisTest(hub, definition.crd(), definition.body());
            fleet.edges.forEach(edge -> applyForThisTest(edge, definition.crd(), definition.body()));
            eventually(() -> hub.apply(definition.object(ns), EMPTY));
        }
        propagate(policy, EVERY_EDGE, "{names: [lamp]}");
        before.forEach(definition -> awaitOn(definition.object(ns), edge1, edge2));
    }

    private void redefine() {
        before.forEach(definition -> hub.delete(definition.crd()));
        before.forEach(definition ->
                eventually(() -> assertThat(hub.has(definition.crd())).isFalse()));
        after.forEach(definition -> applyForThisTest(hub, definition.crd(), definition.body()));
    }
}
