package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.convergence.generator.StepGenerator;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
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
public final class CheckpointInterval {
    /** A state that the hub entered between two readings of a monotonic clock. */
    public record State(HubModel world, Duration notBefore, Duration notAfter) {}

    public final ObservedFleet before;

    /** For each copy, the names of the policies that may have wanted it in earlier rounds. */
    final Map<CopyId, Set<String>> formers;

    public final List<State> states = new ArrayList<>();

    /** Where the test has deleted something, itself or with its Namespace. */
    public final Set<CopyId> cleared = new HashSet<>();

    /** Where it has planted a stranger. */
    public final Set<CopyId> planted = new HashSet<>();

    /** Strangers planted in a Namespace that Drover may just have found empty, and that Namespace's UID. */
    public final Map<CopyId, String> plantedLate = new HashMap<>();

    /** The names of Drover, of the servers and of the agents, if they were killed. */
    public final Set<String> stopped = new HashSet<>();

    /** The edges whose agents were kept from the hub. */
    public final Set<String> isolated = new HashSet<>();

    /** The edges whose ledgers the test has deleted. */
    public final Set<String> lostLedgers = new HashSet<>();

    final Set<String> pullEdges;
    public final JobHistory jobs;
    final BrakeHistory brake;
    final Duration start = now();

    /** Whether the hub has been restored, which also takes back each policy's saved choice of edges. */
    public boolean isRestored;

    /** Whether {@code drover release} has been run. */
    public boolean isReleased;

    /** Whether {@code drover release} is all that has happened. */
    public boolean isReleasedWhileSettled;

    private final Map<CopyId, JsonNode> known;

    public CheckpointInterval(
            HubModel world,
            ObservedFleet before,
            Map<CopyId, Set<String>> formers,
            Set<String> pullEdges,
            JobHistory jobs,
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

    public static Duration now() {
        return Duration.ofNanos(System.nanoTime());
    }

    public HubModel world() {
        return states.get(states.size() - 1).world();
    }

    /** The object as the test last saw or left it. */
    public JsonNode known(CopyId spot) {
        return known.getOrDefault(spot, MissingNode.getInstance());
    }

    Set<CopyId> knownSpots() {
        return known.keySet();
    }

    public void wrote(CopyId spot, JsonNode result) {
        known.put(spot, result);
    }

    public void deleted(CopyId spot) {
        cleared.add(spot);
        known.keySet().removeIf(each -> each.isWithin(spot));
    }

    boolean wasCleared(CopyId spot) {
        return cleared.contains(spot) || cleared.contains(spot.home());
    }

    /** Whether the process that writes to an edge may have lost its memory. Drover does so when it loses its Lease. */
    boolean mayHaveRestarted(String edge) {
        return pullEdges.contains(edge)
                ? stopped.contains(agentOf(edge))
                : stopped.contains(StepGenerator.DROVER) || stopped.contains(StepGenerator.HUB);
    }

    public static String agentOf(String edge) {
        return "the agent of " + edge;
    }

    /** Whether the hub showed this very Job as ended at the last checkpoint. */
    boolean hadEndedOnHub(ModelObject job) {
        JsonNode object = before.onHub(job.ref());
        return JobHistory.areOneRun(object, job.body()) && JobResult.of(object).isPresent();
    }

    /** Whether the hub has had another Job of this name than the one whose copy was there at the last checkpoint. */
    boolean mayReplaceJob(CopyId spot) {
        return spot.sort() == TestKind.JOB
                && versions(spot.ref()).stream().anyMatch(job -> !JobHistory.areOneRun(job.body(), before.at(spot)));
    }

    /** That name on each edge. */
    public Stream<CopyId> spots(ObjectRef ref) {
        return world().edges().keySet().stream().map(edge -> new CopyId(edge, ref));
    }

    List<ModelObject> versions(ObjectRef ref) {
        return versions(world -> world.items().get(ref));
    }

    List<ModelEdge> versionsOfEdge(String name) {
        return versions(world -> world.edges().get(name));
    }

    /** Every object that the hub held at any time. */
    List<ObjectRef> refs() {
        return states.stream()
                .flatMap(state -> state.world().items().keySet().stream())
                .distinct()
                .toList();
    }

    <T> List<T> versions(Function<HubModel, T> part) {
        return states.stream()
                .map(state -> part.apply(state.world()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
