package dev.drover.rollout.rules;

import dev.drover.spi.RevisionHistory;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the hub stores of one policy's rollout: its revisions, and the revision that each edge is on. An edge gets a
 * revision only after a record that says so has been stored, so that no restart can take the edge back.
 *
 * @param edges an edge is absent if its revision is not known
 */
public record RolloutRecord(RevisionHistory history, Map<String, EdgePosition> edges) {

    public RolloutRecord {
        edges = Map.copyOf(edges);
    }

    public RolloutRecord with(RevisionHistory next) {
        return new RolloutRecord(next, edges);
    }

    /** This record without the revisions that are no longer needed. */
    public RolloutRecord pruned(StorageQuota quota) {
        Set<Integer> needed = new HashSet<>(Set.of(history.presentNumber()));
        history.lastGood().ifPresent(good -> needed.add(good.number()));
        history.undo().ifPresent(undo -> needed.addAll(List.of(undo.from(), undo.to())));
        edges.values().forEach(position -> needed.addAll(List.of(position.revision(), position.previous())));
        history.revisions().stream()
                .filter(RevisionHistory.Item::hasPassed)
                .map(RevisionHistory.Item::number)
                .sorted(Comparator.reverseOrder())
                .limit(quota.passedToKeep())
                .forEach(needed::add);
        List<RevisionHistory.Item> kept = history.revisions().stream()
                .filter(each -> needed.contains(each.number()))
                .toList();
        return with(new RevisionHistory(kept, history.undo()));
    }

    /** This record with every one of these edges sent the revision of the undo that is in force, if one is. */
    public RolloutRecord undoneOn(Set<String> chosen) {
        Map<String, EdgePosition> next = new HashMap<>(edges);
        history.undo().ifPresent(undo -> chosen.forEach(edge -> next.put(edge, EdgePosition.undoing(undo.to()))));
        return new RolloutRecord(history, next);
    }

    /** How many edges are on each revision. */
    public Map<Integer, Integer> edgesByRevision() {
        return edges.values().stream().collect(Collectors.toMap(EdgePosition::revision, any -> 1, Integer::sum));
    }
}
