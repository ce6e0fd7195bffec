package dev.drover.itest;

import static dev.drover.itest.Bodies.ANY_SCHEMA;
import static dev.drover.itest.Bodies.RED;
import static dev.drover.itest.Bodies.SERVICE;
import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What someone changes on an edge is put right, and what they add stays. */
class DriftIT extends Scenario {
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

        for (String edit : new String[] {
            "shade: {cloth: {colour: blue}}", "shade: {cloth: {colour: null}}", "shade: null", "bulbs: [{watts: 60}]"
        }) {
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
        Ref denyAll = new Ref("networking.k8s.io/v1", "NetworkPolicy", ns, "deny-all");
        deliver(denyAll, "spec: {podSelector: {}, policyTypes: [Ingress]}");

        edge1.patch(denyAll, "spec: {podSelector: {matchLabels: {app: none}}}");

        awaitField(edge1, denyAll, "/spec/podSelector", "{}");
    }

    private void deliver(Ref ref, String body) {
        hub.apply(ref, body);
        propagate(only(edge1));
        awaitOn(ref, edge1);
        awaitTrue(policy, "Applied");
    }
}
