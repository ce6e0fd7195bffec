package dev.drover.gateway.proxy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;

/** Reduces a Secret to what {@code drover plan} needs: whose it is, and which managers have written it. */
final class SecretOutline {
    private SecretOutline() {}

    /** Tools copy a Secret's values into labels and annotations, so only Drover's marks of ownership are kept. */
    static ObjectNode of(ObjectNode secret) {
        ObjectNode metadata = secret.withObjectProperty("metadata").deepCopy();
        metadata.retain(
                "name",
                "namespace",
                "uid",
                "resourceVersion",
                "deletionTimestamp",
                "ownerReferences",
                "managedFields",
                "labels",
                "annotations");
        metadata.withObjectProperty("labels").retain(Ownership.LABELS);
        metadata.withObjectProperty("annotations").retain(Ownership.OBJECT);
        return Json.object().set("metadata", metadata);
    }
}
