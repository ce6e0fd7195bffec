package dev.drover.placement;

import dev.drover.model.Choice;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.Health;
import dev.drover.model.Match;
import dev.drover.model.Objection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses a policy's edges so that work moves only when it must. */
public final class EdgeChooser {
    private EdgeChooser() {}

    /**
     * Keeps the saved edges that still qualify, and adds others as needed.
     *
     * @param seed breaks ties, so that different policies spread over the fleet and each chooses the same every time
     */
    public static Choice choose(Fleet fleet, Quota quota, String seed) {
        List<Edge> kept = new ArrayList<>();
        List<Edge> others = new ArrayList<>();
        for (Edge edge : fleet.edges()) {
            Match match = quota.selector().apply(edge);
            if (match == Match.UNKNOWN) {
                return new Choice.Failed("its selector of edges is malformed");
            }
            if (match == Match.YES && !edge.isDraining()) {
                (fleet.saved().contains(edge.name()) ? kept : others).add(edge);
            }
        }
        Optional<Integer> count = quota.count();
        // What an edge holds decides, and that is known only after the first contact.
        if (kept.size() < count.orElse(Integer.MAX_VALUE)
                && others.stream()
                        .filter(edge -> count.isPresent() || edge.isCordoned())
                        .anyMatch(edge -> fleet.health(edge.name()) == Health.State.UNHEARD)) {
            return new Choice.Waiting();
        }
        Stream<Edge> open = others.stream().filter(edge -> isOpen(fleet, edge));
        return chosen(
                count.isEmpty()
                        ? Stream.concat(kept.stream(), open)
                        : counted(fleet, quota, kept, open, new Lineup(fleet, quota.spreadBy(), seed)));
    }

    /** Which of the tests in {@link #choose} an edge has failed, given that it was not chosen. */
    public static Objection objection(Fleet fleet, Quota quota, Edge edge) {
        if (quota.selector().apply(edge) != Match.YES) {
            return new Objection("clusters.selector", "the edge's labels do not match");
        }
        return closure(fleet, edge)
                .orElseGet(() -> new Objection(
                        "clusters.count",
                        fleet.saved().size() < quota.count().orElse(0)
                                ? "only a Ready edge is chosen"
                                : "it has enough edges"));
    }

    /** The field of its EdgeCluster that keeps a policy from newly choosing an edge, if one does. */
    public static Optional<Objection> closure(Fleet fleet, Edge edge) {
        return eviction(edge)
                .or(() -> isOpen(fleet, edge)
                        ? Optional.empty()
                        : Optional.of(new Objection("unschedulable", "the edge is cordoned")));
    }

    /** The one that keeps every policy off it, if one does. */
    public static Optional<Objection> eviction(Edge edge) {
        return edge.isDraining()
                ? Optional.of(
                        new Objection("drain", edge.isLeaving() ? "the edge is being unjoined" : "the edge is drained"))
                : Optional.empty();
    }

    private static boolean isOpen(Fleet fleet, Edge edge) {
        return !edge.isCordoned() || hasTheWork(fleet.holding(edge.name()));
    }

    private static Stream<Edge> counted(Fleet fleet, Quota quota, List<Edge> kept, Stream<Edge> others, Lineup lineup) {
        int count = quota.count().orElseThrow();
        Predicate<Edge> isLost = edge -> fleet.isLostFor(edge.name(), quota.failoverAfter());
        List<Edge> sound = kept.stream().filter(isLost.negate()).toList();
        lineup.fill(sound, count);
        if (sound.size() < count) {
            List<Edge> open = others.filter(edge ->
                            isReady(fleet, edge) || fleet.holding(edge.name()).unclaimed() > 0)
                    .toList();
            int lost = kept.size() - sound.size();
            lineup.fill(open.stream().filter(isLost.negate()).toList(), count - lost);
            // A lost edge gives way only to one that can do its work now.
            lineup.fill(
                    open.stream()
                            .filter(edge -> isReady(fleet, edge) && !edge.isSuspended())
                            .toList(),
                    count);
            lineup.fill(kept, count);
            lineup.fill(open, count);
        }
        return lineup.edges().stream();
    }

    /** Whether the policy merely takes over work that is there, as after a rename, and brings none that is new. */
    private static boolean hasTheWork(Fleet.Holding holding) {
        return holding.unclaimed() > 0 || (holding.held() > 0 && holding.held() == holding.selected());
    }

    private static boolean isReady(Fleet fleet, Edge edge) {
        return fleet.health(edge.name()) == Health.State.READY;
    }

    private static Choice chosen(Stream<Edge> edges) {
        return new Choice.Chosen(edges.map(Edge::name).collect(Collectors.toSet()));
    }
}
