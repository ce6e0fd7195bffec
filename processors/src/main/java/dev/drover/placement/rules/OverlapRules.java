package dev.drover.placement.rules;

import dev.drover.spi.PlacementDecision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which replaced edges keep a policy's copies, and for which edges they wait.
 *
 * @param limit the policy's {@code clusters.overlap}
 * @param isReachable whether an edge exists, and is not known to be unreachable
 * @param isReady whether all the policy's copies are ready on an edge
 */
public record OverlapRules(Duration limit, Instant now, Predicate<String> isReachable, Predicate<String> isReady) {
    /** The overlaps once the policy's edges have gone from {@code before} to those that are {@code chosen}. */
    public List<Overlap> next(List<Overlap> saved, Set<String> before, PlacementDecision.Chosen chosen) {
        Set<String> edges = chosen.edges();
        List<String> added =
                edges.stream().filter(edge -> !before.contains(edge)).toList();
        List<Overlap> overlaps = new ArrayList<>(saved);
        if (!added.isEmpty()) {
            // Divided replicas move to the edges that stay too, and the new edge may get none.
            List<String> to = chosen.weights().isEmpty()
                    ? added
                    : edges.stream().filter(isReachable.or(added::contains)).toList();
            // An edge whose replacement is replaced in turn waits for the new one, within its first limit.
            overlaps.replaceAll(each -> edges.containsAll(each.to())
                    ? each
                    : new Overlap(
                            each.since(),
                            each.from(),
                            Stream.concat(each.to().stream(), to.stream()).toList()));
            overlaps.add(new Overlap(now, List.copyOf(before), to));
        }
        return overlaps.stream()
                .map(each -> new Overlap(
                        each.since(),
                        each.from().stream()
                                .filter(edge -> !edges.contains(edge) && isReachable.test(edge))
                                .toList(),
                        each.to().stream().filter(edges::contains).toList()))
                .filter(each ->
                        !each.from().isEmpty() && now.isBefore(each.since().plus(limit)))
                .filter(each -> !each.to().stream().allMatch(isReady))
                .toList();
    }
}
