package dev.drover.placement.rules;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MatchResult;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SkipReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Schedules a policy: chooses its edges by selector, count and spread, so that work moves only when it must. */
public final class EdgeChooser {
    private EdgeChooser() {}

    /**
     * Keeps the saved edges that still qualify, and adds others as needed.
     *
     * @param seed breaks ties, so that different policies spread over the fleet and each chooses the same every time
     */
    public static PlacementDecision choose(SchedulingContext scheduling, EdgeSelectionSpec spec, String seed) {
        List<EdgeClusterSpec> kept = new ArrayList<>();
        List<EdgeClusterSpec> others = new ArrayList<>();
        for (EdgeClusterSpec edge : scheduling.edges()) {
            MatchResult match = spec.selector().apply(edge);
            if (match == MatchResult.UNKNOWN) {
                return new PlacementDecision.Failed("its selector of edges is malformed");
            }
            if (match == MatchResult.YES && !edge.isDraining()) {
                (scheduling.savedEdges().contains(edge.name()) ? kept : others).add(edge);
            }
        }
        Optional<Integer> count = spec.count();
        // The copies that an edge already has affect the decision, and are known only after the first contact.
        if (kept.size() < count.orElse(Integer.MAX_VALUE)
                && others.stream()
                        .filter(edge -> count.isPresent() || edge.isCordoned())
                        .anyMatch(edge -> scheduling.health(edge.name()) == EdgeHealth.State.UNHEARD)) {
            return new PlacementDecision.Waiting();
        }
        Stream<EdgeClusterSpec> open = others.stream().filter(edge -> isSchedulable(scheduling, edge));
        Stream<EdgeClusterSpec> chosen =
                count.isEmpty() ? Stream.concat(kept.stream(), open) : chooseCount(scheduling, spec, kept, open, seed);
        return new PlacementDecision.Chosen(chosen.map(EdgeClusterSpec::name).collect(Collectors.toSet()));
    }

    /** Explains which test in {@link #choose} an edge has failed. Call it only for an edge that was not chosen. */
    public static SkipReason whySkipped(SchedulingContext scheduling, EdgeSelectionSpec spec, EdgeClusterSpec edge) {
        if (spec.selector().apply(edge) != MatchResult.YES) {
            return new SkipReason("clusters.selector", "the edge's labels do not match");
        }
        boolean isShort = scheduling.savedEdges().size() < spec.count().orElse(0);
        String message = isShort ? "only a Ready edge is chosen" : "it has enough edges";
        return whyUnschedulable(scheduling, edge).orElse(new SkipReason("clusters.count", message));
    }

    /** The field of the EdgeCluster that keeps a policy from newly choosing the edge, if any. */
    public static Optional<SkipReason> whyUnschedulable(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return whyEvicted(edge)
                .or(() -> isSchedulable(scheduling, edge)
                        ? Optional.empty()
                        : Optional.of(new SkipReason("unschedulable", "the edge is cordoned")));
    }

    /** The field of the EdgeCluster that makes every policy leave the edge, if any. */
    public static Optional<SkipReason> whyEvicted(EdgeClusterSpec edge) {
        String message = edge.isUnjoining() ? "the edge is being unjoined" : "the edge is drained";
        return edge.isDraining() ? Optional.of(new SkipReason("drain", message)) : Optional.empty();
    }

    private static boolean isSchedulable(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return !edge.isCordoned() || alreadyHoldsCopies(scheduling.heldCopies(edge.name()));
    }

    private static Stream<EdgeClusterSpec> chooseCount(
            SchedulingContext scheduling,
            EdgeSelectionSpec spec,
            List<EdgeClusterSpec> kept,
            Stream<EdgeClusterSpec> others,
            String seed) {
        SpreadPicker picker = new SpreadPicker(scheduling, spec.spreadBy(), seed);
        int count = spec.count().orElseThrow();
        Predicate<EdgeClusterSpec> isLost = edge -> scheduling.isLostFor(edge.name(), spec.failoverAfter());
        List<EdgeClusterSpec> healthy = kept.stream().filter(isLost.negate()).toList();
        picker.fill(healthy, count);
        if (healthy.size() < count) {
            List<EdgeClusterSpec> open = others.filter(edge -> isReady(scheduling, edge)
                            || scheduling.heldCopies(edge.name()).unclaimed() > 0)
                    .toList();
            int lost = kept.size() - healthy.size();
            picker.fill(open.stream().filter(isLost.negate()).toList(), count - lost);
            // A lost edge gives way only to one that can do its work now.
            Predicate<EdgeClusterSpec> canWork = edge -> isReady(scheduling, edge) && !edge.isSuspended();
            picker.fill(open.stream().filter(canWork).toList(), count);
            picker.fill(kept, count);
            picker.fill(open, count);
        }
        return picker.edges().stream();
    }

    /** Whether the policy would only take over existing copies, as after a rename, and bring no new work. */
    private static boolean alreadyHoldsCopies(SchedulingContext.HeldCopies held) {
        return held.unclaimed() > 0 || (held.held() > 0 && held.held() == held.selected());
    }

    static boolean isReady(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return scheduling.health(edge.name()) == EdgeHealth.State.READY;
    }
}
