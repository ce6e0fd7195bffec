package dev.drover.placement.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.spi.SchedulingContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Picks edges for one decision of {@link EdgeChooser}, one by one, since each pick changes which zone has fewest. */
final class SpreadPicker {
    private record Rank(
            EdgeClusterSpec edge, boolean isReady, SchedulingContext.HeldCopies copies, String tieBreaker) {}

    private final SchedulingContext scheduling;
    private final String spreadBy;
    private final String seed;
    private final Map<String, EdgeClusterSpec> taken = new LinkedHashMap<>();
    private final Map<String, Integer> perZone = new HashMap<>();

    SpreadPicker(SchedulingContext scheduling, String spreadBy, String seed) {
        this.scheduling = scheduling;
        this.spreadBy = spreadBy;
        this.seed = seed;
    }

    Collection<EdgeClusterSpec> edges() {
        return taken.values();
    }

    /** Picks the best candidates until {@code size} edges have been picked in all. */
    void fill(List<EdgeClusterSpec> candidates, int size) {
        List<EdgeClusterSpec> fresh = new ArrayList<>(candidates);
        fresh.removeIf(edge -> taken.containsKey(edge.name()));
        if (taken.size() + fresh.size() <= size) {
            fresh.forEach(this::take);
        } else if (taken.size() < size) {
            List<Rank> ranks = new ArrayList<>(
                    fresh.stream().map(this::rank).sorted(byPreference()).toList());
            while (taken.size() < size) {
                Rank best = spreadBy.isEmpty() ? ranks.get(0) : Collections.min(ranks, bySpread());
                ranks.removeIf(rank -> rank.tieBreaker().equals(best.tieBreaker()));
                take(best.edge());
            }
        }
    }

    private void take(EdgeClusterSpec edge) {
        taken.put(edge.name(), edge);
        Optional.ofNullable(edge.labels().get(spreadBy)).ifPresent(zone -> perZone.merge(zone, 1, Integer::sum));
    }

    private Rank rank(EdgeClusterSpec edge) {
        String tieBreaker = new CanonicalJson(seed + "/" + edge.name()).hash();
        return new Rank(edge, EdgeChooser.isReady(scheduling, edge), scheduling.heldCopies(edge.name()), tieBreaker);
    }

    private static Comparator<Rank> byPreference() {
        return Comparator.comparing((Rank rank) -> -rank.copies().unclaimed())
                .thenComparing(rank -> !rank.isReady())
                .thenComparing(rank -> -rank.copies().held())
                .thenComparing(rank -> rank.edge().isCordoned())
                .thenComparing(rank -> rank.edge().isSuspended())
                .thenComparing(Rank::tieBreaker);
    }

    /** No work moves for the sake of the spread. An edge without the label is in no zone, and comes last. */
    private Comparator<Rank> bySpread() {
        return Comparator.comparing((Rank rank) -> rank.copies().unclaimed() == 0)
                .thenComparing(rank -> !rank.isReady())
                .thenComparing(rank -> {
                    String zone = rank.edge().labels().get(spreadBy);
                    return zone == null ? Integer.MAX_VALUE : perZone.getOrDefault(zone, 0);
                })
                .thenComparing(byPreference());
    }
}
