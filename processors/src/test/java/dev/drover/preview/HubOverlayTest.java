package dev.drover.preview;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HubOverlayTest {
    /** The object's UID is its name. */
    private static HubObject object(String apiVersion, String kind, String namespace, String name, String... owners) {
        ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
        object.putObject("spec").put("group", "example.com").putObject("names").put("kind", "Rack");
        ObjectNode metadata = object.putObject("metadata");
        metadata.put("namespace", namespace).put("name", name).put("uid", name);
        List.of(owners)
                .forEach(uid -> metadata.withArrayProperty("ownerReferences")
                        .addObject()
                        .put("uid", uid));
        return HubObject.of(object);
    }

    @Test
    void aPrunedObjectTakesItsContentsAndItsDependentsWithIt() {
        List<HubObject> hub = List.of(
                object("v1", "Namespace", "", "pruned-namespace"),
                object("v1", "ConfigMap", "pruned-namespace", "inside"),
                object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "pruned-crd"),
                object("example.com/v1", "Rack", "shop", "rack"),
                object("v1", "ConfigMap", "shop", "owned", "rack"),
                object("v1", "ConfigMap", "shop", "shared", "rack", "other"),
                object("v1", "ConfigMap", "shop", "other"));
        HubOverlay overlay = new HubOverlay(
                ApiDiscovery.EMPTY,
                Map.of(),
                Set.of(),
                object -> object.key().name().startsWith("pruned"),
                Optional.empty(),
                List.of(),
                List.of());

        assertThat(overlay.deletedAmong(hub))
                .extracting(ObjectKey::name)
                .containsExactlyInAnyOrder("pruned-namespace", "inside", "pruned-crd", "rack", "owned");
    }
}
