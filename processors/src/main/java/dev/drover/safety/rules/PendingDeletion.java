package dev.drover.safety.rules;

import dev.drover.core.ObjectKey;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * One copy that waits to be deleted, with the facts by which the brake counts it.
 *
 * @param object the {@link #digest} of the copy's hub object
 * @param containers the digests of the copy's Namespace and CRD, which may go once the copy has
 * @param wantedUntil when the copy was last wanted, in milliseconds since 1970; 0 if that was before the start
 * @param count the hub's counter when the copy was last written
 */
public record PendingDeletion(
        String object, String edge, List<String> containers, long wantedUntil, long count, Set<Trait> traits) {
    public enum Trait {
        /** The copy's object is still on the hub, so a policy or a label has let go of it. */
        ON_HUB,
        /** The copy is a Namespace or a CRD. */
        CONTAINER,
        /** A gate before the brake, such as {@code suspend}, pauses the deletion. */
        PAUSED
    }

    /** A short digest of a key, since the hub's ledger must have room for many. It is stored, so it must not change. */
    public static String digest(ObjectKey key) {
        CRC32 sum = new CRC32();
        sum.update(key.id().getBytes(StandardCharsets.UTF_8));
        return Long.toString(sum.getValue(), Character.MAX_RADIX);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }
}
