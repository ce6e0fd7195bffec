package dev.drover.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Catalog;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import java.util.Optional;

/** Judges what a Namespace or a CRD holds, since deleting it would delete all of that too. */
public final class Contents {
    public enum Fate {
        /** It is not Drover's to delete, so its container is released. */
        STAYS,
        /** It goes by itself, and its container waits for that. */
        GOING
    }

    public record Item(ObjectKey key, Fate fate) {}

    private Contents() {}

    /** Whether objects of a kind can matter at all. */
    public static boolean counts(Kind kind) {
        return !kind.equals(new Kind("", "Event")) && !kind.equals(new Kind("events.k8s.io", "Event"));
    }

    /** Empty for an object that need not outlive its container. */
    public static Optional<Item> judge(ObjectKey container, JsonNode object, Catalog catalog, String hubId) {
        ObjectKey key = ObjectKey.of(object);
        if (Marks.isOwnedBy(hubId, object) || object.path("metadata").has("deletionTimestamp")) {
            return Optional.of(new Item(key, Fate.GOING));
        }
        boolean isExpendable = container.is(Kind.NAMESPACE)
                && !key.is(Kind.CLAIM)
                && (isGenerated(key, object) || hasOnlyNeighboursAsOwners(object, catalog));
        return isExpendable ? Optional.empty() : Optional.of(new Item(key, Fate.STAYS));
    }

    private static boolean isGenerated(ObjectKey key, JsonNode object) {
        return switch (key.kind().toString()) {
            case "ConfigMap" -> key.name().equals("kube-root-ca.crt");
            case "ServiceAccount" -> key.name().equals("default");
            case "Endpoints" ->
                !Marks.label(object, "endpoints.kubernetes.io/managed-by").isEmpty()
                        || !Marks.annotation(object, "endpoints.kubernetes.io/last-change-trigger-time")
                                .isEmpty();
            default -> false;
        };
    }

    /** Either an owner is still in the Namespace, and is judged itself, or the garbage collector takes this too. */
    private static boolean hasOnlyNeighboursAsOwners(JsonNode object, Catalog catalog) {
        JsonNode owners = object.at("/metadata/ownerReferences");
        return !owners.isEmpty()
                && owners.valueStream()
                        .map(owner -> Kind.of(
                                owner.path("apiVersion").asText(),
                                owner.path("kind").asText()))
                        .allMatch(kind -> catalog.find(kind)
                                .filter(Resource::isNamespaced)
                                .isPresent());
    }
}
