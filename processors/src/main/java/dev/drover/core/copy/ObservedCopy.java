package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The observed state of a copy that this hub owns: a small digest of the object that the edge's watch last showed.
 *
 * @param finalizers the finalizers that a deletion of the copy waits for
 * @param statusTime when the copy's status was last written, or else its creation time, in epoch seconds; 0 if unknown
 */
public record ObservedCopy(
        ObjectKey source,
        String resourceVersion,
        SpecDigest spec,
        List<String> finalizers,
        StatusDigest statusDigest,
        Provenance provenance,
        long statusTime) {
    /**
     * What a copy's labels and annotations say about where it came from.
     *
     * @param count the hub's counter when the copy was written; 0 if the copy records none
     * @param sourceUid for a Job, the UID of the hub's Job; otherwise empty
     * @param metadata the copy's labels and short annotations, which tell what selected it once its hub object is gone.
     *     For an autoscaler, also its scale target
     */
    public record Provenance(long count, String sourceUid, CanonicalJson metadata) {
        public static final Provenance NONE = new Provenance(0, "", CanonicalJson.EMPTY);

        /** The policies that wanted the copy when it was last written. */
        public List<ObjectKey> policies() {
            String[] ids =
                    Ownership.annotation(metadata.tree(), Ownership.POLICIES).split(",");
            return Stream.of(ids).flatMap(id -> ObjectKey.parse(id).stream()).toList();
        }

        /** The team whose policies wanted the copy when it was last written. */
        public Optional<String> team() {
            return metadata.text().contains(Kind.TEAM_PROPAGATION.name()) ? Teams.teamOf(policies()) : Optional.empty();
        }

        public boolean namesPolicy(ObjectKey policy) {
            return policies().contains(policy);
        }
    }

    /** What tells whether the copy is in sync, whatever its status. Drover's {@code ownedFields} have no values. */
    public record SpecDigest(
            String uid,
            String hash,
            DeletionPolicy deletionPolicy,
            CanonicalJson ownedFields,
            boolean isDeleting,
            Traits traits) {
        public SpecDigest(
                String uid, String hash, DeletionPolicy deletionPolicy, CanonicalJson ownedFields, boolean isDeleting) {
            this(uid, hash, deletionPolicy, ownedFields, isDeleting, Traits.NONE);
        }
    }

    /**
     * Rare properties of a copy that change how it must be updated.
     *
     * @param isHeadless whether the copy is a Service without a cluster IP
     * @param isPatched whether Drover has set fields in the copy by other means than server-side apply
     * @param omitted the copy's annotation {@link Ownership#OMITTED}, or empty
     */
    public record Traits(boolean isHeadless, boolean isPatched, String omitted) {
        public static final Traits NONE = new Traits(false, false, "");

        public boolean omitsFields() {
            return !omitted.isEmpty();
        }
    }

    /**
     * The copy's status, the replicas that its spec asks for (0 if it has no such field), whether its controller has
     * observed its current generation, and why it is not ready (null if it is ready).
     */
    public record StatusDigest(
            CanonicalJson status,
            long replicas,
            boolean isObserved,
            @Nullable String notReadyReason) {
        public static final StatusDigest NONE = new StatusDigest(CanonicalJson.EMPTY, 0, false, "there is no copy");
    }
}
