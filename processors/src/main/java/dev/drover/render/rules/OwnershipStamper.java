package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ObjectLimits;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.fields.NewerDefaults;
import java.util.List;
import java.util.stream.Stream;

/** The last step of rendering: hashes a copy, and adds the labels and annotations that say this hub owns it. */
public final class OwnershipStamper {
    private OwnershipStamper() {}

    /** Throws if an override or a transform has changed the copy's identity, or has nested it too deeply. */
    public static DesiredState.Put stamp(UnstampedCopy unstamped, JsonNode rendered, String hubId) {
        if (!(rendered instanceof ObjectNode copy) || !keepsIdentity(unstamped, copy)) {
            throw new DroverException("an override or transform must leave the copy a map,"
                    + " with the same apiVersion, kind, namespace and name");
        }
        ObjectSanitizer.trim(copy);
        if (ObjectLimits.isTooDeep(copy)) {
            throw new DroverException("the copy " + ObjectLimits.TOO_DEEP);
        }
        if (unstamped.identity().is(Kind.SECRET)) {
            encodeStringData(copy);
        }
        SyncOptions requested = unstamped.options().with(deletionPolicy(unstamped));
        SyncOptions options = TeamStamper.stamp(copy, unstamped.identity(), requested, hubId);
        CanonicalJson unmarked = CanonicalJson.of(copy);
        // The hash omits edge-owned fields, so that a hub edit of such a field does not rewrite the copy.
        List<String> edgeOwned = options.edgeOwned();
        String hash =
                (edgeOwned.isEmpty() ? unmarked : CanonicalJson.of(EdgeOwnedFields.without(copy, edgeOwned))).hash();
        // These defaults do not change the copy's meaning, so they stay in the hash that existing copies carry.
        NewerDefaults.removeRefusable(copy);
        ObjectNode metadata = copy.withObjectProperty("metadata");
        metadata.withObjectProperty("labels").put(Ownership.HUB, hubId);
        metadata.withObjectProperty("annotations")
                .put(Ownership.OBJECT, unstamped.identity().id())
                .put(Ownership.SOURCE, unstamped.source().id())
                .put(Ownership.HASH, hash);
        boolean isVerbatim = unmarked.equals(unstamped.sanitized());
        CanonicalJson body = CanonicalJson.of(copy);
        return new DesiredState.Put(
                body, hash, options, unstamped.origin(), unstamped.version(), unstamped.isCustom(), isVerbatim);
    }

    private static boolean keepsIdentity(UnstampedCopy unstamped, ObjectNode copy) {
        String apiVersion = unstamped.identity().kind().apiVersion(unstamped.version());
        Stream<JsonNode> maps =
                Stream.of("/metadata/labels", "/metadata/annotations").map(copy::at);
        return ObjectKey.of(copy).equals(unstamped.identity())
                && copy.path("apiVersion").asText().equals(apiVersion)
                && maps.allMatch(map -> map.isObject() || Json.isEmpty(map));
    }

    /** The hub object's annotation outranks its policies. Without that annotation, volumes and claims are released. */
    private static DeletionPolicy deletionPolicy(UnstampedCopy unstamped) {
        String annotation = Ownership.annotation(unstamped.sanitized().tree(), Ownership.ON_REMOVAL);
        if (!annotation.isEmpty()) {
            return DeletionPolicy.parse(annotation);
        }
        boolean holdsData =
                unstamped.identity().is(Kind.PVC) || unstamped.identity().is(Kind.VOLUME);
        return holdsData ? DeletionPolicy.ORPHAN : unstamped.options().deletionPolicy();
    }

    /** A server never stores stringData, so it would look dropped. */
    private static void encodeStringData(ObjectNode secret) {
        Json.stringMap(secret.path("stringData"))
                .forEach((key, value) -> secret.withObjectProperty("data").put(key, Json.base64(value)));
        secret.remove("stringData");
    }
}
