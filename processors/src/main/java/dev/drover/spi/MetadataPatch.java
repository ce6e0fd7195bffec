package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.function.Predicate;

/** Collects changes to a hub object's labels, annotations and finalizers into one patch. For use by one thread. */
public final class MetadataPatch {
    private final HubObject object;
    private final ObjectNode present;
    private final ObjectNode metadata;

    public MetadataPatch(HubObject object) {
        this.object = object;
        this.present = object.content().tree().withObjectProperty("metadata");
        this.metadata = present.deepCopy();
    }

    public ObjectNode labels() {
        return metadata.withObjectProperty("labels");
    }

    public ObjectNode annotations() {
        return metadata.withObjectProperty("annotations");
    }

    public MetadataPatch dropFinalizers(Predicate<String> test) {
        metadata.withArrayProperty("finalizers").removeIf(each -> test.test(each.asText()));
        return this;
    }

    /** None if nothing has changed. */
    public HubWrite toWrite(List<ObjectKey> onBehalfOf) {
        ObjectNode parts = Json.object();
        for (String part : List.of("labels", "annotations", "finalizers")) {
            JsonNode wanted = metadata.path(part);
            boolean isGone = Json.isEmpty(wanted);
            if (isGone ? !Json.isEmpty(present.path(part)) : !wanted.equals(present.path(part))) {
                parts.set("/metadata/" + part, isGone ? parts.nullNode() : wanted);
            }
        }
        return parts.isEmpty() ? new HubWrite.None() : new HubWrite.Patch(object, CanonicalJson.of(parts), onBehalfOf);
    }

    /** Removes markers from a copy's {@code labels} or {@code annotations}, and the map too if that empties it. */
    public static void removeMarkers(ObjectNode copy, String part, Predicate<String> isMarker) {
        if (copy.path("metadata").path(part) instanceof ObjectNode markers) {
            markers.properties().removeIf(each -> isMarker.test(each.getKey()));
            if (markers.isEmpty()) {
                Json.remove(copy, "/metadata", part);
            }
        }
    }
}
