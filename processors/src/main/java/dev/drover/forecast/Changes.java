package dev.drover.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.EdgeOwned;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.plan.Action;
import dev.drover.plan.Reach;
import dev.drover.store.Copy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the planner's writes into the terms of a plan. Edges that get the same share one value. */
final class Changes {
    private final Map<Change, Change> shared = new ConcurrentHashMap<>();

    /** The object is the one on the edge, which an update is compared with. */
    Change of(Order order, Action action, Copy copy, Supplier<Optional<ObjectNode>> object) {
        Change change = order instanceof Order.Put put ? ofPut(put, action, copy, object) : ofRemoval(action, copy);
        return shared.computeIfAbsent(change, same -> same);
    }

    private static Change ofRemoval(Action action, Copy copy) {
        if (action instanceof Action.Delete) {
            return Change.of(Change.Verb.DELETE, "");
        }
        boolean isAsked =
                copy.isSpared() || (copy.seen() != null && copy.seen().shape().removal() == Removal.ORPHAN);
        return Change.of(
                Change.Verb.RELEASE,
                "it stays on the edge, without Drover's marks"
                        + (isAsked ? "" : ", since it holds objects that are not Drover's to delete"));
    }

    private static Change ofPut(Order.Put put, Action action, Copy copy, Supplier<Optional<ObjectNode>> read) {
        ObjectNode after = put.body().tree();
        ObjectKey key = ObjectKey.of(after);
        Seen seen = copy.seen();
        if (action instanceof Action.Mark && seen != null) {
            Removal removal = put.terms().removal();
            return Change.of(
                    Change.Verb.UPDATE,
                    seen.shape().removal() == removal
                            ? "only its record of the policies that want it changes"
                            : "only its removal rule changes, to " + removal.word());
        }
        if (action instanceof Action.Delete) {
            return between(Change.Verb.UPDATE, key, Json.object(), after, "it replaces the copy of an earlier Job");
        }
        if (put.terms().isCreateOnly() && (action instanceof Action.Adopt || action instanceof Action.TakeOver)) {
            return Change.of(Change.Verb.UPDATE, "the object of this name on the edge is taken over as it is");
        }
        if (!(action instanceof Action.Update || action instanceof Action.TakeOver)) {
            String remark = put.origin().policies().isEmpty() ? "no policy selects it, but its contents need it" : "";
            return between(Change.Verb.CREATE, key, Json.object(), after, remark);
        }
        ObjectNode object = read.get().orElse(null);
        if (object == null) {
            return Change.of(Change.Verb.UPDATE, "the copy could not be read for a diff");
        }
        JsonNode managers = action instanceof Action.TakeOver takeOver
                ? Json.parse(takeOver.managedFields())
                : object.at("/metadata/managedFields");
        List<String> edgeOwned = put.terms().edgeOwned();
        // A copy from a mailbox has no managers: all of it is Drover's.
        JsonNode reached = managers.isMissingNode() ? object : Reach.of(object, managers, after);
        ObjectNode before = EdgeOwned.without((ObjectNode) reached, edgeOwned);
        return between(Change.Verb.UPDATE, key, before, EdgeOwned.without(after, edgeOwned), cause(put, seen));
    }

    private static String cause(Order.Put put, @Nullable Seen seen) {
        if (seen == null) {
            return "the object of this name on the edge is taken over";
        }
        return seen.shape().hash().equals(put.hash()) ? "it has been changed on the edge" : "";
    }

    private static Change between(Change.Verb verb, ObjectKey key, ObjectNode before, ObjectNode after, String remark) {
        trim(before);
        trim(after);
        if (key.is(Kind.SECRET)) {
            Masks.apply(before, after);
        }
        return new Change(verb, Document.of(before), Document.of(after), remark, "");
    }

    /** Leaves out the identity, Drover's marks, and kubectl's record, which repeats the whole object. */
    private static void trim(ObjectNode object) {
        object.remove(List.of("apiVersion", "kind"));
        ObjectNode metadata = object.withObjectProperty("metadata").retain("labels", "annotations");
        metadata.withObjectProperty("labels").remove(Marks.LABELS);
        metadata.withObjectProperty("annotations").remove(Marks.ANNOTATIONS).remove(Marks.LAST_APPLIED);
        metadata.removeIf(Json::isHollow);
        if (metadata.isEmpty()) {
            object.remove("metadata");
        }
    }
}
