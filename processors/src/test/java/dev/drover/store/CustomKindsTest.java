package dev.drover.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import org.junit.jupiter.api.Test;

class CustomKindsTest {
    private static final Kind GADGET = new Kind("example.com", "Gadget");

    private final CustomKinds kinds = new CustomKinds();

    @Test
    void aCrdThatComesBackForAnotherKindNoLongerDefinesTheFirst() {
        kinds.put(crd("gadgets", "Gadget"));
        kinds.put(crd("gadgets", "Gizmo"));

        assertThat(kinds.has(GADGET)).isFalse();
        assertThat(kinds.has(new Kind("example.com", "Gizmo"))).isTrue();
    }

    @Test
    void aKindStaysDefinedWhileOneOfItsTwoCrdsRemains() {
        HubObject first = crd("gadgets", "Gadget");
        HubObject second = crd("gizmos", "Gadget");
        kinds.put(first);
        kinds.put(second);

        kinds.remove(second.key());
        assertThat(kinds.definitionOf(GADGET)).contains(first.key());

        kinds.remove(first.key());
        assertThat(kinds.has(GADGET)).isFalse();
    }

    private static HubObject crd(String plural, String kind) {
        return Fixtures.hubObject(
                "CustomResourceDefinition.apiextensions.k8s.io//" + plural + ".example.com",
                "spec: {group: example.com, names: {kind: %s}}".formatted(kind));
    }
}
