package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.fields.FieldSets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and rewrites {@code metadata.managedFields}, the server's record of who owns which field. */
public final class ManagedFields {
    /** The field-set keys of Drover's own labels and annotations that no apply ever has to remove. */
    private static final Set<String> LASTING_MARKS = Stream.concat(
                    Stream.of(FieldSets.SELF),
                    Stream.concat(Ownership.LABELS.stream(), Ownership.ANNOTATIONS.stream())
                            .filter(mark -> !mark.equals(Ownership.OMITTED))
                            .map(mark -> "f:" + mark))
            .collect(Collectors.toUnmodifiableSet());

    private ManagedFields() {}

    private static boolean isDroversApply(JsonNode entry) {
        return entry.path("manager").asText().equals(Ownership.MANAGER)
                && entry.path("operation").asText().equals("Apply");
    }

    /** Whether an entry is Drover's, by a server-side apply or by any other write. */
    static boolean isDrovers(JsonNode entry) {
        return entry.path("manager").asText().equals(Ownership.MANAGER) && !entry.has("subresource");
    }

    /** All the fields that Drover owns in an object, as one field set. The caller must not modify the result. */
    static JsonNode ownedByDrover(JsonNode entries) {
        JsonNode owned = MissingNode.getInstance();
        for (JsonNode entry : entries) {
            if (isDrovers(entry) && entry.path("fieldsV1") instanceof ObjectNode fields) {
                owned = owned instanceof ObjectNode earlier ? FieldSets.union(earlier, fields) : fields;
            }
        }
        return owned;
    }

    /** The field sets of all other managers, except those of the status subresource. */
    static List<JsonNode> ownedByOthers(JsonNode entries) {
        return entries.valueStream()
                .filter(entry ->
                        !isDrovers(entry) && !entry.path("subresource").asText().equals("status"))
                .map(entry -> entry.path("fieldsV1"))
                .toList();
    }

    /** Whether Drover owns fields that its next apply would not remove, since it set them by another kind of write. */
    public static boolean isPatched(JsonNode object) {
        JsonNode entries = object.path("metadata").path("managedFields");
        return entries.valueStream()
                .filter(entry -> isDrovers(entry) && !isDroversApply(entry))
                .anyMatch(entry -> !hasOnlyLastingMarks(entry.path("fieldsV1")));
    }

    private static boolean hasOnlyLastingMarks(JsonNode fields) {
        return fields.size() == 1
                && fields.has("f:metadata")
                && fields.path("f:metadata")
                        .valueStream()
                        .flatMap(JsonNode::propertyStream)
                        .allMatch(field -> LASTING_MARKS.contains(field.getKey()));
    }

    /** A {@code managedFields} entry which says that Drover has applied these fields. */
    public static ObjectNode droversApply(String apiVersion, ObjectNode fields) {
        return Json.object()
                .put("manager", Ownership.MANAGER)
                .put("operation", "Apply")
                .put("apiVersion", apiVersion)
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", fields);
    }

    /**
     * The {@code managedFields} with which Drover owns all that these managers own, so that its next apply drops the
     * fields that the hub object lacks. Empty if there is nothing to take.
     */
    public static Optional<ArrayNode> takeFrom(JsonNode object, Predicate<String> managers) {
        return take(object, (entry, own) -> {
            if (managers.test(entry.path("manager").asText())) {
                ObjectNode fields = entry.withObjectProperty("fieldsV1");
                fields.remove("f:status");
                FieldSets.unite(own, fields);
                fields.removeAll();
            }
        });
    }

    /** The {@code managedFields} in which Drover owns these lists and maps whole, so that an apply replaces them. */
    public static Optional<ArrayNode> takeParts(JsonNode object, Collection<List<String>> parts) {
        return take(object, (entry, own) -> {
            for (List<String> steps : parts) {
                JsonNode theirs = entry.path("fieldsV1");
                for (String step : steps) {
                    theirs = theirs.path(step);
                }
                if (theirs instanceof ObjectNode items && !items.isEmpty()) {
                    ObjectNode ours = own;
                    for (String step : steps) {
                        ours = ours.withObjectProperty(step);
                    }
                    FieldSets.unite(ours, items);
                    prune(entry.withObjectProperty("fieldsV1"), steps);
                }
            }
        });
    }

    private static Optional<ArrayNode> take(JsonNode object, BiConsumer<ObjectNode, ObjectNode> move) {
        JsonNode before = object.at("/metadata/managedFields");
        String apiVersion = object.path("apiVersion").asText();
        ObjectNode ownFields = Json.object();
        ArrayNode after = Json.array().add(droversApply(apiVersion, ownFields));
        boolean hasMoved = false;
        for (JsonNode original : before) {
            ObjectNode entry = original.deepCopy();
            if (isDroversApply(entry)) {
                FieldSets.unite(ownFields, entry.withObjectProperty("fieldsV1"));
                continue;
            }
            // An entry for another API version may name its fields differently.
            if (!entry.has("subresource") && entry.path("apiVersion").asText().equals(apiVersion)) {
                move.accept(entry, ownFields);
                hasMoved |= !entry.equals(original);
            }
            if (!entry.path("fieldsV1").isEmpty()) {
                after.add(entry);
            }
        }
        return hasMoved ? Optional.of(after) : Optional.empty();
    }

    /** Removes a branch, and the parents that held nothing else. */
    private static void prune(ObjectNode set, List<String> steps) {
        ObjectNode child = set.withObjectProperty(steps.get(0));
        if (steps.size() > 1) {
            prune(child, steps.subList(1, steps.size()));
        }
        if (steps.size() == 1 || child.isEmpty()) {
            set.remove(steps.get(0));
        }
    }
}
