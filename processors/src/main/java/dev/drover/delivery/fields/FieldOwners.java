package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.fields.FieldSets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The field managers that own one value of an object, each as its {@code managedFields} subtree for that value.
 *
 * @param drover a missing node if Drover owns no part of the value
 * @param others only the managers that own some part of the value
 */
record FieldOwners(JsonNode drover, List<JsonNode> others) {
    static FieldOwners of(JsonNode object) {
        JsonNode entries = object.path("metadata").path("managedFields");
        return new FieldOwners(ManagedFields.ownedByDrover(entries), ManagedFields.ownedByOthers(entries));
    }

    FieldOwners at(String step) {
        Stream<JsonNode> parts = others.stream().map(set -> set.path(step)).filter(JsonNode::isObject);
        return new FieldOwners(drover.path(step), parts.toList());
    }

    private Stream<JsonNode> all() {
        return Stream.concat(Stream.of(drover).filter(JsonNode::isObject), others.stream());
    }

    /** Whether the value is atomic: it has an owner, and none of its parts has an owner of its own. */
    boolean isOwnedWhole() {
        return isOwned() && all().allMatch(JsonNode::isEmpty);
    }

    /** Whether the value, or any part of it, has an owner. */
    boolean isOwned() {
        return drover.isObject() || !others.isEmpty();
    }

    /** The field-set keys of the value's parts that have an owner. */
    Stream<String> steps() {
        Stream<String> keys = all().flatMap(JsonNode::propertyStream).map(Map.Entry::getKey);
        return keys.filter(step -> !step.equals(FieldSets.SELF));
    }

    /** Whether another manager owns the value itself, and not only parts of it. */
    boolean isOwnedByOthers() {
        return others.stream().anyMatch(set -> set.isEmpty() || set.has(FieldSets.SELF));
    }
}
