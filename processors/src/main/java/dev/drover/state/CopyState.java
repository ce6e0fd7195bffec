package dev.drover.state;

import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RenderInputs;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The desired and the observed state of one copy, and how far its delivery has come.
 *
 * @param source the copy's hub object
 * @param rendering the last good render
 * @param seenVersion the resource version up to which the edge's watch has shown the copy
 */
public record CopyState(
        ObjectKey source,
        Wish wish,
        @Nullable Rendering rendering,
        @Nullable ObservedCopy seen,
        long seenVersion,
        DeliveryState progress) {
    /** The last placement verdict, as far as later steps need it. */
    public sealed interface Wish {
        /** When the copy ceased to be wanted. Empty if the copy is wanted, or has not been since the start. */
        default OptionalLong wantedUntil() {
            return OptionalLong.empty();
        }

        record Unknown(OptionalLong wantedUntil) implements Wish {}

        record Wanted(boolean isSuspended) implements Wish {}

        /**
         * No policy wants the copy. All times are readings of the {@link Ticker}.
         *
         * @param permit when a fresh read of the hub confirmed that the copy is unwanted
         * @param isSpared whether anything has asked meanwhile for the copy to be released instead of deleted
         */
        record Unwanted(OptionalLong wantedUntil, long since, OptionalLong permit, boolean isSpared) implements Wish {
            Unwanted permitted(long now) {
                return new Unwanted(wantedUntil, since, OptionalLong.of(now), isSpared);
            }
        }
    }

    /** All that a render depends on, the user's transform aside. Copies of one variant share one render. */
    public record Variant(RenderInputs recipe, ObjectKey identity, String version, boolean isCustom) {}

    public record Rendering(Variant variant, DesiredState.Put put) {}

    private static final Wish UNKNOWN = new Wish.Unknown(OptionalLong.empty());
    private static final Wish WANTED = new Wish.Wanted(false);
    private static final Wish SUSPENDED = new Wish.Wanted(true);

    public static CopyState of(ObjectKey source) {
        return new CopyState(source, UNKNOWN, null, null, 0, DeliveryState.NONE);
    }

    public boolean isWanted() {
        return wish instanceof Wish.Wanted;
    }

    /** Whether the copy is unwanted, and its edge does not hold it. */
    public boolean isWithdrawn() {
        return wish instanceof Wish.Unwanted && seen == null;
    }

    public boolean isSpared() {
        return wish instanceof Wish.Unwanted unwanted && unwanted.isSpared();
    }

    /** Whether the watch has yet to show Drover's last write. */
    public boolean isAwaited(Ticker ticker) {
        DeliveryState.Write write = progress.write();
        return write != null
                && seenVersion < write.version()
                && !ticker.hasPassed(DeliveryState.PATIENCE, write.time());
    }

    /** Whether the copy was found to be in sync with this desired state, and has not changed since. */
    public boolean isMet(DesiredState desired) {
        DeliveryState.Proof proof = progress.proof();
        Problem problem = progress.problem();
        return proof != null
                && (problem == null
                        || (problem.reason() == ProblemReason.DROPPED
                                && proof.put().terms().omitsUnknownFields()))
                && proof.put().equals(desired)
                && Objects.equals(proof.shape(), seen == null ? null : seen.shape());
    }

    CopyState withVerdict(PlacementVerdict verdict, boolean shouldOrphan, long now) {
        if (verdict instanceof PlacementVerdict.Wanted wanted) {
            Wish next = wanted.terms().isSuspended() ? SUSPENDED : WANTED;
            return next.equals(wish) ? this : with(next);
        }
        OptionalLong until = isWanted() ? OptionalLong.of(now) : wish.wantedUntil();
        if (verdict instanceof PlacementVerdict.Unknown) {
            return with(new Wish.Unknown(until));
        }
        return wish instanceof Wish.Unwanted before
                ? with(new Wish.Unwanted(until, before.since(), before.permit(), shouldOrphan || before.isSpared()))
                : with(new Wish.Unwanted(until, now, OptionalLong.empty(), shouldOrphan))
                        .with(progress.withProblem(null));
    }

    CopyState withMailboxVerdict(boolean isWanted, boolean isRemoved, long now) {
        if (isWanted) {
            return with(WANTED);
        }
        if (!isRemoved && seen != null) {
            return with(UNKNOWN);
        }
        return with(
                wish instanceof Wish.Unwanted
                        ? wish
                        : new Wish.Unwanted(OptionalLong.empty(), now, OptionalLong.empty(), false));
    }

    CopyState with(Wish next) {
        return new CopyState(source, next, rendering, seen, seenVersion, progress);
    }

    CopyState with(Rendering next) {
        return new CopyState(source, wish, next, seen, seenVersion, progress);
    }

    CopyState with(DeliveryState next) {
        return new CopyState(source, wish, rendering, seen, seenVersion, next);
    }

    CopyState withSource(ObjectKey other) {
        return new CopyState(other, wish, rendering, seen, seenVersion, progress);
    }

    CopyState withObserved(@Nullable ObservedCopy next, long version) {
        return new CopyState(source, wish, rendering, next, version, progress);
    }
}
