package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Records, across rounds, the versions of objects that each policy's revisions may hold. An edge that waits is repaired
 * to a revision, and a new edge gets one, so such a version can reach an edge long after the hub has lost it.
 */
public final class RevisionBounds {
    private record PolicyId(String name, int createdAtStep) {}

    private final Map<PolicyId, Set<ModelObject>> versions = new HashMap<>();
    private int highestStep;
    private int highestStepAtRestore;

    /** Adds what the policies with a rollout may have selected in a round. */
    void add(CheckpointInterval round, PlacementBounds placement) {
        List<ModelObject> all = round.refs().stream()
                .flatMap(ref -> round.versions(ref).stream())
                .toList();
        all.forEach(hubObject -> highestStep = Math.max(highestStep, CopyMetadata.step(hubObject.body())));
        highestStepAtRestore = round.isRestored ? highestStep : highestStepAtRestore;
        for (ModelPolicy policy : round.policiesWithRollout()) {
            all.stream()
                    .filter(hubObject -> placement.selections(policy, hubObject).anyMatch(is -> is))
                    .forEach(versions.computeIfAbsent(idOf(policy), any -> new HashSet<>())::add);
        }
    }

    Stream<ModelObject> versionsOf(ModelPolicy policy) {
        return versions.getOrDefault(idOf(policy), Set.of()).stream();
    }

    /** Whether a restore of the hub may have taken back what this step wrote. */
    boolean mayBeLostByRestore(int step) {
        return step <= highestStepAtRestore;
    }

    private static PolicyId idOf(ModelPolicy policy) {
        return new PolicyId(policy.name(), policy.createdAtStep());
    }
}
