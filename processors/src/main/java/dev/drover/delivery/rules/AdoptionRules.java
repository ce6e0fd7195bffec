package dev.drover.delivery.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState.Put;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import dev.drover.delivery.fields.ManagedFields;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.Action.Wait;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether to adopt, use or refuse an object on the edge that has a wanted copy's name, and is not Drover's. */
final class AdoptionRules {
    /** The names under which Open Cluster Management's agent has applied ManifestWorks, in one release or another. */
    private static final String WORK_AGENTS = "work|work-agent.*|registration-operator";

    /** The kubectl commands that make an object or apply a manifest, unlike those that edit a part of one. */
    private static final String KUBECTL =
            "kubectl(-client-side-apply|-last-applied|-create|-replace|-run|-expose|-autoscale)?";

    /** The field managers that install an object. Controllers, and edits such as kubectl set, keep their fields. */
    private static final Pattern INSTALLERS =
            Pattern.compile(KUBECTL + "|helm.*|before-first-apply|" + WORK_AGENTS + "|" + Ownership.MANAGER);

    private AdoptionRules() {}

    static Action decide(ObjectNode object, Put put, String hubId) {
        Optional<String> owner = Ownership.owner(object);
        if (owner.filter(hubId::equals).isPresent()) {
            return new Wait(Need.TIME, null); // The object is this hub's, so the watch is behind.
        }
        boolean isDeleting = object.path("metadata").has("deletionTimestamp");
        boolean wasReleased = Ownership.label(object, Ownership.RELEASED_BY).equals(hubId);
        if (owner.isEmpty() && !isDeleting && wasReleased) {
            return adopt(object, put, Ownership.MANAGER::equals);
        }
        if (ObjectKey.of(object).is(Kind.NAMESPACE)) {
            Problem terminating = new Problem(ProblemReason.FORBIDDEN, "the Namespace is terminating on the edge");
            return isDeleting
                    ? new Wait(Need.TIME, terminating)
                    : useNamespace(object, put.options().team(), hubId);
        }
        if (owner.isPresent()) {
            return conflict(other(owner.get(), hubId) + " owns the object of this name on the edge");
        }
        if (isDeleting) {
            return conflict("an object of this name that Drover does not own is being deleted on the edge");
        }
        if (hubId.startsWith(Ownership.ROUTE)) {
            return conflict("the edge has an object of this name that the route does not own; delete it there");
        }
        String remedy = put.options().team() == null
                ? "delete it there, or set onConflict: Adopt"
                : "choose another name, or ask the edge's admin to delete it";
        return put.options().adopts()
                ? adopt(object, put, INSTALLERS.asMatchPredicate())
                : conflict("the edge has an object of this name that Drover does not own; " + remedy);
    }

    /** A level that the edge has set itself is never lowered. */
    private static Action useNamespace(ObjectNode namespace, @Nullable TeamRights rights, String hubId) {
        if (rights == null || !Ownership.label(namespace, Teams.NAMESPACE_LABEL).equals(hubId)) {
            return new Action.UseExistingNamespace(false);
        }
        PodSecurityLevel level = PodSecurityLevel.enforcedIn(namespace).orElse(PodSecurityLevel.PRIVILEGED);
        JsonNode metadata = namespace.path("metadata");
        return level.compareTo(rights.podSecurity()) >= 0
                ? new Action.UseExistingNamespace(true)
                : new Action.EnforcePodSecurity(
                        Json.text(metadata, "uid"), Json.text(metadata, "resourceVersion"), rights.podSecurity());
    }

    /** Takes the fields first. If the labels came first, a crash in between would leave the fields to the old owner. */
    private static Action adopt(ObjectNode object, Put put, Predicate<String> managers) {
        String uid = object.at("/metadata/uid").asText();
        String version = object.at("/metadata/resourceVersion").asText();
        return ManagedFields.takeFrom(object, managers)
                .<Action>map(entries -> new Action.TakeOverFields(uid, version, Json.write(entries)))
                .orElseGet(() -> label(put, uid, version));
    }

    /** The last step of an adoption, which puts Drover's labels on the object. */
    static Action label(Put put, String uid, String version) {
        return put.options().isCreateOnly()
                ? new Action.Adopt(put, uid, version)
                : new Action.Update(put, uid, version);
    }

    private static String other(String owner, String self) {
        if (owner.startsWith(Ownership.ROUTE)) {
            return "a route with the owner id " + owner.substring(Ownership.ROUTE.length());
        }
        return self.startsWith(Ownership.ROUTE) ? "the hub " + owner : "another hub, " + owner + ",";
    }

    private static Action conflict(String message) {
        return new Wait(Need.TIME, new Problem(ProblemReason.CONFLICT, message));
    }
}
