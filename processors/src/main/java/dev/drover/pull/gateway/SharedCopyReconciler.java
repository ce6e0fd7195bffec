package dev.drover.pull.gateway;

import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.team.Teams;
import dev.drover.delivery.rules.Action;
import dev.drover.gate.GateChain;
import dev.drover.placement.PlacementBean;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.render.RenderBean;
import dev.drover.restart.RestartBean;
import dev.drover.rollout.RevisionBean;
import dev.drover.safety.BrakeGate;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles a copy on a gateway edge without an exchange of its own, if the copy needs none of render.yaml's follow-up
 * steps. That is a wanted copy whose render is cached, or an unwanted one whose deletion the brake holds. Every other
 * copy goes to render.yaml. The decisions are those that the route asks, in the same order.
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
        BrakeGate brakeGate,
        GatewayBacklog backlog) {

    /** Returns the copies that need render.yaml. The caller holds the lock of the copies' edge. */
    Set<CopyKey> reconcile(List<CopyKey> due, PullDeliveryRecorder recorder) {
        Set<CopyKey> rest = new LinkedHashSet<>();
        Set<ObjectKey> checkedContainers = new HashSet<>();
        for (CopyKey key : due) {
            CopyState copy = isPlain(key) ? copies.get(key).orElse(null) : null;
            DesiredState desired = copy == null ? null : desiredState(key, copy.source());
            if (copy == null || desired == null) {
                rest.add(key);
                continue;
            }
            // The copies of one kind in one namespace have the same Namespace and CRD.
            if (checkedContainers.add(
                    new ObjectKey(key.object().kind(), key.object().namespace(), ""))) {
                rest.addAll(placement.unwantedContainers(key));
            }
            if (recorder.record(key, desired).need() == Action.Need.NAMESPACE) {
                rest.add(key.namespace());
            }
            backlog.markChanged(copy.source());
        }
        return rest;
    }

    /** Other copies wait for a Namespace, a CRD, a team's RoleBinding or a workload's settings. */
    private boolean isPlain(CopyKey key) {
        return !key.object().isContainer()
                && !Teams.isBinding(key.object())
                && !restarts.concerns(key)
                && !copyQueue.holds(key);
    }

    /** Null if the copy needs render.yaml. */
    private @Nullable DesiredState desiredState(CopyKey key, ObjectKey source) {
        PlacementVerdict verdict = placement.verdicts().resolve(key, source);
        if (verdict instanceof PlacementVerdict.Unwanted) {
            return heldByBrake(key);
        }
        if (!(verdict instanceof PlacementVerdict.Wanted wanted)
                || wanted.options().team() != null) {
            return null;
        }
        DesiredState.Put put = render.findCachedRender(key, wanted).orElse(null);
        if (put == null || restarts.renderingToAnnotate(key, false).isPresent() || !revisions.followsHub(key, put)) {
            return null;
        }
        DesiredState passed = gates.pass(key, put);
        return passed instanceof DesiredState.Hold hold && hold.retryAt() != null ? null : passed;
    }

    /** A mistake in a policy can make every copy in the fleet unwanted at once. */
    private @Nullable DesiredState heldByBrake(CopyKey key) {
        if (!brakeGate.holds(key) || revisions.mayApply(key)) {
            return null;
        }
        return gates.pass(key, render.remove(key)) instanceof DesiredState.Keep keep ? keep : null;
    }
}
