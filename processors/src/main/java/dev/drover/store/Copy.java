package dev.drover.store;

import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Recipe;
import dev.drover.model.Seen;
import dev.drover.model.Ticker;
import dev.drover.model.Verdict;
import java.util.Objects;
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
        /** When the copy ceased to be wanted. Empty if it is, or has not been since the start. */
        default OptionalLong wantedUntil() {
            return OptionalLong.empty();
        }

        record Unknown(OptionalLong wantedUntil) implements Wish {}

        record Wanted(boolean isSuspended) implements Wish {}

        /**
         * Nothing has wanted it since some time.
         *
         * @param permit the time at which a fresh read of the hub confirmed that
         * @param isSpared whether anything has asked meanwhile for it to be released
         */
        record Unwanted(OptionalLong wantedUntil, long since, OptionalLong permit, boolean isSpared) implements Wish {
            Unwanted permitted(long now) {
                return new Unwanted(wantedUntil, since, OptionalLong.of(now), isSpared);
            }
        }
    }

    /** All that a render depends on, the user's transform aside. Copies of one variant share one render. */
    public record Variant(Recipe recipe, ObjectKey identity, String version, boolean isCustom) {}

    public record Rendering(Variant variant, Order.Put put) {}

    private static final Wish UNJUDGED = new Wish.Unknown(OptionalLong.empty());
    private static final Wish WANTED = new Wish.Wanted(false);
    private static final Wish SUSPENDED = new Wish.Wanted(true);

    public static Copy of(ObjectKey source) {
        return new Copy(source, UNJUDGED, null, null, 0, Progress.NONE);
    }

    public boolean isWanted() {
        return wish instanceof Wish.Wanted;
    }

    public boolean isSpared() {
        return wish instanceof Wish.Unwanted unwanted && unwanted.isSpared();
    }

    /** Whether the watch has yet to show Drover's last write. */
    public boolean isAwaited(Ticker ticker) {
        Progress.Write write = progress.write();
        return write != null && seenVersion < write.version() && !ticker.hasPassed(Progress.PATIENCE, write.time());
    }

    /** Whether it was found to meet this order, and has not changed since. */
    public boolean isMet(Order order) {
        Progress.Proof proof = progress.proof();
        Problem problem = progress.problem();
        return proof != null
                && (problem == null
                        || (problem.reason() == Reason.DROPPED
                                && proof.put().terms().omitsUnknownFields()))
                && proof.put().equals(order)
                && Objects.equals(proof.shape(), seen == null ? null : seen.shape());
    }

    Copy judged(Verdict verdict, boolean isSpared, long now) {
        if (verdict instanceof Verdict.Wanted wanted) {
            Wish next = wanted.terms().isSuspended() ? SUSPENDED : WANTED;
            return next.equals(wish) ? this : with(next);
        }
        OptionalLong until = isWanted() ? OptionalLong.of(now) : wish.wantedUntil();
        if (verdict instanceof Verdict.Unknown) {
            return with(new Wish.Unknown(until));
        }
        return wish instanceof Wish.Unwanted before
                ? with(new Wish.Unwanted(until, before.since(), before.permit(), isSpared || before.isSpared()))
                : with(new Wish.Unwanted(until, now, OptionalLong.empty(), isSpared))
                        .with(progress.withProblem(null));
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

    Copy from(ObjectKey other) {
        return new Copy(other, wish, rendering, seen, seenVersion, progress);
    }

    Copy seeing(@Nullable Seen next, long version) {
        return new Copy(source, wish, rendering, next, version, progress);
    }
}
