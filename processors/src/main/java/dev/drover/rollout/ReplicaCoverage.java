package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.rollout.rules.WaveMember;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changed workloads of which a wave runs no replica, as after a division or an override. A copy without
 * replicas is ready whatever its image, so it says nothing about the change. Each {@link PositionPlanner} owns one.
 */
final class ReplicaCoverage {
    private final RolloutContext context;
    private final PlacementIndex placements;
    private final CopyQueries copyIndex;

    /** The revisions of the workloads that some edge has been seen to run. New weights may take all its replicas. */
    private final Set<String> hasRun = new HashSet<>();

    ReplicaCoverage(RolloutContext context) {
        this.context = context;
        this.placements = context.placements;
        this.copyIndex = context.copies;
    }

    /** Notes which of a policy's workloads run on some edge in their present version. */
    void observe(RolloutSnapshot snapshot) {
        hasRun.retainAll(snapshot.workloads().stream().map(HubObject::revision).collect(Collectors.toSet()));
        for (HubObject workload : snapshot.workloads()) {
            Stream<CopyKey> copies = snapshot.edges().stream().map(edge -> snapshot.copyOn(edge, workload.key()));
            if (!hasRun.contains(workload.revision())
                    && copies.anyMatch(copy -> runsReplicas(copy) && hasPresentVersion(copy))) {
                hasRun.add(workload.revision());
            }
        }
    }

    /** The first workload that a wave runs no replica of, and that would be a change for the later waves. */
    Optional<ObjectKey> untried(RolloutSnapshot snapshot, List<WaveMember> members, int wave) {
        for (HubObject workload : snapshot.workloads()) {
            Predicate<CopyKey> isGoverned = copy -> context.governs(snapshot.policy(), copy, workload.key());
            // A team cannot give replicas to a copy that an admin sends, so such a copy blocks no wave.
            boolean isTried = copies(snapshot, workload, members, number -> number == wave)
                    .anyMatch(copy -> runsReplicas(copy) || isGivenReplicas(copy) || !isGoverned.test(copy));
            Stream<CopyKey> later = copies(snapshot, workload, members, number -> number > wave);
            if (!isTried && isChangeFor(later.filter(isGoverned), workload)) {
                return Optional.of(workload.key());
            }
        }
        return Optional.empty();
    }

    /**
     * The first of these objects that a wave takes from a stored revision without any replica. The hub has changed them
     * since that revision, so {@link #untried} cannot judge them, and the next revision is about to be cut.
     */
    Optional<ObjectKey> storedWithoutReplicas(Set<ObjectKey> objects, List<WaveMember> members, int wave) {
        return objects.stream()
                .sorted()
                .filter(object -> members.stream()
                        .filter(member -> member.wave() == wave && member.isActive() && !member.isDeparting())
                        .map(member -> copyIndex
                                .get(new CopyKey(member.edge(), object))
                                .map(copy -> copy.rendering(true)))
                        .allMatch(rendering -> rendering
                                .filter(each -> !asksForReplicas(each.put()))
                                .isPresent()))
                .findFirst();
    }

    private static boolean asksForReplicas(DesiredState.Put put) {
        return put.body().tree().at(AutoscalerKinds.REPLICAS).asInt(1) > 0;
    }

    private static Stream<CopyKey> copies(
            RolloutSnapshot snapshot, HubObject workload, List<WaveMember> members, IntPredicate waves) {
        return members.stream()
                .filter(member -> waves.test(member.wave()) && member.isActive() && !member.isDeparting())
                .map(member -> snapshot.copyOn(member.edge(), workload.key()));
    }

    /** A version that has run is no change where it is only scaled, repaired, or sent to a new edge. */
    private boolean isChangeFor(Stream<CopyKey> copies, HubObject workload) {
        return hasRun.contains(workload.revision())
                ? copies.anyMatch(copy -> copyIndex.observed(copy).isPresent() && !hasPresentVersion(copy))
                : copies.anyMatch(copy -> currentRender(copy) == null || isGivenReplicas(copy));
    }

    private boolean runsReplicas(CopyKey key) {
        ObservedCopy observed = copyIndex.observed(key).orElse(null);
        return observed != null && observed.statusDigest().replicas() > 0;
    }

    /** An autoscaler on the edge may have scaled such a copy to zero. That does not block a rollout. */
    private boolean isGivenReplicas(CopyKey key) {
        DesiredState.Put put = currentRender(key);
        return put != null && asksForReplicas(put);
    }

    /** Whether the edge's copy differs from the present render in its number of replicas at most. */
    private boolean hasPresentVersion(CopyKey key) {
        DesiredState.Put put = currentRender(key);
        ObservedCopy observed = copyIndex.observed(key).orElse(null);
        if (put == null || observed == null) {
            return false;
        }
        String hash = observed.spec().hash();
        return put.options().isCreateOnly()
                || hash.equals(put.hash())
                || hash.equals(put.hashWithReplicas(observed.statusDigest().replicas()));
    }

    /** Null until the copy has been rendered from what the hub holds now. */
    private DesiredState.@Nullable Put currentRender(CopyKey key) {
        CopyState copy = copyIndex.get(key).orElse(null);
        CopyState.Rendering last = copy == null ? null : copy.rendering();
        return copy != null && last != null && placements.isWantedWith(key, copy.source(), last.inputs())
                ? last.put()
                : null;
    }
}
