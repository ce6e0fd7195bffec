package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.ANY_SCHEMA;
import static dev.drover.itest.support.Manifests.RED;
import static dev.drover.itest.support.Manifests.SERVICE;
import static dev.drover.itest.support.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests that Drover repairs the fields that someone changes on an edge, and keeps the fields that they add. */
class DriftIT extends FleetTestBase {
    @Test
    void anEditedFieldIsPutBackAndAnAddedOneStays() {
        deliver(settings, RED);

        edge1.patch(settings, "data: {colour: blue, note: local}");

        awaitField(edge1, settings, "/data", "{colour: red, note: local}");
    }

    @Test
    void aDeletedCopyIsCreatedAgain() {
        deliver(settings, RED);
        String uid = edge1.uid(settings);

        edge1.delete(settings);

        awaitField(edge1, settings, "/data", "{colour: red}");
        assertThat(edge1.uid(settings)).isNotEqualTo(uid);
    }

    @Test
    void aDeletedNamespaceIsCreatedAgainWithItsCopies() {
        deliver(settings, RED);
        String uid = edge1.uid(settings);

        edge1.delete(namespace);

        eventually(() -> assertThat(edge1.uid(settings)).isNotEqualTo(uid));
        awaitTrue(policy, "Applied");
    }

    @Test
    void aNestedFieldOfASchemalessObjectIsPutBackWhetherEditedOrRemoved() {
        String spec = "{shade: {cloth: {colour: red}, size: 3}, bulbs: [{watts: 40}]}";
        defineGadgets(hub, ANY_SCHEMA);
        defineGadgets(edge1, ANY_SCHEMA);
        deliver(gadget, "spec: " + spec);

        for (String edit : List.of(
                "shade: {cloth: {colour: blue}}",
                "shade: {cloth: {colour: null}}",
                "shade: null",
                "bulbs: [{watts: 60}]")) {
            edge1.patch(gadget, "spec: {%s}".formatted(edit));
            awaitField(edge1, gadget, "/spec", spec);
        }
    }

    @Test
    void anEditedServicePortIsPutBackInPlace() {
        deliver(service, SERVICE);
        String uid = edge1.uid(service);

        // The port is the item's key, so a plain apply would add a second item of the same name.
        edge1.patch(service, "spec: {ports: [{name: http, port: 8080}]}");

        awaitField(edge1, service, "/spec/ports", "[{name: http, port: 80, protocol: TCP, targetPort: 80}]");
        assertThat(edge1.uid(service)).isEqualTo(uid);
    }

    @Test
    void anEmptySelectorThatIsNarrowedIsPutBack() {
        ObjectRef denyAll = new ObjectRef("networking.k8s.io/v1", "NetworkPolicy", ns, "deny-all");
        deliver(denyAll, "spec: {podSelector: {}, policyTypes: [Ingress]}");

        edge1.patch(denyAll, "spec: {podSelector: {matchLabels: {app: none}}}");

        awaitField(edge1, denyAll, "/spec/podSelector", "{}");
    }

    @Test
    @NeedsProcessBackend
    void aFieldThatIsSwappedForItsAlternativeIsPutBack() {
        String container = "containers: [{name: main, image: 'web:1', env: [{name: A, %s}], readinessProbe: {%s}}]";
        String template = "spec: {template: {spec: {" + container + "}}}";
        String pointer = "/spec/template/spec/containers";
        hub.apply(web, deployment());
        hub.patch(web, template.formatted("value: b", "httpGet: {port: 80}"));
        propagate(only(edge1));
        awaitOn(web, edge1);
        JsonNode delivered = edge1.get(web).at(pointer);

        // An apply would set Drover's field beside theirs, and the edge refuses the pair.
        for (String edit : List.of(
                template.formatted("valueFrom: {fieldRef: {fieldPath: metadata.name}}", "httpGet: {port: 80}"),
                template.formatted("value: b", "exec: {command: [date]}"))) {
            edge1.patch(web, edit);
            awaitField(edge1, web, pointer, delivered.toString());
        }
    }

    private void deliver(ObjectRef ref, String body) {
        hub.apply(ref, body);
        propagate(only(edge1));
        awaitOn(ref, edge1);
        awaitTrue(policy, "Applied");
    }
}
