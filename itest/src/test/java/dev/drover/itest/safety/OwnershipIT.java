package dev.drover.itest.safety;

import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.EMPTY;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import org.junit.jupiter.api.Test;

/** Tests that Drover changes and deletes only what it owns. */
class OwnershipIT extends FleetTestBase {
    @Test
    void anUnmanagedObjectIsAConflictUntilItIsAdoptedWithTheFieldsThatKubectlSet() {
        applyForThisTest(edge1, namespace, EMPTY);
        edge1.kubectl("-n", ns, "create", "configmap", "settings", "--from-literal=colour=blue", "--from-literal=old=1")
                .orFail();
        JsonNode theirs = edge1.get(settings);
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);

        assertThat(awaitProblem(edge1, settings, "Conflict")).contains("onConflict: Adopt");
        awaitField(edge2, settings, "/data", "{colour: red}");
        assertThat(edge1.get(settings)).isEqualTo(theirs);

        hub.patch(policy, "spec: {onConflict: Adopt}");
        awaitTrue(policy, "Applied");
        assertField(edge1, settings, "/data", "{colour: red}");
        assertThat(edge1.uid(settings)).isEqualTo(theirs.at("/metadata/uid").asText());
    }

    @Test
    void anotherHubsCopyIsNeitherAdoptedNorWithdrawn() {
        applyForThisTest(edge1, namespace, EMPTY);
        edge1.apply(settings, """
                metadata:
                  labels: {drover.dev/hub: elsewhere}
                  annotations: {drover.dev/object: ConfigMap/%s/settings}
                %s
                """.formatted(ns, BLUE));
        JsonNode theirs = edge1.get(settings);
        hub.apply(settings, RED);
        hub.apply(
                policy, "spec: {clusters: %s, objects: [%s], onConflict: Adopt}".formatted(EVERY_EDGE, wholeNamespace));

        assertThat(awaitProblem(edge1, settings, "Conflict")).contains("another hub, elsewhere");
        awaitOn(settings, edge1, edge2);

        hub.delete(policy);
        letDroverCatchUp();
        awaitOn(settings, edge1);
        assertThat(edge1.get(settings)).isEqualTo(theirs);
    }

    @Test
    void aChildThatInheritsTheMarksIsNotTakenForACopy() {
        ObjectRef child = settings.named("child");
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitOn(settings, edge1);
        ObjectNode marks = ((ObjectNode) edge1.get(settings).path("metadata")).retain("labels", "annotations");
        assertThat(marks.path("labels").has("drover.dev/hub")).isTrue();

        edge1.apply(child, "metadata: " + marks);
        JsonNode asCreated = edge1.get(child);
        hub.delete(settings);

        awaitGone(settings);
        letDroverCatchUp();
        assertThat(edge1.get(child)).isEqualTo(asCreated);
    }

    @Test
    void aNamespaceThatWasAlreadyThereIsUsedAsItIsAndNeverDeleted() {
        applyForThisTest(edge1, namespace, EMPTY);
        JsonNode theirs = edge1.get(namespace);
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Applied");
        assertThat(edgesHolding(settings)).containsExactly(edge1, edge2);

        hub.delete(policy);

        awaitGone(settings);
        awaitOn(namespace, edge1);
        assertThat(edge1.get(namespace)).isEqualTo(theirs);
    }
}
