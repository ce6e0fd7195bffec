package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.EdgeOwned;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.NewerDefaults;
import dev.drover.model.ObjectKey;
import dev.drover.model.ObjectLimits;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Stream;

/** The last step of rendering: hashes a copy and marks it as this hub's. */
public final class Sealer {
    private Sealer() {}

    /** Fails if a step before has made something else of the copy. */
    public static Order.Put seal(Draft draft, JsonNode rendered, String hubId) {
        if (!(rendered instanceof ObjectNode copy) || !keepsIdentity(draft, copy)) {
            throw new DroverException("an override or transform must leave the copy a map,"
                    + " with the same apiVersion, kind, namespace and name");
        }
        Cleaner.trim(copy);
        if (ObjectLimits.isTooDeep(copy)) {
            throw new DroverException("the copy " + ObjectLimits.TOO_DEEP);
        }
        if (draft.identity().is(Kind.SECRET)) {
            encodeStringData(copy);
        }
        Document unmarked = Document.of(copy);
        Terms terms = draft.terms().with(removal(draft));
        // A change on the hub to a field that is the edge's is no change to the copy.
        String hash = (terms.edgeOwned().isEmpty() ? unmarked : Document.of(EdgeOwned.without(copy, terms.edgeOwned())))
                .hash();
        // With or without these, the copy means the same, so they stay in the hash that existing copies carry.
        NewerDefaults.removeRefusable(copy);
        ObjectNode metadata = copy.withObjectProperty("metadata");
        metadata.withObjectProperty("labels").put(Marks.HUB, hubId);
        metadata.withObjectProperty("annotations")
                .put(Marks.OBJECT, draft.identity().id())
                .put(Marks.SOURCE, draft.source().id())
                .put(Marks.HASH, hash);
        return new Order.Put(
                Document.of(copy),
                hash,
                terms,
                draft.origin(),
                draft.version(),
                draft.isCustom(),
                unmarked.equals(draft.clean()));
    }

    private static boolean keepsIdentity(Draft draft, ObjectNode copy) {
        return ObjectKey.of(copy).equals(draft.identity())
                && copy.path("apiVersion")
                        .asText()
                        .equals(draft.identity().kind().apiVersion(draft.version()))
                && Stream.of("/metadata/labels", "/metadata/annotations")
                        .map(copy::at)
                        .allMatch(map -> map.isObject() || Json.isHollow(map));
    }

    /** The hub object's annotation outranks its policies. Without one, whatever holds data stays. */
    private static Removal removal(Draft draft) {
        String annotation = Marks.annotation(draft.clean().tree(), Marks.ON_REMOVAL);
        if (!annotation.isEmpty()) {
            return Removal.parse(annotation);
        }
        boolean holdsData = draft.identity().is(Kind.CLAIM) || draft.identity().is(Kind.VOLUME);
        return holdsData ? Removal.ORPHAN : draft.terms().removal();
    }

    /** A server never stores stringData, so it would look dropped. */
    private static void encodeStringData(ObjectNode secret) {
        Json.stringMap(secret.path("stringData"))
                .forEach((key, value) -> secret.withObjectProperty("data")
                        .put(key, Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8))));
        secret.remove("stringData");
    }
}
