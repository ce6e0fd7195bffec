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

/** Builds the metadata and the writes of the Bindings and CombinedStatuses that Drover generates on the hub. */
final class GeneratedObjects {
    /** Bounds the lists of one object. etcd takes 1.5 MiB, and the rest of the object needs some of that. */
    static final int MAX_LIST_BYTES = 1024 * 1024;

    private GeneratedObjects() {}

    /** An object with only its apiVersion, kind, namespace and name. */
    static ObjectNode blank(ObjectKey key) {
        ObjectNode object = Json.object().put("apiVersion", key.kind().apiVersion("v1alpha1"));
        object.put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    /** A reference by which the garbage collector deletes an object with its owner, without blocking the owner. */
    static ObjectNode ownerReference(HubObject owner) {
        return Json.object()
                .put("apiVersion", owner.apiVersion())
                .put("kind", owner.key().kind().name())
                .put("name", owner.key().name())
                .put("uid", owner.uid())
                .put("blockOwnerDeletion", false);
    }

    /** Drover owns the owner references and the parts at the pointers. A patch leaves the rest unchanged. */
    static HubWrite createOrPatch(ObjectNode wanted, Optional<HubObject> stored, ObjectKey policy, String... pointers) {
        List<String> parts = Stream.concat(Stream.of("/metadata/ownerReferences"), Stream.of(pointers))
                .toList();
        return stored.map(object -> HubWrite.Patch.toward(wanted, parts, object, List.of(policy)))
                .orElseGet(() -> new HubWrite.Create(ObjectKey.of(wanted), CanonicalJson.of(wanted), List.of(policy)));
    }
}
