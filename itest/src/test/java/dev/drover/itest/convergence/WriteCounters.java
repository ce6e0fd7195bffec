package dev.drover.itest.convergence;

import dev.drover.itest.convergence.model.RevisionModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts each server's write requests for the test's kinds and for mailboxes, including those without effect. */
record WriteCounters(Map<String, Long> counts) {
    static final WriteCounters NONE = new WriteCounters(Map.of());

    /** The hub's ledger is a ConfigMap. */
    static final String HUB_LEDGER = "hub configmaps";

    private static final Set<String> PLURALS = Stream.concat(
                    Stream.of(TestKind.values()).map(kind -> kind.ref("", "")),
                    Stream.of(
                            ObjectRef.ofPolicy(""),
                            ObjectRef.ofEdge(""),
                            RevisionModel.REQUESTS,
                            ObjectRef.ofWork("", 0),
                            ObjectRef.ofIndex("")))
            .map(ObjectRef::plural)
            .collect(Collectors.toSet());

    /** @param withConflicts whether a request that an edge refuses with 409 counts */
    static WriteCounters of(TestFleet fleet, boolean withConflicts) {
        WriteCounters writes = new WriteCounters(new TreeMap<>());
        fleet.edges.forEach(edge -> writes.add(edge, List.of(""), withConflicts));
        writes.add(fleet.hub, List.of("", "status"), true);
        return writes;
    }

    private void add(TestCluster cluster, List<String> subresources, boolean withConflicts) {
        cluster.writesBySubresource(withConflicts)
                .forEach((subresource, byPlural) -> byPlural.forEach((plural, count) -> {
                    if (subresources.contains(subresource) && PLURALS.contains(plural)) {
                        counts.put((cluster + " " + plural + " " + subresource).strip(), count);
                    }
                }));
    }

    Map<String, Long> since(WriteCounters earlier) {
        Map<String, Long> more = new TreeMap<>(counts);
        more.replaceAll((what, count) -> count - earlier.counts.getOrDefault(what, 0L));
        more.values().removeIf(count -> count == 0);
        return more;
    }
}
