package dev.drover.store;

import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Seen;
import dev.drover.model.Terms;
import dev.drover.model.Ticker;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one copy, wanted or held.
 *
 * @param source its hub object
 * @param rendering its last good render
 * @param seenVersion the resource version up to which the watch has shown it
 */
public record Copy(
        ObjectKey source,
        Wish wish,
        @Nullable Rendering rendering,
        @Nullable Seen seen,
        long seenVersion,
        Progress progress) {

    /** The last verdict, as far as later steps need it. */
    public sealed interface Wish {
        record Unknown() implements Wish {}

        record Wanted() implements Wish {}

        /** The permit is the time at which a fresh read of the hub confirmed it. */
        record Unwanted(long since, OptionalLong permit) implements Wish {}
    }

    /** All that a render depends on, the user's transform aside. Copies of one variant share one render. */
    public record Variant(
            String revision,
            ObjectKey identity,
            String version,
            Terms terms,
            boolean isCustom,
            List<ObjectKey> policies) {}

    public record Rendering(Variant variant, Order.Put put) {}

    static Copy of(ObjectKey source) {
        return new Copy(source, new Wish.Unknown(), null, null, 0, Progress.NONE);
    }

    public boolean isWanted() {
        return wish instanceof Wish.Wanted;
    }

    /** Whether the watch has yet to show Drover's last write. */
    public boolean isAwaited(Ticker ticker) {
        Progress.Write write = progress.write();
        return write != null && seenVersion < write.version() && !ticker.hasPassed(Progress.PATIENCE, write.time());
    }

    public Copy with(Wish next) {
        return new Copy(source, next, rendering, seen, seenVersion, progress);
    }

    public Copy with(Rendering next) {
        return new Copy(source, wish, next, seen, seenVersion, progress);
    }

    public Copy with(Progress next) {
        return new Copy(source, wish, rendering, seen, seenVersion, next);
    }

    Copy seeing(@Nullable Seen next, long version) {
        return new Copy(source, wish, rendering, next, version, progress);
    }
}
