package dev.drover.edge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.ObjectLimits;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.plan.Count;
import dev.drover.plan.Footprint;
import dev.drover.plan.ManagedFields;
import dev.drover.status.Readiness;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Reads an owned object on an edge into the little that is kept of it. */
public final class Digest {
    private static final int SHORT = 63;

    private Digest() {}

    /** All that it has in common with other edges' copies is shared. */
    public static Seen of(ObjectKey key, JsonNode object, Commons commons) {
        return of(key, object, Set.of(), commons);
    }

    /** For a claim, whose {@link Readiness} also depends on the edge's StorageClasses. */
    static Seen of(ObjectKey key, JsonNode object, Set<String> delayedClasses, Commons commons) {
        JsonNode metadata = object.path("metadata");
        return new Seen(
                commons.share(
                        ObjectKey.parse(Marks.annotation(object, Marks.SOURCE)).orElse(key)),
                metadata.path("resourceVersion").asText(),
                new Seen.Shape(
                        metadata.path("uid").asText(),
                        commons.share(Marks.annotation(object, Marks.HASH)),
                        Removal.parse(Marks.annotation(object, Marks.REMOVAL)),
                        commons.share(Footprint.of(object)),
                        metadata.has("deletionTimestamp"),
                        traits(key, object)),
                Json.strings(metadata.path("finalizers")),
                commons.share(overLimit(object).orElseGet(() -> Readiness.of(object, delayedClasses))),
                commons.share(new Seen.Stamp(
                        Count.parse(Marks.annotation(object, Marks.COUNT)),
                        Marks.annotation(object, Marks.SOURCE_UID),
                        tags(object))),
                statusTime(metadata));
    }

    /** A copy that has not been read whole never counts as ready, and no part of its status goes to the hub. */
    private static Optional<Seen.Condition> overLimit(JsonNode object) {
        return ObjectLimits.Part.CONTENT
                .excessIn(object)
                .map(excess -> "the copy on the edge " + excess)
                .or(() -> ObjectLimits.Part.STATUS.excessIn(object).map(excess -> "its status on the edge " + excess))
                .map(cause -> new Seen.Condition(
                        Document.EMPTY, object.at("/spec/replicas").asLong(), false, cause));
    }

    private static Seen.Traits traits(ObjectKey key, JsonNode object) {
        Seen.Traits traits = new Seen.Traits(
                key.is(Kind.SERVICE) && object.at("/spec/clusterIP").asText().equals("None"),
                ManagedFields.isPatched(object),
                Marks.annotation(object, Marks.OMITTED));
        return traits.equals(Seen.Traits.NONE) ? Seen.Traits.NONE : traits;
    }

    private static long statusTime(JsonNode metadata) {
        String latest = metadata.path("creationTimestamp").asText();
        for (JsonNode entry : metadata.path("managedFields")) {
            String time = entry.path("time").asText();
            if (entry.path("fieldsV1").has("f:status") && time.compareTo(latest) > 0) { // A server writes them in UTC.
                latest = time;
            }
        }
        return latest.isEmpty() ? 0 : Instant.parse(latest).getEpochSecond();
    }

    /** Without the marks that differ from copy to copy, so that many share one value. */
    private static Document tags(JsonNode object) {
        ObjectNode tags = Json.object();
        JsonNode own = object.path("metadata");
        ObjectNode metadata = tags.putObject("metadata").set("labels", own.path("labels"));
        ObjectNode annotations = metadata.putObject("annotations");
        own.path("annotations").forEachEntry((name, value) -> {
            if (!Marks.ANNOTATIONS.contains(name) && value.asText().length() <= SHORT) {
                annotations.set(name, value);
            }
        });
        annotations.put(Marks.POLICIES, Marks.annotation(object, Marks.POLICIES));
        if (object.at("/spec/scaleTargetRef") instanceof ObjectNode target) {
            tags.putObject("spec").set("scaleTargetRef", target);
        }
        return Document.of(tags);
    }
}
