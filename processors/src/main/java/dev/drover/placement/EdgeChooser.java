package dev.drover.placement;

import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.Health;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses a policy's edges so that work moves only when it must. */
public final class EdgeChooser {
    private EdgeChooser() {}

    /**
     * Keeps the saved edges that still qualify, and adds others as needed.
     *
     * @param seed breaks ties, so that different policies spread over the fleet and each chooses the same every time
     * @param count how many edges; empty for all that match
     */
    public static Choice choose(Fleet fleet, LabelSelector selector, Optional<Integer> count, String seed) {
        List<Edge> kept = new ArrayList<>();
        List<Edge> others = new ArrayList<>();
        for (Edge edge : fleet.edges()) {
            Match match = selector.test(edge.labels());
            if (match == Match.UNKNOWN) {
                return new Choice.Failed("its selector of edges is malformed");
            }
            if (match == Match.YES && !edge.isDraining()) {
                (fleet.saved().contains(edge.name()) ? kept : others).add(edge);
            }
        }
        int wanted = count.orElse(Integer.MAX_VALUE);
        if (kept.size() >= wanted) {
            return chosen(best(fleet, kept, seed).limit(wanted));
        }
        // What an edge holds decides, and that is known only after the first contact.
        if (others.stream()
                .filter(edge -> count.isPresent() || edge.isCordoned())
                .anyMatch(edge -> fleet.health(edge.name()) == Health.State.UNHEARD)) {
            return new Choice.Waiting();
        }
        List<Edge> open = others.stream()
                .filter(edge -> !edge.isCordoned() || hasTheWork(fleet.holding(edge.name())))
                .filter(edge -> count.isEmpty()
                        || isReady(fleet, edge)
                        || fleet.holding(edge.name()).unclaimed() > 0)
                .toList();
        Stream<Edge> added =
                count.isEmpty() ? open.stream() : best(fleet, open, seed).limit(wanted - kept.size());
        return chosen(Stream.concat(kept.stream(), added));
    }

    /** Whether the policy merely takes over work that is there, as after a rename, and brings none that is new. */
    private static boolean hasTheWork(Fleet.Holding holding) {
        return holding.unclaimed() > 0 || (holding.held() > 0 && holding.held() == holding.selected());
    }

    private static boolean isReady(Fleet fleet, Edge edge) {
        return fleet.health(edge.name()) == Health.State.READY;
    }

    private static Stream<Edge> best(Fleet fleet, List<Edge> edges, String seed) {
        record Rank(Edge edge, boolean isReady, Fleet.Holding holding, String lot) {}
        return edges.stream()
                .map(edge -> new Rank(
                        edge,
                        isReady(fleet, edge),
                        fleet.holding(edge.name()),
                        new Document(seed + "/" + edge.name()).hash()))
                .sorted(Comparator.comparing((Rank rank) -> -rank.holding().unclaimed())
                        .thenComparing(rank -> !rank.isReady())
                        .thenComparing(rank -> -rank.holding().held())
                        .thenComparing(rank -> rank.edge().isCordoned())
                        .thenComparing(Rank::lot))
                .map(Rank::edge);
    }

    private static Choice chosen(Stream<Edge> edges) {
        return new Choice.Chosen(edges.map(Edge::name).collect(Collectors.toSet()));
    }
}
