package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.convergence.generator.StepGenerator;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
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

/** Records one round of the test: the fleet's state at the last checkpoint, and all that the test has done since. */
public final class CheckpointInterval {
    /** A state that the hub entered between two readings of a monotonic clock. */
    public record State(HubModel model, Duration notBefore, Duration notAfter) {}

    public final ObservedFleet before;

    /** For each copy, the names of the policies that may have wanted it in earlier rounds. */
    final Map<CopyId, Set<String>> formerPolicies;

    public final List<State> states = new ArrayList<>();

    /** The objects that the test has deleted on edges, directly or with their Namespace. */
    public final Set<CopyId> cleared = new HashSet<>();

    /** The unmanaged objects that the test has created on edges. */
    public final Set<CopyId> unmanagedCreated = new HashSet<>();

    /** The unmanaged objects in a Namespace that Drover may just have found empty, each with that Namespace's UID. */
    public final Map<CopyId, String> unmanagedCreatedLate = new HashMap<>();

    /** The names of Drover, of the servers and of the agents, if they were killed. */
    public final Set<String> stopped = new HashSet<>();

    /** The edges whose agents were kept from the hub. */
    public final Set<String> isolated = new HashSet<>();

    /** The edges whose ledgers the test has deleted. */
    public final Set<String> lostLedgers = new HashSet<>();

    final Set<String> pullEdges;
    public final JobHistory jobs;
    final BrakeHistory brake;
    final RevisionBounds revisions;
    final Duration start = now();

    /** Whether the hub has been restored, which also takes back each policy's saved choice of edges. */
    public boolean isRestored;

    /** Whether {@code drover release} has been run. */
    public boolean isReleased;

    /** Whether {@code drover release} is all that has happened. */
    public boolean isReleasedWhileSettled;

    private final Map<CopyId, JsonNode> known;

    public CheckpointInterval(
            HubModel model,
            ObservedFleet before,
            Map<CopyId, Set<String>> formerPolicies,
            Set<String> pullEdges,
            JobHistory jobs,
            BrakeHistory brake,
            RevisionBounds revisions) {
        this.revisions = revisions;
        this.jobs = jobs;
        this.brake = brake;
        this.pullEdges = pullEdges;
        this.formerPolicies = formerPolicies;
        this.before = before;
        this.known = new HashMap<>(before.edges());
        // Far enough back that no grace period reaches over it.
        Duration longAgo = now().minusHours(1);
        states.add(new State(model, longAgo, longAgo));
    }

    public static Duration now() {
        return Duration.ofNanos(System.nanoTime());
    }

    public HubModel model() {
        return states.get(states.size() - 1).model();
    }

    /** Returns the object as the test last read or wrote it. */
    public JsonNode known(CopyId copyId) {
        return known.getOrDefault(copyId, MissingNode.getInstance());
    }

    Set<CopyId> knownCopyIds() {
        return known.keySet();
    }

    public void wrote(CopyId copyId, JsonNode result) {
        known.put(copyId, result);
    }

    public void deleted(CopyId copyId) {
        cleared.add(copyId);
        known.keySet().removeIf(each -> each.isWithin(copyId));
    }

    boolean wasCleared(CopyId copyId) {
        return cleared.contains(copyId) || cleared.contains(copyId.namespaceId());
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
    boolean mayReplaceJob(CopyId copyId) {
        return copyId.kind() == TestKind.JOB
                && versions(copyId.ref()).stream()
                        .anyMatch(job -> !JobHistory.areOneRun(job.body(), before.at(copyId)));
    }

    /** Returns the id of an object's copy on each edge. */
    public Stream<CopyId> copyIds(ObjectRef ref) {
        return model().edges().keySet().stream().map(edge -> new CopyId(edge, ref));
    }

    List<ModelObject> versions(ObjectRef ref) {
        return versions(model -> model.objects().get(ref));
    }

    List<ModelEdge> versionsOfEdge(String name) {
        return versions(model -> model.edges().get(name));
    }

    /** Returns every object that the hub held at any time in the round. */
    List<ObjectRef> refs() {
        return states.stream()
                .flatMap(state -> state.model().objects().keySet().stream())
                .distinct()
                .toList();
    }

    /** Returns every object that the hub, or a revision of one of its policies, may have held in the round. */
    Stream<ObjectRef> sendableRefs() {
        return Stream.concat(
                        refs().stream(),
                        policiesWithRollout().stream()
                                .flatMap(revisions::versionsOf)
                                .map(ModelObject::ref))
                .distinct();
    }

    /** Returns every version of a policy in the round that has a rollout. */
    List<ModelPolicy> policiesWithRollout() {
        return states.stream()
                .flatMap(state -> state.model().policies().values().stream())
                .filter(policy -> policy.rollout().rollsOut())
                .distinct()
                .toList();
    }

    <T> List<T> versions(Function<HubModel, T> part) {
        return states.stream()
                .map(state -> part.apply(state.model()))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
