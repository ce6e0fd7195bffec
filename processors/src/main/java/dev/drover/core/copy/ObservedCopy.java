package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small digest of a copy that this hub owns, as the edge's watch last showed it.
 *
 * @param finalizers what a deletion waits for
 * @param statusTime when its status was last written, or else when it was made, in seconds since 1970; 0 if unknown
 */
public record ObservedCopy(
        ObjectKey source,
        String resourceVersion,
        Shape shape,
        List<String> finalizers,
        Condition condition,
        Stamp stamp,
        long statusTime) {
    /**
     * What the copy says of where it came from.
     *
     * @param count the hub's counter when it was written; 0 if it has none
     * @param sourceUid the hub UID of a Job; otherwise empty
     * @param tags its labels and short annotations, which tell what selected it once its hub object is gone; and of
     *     an autoscaler, its target
     */
    public record Stamp(long count, String sourceUid, CanonicalJson tags) {
        public static final Stamp NONE = new Stamp(0, "", CanonicalJson.EMPTY);

        /** Those that wanted the copy when it was last written. */
        public List<ObjectKey> policies() {
            return Stream.of(Ownership.annotation(tags.tree(), Ownership.POLICIES)
                            .split(","))
                    .flatMap(id -> ObjectKey.parse(id).stream())
                    .toList();
        }

        public boolean names(ObjectKey policy) {
            return policies().contains(policy);
        }
    }

    /**
     * All that tells whether the copy is right. It stays the same when only the status changes.
     *
     * @param footprint the fields that Drover owns, without their values
     */
    public record Shape(
            String uid,
            String hash,
            DeletionPolicy removal,
            CanonicalJson footprint,
            boolean isDeleting,
            Traits traits) {
        public Shape(String uid, String hash, DeletionPolicy removal, CanonicalJson footprint, boolean isDeleting) {
            this(uid, hash, removal, footprint, isDeleting, Traits.NONE);
        }
    }

    /**
     * What few copies have, and decides how they are updated.
     *
     * @param isHeadless whether it is a Service without a cluster IP
     * @param isPatched whether Drover has set fields in it by other means than server-side apply
     * @param omitted its annotation {@link Ownership#OMITTED}, or empty
     */
    public record Traits(boolean isHeadless, boolean isPatched, String omitted) {
        public static final Traits NONE = new Traits(false, false, "");

        public boolean omitsFields() {
            return !omitted.isEmpty();
        }
    }

    /**
     * How the copy is doing.
     *
     * @param replicas what its spec asks for; 0 if it has no such field
     * @param isObserved whether its controller has seen its current generation
     * @param waitsFor why it is not ready; null if it is
     */
    public record Condition(
            CanonicalJson status,
            long replicas,
            boolean isObserved,
            @Nullable String waitsFor) {
        public static final Condition NONE = new Condition(CanonicalJson.EMPTY, 0, false, "there is no copy");
    }
}
