package dev.drover.status;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.util.List;

/**
 * Passes a key from the status queue to the reconciler for its kind: EdgeCluster, policy or workload. The queue runs
 * one exchange at a time for each key, and that alone guards the state that the reconcilers keep for an object.
 */
public record StatusReconciler(
        HubQueries hub,
        StatusWritePlanner planner,
        EdgeClusterStatusReconciler edges,
        PolicyStatusReconciler policies,
        WorkloadStatusReconciler workloads) {
    /** A decision, and the copies that the status has begun to list as not ready, whose pods are to be read. */
    record Result(StatusDecision decision, List<CopyKey> newlyNotReady) {
        Result(StatusDecision decision) {
            this(decision, List.of());
        }
    }

    Result reconcile(ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        // The cache may lack the content of an object, and then has its status only if Drover wrote that.
        if (object == null || !(object.hasContent() || object.statusManagers().hasDrover())) {
            planner.forget(key);
            policies.forget(key);
            workloads.forget(key);
            return new Result(new StatusDecision.None());
        }
        if (key.is(Kind.EDGE)) {
            return new Result(edges.reconcile(object));
        }
        Policy policy = hub.policies().get(key);
        if (policy == null) {
            return new Result(workloads.reconcile(object));
        }
        StatusRateLimiter limiter = planner.rateLimiter();
        return limiter.isResting(key)
                ? new Result(new StatusDecision.Wait())
                : limiter.timed(key, () -> policies.reconcile(object, policy));
    }

    void recordOutcome(StatusDecision.Write decided, StatusWriter.Result result) {
        planner.history().record(decided.write(), result);
        if (result.outcome() == StatusWriter.Outcome.WRITTEN) {
            planner.rateLimiter().recordStored(decided.write().object(), decided.pause());
            workloads.recordWrite(decided.write().object(), result.detail());
        }
    }
}
