package dev.drover.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.team.Teams;
import dev.drover.delivery.fields.ApplyScope;
import dev.drover.delivery.rules.Action;
import dev.drover.preview.PlannedChange.Verb;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a write that the planner has chosen into a {@link PlannedChange} with its diff. Edges that get the same change
 * share one instance, to save memory. The preview's threads call it at once.
 */
final class PlannedChangeMapper {
    private static final String MASK = "***";
    private static final Set<String> UNMASKED_FIELDS = Set.of("type", "immutable");

    private final Map<PlannedChange, PlannedChange> shared = new ConcurrentHashMap<>();

    /** The supplier reads the object on the edge, with which an update is compared. */
    PlannedChange of(DesiredState desired, Action action, CopyState copy, Supplier<Optional<ObjectNode>> object) {
        PlannedChange change = desired instanceof Put put ? ofPut(put, action, copy, object) : ofRemoval(action, copy);
        return shared.computeIfAbsent(change, same -> same);
    }

    private static PlannedChange ofRemoval(Action action, CopyState copy) {
        if (action instanceof Action.Delete) {
            return PlannedChange.of(Verb.DELETE, "");
        }
        boolean isOrphanedByRule = !copy.isToBeDeleted();
        return PlannedChange.of(
                Verb.RELEASE,
                "it stays on the edge, without Drover's marks"
                        + (isOrphanedByRule ? "" : ", since it holds objects that are not Drover's to delete"));
    }

    private static PlannedChange ofPut(Put put, Action action, CopyState copy, Supplier<Optional<ObjectNode>> read) {
        ObjectNode after = put.body().tree();
        ObjectKey key = ObjectKey.of(after);
        ObservedCopy observed = copy.observed();
        if (action instanceof Action.PatchAnnotations && observed != null) {
            DeletionPolicy removal = put.options().deletionPolicy();
            String remark = observed.spec().deletionPolicy() == removal
                    ? "only its record of the policies that want it changes"
                    : "only its removal rule changes, to " + removal.apiValue();
            return PlannedChange.of(Verb.UPDATE, remark);
        }
        if (action instanceof Action.EnforcePodSecurity enforce) {
            return PlannedChange.of(
                    Verb.UPDATE,
                    "only its Pod Security level changes, to " + enforce.level().text());
        }
        if (action instanceof Action.Delete) {
            return withDiff(Verb.UPDATE, key, Json.object(), after, "it replaces the copy of an earlier Job");
        }
        if (put.options().isCreateOnly()
                && (action instanceof Action.Adopt || action instanceof Action.TakeOverFields)) {
            return PlannedChange.of(Verb.UPDATE, "the object of this name on the edge is taken over as it is");
        }
        if (!(action instanceof Action.Update || action instanceof Action.TakeOverFields)) {
            String remark = put.origin().policies().isEmpty() ? "no policy selects it, but its contents need it" : "";
            String ofBinding = "it gives the team the rights of its EdgeGrant";
            return withDiff(Verb.CREATE, key, Json.object(), after, Teams.isBinding(key) ? ofBinding : remark);
        }
        ObjectNode object = read.get().orElse(null);
        if (object == null) {
            return PlannedChange.of(Verb.UPDATE, "the copy could not be read for a diff");
        }
        JsonNode managers = action instanceof Action.TakeOverFields takeOver
                ? Json.parse(takeOver.managedFields())
                : object.at("/metadata/managedFields");
        List<String> edgeOwned = put.options().edgeOwned();
        // A copy from a mailbox has no managers: all of it is Drover's.
        JsonNode reached = managers.isMissingNode() ? object : ApplyScope.of(object, managers, after);
        ObjectNode before = EdgeOwnedFields.without((ObjectNode) reached, edgeOwned);
        return withDiff(
                Verb.UPDATE, key, before, EdgeOwnedFields.without(after, edgeOwned), updateRemark(put, observed));
    }

    private static String updateRemark(Put put, @Nullable ObservedCopy observed) {
        if (observed == null) {
            return "the object of this name on the edge is taken over";
        }
        return observed.spec().hash().equals(put.hash()) ? "it has been changed on the edge" : "";
    }

    private static PlannedChange withDiff(
            Verb verb, ObjectKey key, ObjectNode before, ObjectNode after, String remark) {
        trim(before);
        trim(after);
        if (key.is(Kind.SECRET)) {
            maskSecret(before, after);
        }
        return new PlannedChange(verb, CanonicalJson.of(before), CanonicalJson.of(after), remark, "");
    }

    /** Leaves out the identity, Drover's marks, and kubectl's record, which repeats the whole object. */
    private static void trim(ObjectNode object) {
        object.remove(List.of("apiVersion", "kind"));
        ObjectNode metadata = object.withObjectProperty("metadata").retain("labels", "annotations");
        metadata.withObjectProperty("labels").remove(Ownership.LABELS);
        metadata.withObjectProperty("annotations").remove(Ownership.ANNOTATIONS).remove(Ownership.LAST_APPLIED);
        metadata.removeIf(Json::isEmpty);
        if (metadata.isEmpty()) {
            object.remove("metadata");
        }
    }

    /**
     * Masks the values in two versions of a Secret, so that a diff shows only whether each differs. Labels and
     * annotations are masked too: tools copy the data there, and so can an override.
     */
    private static void maskSecret(ObjectNode before, ObjectNode after) {
        ObjectNode original = before.deepCopy();
        mask(before, after, " (before)", UNMASKED_FIELDS);
        mask(after, original, " (after)", UNMASKED_FIELDS);
    }

    private static void mask(ObjectNode own, JsonNode other, String side, Set<String> unmasked) {
        for (Map.Entry<String, JsonNode> field : own.properties()) {
            JsonNode counterpart = other.path(field.getKey());
            if (field.getValue() instanceof ObjectNode map) {
                mask(map, counterpart, side, Set.of());
            } else if (!unmasked.contains(field.getKey())) {
                boolean differs = !counterpart.isMissingNode() && !counterpart.equals(field.getValue());
                field.setValue(own.textNode(differs ? MASK + side : MASK));
            }
        }
    }
}
