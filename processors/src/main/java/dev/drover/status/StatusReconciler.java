package dev.drover.status;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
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
    /** Costs are in CPU time, so that a pause of the collector does not delay the next status. */
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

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
        if (planner.rateLimiter().isDelayedByCost(key)) {
            return new Result(new StatusDecision.Wait());
        }
        long began = THREADS.getCurrentThreadCpuTime();
        Policy policy = hub.policies().get(key);
        Result result = policy == null ? new Result(workloads.reconcile(object)) : policies.reconcile(object, policy);
        Duration cost = Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - began);
        boolean awaitsEdges = result.decision() instanceof StatusDecision.Wait
                && planner.debouncer().isAwaitingFirstList(key);
        planner.rateLimiter().recordCost(key, cost, awaitsEdges);
        return result;
    }

    void recordOutcome(StatusDecision.Write decided, StatusWriter.Result result) {
        planner.history().record(decided.write(), result);
        if (result.outcome() == StatusWriter.Outcome.WRITTEN) {
            planner.rateLimiter().recordStored(decided.write().object(), decided.pause());
            workloads.recordWrite(decided.write().object(), result.detail());
        }
    }
}
