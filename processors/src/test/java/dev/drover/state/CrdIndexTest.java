package dev.drover.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import org.junit.jupiter.api.Test;

class CrdIndexTest {
    private static final Kind GADGET = new Kind("example.com", "Gadget");

    private final CrdIndex kinds = new CrdIndex();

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
