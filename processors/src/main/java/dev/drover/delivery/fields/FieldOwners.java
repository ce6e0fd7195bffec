package dev.drover.delivery.fields;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.fields.FieldSets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Who owns one value of an object, as the parts of its {@code managedFields} sets that are about that value.
 *
 * @param drover a missing node if Drover owns nothing of it
 * @param others only those that own something of it
 */
record FieldOwners(JsonNode drover, List<JsonNode> others) {
    static FieldOwners of(JsonNode object) {
        JsonNode entries = object.path("metadata").path("managedFields");
        return new FieldOwners(ManagedFields.ownedByDrover(entries), ManagedFields.ownedByOthers(entries));
    }

    FieldOwners at(String step) {
        return new FieldOwners(
                drover.path(step),
                others.stream()
                        .map(set -> set.path(step))
                        .filter(JsonNode::isObject)
                        .toList());
    }

    private Stream<JsonNode> all() {
        return Stream.concat(Stream.of(drover).filter(JsonNode::isObject), others.stream());
    }

    /** Whether it has an owner, and no part of it has one of its own. So it is with a value that is replaced whole. */
    boolean isOwnedWhole() {
        return isOwned() && all().allMatch(JsonNode::isEmpty);
    }

    /** Whether it, or any part of it, has an owner. */
    boolean isOwned() {
        return drover.isObject() || !others.isEmpty();
    }

    /** The steps to the parts of it that have an owner. */
    Stream<String> steps() {
        return all().flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey)
                .filter(step -> !step.equals(FieldSets.SELF));
    }

    /** Whether another manager owns the value itself, and not only parts of it. */
    boolean isOwnedByOthers() {
        return others.stream().anyMatch(set -> set.isEmpty() || set.has(FieldSets.SELF));
    }
}
