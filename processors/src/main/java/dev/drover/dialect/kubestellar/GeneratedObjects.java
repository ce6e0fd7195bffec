package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HubWrite;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What Bindings and CombinedStatuses, the objects that Drover writes for the dialect, have in common. */
final class GeneratedObjects {
    /** Bytes for the lists of one. etcd takes 1.5 MiB, of which the rest of it needs some. */
    static final int MAX_LIST_BYTES = 1024 * 1024;

    private GeneratedObjects() {}

    /** An object with nothing but its identity. */
    static ObjectNode blank(ObjectKey key) {
        ObjectNode object = Json.object()
                .put("apiVersion", key.kind().apiVersion("v1alpha1"))
                .put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    /** The owner reference by which the garbage collector deletes an object with this one, and delays neither. */
    static ObjectNode ownerReference(HubObject owner) {
        return Json.object()
                .put("apiVersion", owner.apiVersion())
                .put("kind", owner.key().kind().name())
                .put("name", owner.key().name())
                .put("uid", owner.uid())
                .put("blockOwnerDeletion", false);
    }

    /** The pointers name the parts that are Drover's alone, as the owner references are. The rest stays as it is. */
    static HubWrite createOrPatch(ObjectNode wanted, Optional<HubObject> stored, ObjectKey policy, String... pointers) {
        List<String> parts = Stream.concat(Stream.of("/metadata/ownerReferences"), Stream.of(pointers))
                .toList();
        return stored.map(object -> HubWrite.Patch.toward(wanted, parts, object, List.of(policy)))
                .orElseGet(() -> new HubWrite.Create(ObjectKey.of(wanted), CanonicalJson.of(wanted), List.of(policy)));
    }
}
