package dev.drover.state;

import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.RenderInputs;
import dev.drover.core.team.Teams;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The desired and the observed state of one copy, and how far its delivery has come.
 *
 * @param source the copy's hub object
 * @param rendering the last good render of what the hub holds now
 * @param fromRevision present while the copy is delivered from a stored revision instead
 * @param observedVersion the resource version up to which the edge's watch has shown the copy
 */
public record CopyState(
        ObjectKey source,
        Desire desire,
        @Nullable Rendering rendering,
        @Nullable FromRevision fromRevision,
        @Nullable ObservedCopy observed,
        long observedVersion,
        DeliveryState delivery) {
    /** The last placement verdict, as far as later steps need it. */
    public sealed interface Desire {
        /** When the copy ceased to be wanted. Empty if the copy is wanted, or has not been since the start. */
        default OptionalLong wantedUntil() {
            return OptionalLong.empty();
        }

        record Unknown(OptionalLong wantedUntil) implements Desire {}

        record Wanted(boolean isSuspended) implements Desire {}

        /**
         * No policy wants the copy. All times are readings of the {@link Ticker}.
         *
         * @param permit when a fresh read of the hub confirmed that the copy is unwanted
         * @param mode what the verdicts since then say about deleting or releasing the copy
         */
        record Unwanted(OptionalLong wantedUntil, long since, OptionalLong permit, RemovalMode mode) implements Desire {
            Unwanted permitted(long now) {
                return new Unwanted(wantedUntil, since, OptionalLong.of(now), mode);
            }
        }
    }

    /** All that a render depends on, the user's transform aside. Copies of one variant share one render. */
    public record Variant(RenderInputs inputs, ObjectKey identity, String version, boolean isCustom) {}

    /**
     * A finished render.
     *
     * @param settings under {@code restartOnChange}, the digest that the copy carries of each ConfigMap and Secret
     * @param plain the render without those digests; null if there are none
     */
    public record Rendering(
            Variant variant,
            DesiredState.Put put,
            Map<ObjectKey, String> settings,
            @Nullable Rendering plain) {
        public Rendering(Variant variant, DesiredState.Put put) {
            this(variant, put, Map.of(), null);
        }

        public Rendering withoutSettings() {
            return plain == null ? this : plain;
        }

        public RenderInputs inputs() {
            return variant.inputs();
        }
    }

    /**
     * What is delivered in place of the hub's present object, because the edge is kept at a revision.
     *
     * @param rendering the last good render of the revision's object
     * @param heldChange says which change the copy waits for; null while the rollout has yet to tell why
     */
    public record FromRevision(
            @Nullable Rendering rendering, @Nullable Problem heldChange) {}

    private static final Desire UNKNOWN = new Desire.Unknown(OptionalLong.empty());
    private static final Desire WANTED = new Desire.Wanted(false);
    private static final Desire SUSPENDED = new Desire.Wanted(true);

    public static CopyState of(ObjectKey source) {
        return new CopyState(source, UNKNOWN, null, null, null, 0, DeliveryState.NONE);
    }

    public boolean isWanted() {
        return desire instanceof Desire.Wanted;
    }

    /** Whether neither a policy nor the revision of its edge wants the copy, and the edge does not hold it. */
    public boolean isWithdrawn() {
        return isUnwanted() && observed == null && fromRevision == null;
    }

    /** Whether the edge holds the copy, and is not deleting it. */
    public boolean isInForce() {
        return observed != null && !observed.spec().isDeleting();
    }

    /** Whether the copy is wanted, and no suspended policy holds it. */
    public boolean isWantedNow() {
        return desire.equals(WANTED);
    }

    public boolean isUnwanted() {
        return desire instanceof Desire.Unwanted;
    }

    public @Nullable Problem problem() {
        return delivery.problem() == null && fromRevision != null ? fromRevision.heldChange() : delivery.problem();
    }

    /** The last good render, either from the edge's revision or from what the hub holds now. */
    public @Nullable Rendering rendering(boolean isFromRevision) {
        if (!isFromRevision) {
            return rendering;
        }
        return fromRevision == null ? null : fromRevision.rendering();
    }

    /** The render of the edge's revision if the copy is delivered from one, and else that of the hub's object. */
    public @Nullable Rendering renderingToDeliver() {
        return rendering(fromRevision != null);
    }

    public RemovalMode removalMode() {
        return desire instanceof Desire.Unwanted unwanted ? unwanted.mode() : RemovalMode.AS_RECORDED;
    }

    /** Whether the edge holds the copy, and a withdrawal would delete it and not release it. */
    public boolean isToBeDeleted() {
        return observed != null && !removalMode().releases(observed.spec().deletionPolicy());
    }

    /**
     * The team whose copy this is. Empty for an admin's copy, and for a team's Namespace and RoleBinding. A wanted copy
     * belongs to those who want it, and any other to those who last wrote it.
     */
    public Optional<String> team() {
        if (observed != null && (rendering == null || !isWanted())) {
            return observed.provenance().team();
        }
        Rendering last = rendering == null ? rendering(true) : rendering;
        return last == null ? Optional.empty() : Teams.teamOf(last.inputs().policies());
    }

    /** Whether the watch has yet to show Drover's last write. */
    public boolean isAwaitingWatch(Ticker ticker) {
        DeliveryState.Write write = delivery.write();
        return write != null
                && observedVersion < write.version()
                && !ticker.hasPassed(DeliveryState.WATCH_TIMEOUT, write.time());
    }

    /** Whether the copy was found to be in sync with this desired state, and has not changed since. */
    public boolean isInSyncWith(DesiredState desired) {
        DeliveryState.LastInSync inSync = delivery.lastInSync();
        Problem problem = delivery.problem();
        return inSync != null
                && (problem == null
                        || (problem.reason() == ProblemReason.DROPPED
                                && inSync.put().options().omitsUnknownFields()))
                && inSync.put().equals(desired)
                && Objects.equals(inSync.spec(), observed == null ? null : observed.spec());
    }

    CopyState withVerdict(PlacementVerdict verdict, RemovalMode mode, long now) {
        if (verdict instanceof PlacementVerdict.Wanted wanted) {
            Desire next = wanted.options().isSuspended() ? SUSPENDED : WANTED;
            return next.equals(desire) ? this : with(next);
        }
        OptionalLong until = isWanted() ? OptionalLong.of(now) : desire.wantedUntil();
        if (verdict instanceof PlacementVerdict.Unknown) {
            return with(new Desire.Unknown(until));
        }
        // A permit to release a copy was not counted by the brake, so it is no permit to delete the copy.
        return desire instanceof Desire.Unwanted before && (mode != RemovalMode.DELETE || before.mode() == mode)
                ? with(new Desire.Unwanted(
                        until, before.since(), before.permit(), before.mode().then(mode)))
                : with(new Desire.Unwanted(until, now, OptionalLong.empty(), mode))
                        .withProblem(null);
    }

    CopyState withMailboxVerdict(boolean isWanted, boolean isRemoved, long now) {
        if (isWanted) {
            return with(WANTED);
        }
        if (!isRemoved && observed != null) {
            return with(UNKNOWN);
        }
        OptionalLong never = OptionalLong.empty();
        return with(isUnwanted() ? desire : new Desire.Unwanted(never, now, never, RemovalMode.AS_RECORDED));
    }

    CopyState with(Desire next) {
        return new CopyState(source, next, rendering, fromRevision, observed, observedVersion, delivery);
    }

    CopyState with(Rendering next) {
        return new CopyState(source, desire, next, fromRevision, observed, observedVersion, delivery);
    }

    CopyState withFromRevision(@Nullable FromRevision next) {
        return Objects.equals(next, fromRevision)
                ? this
                : new CopyState(source, desire, rendering, next, observed, observedVersion, delivery);
    }

    CopyState with(DeliveryState next) {
        return new CopyState(source, desire, rendering, fromRevision, observed, observedVersion, next);
    }

    CopyState withProblem(@Nullable Problem problem) {
        return with(delivery.withProblem(problem));
    }

    CopyState withSource(ObjectKey other) {
        return new CopyState(other, desire, rendering, fromRevision, observed, observedVersion, delivery);
    }

    CopyState withObserved(@Nullable ObservedCopy next, long version) {
        return new CopyState(source, desire, rendering, fromRevision, next, version, delivery);
    }
}
