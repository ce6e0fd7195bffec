package dev.drover.edge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.plan.Count;
import dev.drover.plan.Footprint;
import dev.drover.status.Readiness;
import java.util.function.UnaryOperator;

/** Reads an owned object on an edge into the little that is kept of it. */
public final class Digest {
    private static final int SHORT = 63;

    private Digest() {}

    /** The last argument may swap a part for an equal one that other copies have too. */
    public static Seen of(ObjectKey key, JsonNode object, UnaryOperator<Document> shared) {
        JsonNode metadata = object.path("metadata");
        return new Seen(
                ObjectKey.parse(Marks.annotation(object, Marks.SOURCE)).orElse(key),
                metadata.path("resourceVersion").asText(),
                new Seen.Shape(
                        metadata.path("uid").asText(),
                        Marks.annotation(object, Marks.HASH),
                        Removal.parse(Marks.annotation(object, Marks.REMOVAL)),
                        shared.apply(Footprint.of(object)),
                        metadata.has("deletionTimestamp")),
                Json.strings(metadata.path("finalizers")),
                Readiness.of(object),
                new Seen.Stamp(
                        Count.parse(Marks.annotation(object, Marks.COUNT)),
                        Marks.annotation(object, Marks.SOURCE_UID),
                        shared.apply(tags(object))));
    }

    /** Without the marks that differ from copy to copy, so that many share one value. */
    private static Document tags(JsonNode object) {
        ObjectNode tags = Json.object();
        ObjectNode metadata = tags.putObject("metadata").set("labels", object.at("/metadata/labels"));
        ObjectNode annotations = metadata.putObject("annotations");
        object.at("/metadata/annotations")
                .propertyStream()
                .filter(each -> !Marks.ANNOTATIONS.contains(each.getKey())
                        && each.getValue().asText().length() <= SHORT)
                .forEach(each -> annotations.set(each.getKey(), each.getValue()));
        annotations.put(Marks.POLICIES, Marks.annotation(object, Marks.POLICIES));
        return Document.of(tags);
    }
}
