package dev.drover.itest.convergence;

import dev.drover.itest.Fleet;
import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The write requests for the test's kinds and for mailboxes that each server has had, even those to no effect. */
record Writes(Map<String, Long> counts) {
    static final Writes NONE = new Writes(Map.of());

    /** The hub's ledger is a ConfigMap. */
    static final String HUB_LEDGER = "hub configmaps";

    private static final Set<String> PLURALS = Stream.concat(
                    Stream.of(Sort.values()).map(sort -> sort.ref("", "")),
                    Stream.of(Ref.ofPolicy(""), Ref.ofEdge(""), Ref.ofWork("", 0), Ref.ofIndex("")))
            .map(Ref::plural)
            .collect(Collectors.toSet());

    /** @param withConflicts whether a request that an edge refuses with 409 counts */
    static Writes of(Fleet fleet, boolean withConflicts) {
        Writes writes = new Writes(new TreeMap<>());
        fleet.edges.forEach(edge -> writes.add(edge, List.of(""), withConflicts));
        writes.add(fleet.hub, List.of("", "status"), true);
        return writes;
    }

    private void add(Site site, List<String> subresources, boolean withConflicts) {
        site.writesBySubresource(withConflicts)
                .forEach((subresource, byPlural) -> byPlural.forEach((plural, count) -> {
                    if (subresources.contains(subresource) && PLURALS.contains(plural)) {
                        counts.put((site + " " + plural + " " + subresource).strip(), count);
                    }
                }));
    }

    Map<String, Long> since(Writes earlier) {
        Map<String, Long> more = new TreeMap<>(counts);
        more.replaceAll((what, count) -> count - earlier.counts.getOrDefault(what, 0L));
        more.values().removeIf(count -> count == 0);
        return more;
    }
}
