package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.Ref;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What was true at the last checkpoint, and all that the test has done since. */
final class Round {
    /** A state that the hub entered between two readings of a monotonic clock. */
    record State(World world, Duration notBefore, Duration notAfter) {}

    final Snapshot before;

    /** For each copy, the names of the policies that may have wanted it in earlier rounds. */
    final Map<Spot, Set<String>> formers;

    final List<State> states = new ArrayList<>();

    /** Where the test has deleted something, itself or with its Namespace. */
    final Set<Spot> cleared = new HashSet<>();

    /** Where it has planted a stranger. */
    final Set<Spot> planted = new HashSet<>();

    /** Strangers planted in a Namespace that Drover may just have found empty, and that Namespace's UID. */
    final Map<Spot, String> plantedLate = new HashMap<>();

    /** The names of Drover, of the servers and of the agents, if they were killed. */
    final Set<String> stopped = new HashSet<>();

    /** The edges whose agents were kept from the hub. */
    final Set<String> isolated = new HashSet<>();

    /** The edges whose ledgers the test has deleted. */
    final Set<String> lostLedgers = new HashSet<>();

    final Set<String> pullEdges;
    final Jobs jobs;
    final BrakeHistory brake;
    final Duration start = now();

    /** Whether the hub has been restored, which also takes back each policy's saved choice of edges. */
    boolean isRestored;

    /** Whether {@code drover release} has been run. */
    boolean isReleased;

    /** Whether {@code drover release} is all that has happened. */
    boolean isReleasedWhileSettled;

    private final Map<Spot, JsonNode> known;

    Round(
            World world,
            Snapshot before,
            Map<Spot, Set<String>> formers,
            Set<String> pullEdges,
            Jobs jobs,
            BrakeHistory brake) {
        this.jobs = jobs;
        this.brake = brake;
        this.pullEdges = pullEdges;
        this.formers = formers;
        this.before = before;
        this.known = new HashMap<>(before.edges());
        // Far enough back that no grace period reaches over it.
        Duration longAgo = now().minusHours(1);
        states.add(new State(world, longAgo, longAgo));
    }

    static Duration now() {
        return Duration.ofNanos(System.nanoTime());
    }

    World world() {
        return states.get(states.size() - 1).world();
    }

    /** The object as the test last saw or left it. */
    JsonNode known(Spot spot) {
        return known.getOrDefault(spot, MissingNode.getInstance());
    }

    Set<Spot> knownSpots() {
        return known.keySet();
    }

    void wrote(Spot spot, JsonNode result) {
        known.put(spot, result);
    }

    void deleted(Spot spot) {
        cleared.add(spot);
        known.keySet().removeIf(each -> each.isWithin(spot));
    }

    boolean wasCleared(Spot spot) {
        return cleared.contains(spot) || cleared.contains(spot.home());
    }

    /** Whether the process that writes to an edge may have lost its memory. Drover does so when it loses its Lease. */
    boolean mayHaveRestarted(String edge) {
        return pullEdges.contains(edge)
                ? stopped.contains(agentOf(edge))
                : stopped.contains(Script.DROVER) || stopped.contains(Script.HUB);
    }

    static String agentOf(String edge) {
        return "the agent of " + edge;
    }

    /** Whether the hub showed this very Job as ended at the last checkpoint. */
    boolean hadEndedOnHub(Item job) {
        JsonNode object = before.onHub(job.ref());
        return Jobs.areOneRun(object, job.body()) && JobEnd.of(object).isPresent();
    }

    /** Whether the hub has had another Job of this name than the one whose copy was there at the last checkpoint. */
    boolean mayReplaceJob(Spot spot) {
        return spot.sort() == Sort.JOB
                && versions(spot.ref()).stream().anyMatch(job -> !Jobs.areOneRun(job.body(), before.at(spot)));
    }

    /** That name on each edge. */
    Stream<Spot> spots(Ref ref) {
        return world().edges().keySet().stream().map(edge -> new Spot(edge, ref));
    }

    List<Item> versions(Ref ref) {
        return versions(world -> world.items().get(ref));
    }

    List<Edge> versionsOfEdge(String name) {
        return versions(world -> world.edges().get(name));
    }

    /** Every object that the hub held at any time. */
    List<Ref> refs() {
        return states.stream()
                .flatMap(state -> state.world().items().keySet().stream())
                .distinct()
                .toList();
    }

    <T> List<T> versions(Function<World, T> part) {
        return states.stream()
                .map(state -> part.apply(state.world()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
