package dev.drover.pull.gateway;

import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.team.Teams;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.rules.Action;
import dev.drover.gate.GateChain;
import dev.drover.placement.PlacementBean;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.render.RenderBean;
import dev.drover.restart.RestartBean;
import dev.drover.rollout.RevisionBean;
import dev.drover.safety.WithdrawalBean;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles a copy on a gateway edge without an exchange of its own, if nothing has to be rendered for it and no other
 * copy waits for it. Any other copy goes to render.yaml. The decisions are those that the route asks, in the same
 * order. A new policy, or a mistake in one, can concern millions of copies, and an exchange for each takes minutes.
 *
 * <p>A copy that the queue {@code copies} holds is left to that queue, whose exchange may have read an older hub. An
 * exchange that starts later records its result after this class does, because both take the edge's lock.
 */
public record SharedCopyReconciler(
        CopyIndex copies,
        WorkQueue copyQueue,
        PlacementBean placement,
        RenderBean render,
        RestartBean restarts,
        RevisionBean revisions,
        GateChain gates,
        WithdrawalBean withdrawals,
        GatewayBacklog backlog) {

    /**
     * What is left to do for an edge.
     *
     * @param unshared the copies that need render.yaml
     * @param hasLeftovers whether a copy was reconciled that no policy is known to want
     * @param needsPermits whether such a copy waits for a deletion permit
     */
    public record Result(Collection<CopyKey> unshared, boolean hasLeftovers, boolean needsPermits) {}

    /** The caller holds the lock of the copies' edge. */
    Result reconcile(List<CopyKey> due, PullDeliveryRecorder recorder) {
        Set<CopyKey> unshared = new LinkedHashSet<>();
        Set<ObjectKey> checkedContainers = new HashSet<>();
        boolean hasLeftovers = false;
        boolean needsPermits = false;
        for (CopyKey key : due) {
            CopyState copy = isPlain(key) ? copies.get(key).orElse(null) : null;
            PlacementVerdict verdict =
                    copy == null ? null : placement.verdicts().resolve(key, copy.source());
            DesiredState desired = verdict == null ? null : desiredState(key, verdict);
            if (copy == null || desired == null) {
                unshared.add(key);
                continue;
            }
            // The copies of one kind in one namespace have the same Namespace and CRD.
            if (checkedContainers.add(
                    new ObjectKey(key.object().kind(), key.object().namespace(), ""))) {
                unshared.addAll(placement.unwantedContainers(key));
            }
            hasLeftovers |= !(verdict instanceof PlacementVerdict.Wanted);
            // This follows the gates. A permit that expired just before them would otherwise never be renewed.
            needsPermits =
                    needsPermits || (verdict instanceof PlacementVerdict.Unwanted && withdrawals.needsPermit(key));
            unshared.addAll(dueAfter(key, recorder.record(key, desired)));
            backlog.markChanged(copy.source());
        }
        return new Result(unshared, hasLeftovers, needsPermits);
    }

    /** The copies that requeue.yaml would queue after this result. */
    private List<CopyKey> dueAfter(CopyKey key, DeliveryRecorder.ReconcileResult result) {
        if (result.requeue() == DeliveryRecorder.Requeue.COPY_GONE) {
            return placement.recordWithdrawal(key);
        }
        if (result.need() == null) {
            return List.of();
        }
        return List.of(result.need() == Action.Need.NAMESPACE ? key.namespace() : key);
    }

    /** The edge's unwanted copies that wait for a deletion permit, apart from those that ask for their own. */
    List<CopyKey> awaitingPermit(String edge) {
        return copies.on(edge, (object, copy) -> copy.isUnwanted())
                .filter(key -> isPlain(key) && !revisions.mayApply(key) && withdrawals.needsPermit(key))
                .toList();
    }

    /** Other copies wait for a Namespace, a CRD, a team's RoleBinding or a workload's settings. */
    private boolean isPlain(CopyKey key) {
        return !key.object().isContainer()
                && !Teams.isBinding(key.object())
                && !restarts.concerns(key)
                && !copyQueue.holds(key);
    }

    /** The desired state after the gates. Null if the copy needs render.yaml. */
    private @Nullable DesiredState desiredState(CopyKey key, PlacementVerdict verdict) {
        DesiredState desired = verdict instanceof PlacementVerdict.Wanted wanted
                ? sharedRender(key, wanted)
                : removeOrKeep(key, verdict);
        DesiredState passed = desired == null ? null : gates.pass(key, desired);
        return passed instanceof DesiredState.Hold hold && hold.retryAt() != null ? null : passed;
    }

    private @Nullable DesiredState sharedRender(CopyKey key, PlacementVerdict.Wanted wanted) {
        if (wanted.options().team() != null) {
            return null;
        }
        return render.findCachedRender(key, wanted)
                .filter(put -> restarts.renderingToAnnotate(key, false).isEmpty() && revisions.followsHub(key, put))
                .orElse(null);
    }

    private @Nullable DesiredState removeOrKeep(CopyKey key, PlacementVerdict verdict) {
        if (revisions.mayApply(key) || placement.isHandingOver(key)) {
            return null;
        }
        if (verdict instanceof PlacementVerdict.Unknown unknown) {
            return render.needsRetry(unknown, key) ? null : render.keep(unknown);
        }
        return render.remove(key);
    }
}
