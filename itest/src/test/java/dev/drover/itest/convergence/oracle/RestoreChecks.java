package dev.drover.itest.convergence.oracle;

import static dev.drover.itest.support.TestFleet.claims;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import dev.drover.itest.support.ObjectRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks a fleet whose hub has been restored, before {@code drover release}. It is made when the backup is taken, in a
 * round in which no edge's admin acts, so each change on an edge is Drover's.
 */
public final class RestoreChecks {
    private final CopyMetadata marks;

    /** The highest step that wrote a body before the backup. */
    private final int lastStep;

    /** The copies that only a change after the backup can have withdrawn. */
    private final Set<CopyId> secure = new HashSet<>();

    /** Where the hub's states up to the backup can have put or left a copy. */
    private final Set<CopyId> possible = new HashSet<>();

    public RestoreChecks(CheckpointInterval atBackup, CopyMetadata marks, int lastStep) {
        this.marks = marks;
        this.lastStep = lastStep;
        PlacementBounds choices = new PlacementBounds(atBackup);
        Stream.concat(atBackup.refs().stream().flatMap(atBackup::spots), atBackup.before.copies(marks))
                .distinct()
                .forEach(spot -> {
                    AllowedOutcomes leeway = new AllowedOutcomes(spot, atBackup, choices);
                    boolean wasThere = marks.isOurs(spot.ref(), atBackup.before.at(spot));
                    if (wasThere && !leeway.mayWithdraw && spot.sort() != TestKind.JOB) {
                        secure.add(spot);
                    }
                    if (wasThere || leeway.mayBeWanted()) {
                        possible.add(spot);
                    }
                });
    }

    /** @param atRestore the settled fleet just before the restore */
    public CheckResults judge(ObservedFleet atRestore, Set<String> edges, ObservedFleet now) {
        CheckResults findings = new CheckResults();
        for (String edge : edges) {
            List<CopyId> lost = lostChanges(atRestore)
                    .filter(spot -> spot.edge().equals(edge))
                    .toList();
            boolean isHeld = claims(now.onHub(ObjectRef.ofEdge(edge)), "HubBehind");
            findings.expect(isHeld || lost.isEmpty(), edge + " is not HubBehind, though the backup lacks " + lost);
            if (isHeld || !lost.isEmpty()) {
                findings.count(lost.isEmpty() ? Seen.HUB_MAY_BE_BEHIND : Seen.HUB_BEHIND);
                Map<CopyId, List<Object>> before = contents(atRestore, edge);
                Map<CopyId, List<Object>> after = contents(now, edge);
                Stream.concat(before.keySet().stream(), after.keySet().stream())
                        .distinct()
                        .forEach(spot -> findings.insist(
                                before.containsKey(spot) && before.get(spot).equals(after.get(spot)),
                                "a restored hub changed %s from %s to %s"
                                        .formatted(spot, before.get(spot), after.get(spot))));
            }
        }
        return findings;
    }

    /** The spots that certainly show a change which the backup lacks. */
    private Stream<CopyId> lostChanges(ObservedFleet atRestore) {
        return Stream.concat(
                secure.stream().filter(spot -> !marks.isOurs(spot.ref(), atRestore.at(spot))),
                atRestore.copies(marks).filter(spot -> !possible.contains(spot) || isNewer(atRestore.at(spot))));
    }

    private boolean isNewer(JsonNode copy) {
        String step = CopyMetadata.annotation(copy, CopyMetadata.STEP);
        return !step.isEmpty() && Integer.parseInt(step.substring(1)) > lastStep;
    }

    private Map<CopyId, List<Object>> contents(ObservedFleet snapshot, String edge) {
        Map<CopyId, List<Object>> contents = new HashMap<>();
        snapshot.edges().forEach((spot, object) -> {
            if (spot.edge().equals(edge)) {
                contents.put(
                        spot,
                        List.of(
                                CopyMetadata.uid(object),
                                CopyMetadata.isDeleting(object),
                                CopyMetadata.label(object, CopyMetadata.HUB),
                                CopyMetadata.annotation(object, CopyMetadata.REMOVAL),
                                spot.sort().essence(object)));
            }
        });
        return contents;
    }
}
