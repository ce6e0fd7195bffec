package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.DriftBackoff;
import dev.drover.delivery.rules.EdgeFeedback;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.PlannerInput.Flag;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads from the caches everything that {@code ActionPlanner} needs to know about one copy and its edge. */
public record PlannerInputBuilder(
        HubQueries hub, CopyQueries copies, EdgeStateQueries edgeStates, JobRunIndex jobRuns, Ticker ticker) {
    /** Longer than the deletion of an empty Namespace takes, so that an ordinary withdrawal shows no problem. */
    private static final Duration OVERDUE = Duration.ofSeconds(15);

    public PlannerInput of(CopyKey key, CopyState copy, DesiredState desired) {
        DeliveryState delivery = copy.delivery();
        DeliveryState.PendingOutcome step = delivery.pendingOutcome();
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        setDeliveryFlags(copy, desired.withoutHold(), flags);
        if (desired instanceof DesiredState.Hold hold) {
            flags.remove(Flag.NAME_MAY_BE_TAKEN);
            // No create will reveal a conflict. A team may read nothing yet, since a held copy brings no RoleBinding.
            setFlag(flags, Flag.NAME_MAY_BE_TAKEN, !hold.endsByItself() && !TeamAccess.concerns(key.object(), hold));
        } else if (NamespaceFirstRule.mustWait(copies, key)) {
            flags.add(Flag.NAMESPACE_PENDING);
        }
        setFlag(flags, Flag.EXPIRED_HOOK, copy.observed() == null && hub.isExpiredHook(copy.source()));
        JobRun run = null;
        if (key.object().is(Kind.JOB) && desired.withoutHold() instanceof DesiredState.Put put) {
            run = jobRuns.startedRun(key).orElse(null);
            String uid = put.origin().uid();
            setFlag(flags, Flag.INTENT_RECORDED, jobRuns.isAt(JobRunIndex.Stage.RECORDED, key, uid));
            setFlag(flags, Flag.INTENT_REVOKED, jobRuns.isAt(JobRunIndex.Stage.REVOKED, key, uid));
        }
        boolean isFresh = step != null && !ticker.hasPassed(DeliveryState.WATCH_TIMEOUT, step.time());
        RequestOutcome previous = step != null && isFresh && step.desired().equals(desired) ? step.outcome() : null;
        EdgeFeedback feedback = delivery.feedback().about(desired.withoutHold());
        return new PlannerInput(
                blocker(key, desired), copy.observed(), previous, delivery.refusedFields(), run, flags, feedback);
    }

    private void setDeliveryFlags(CopyState copy, DesiredState desired, Set<Flag> flags) {
        DeliveryState.Write write = copy.delivery().write();
        Problem problem = copy.problem();
        ProblemReason reason = problem == null ? null : problem.reason();
        setFlag(flags, Flag.WATCH_BEHIND, copy.isAwaitingWatch(ticker));
        if (write != null && write.isWhole() && write.version() > 0 && write.version() == copy.observedVersion()) {
            setFlag(flags, Flag.JUST_WRITTEN, write.desired().equals(desired));
        }
        setFlag(flags, Flag.NAME_MAY_BE_TAKEN, reason == ProblemReason.CONFLICT);
        setFlag(flags, Flag.REFUSED, reason == ProblemReason.REJECTED || reason == ProblemReason.FORBIDDEN);
        DriftBackoff backoff = copy.delivery().repairsOf(desired).orElse(null);
        setFlag(flags, Flag.CONTESTED, backoff != null && backoff.isPaused(ticker.nanos()));
        if (copy.desire() instanceof CopyState.Desire.Unwanted unwanted) {
            setFlag(flags, Flag.OVERDUE, ticker.hasPassed(OVERDUE, unwanted.since()));
        }
    }

    private static void setFlag(Set<Flag> flags, Flag flag, boolean holds) {
        if (holds) {
            flags.add(flag);
        }
    }

    private Action.@Nullable Wait blocker(CopyKey key, DesiredState desired) {
        EdgeState edge = edgeStates.get(key.edge());
        Kind kind = key.object().kind();
        // A copy of any kind may show that the hub is behind, so every kind is listed before the first write.
        if (!edge.isOpen()) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        Optional<EdgeState.Watched> watched = edge.watched(kind);
        if (desired.withoutHold() instanceof DesiredState.Put put
                && !edge.discovery().serves(kind, put.version())) {
            String how = edge.discovery().find(kind).isPresent() ? " in any version that the hub serves" : "";
            return new Action.Wait(
                    Action.Need.KIND, new Problem(ProblemReason.KIND_MISSING, "the edge does not serve " + kind + how));
        }
        if (desired instanceof DesiredState.Hold && watched.isEmpty()) {
            return null; // A kind that the ledger lacks has no copies, and a held copy is no reason to add the kind.
        }
        if (desired instanceof DesiredState.Put put) {
            watched = watched.filter(each -> each.version().equals(put.version()));
        }
        CacheSyncState listing = watched.map(EdgeState.Watched::syncState).orElse(CacheSyncState.PENDING);
        return listing.isComplete() ? null : new Action.Wait(Action.Need.KIND, listing.problem());
    }
}
