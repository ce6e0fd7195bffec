package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.Optional;

/** Judges what a Namespace or a CRD holds, since deleting it would delete all of that too. */
public final class CascadeCheck {
    public enum Fate {
        /** It is not Drover's to delete, so its container is released. */
        STAYS,
        /** It goes by itself, and its container waits for that. */
        GOING
    }

    public record Item(ObjectKey key, Fate fate) {}

    private CascadeCheck() {}

    /** Whether objects of a kind can matter at all. */
    public static boolean counts(Kind kind) {
        return !kind.equals(new Kind("", "Event")) && !kind.equals(new Kind("events.k8s.io", "Event"));
    }

    /** Empty for an object that need not outlive its container. */
    public static Optional<Item> judge(ObjectKey container, JsonNode object, ApiDiscovery discovery, String hubId) {
        ObjectKey key = ObjectKey.of(object);
        if (Ownership.isOwnedBy(hubId, object) || object.path("metadata").has("deletionTimestamp")) {
            return Optional.of(new Item(key, Fate.GOING));
        }
        boolean isExpendable = container.is(Kind.NAMESPACE)
                && !key.is(Kind.CLAIM)
                && (isGenerated(key, object) || hasOnlyNeighboursAsOwners(object, discovery));
        return isExpendable ? Optional.empty() : Optional.of(new Item(key, Fate.STAYS));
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

    /** Either an owner is still in the Namespace, and is judged itself, or the garbage collector takes this too. */
    private static boolean hasOnlyNeighboursAsOwners(JsonNode object, ApiDiscovery discovery) {
        JsonNode owners = object.at("/metadata/ownerReferences");
        return !owners.isEmpty()
                && owners.valueStream()
                        .map(owner -> Kind.of(
                                owner.path("apiVersion").asText(),
                                owner.path("kind").asText()))
                        .allMatch(kind -> discovery
                                .find(kind)
                                .filter(ApiResource::isNamespaced)
                                .isPresent());
    }
}
