package dev.drover.edge.watch;

import static dev.drover.core.Ownership.annotation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ObjectLimits.Part;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.ObservedCopy.StatusDigest;
import dev.drover.core.copy.ObservedCopy.Traits;
import dev.drover.delivery.fields.ManagedFields;
import dev.drover.delivery.fields.OwnedFieldSet;
import dev.drover.report.rules.ReadinessRules;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntBinaryOperator;

/** Reduces a copy, as an edge serves it, to the {@link ObservedCopy} that the cache keeps. */
public final class ObservedCopyMapper {
    private static final int LONGEST_KEPT_ANNOTATION = 63;

    private ObservedCopyMapper() {}

    /** The values that the copy has in common with other edges' copies are interned. */
    public static ObservedCopy of(ObjectKey key, JsonNode object, ValueInterner interner) {
        return of(key, object, Set.of(), interner);
    }

    /** The {@link ReadinessRules} of a PersistentVolumeClaim also depend on the edge's StorageClasses. */
    static ObservedCopy of(ObjectKey key, JsonNode object, Set<String> delayedClasses, ValueInterner interner) {
        JsonNode metadata = object.path("metadata");
        ObjectKey source = ObjectKey.parse(annotation(object, Ownership.SOURCE)).orElse(key);
        return new ObservedCopy(
                interner.intern(source),
                metadata.path("resourceVersion").asText(),
                new ObservedCopy.SpecDigest(
                        metadata.path("uid").asText(),
                        interner.intern(annotation(object, Ownership.HASH)),
                        DeletionPolicy.parse(annotation(object, Ownership.REMOVAL)),
                        interner.intern(OwnedFieldSet.of(object)),
                        metadata.has("deletionTimestamp"),
                        traits(key, object)),
                Json.strings(metadata.path("finalizers")),
                interner.intern(overLimit(object).orElseGet(() -> ReadinessRules.of(object, delayedClasses))),
                interner.intern(new ObservedCopy.Provenance(
                        HubEpoch.parse(annotation(object, Ownership.COUNT)),
                        annotation(object, Ownership.SOURCE_UID),
                        tags(object))),
                statusTime(metadata));
    }

    /** A copy that has not been read whole never counts as ready, and no part of its status goes to the hub. */
    private static Optional<StatusDigest> overLimit(JsonNode object) {
        return Part.CONTENT
                .excessIn(object)
                .map(excess -> "the copy on the edge " + excess)
                .or(() -> Part.STATUS.excessIn(object).map(excess -> "its status on the edge " + excess))
                .map(cause -> new StatusDigest(
                        CanonicalJson.EMPTY, object.at("/spec/replicas").asLong(), false, cause));
    }

    private static Traits traits(ObjectKey key, JsonNode object) {
        Traits traits = new Traits(
                key.is(Kind.SERVICE) && object.at("/spec/clusterIP").asText().equals("None"),
                ManagedFields.isPatched(object),
                annotation(object, Ownership.OMITTED));
        return traits.equals(Traits.NONE) ? Traits.NONE : traits;
    }

    private static long statusTime(JsonNode metadata) {
        String latest = metadata.path("creationTimestamp").asText();
        for (JsonNode entry : metadata.path("managedFields")) {
            String time = entry.path("time").asText();
            if (entry.path("fieldsV1").has("f:status") && time.compareTo(latest) > 0) { // A server writes them in UTC.
                latest = time;
            }
        }
        return latest.isEmpty() ? 0 : epochSecond(latest);
    }

    /** Reads the form that servers write, as in 2026-01-31T12:00:00Z, at a tenth of the general parser's cost. */
    private static long epochSecond(String time) {
        if (time.length() != 20 || time.charAt(19) != 'Z') {
            return Instant.parse(time).getEpochSecond();
        }
        IntBinaryOperator digits = (from, to) -> Integer.parseInt(time, from, to, 10);
        return LocalDate.of(digits.applyAsInt(0, 4), digits.applyAsInt(5, 7), digits.applyAsInt(8, 10))
                .atTime(digits.applyAsInt(11, 13), digits.applyAsInt(14, 16), digits.applyAsInt(17, 19))
                .toEpochSecond(ZoneOffset.UTC);
    }

    /** The labels and short annotations, without those that differ between copies, so that copies share one value. */
    private static CanonicalJson tags(JsonNode object) {
        ObjectNode tags = Json.object();
        JsonNode own = object.path("metadata");
        ObjectNode metadata = tags.putObject("metadata").set("labels", own.path("labels"));
        ObjectNode annotations = metadata.putObject("annotations");
        own.path("annotations").forEachEntry((name, value) -> {
            boolean isKept = value.asText().length() <= LONGEST_KEPT_ANNOTATION || HookAnnotations.NAMES.contains(name);
            if (isKept && !Ownership.ANNOTATIONS.contains(name)) {
                annotations.set(name, value);
            }
        });
        annotations.put(Ownership.POLICIES, annotation(object, Ownership.POLICIES));
        if (object.at("/spec/scaleTargetRef") instanceof ObjectNode target) {
            tags.putObject("spec").set("scaleTargetRef", target);
        }
        return CanonicalJson.of(tags);
    }
}
