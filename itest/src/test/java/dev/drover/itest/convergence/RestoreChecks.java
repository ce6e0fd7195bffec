package dev.drover.itest.convergence;

import static dev.drover.itest.Fleet.claims;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.Ref;
import dev.drover.itest.convergence.Findings.Seen;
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
final class RestoreChecks {
    private final Marks marks;

    /** The highest step that wrote a body before the backup. */
    private final int lastStep;

    /** The copies that only a change after the backup can have withdrawn. */
    private final Set<Spot> secure = new HashSet<>();

    /** Where the hub's states up to the backup can have put or left a copy. */
    private final Set<Spot> possible = new HashSet<>();

    RestoreChecks(Round atBackup, Marks marks, int lastStep) {
        this.marks = marks;
        this.lastStep = lastStep;
        Choices choices = new Choices(atBackup);
        Stream.concat(atBackup.refs().stream().flatMap(atBackup::spots), atBackup.before.copies(marks))
                .distinct()
                .forEach(spot -> {
                    Leeway leeway = new Leeway(spot, atBackup, choices);
                    boolean wasThere = marks.isOurs(spot.ref(), atBackup.before.at(spot));
                    if (wasThere && !leeway.mayWithdraw && spot.sort() != Sort.JOB) {
                        secure.add(spot);
                    }
                    if (wasThere || leeway.mayBeWanted()) {
                        possible.add(spot);
                    }
                });
    }

    /** @param atRestore the settled fleet just before the restore */
    Findings judge(Snapshot atRestore, Set<String> edges, Snapshot now) {
        Findings findings = new Findings();
        for (String edge : edges) {
            List<Spot> lost = lostChanges(atRestore)
                    .filter(spot -> spot.edge().equals(edge))
                    .toList();
            boolean isHeld = claims(now.onHub(Ref.ofEdge(edge)), "HubBehind");
            findings.expect(isHeld || lost.isEmpty(), edge + " is not HubBehind, though the backup lacks " + lost);
            if (isHeld || !lost.isEmpty()) {
                findings.count(lost.isEmpty() ? Seen.HUB_MAY_BE_BEHIND : Seen.HUB_BEHIND);
                Map<Spot, List<Object>> before = contents(atRestore, edge);
                Map<Spot, List<Object>> after = contents(now, edge);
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
    private Stream<Spot> lostChanges(Snapshot atRestore) {
        return Stream.concat(
                secure.stream().filter(spot -> !marks.isOurs(spot.ref(), atRestore.at(spot))),
                atRestore.copies(marks).filter(spot -> !possible.contains(spot) || isNewer(atRestore.at(spot))));
    }

    private boolean isNewer(JsonNode copy) {
        String step = Marks.annotation(copy, Marks.STEP);
        return !step.isEmpty() && Integer.parseInt(step.substring(1)) > lastStep;
    }

    private Map<Spot, List<Object>> contents(Snapshot snapshot, String edge) {
        Map<Spot, List<Object>> contents = new HashMap<>();
        snapshot.edges().forEach((spot, object) -> {
            if (spot.edge().equals(edge)) {
                contents.put(
                        spot,
                        List.of(
                                Marks.uid(object),
                                Marks.isDeleting(object),
                                Marks.label(object, Marks.HUB),
                                Marks.annotation(object, Marks.REMOVAL),
                                spot.sort().essence(object)));
            }
        });
        return contents;
    }
}
