package dev.drover.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What to do when an object that the watch does not show has a wanted copy's name. */
final class Stranger {
    /** The names under which Open Cluster Management's agent has applied ManifestWorks, in one release or another. */
    private static final String WORK_AGENTS = "work|work-agent.*|registration-operator";

    /** The kubectl commands that make an object or apply a manifest, unlike those that edit a part of one. */
    private static final String KUBECTL =
            "kubectl(-client-side-apply|-last-applied|-create|-replace|-run|-expose|-autoscale)?";

    /** The managers that install an object. Controllers and later edits, as by {@code kubectl set}, keep theirs. */
    private static final Pattern INSTALLERS =
            Pattern.compile(KUBECTL + "|helm.*|before-first-apply|" + WORK_AGENTS + "|" + Marks.MANAGER);

    private Stranger() {}

    static Action decide(ObjectNode object, Order.Put put, String hubId) {
        Optional<String> owner = Marks.owner(object);
        if (owner.filter(hubId::equals).isPresent()) {
            return new Action.Wait(Action.Need.TIME, null); // It is no stranger: the watch is behind.
        }
        boolean isDeleting = object.path("metadata").has("deletionTimestamp");
        if (owner.isEmpty()
                && !isDeleting
                && Marks.label(object, Marks.RELEASED_BY).equals(hubId)) {
            return adopt(object, put, Marks.MANAGER::equals);
        }
        if (ObjectKey.of(object).is(Kind.NAMESPACE)) {
            return isDeleting
                    ? new Action.Wait(
                            Action.Need.TIME, new Problem(Reason.FORBIDDEN, "the Namespace is terminating on the edge"))
                    : new Action.Borrow();
        }
        if (owner.isPresent()) {
            return conflict(other(owner.get(), hubId) + " owns the object of this name on the edge");
        }
        if (isDeleting) {
            return conflict("an object of this name that Drover does not own is being deleted on the edge");
        }
        if (hubId.startsWith(Marks.ROUTE)) {
            return conflict("the edge has an object of this name that the route does not own; delete it there");
        }
        return put.terms().adopts()
                ? adopt(object, put, INSTALLERS.asMatchPredicate())
                : conflict("the edge has an object of this name that Drover does not own;"
                        + " delete it there, or set onConflict: Adopt");
    }

    /** The fields are taken first: were the marks first, a crash between the two would leave them untaken. */
    private static Action adopt(ObjectNode object, Order.Put put, Predicate<String> managers) {
        String uid = object.at("/metadata/uid").asText();
        String version = object.at("/metadata/resourceVersion").asText();
        return ManagedFields.takeFrom(object, managers)
                .<Action>map(entries -> new Action.TakeOver(uid, version, Json.write(entries)))
                .orElseGet(() -> mark(put, uid, version));
    }

    /** The last step of an adoption. */
    static Action mark(Order.Put put, String uid, String version) {
        return put.terms().isCreateOnly() ? new Action.Adopt(put, uid, version) : new Action.Update(put, uid, version);
    }

    private static String other(String owner, String self) {
        if (owner.startsWith(Marks.ROUTE)) {
            return "a route with the owner id " + owner.substring(Marks.ROUTE.length());
        }
        return self.startsWith(Marks.ROUTE) ? "the hub " + owner : "another hub, " + owner + ",";
    }

    private static Action conflict(String message) {
        return new Action.Wait(Action.Need.TIME, new Problem(Reason.CONFLICT, message));
    }
}
