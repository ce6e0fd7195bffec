package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.HubObject;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Seen;
import dev.drover.model.Verdict;
import dev.drover.placement.Autoscalers;
import dev.drover.plan.Waves;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changed workloads of which a wave runs no replica, as after a division or an override. A copy without
 * replicas is ready whatever its image, so it says nothing about the change. It is for one policy and one thread.
 */
final class ReplicaCoverage {
    private final Store store;

    /** The revisions of the workloads that some edge has been seen to run. New weights may take all its replicas. */
    private final Set<String> hasRun = new HashSet<>();

    ReplicaCoverage(Store store) {
        this.store = store;
    }

    /** Notes which of a policy's workloads run on some edge in their present version. */
    void observe(Revision revision) {
        hasRun.retainAll(revision.workloads().stream().map(HubObject::revision).collect(Collectors.toSet()));
        for (HubObject workload : revision.workloads()) {
            if (!hasRun.contains(workload.revision())
                    && revision.edges().stream()
                            .map(edge -> revision.copyOn(edge, workload.key()))
                            .anyMatch(copy -> runsReplicas(copy) && hasPresentVersion(copy))) {
                hasRun.add(workload.revision());
            }
        }
    }

    /** The first workload that a wave runs no replica of, and that would be a change for the later waves. */
    Optional<ObjectKey> untried(Revision revision, List<Waves.Member> members, int wave) {
        for (HubObject workload : revision.workloads()) {
            if (copies(revision, workload, members, number -> number == wave).stream()
                            .noneMatch(copy -> runsReplicas(copy) || isGivenReplicas(copy))
                    && isChangeFor(copies(revision, workload, members, number -> number > wave), workload)) {
                return Optional.of(workload.key());
            }
        }
        return Optional.empty();
    }

    private static List<CopyKey> copies(
            Revision revision, HubObject workload, List<Waves.Member> members, IntPredicate waves) {
        return members.stream()
                .filter(member -> waves.test(member.wave()) && member.isActive() && !member.isDeparting())
                .map(member -> revision.copyOn(member.edge(), workload.key()))
                .toList();
    }

    /** A version that has run is no change where it is only scaled, repaired, or sent to a new edge. */
    private boolean isChangeFor(List<CopyKey> copies, HubObject workload) {
        return hasRun.contains(workload.revision())
                ? copies.stream().anyMatch(copy -> seen(copy).isPresent() && !hasPresentVersion(copy))
                : copies.stream().anyMatch(copy -> presentOrder(copy) == null || isGivenReplicas(copy));
    }

    private Optional<Seen> seen(CopyKey key) {
        return store.copies().get(key).map(Copy::seen);
    }

    private boolean runsReplicas(CopyKey key) {
        return seen(key).filter(seen -> seen.condition().replicas() > 0).isPresent();
    }

    /** An autoscaler on the edge may have scaled such a copy to zero. That does not block a rollout. */
    private boolean isGivenReplicas(CopyKey key) {
        Order.Put put = presentOrder(key);
        return put != null && put.body().tree().at(Autoscalers.REPLICAS).asInt(1) > 0;
    }

    /** Whether the edge's copy differs from the present render in its number of replicas at most. */
    private boolean hasPresentVersion(CopyKey key) {
        Order.Put put = presentOrder(key);
        Seen seen = seen(key).orElse(null);
        if (put == null || seen == null) {
            return false;
        }
        String hash = seen.shape().hash();
        return put.terms().isCreateOnly()
                || hash.equals(put.hash())
                || hash.equals(put.hashWithReplicas(seen.condition().replicas()));
    }

    /** Null until the copy has been rendered from what the hub holds now. */
    private Order.@Nullable Put presentOrder(CopyKey key) {
        Copy copy = store.copies().get(key).orElse(null);
        Copy.Rendering rendering = copy == null ? null : copy.rendering();
        return copy != null
                        && rendering != null
                        && store.demand().verdict(key, copy.source(), false) instanceof Verdict.Wanted wanted
                        && wanted.recipe().equals(rendering.variant().recipe())
                ? rendering.put()
                : null;
    }
}
