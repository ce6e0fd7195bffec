package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.Optional;
import java.util.function.Predicate;

/** Classifies the objects in a Namespace, or of a CRD, because deleting the Namespace or CRD would delete them too. */
public final class CascadeCheck {
    public enum Fate {
        /** Drover may not delete the object, so its Namespace or CRD is released instead of deleted. */
        MUST_STAY,
        /** The object is being deleted anyway, and its Namespace or CRD waits for that. */
        BEING_DELETED
    }

    public record Item(ObjectKey key, Fate fate) {}

    private CascadeCheck() {}

    /** Whether objects of a kind can keep a Namespace from being deleted. */
    public static boolean canBlockDeletion(Kind kind) {
        return !kind.equals(new Kind("", "Event")) && !kind.equals(new Kind("events.k8s.io", "Event"));
    }

    /** Returns empty for an object that may be deleted with its Namespace, such as the default ServiceAccount. */
    public static Optional<Item> classify(ObjectKey container, JsonNode object, ApiDiscovery discovery, String hubId) {
        ObjectKey key = ObjectKey.of(object);
        if (Ownership.isOwnedBy(hubId, object) || object.path("metadata").has("deletionTimestamp")) {
            return Optional.of(new Item(key, Fate.BEING_DELETED));
        }
        boolean isExpendable = container.is(Kind.NAMESPACE)
                && !key.is(Kind.PVC)
                && (isGenerated(key, object) || isOwnedWithinNamespace(object, discovery));
        return isExpendable ? Optional.empty() : Optional.of(new Item(key, Fate.MUST_STAY));
    }

    private static boolean isGenerated(ObjectKey key, JsonNode object) {
        return switch (key.kind().toString()) {
            case "ConfigMap" -> key.name().equals("kube-root-ca.crt");
            case "ServiceAccount" -> key.name().equals("default");
            case "Endpoints" ->
                !Ownership.label(object, "endpoints.kubernetes.io/managed-by").isEmpty()
                        || !Ownership.annotation(object, "endpoints.kubernetes.io/last-change-trigger-time")
                                .isEmpty();
            default -> false;
        };
    }

    /** Either an owner is still in the Namespace and is classified itself, or garbage collection deletes the object. */
    private static boolean isOwnedWithinNamespace(JsonNode object, ApiDiscovery discovery) {
        JsonNode owners = object.at("/metadata/ownerReferences");
        Predicate<Kind> isNamespaced =
                kind -> discovery.find(kind).filter(ApiResource::isNamespaced).isPresent();
        return !owners.isEmpty() && owners.valueStream().map(Kind::of).allMatch(isNamespaced);
    }
}
