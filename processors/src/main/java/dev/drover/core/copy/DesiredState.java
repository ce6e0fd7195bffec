package dev.drover.core.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.core.fields.PodSpecs;
import dev.drover.core.team.Teams;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The desired state of one copy on its edge. It is plain data, and delivery knows nothing else about the hub. */
public sealed interface DesiredState {
    /**
     * The edge should hold this rendered object.
     *
     * @param body the object, with the ownership labels and annotations that Drover must keep owning
     * @param isCustom whether a CRD defines the kind on the hub
     * @param isVerbatim whether every field is as the hub's API server stored it, so that no zero value is a default
     */
    record Put(
            CanonicalJson body,
            String hash,
            SyncOptions options,
            Origin origin,
            String version,
            boolean isCustom,
            boolean isVerbatim)
            implements DesiredState {
        /** The object to send. A copy that merely lacks the annotations added here does not count as drifted. */
        public ObjectNode stamped(long count) {
            ObjectNode copy = body.tree();
            ObjectNode annotations = copy.withObjectProperty("metadata").withObjectProperty("annotations");
            annotations.setAll(bookkeepingAnnotations(count));
            if (ObjectKey.of(copy).is(Kind.JOB)) {
                annotations.put(Ownership.SOURCE_UID, origin.uid());
            } else if (ObjectKey.of(copy).is(Kind.POD)) {
                annotations.put(Ownership.POD_SPEC, String.join(",", PodSpecs.hashes(copy.path("spec"))));
            }
            return copy;
        }

        public Put with(CanonicalJson next) {
            return new Put(next, hash, options, origin, version, isCustom, isVerbatim);
        }

        /** The hash that a workload's copy would have with another number of replicas, and no other difference. */
        public String hashWithReplicas(long replicas) {
            ObjectNode copy = body.tree();
            ObjectNode metadata = copy.withObjectProperty("metadata");
            metadata.withObjectProperty("labels").remove(Ownership.LABELS);
            metadata.withObjectProperty("annotations").remove(Ownership.ANNOTATIONS);
            metadata.removeIf(Json::isEmpty);
            copy.withObjectProperty("spec").put("replicas", replicas);
            return CanonicalJson.of(EdgeOwnedFields.without(copy, options.edgeOwned()))
                    .hash();
        }

        /** The user as whom the copy is written: its team's. Empty for a copy that Drover writes as itself. */
        public Optional<String> user() {
            return Teams.teamOf(origin.policies()).map(Teams::userOf);
        }

        public Put suspended() {
            return new Put(body, hash, options.suspended(), origin, version, isCustom, isVerbatim);
        }

        /** The annotations that record the copy's deletion policy, the hub's counter, and the policies that want it. */
        public ObjectNode bookkeepingAnnotations(long count) {
            ObjectNode annotations = Json.object()
                    .put(Ownership.REMOVAL, options.deletionPolicy().apiValue())
                    .put(Ownership.COUNT, Long.toString(count));
            if (!origin.policies().isEmpty()) {
                List<String> ids = origin.policies().stream().map(ObjectKey::id).toList();
                annotations.put(Ownership.POLICIES, String.join(",", ids));
            }
            return annotations;
        }
    }

    /** Leave the copy unchanged. Used when its desired state is unknown, as after a failed list or render. */
    record Keep(@Nullable Problem problem) implements DesiredState {}

    /**
     * Leave the copy unchanged, because a gate holds back a known desired state. A copy that already matches that state
     * still counts as current, and the status of any other says which change waits.
     *
     * @param updatesAnnotations whether the deletion policy recorded on the copy is still kept up to date
     * @param endsByItself whether the hold ends by itself. Drover then does not ask what blocks a new copy,
     *     and the cause is empty until a blocker is reported
     * @param retryAt when to evaluate the gates again, if the hold may end with time alone
     */
    record Hold(
            DesiredState withheld,
            String cause,
            boolean updatesAnnotations,
            boolean endsByItself,
            @Nullable Instant retryAt)
            implements DesiredState {
        public Hold(DesiredState withheld, String cause, boolean updatesAnnotations) {
            this(withheld, cause, updatesAnnotations, false, null);
        }

        /** A hold by a rollout, or by a policy's {@code after}. */
        public static Hold byRollout(DesiredState withheld, String cause) {
            return new Hold(withheld, cause, true, true, null);
        }

        /** A hold that is asked about again at {@code retryAt}, with no event. The cause must not be empty. */
        public static Hold until(DesiredState withheld, String cause, Instant retryAt) {
            return new Hold(withheld, cause, true, false, retryAt);
        }
    }

    /** The copy should leave the edge. */
    record Remove(RemovalMode mode) implements DesiredState {
        /** Whether the copy is released, whatever deletion policy it has. */
        public boolean shouldOrphan() {
            return mode == RemovalMode.RELEASE;
        }
    }

    /**
     * The UID of a copy's hub object, and the policies that want the copy: none for a Namespace that only its contents
     * need. With {@code recreates}, the copy may be deleted and created again when an immutable field changes.
     */
    record Origin(String uid, List<ObjectKey> policies, boolean recreates) {
        /** Objects of these kinds hold data or other objects, or must run only once. */
        private static final Set<Kind> IRREPLACEABLE =
                Set.of(Kind.NAMESPACE, Kind.CRD, Kind.PVC, Kind.VOLUME, Kind.JOB);

        public static Origin of(String uid, List<ObjectKey> policies, JsonNode object) {
            String recreate = Ownership.annotation(object, Ownership.RECREATE);
            boolean isAsked = recreate.strip().equalsIgnoreCase("true");
            return new Origin(uid, policies, isAsked && !IRREPLACEABLE.contains(Kind.of(object)));
        }
    }

    /** This desired state or, for a hold, the one that is held back. */
    default DesiredState withoutHold() {
        return this instanceof Hold hold ? hold.withheld() : this;
    }
}
