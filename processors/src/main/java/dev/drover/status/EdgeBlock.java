package dev.drover.status;

import dev.drover.core.EdgeHealth;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Some of a policy's edges, with all that can change the counts of their copies while the policy and its objects stay
 * the same. Counts are kept for each block, so one edge that goes down or comes back costs one block's copies.
 *
 * @param copiesVersion rises with each change to a copy on one of the edges
 * @param down the health of those that are down
 * @param tolerated those whose copies are not counted
 */
record EdgeBlock(List<String> edges, long copiesVersion, Map<String, EdgeHealth> down, Set<String> tolerated) {

    static final int SIZE = 128;

    /** Call it before the copies are read. */
    static List<EdgeBlock> of(
            Set<String> edges, Set<String> tolerated, CopyQueries copies, EdgeStateQueries edgeStates) {
        List<String> all = List.copyOf(edges);
        List<EdgeBlock> blocks = new ArrayList<>();
        for (int from = 0; from < all.size(); from += SIZE) {
            List<String> some = all.subList(from, Math.min(all.size(), from + SIZE));
            long version = 0;
            Map<String, EdgeHealth> down = new HashMap<>();
            for (String edge : some) {
                version += copies.changedAt(edge);
                EdgeHealth health = edgeStates.get(edge).health();
                if (health.is(EdgeHealth.State.DOWN)) {
                    down.put(edge, health);
                }
            }
            blocks.add(new EdgeBlock(
                    some,
                    version,
                    down,
                    some.stream().filter(tolerated::contains).collect(Collectors.toSet())));
        }
        return blocks;
    }

    /** Whether the same edges were down, and tolerated, at an earlier reading. */
    boolean hasSameOutagesAs(EdgeBlock earlier) {
        return down.equals(earlier.down) && tolerated.equals(earlier.tolerated);
    }
}
