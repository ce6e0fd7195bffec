package dev.drover.itest.convergence.oracle;

import static dev.drover.itest.support.TestFleet.hasTrueCondition;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.support.ObjectRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks a fleet whose hub has been restored, before {@code drover release}. The checks are created when the backup is
 * taken, in a round in which no edge's admin acts, so each change on an edge is Drover's.
 */
public final class RestoreChecks {
    private final CopyMetadata ownership;

    /** The highest step that wrote a body before the backup. */
    private final int lastStep;

    /** The copies that only a change after the backup can have withdrawn. */
    private final Set<CopyId> secure = new HashSet<>();

    /** The copies that the hub's states up to the backup can have created or kept. */
    private final Set<CopyId> possible = new HashSet<>();

    public RestoreChecks(CheckpointInterval atBackup, CopyMetadata ownership, int lastStep) {
        this.ownership = ownership;
        this.lastStep = lastStep;
        PlacementBounds placement = new PlacementBounds(atBackup);
        atBackup.revisions.add(atBackup, placement);
        Stream.concat(atBackup.sendableRefs().flatMap(atBackup::copyIds), atBackup.before.copies(ownership))
                .distinct()
                .forEach(copyId -> {
                    AllowedOutcomes allowed = new AllowedOutcomes(copyId, atBackup, placement);
                    boolean wasThere = ownership.isOurs(copyId.ref(), atBackup.before.at(copyId));
                    if (wasThere && !allowed.mayWithdraw && copyId.kind() != TestKind.JOB) {
                        secure.add(copyId);
                    }
                    if (wasThere || allowed.mayBeWanted()) {
                        possible.add(copyId);
                    }
                });
    }

    /** @param atRestore the settled fleet just before the restore */
    public CheckResults check(ObservedFleet atRestore, Set<String> edges, ObservedFleet now) {
        CheckResults findings = new CheckResults();
        for (String edge : edges) {
            List<CopyId> lost = lostChanges(atRestore)
                    .filter(copyId -> copyId.edge().equals(edge))
                    .toList();
            boolean isHeld = hasTrueCondition(now.onHub(ObjectRef.ofEdge(edge)), "HubBehind");
            findings.expect(isHeld || lost.isEmpty(), edge + " is not HubBehind, though the backup lacks " + lost);
            if (isHeld || !lost.isEmpty()) {
                findings.count(lost.isEmpty() ? Coverage.HUB_MAY_BE_BEHIND : Coverage.HUB_BEHIND);
                Map<CopyId, List<Object>> before = contents(atRestore, edge);
                Map<CopyId, List<Object>> after = contents(now, edge);
                Stream.concat(before.keySet().stream(), after.keySet().stream())
                        .distinct()
                        .forEach(copyId -> findings.require(
                                before.containsKey(copyId) && before.get(copyId).equals(after.get(copyId)),
                                "a restored hub changed %s from %s to %s"
                                        .formatted(copyId, before.get(copyId), after.get(copyId))));
            }
        }
        return findings;
    }

    /** Returns the copies that certainly show a change which the backup lacks. */
    private Stream<CopyId> lostChanges(ObservedFleet atRestore) {
        return Stream.concat(
                secure.stream().filter(copyId -> !ownership.isOurs(copyId.ref(), atRestore.at(copyId))),
                atRestore
                        .copies(ownership)
                        .filter(copyId -> !possible.contains(copyId) || isNewer(atRestore.at(copyId))));
    }

    private boolean isNewer(JsonNode copy) {
        return CopyMetadata.step(copy) > lastStep;
    }

    private Map<CopyId, List<Object>> contents(ObservedFleet snapshot, String edge) {
        Map<CopyId, List<Object>> contents = new HashMap<>();
        snapshot.edges().forEach((copyId, object) -> {
            if (copyId.edge().equals(edge)) {
                contents.put(
                        copyId,
                        List.of(
                                CopyMetadata.uid(object),
                                CopyMetadata.isDeleting(object),
                                CopyMetadata.label(object, CopyMetadata.HUB),
                                CopyMetadata.annotation(object, CopyMetadata.REMOVAL),
                                copyId.kind().comparedFields(object)));
            }
        });
        return contents;
    }
}
