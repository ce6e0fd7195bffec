package dev.drover.safety.rules;

import dev.drover.core.ObjectKey;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * One copy that waits to be deleted, as the brake sees it.
 *
 * @param object the {@link #mark} of its hub object
 * @param containers the marks of its Namespace and its CRD, which may go once it has
 * @param wantedUntil when it was last wanted, in milliseconds since 1970; 0 if that was before the start
 * @param count the hub's counter when it was last written
 */
public record PendingDeletion(
        String object, String edge, List<String> containers, long wantedUntil, long count, Set<Trait> traits) {
    public enum Trait {
        /** Its object is still on the hub, so it is a policy or a label that has let go of it. */
        ON_HUB,
        /** It is a Namespace or a CRD. */
        CONTAINER,
        /** A hold keeps it for now. */
        SUSPENDED
    }

    /**
     * A short name for an object, since the hub's ledger must have room for many. It is stored, so it must not change.
     */
    public static String mark(ObjectKey key) {
        CRC32 sum = new CRC32();
        sum.update(key.id().getBytes(StandardCharsets.UTF_8));
        return Long.toString(sum.getValue(), Character.MAX_RADIX);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
