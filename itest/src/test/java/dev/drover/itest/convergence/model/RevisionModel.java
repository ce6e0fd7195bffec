package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.support.ObjectRef;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Predicts exactly which revision each edge is on, and what it holds, for the policy of a revision round. That policy
 * has a Namespace of its own, one canary, a window, and a second wave that needs approval. The prediction is exact
 * because the fleet comes to rest after each step. Only the generator calls this class.
 */
public final class RevisionModel {
    /** The name of the policy, of its Namespace and of its ClusterRole. */
    public static final String NAME = "revisions";

    /** A second policy, which has no rollout, sends {@link #SHARED} to one edge. */
    public static final String SECOND_POLICY = NAME + "-shared";

    public static final ObjectRef SHARED = TestKind.CONFIG_MAP.ref(NAME, "shared");

    public static final ObjectRef REQUESTS =
            new ObjectRef("drover.dev/v1alpha1", "RolloutRequest", "drover-system", "");

    private record Undo(int from, int to) {}

    private final String canary;
    private final String sharedEdge;
    private final Set<String> chosen = new TreeSet<>();
    private final Set<String> closed = new HashSet<>();
    private final List<Map<ObjectRef, JsonNode>> revisions = new ArrayList<>();
    private final TreeSet<Integer> passed = new TreeSet<>();
    private final Map<String, Integer> edgeRevisions = new HashMap<>();
    private final Map<CopyId, JsonNode> copies = new HashMap<>();
    private final Set<Coverage> situations = EnumSet.noneOf(Coverage.class);
    private Optional<Undo> undo = Optional.empty();
    private int approved;
    private int exemptFromWindows;

    public RevisionModel(String canary, String sharedEdge) {
        this.canary = canary;
        this.sharedEdge = sharedEdge;
        chosen.addAll(List.of(canary, sharedEdge));
    }

    public static boolean owns(ObjectRef ref) {
        return ref.namespace().equals(NAME) || ref.name().equals(NAME);
    }

    public String policyYaml(boolean rollsOut) {
        String rollout =
                ", rollout: {waves: [{matchLabels: {name: %s}}], approve: [2], %s}".formatted(canary, TestWindow.YAML);
        return "spec: {clusters: {selector: {matchExpressions: [{key: name, operator: In, values: %s}]}}, %s%s}"
                .formatted(
                        chosen,
                        "objects: [{namespaces: [%s]}, {kinds: [ClusterRole], names: [%s]}]".formatted(NAME, NAME),
                        rollsOut ? rollout : "");
    }

    public String secondPolicyYaml() {
        return "spec: {clusters: {selector: {matchLabels: {name: %s}}}, objects: [{namespaces: [%s], names: [%s]}]}"
                .formatted(sharedEdge, NAME, SHARED.name());
    }

    public int present() {
        return revisions.size();
    }

    public Map<ObjectRef, JsonNode> hubObjects() {
        return revisions.isEmpty() ? Map.of() : objectsOf(present());
    }

    /** Returns the revisions that an undo can go to, oldest first. The last is its default. */
    public List<Integer> undoTargets() {
        return List.copyOf(passed.headSet(present()));
    }

    public boolean holds(CopyId copyId) {
        return copies.containsKey(copyId);
    }

    /** Cuts a revision. An undo ends if an object that it took back has changed. */
    public void change(Map<ObjectRef, JsonNode> objects) {
        revisions.add(Map.copyOf(objects));
        undo.ifPresent(inForce -> {
            Set<ObjectRef> left = left(inForce);
            boolean ends = differences(inForce.from(), inForce.to())
                    .filter(ref -> !left.contains(ref))
                    .anyMatch(differences(inForce.from(), present()).toList()::contains);
            situations.add(ends ? Coverage.UNDO_ENDED_BY_A_CHANGE : Coverage.UNDO_OUTLASTED_A_CHANGE);
            undo = undo.filter(any -> !ends);
        });
    }

    public void choose(String edge) {
        chosen.add(edge);
        situations.add(Coverage.NEW_EDGE_GOT_A_PASSED_REVISION);
        keepAt(edge, undo.map(Undo::to).orElseGet(passed::last));
    }

    public void setWindow(String edge, boolean isOpen) {
        if (isOpen) {
            closed.remove(edge);
        } else {
            closed.add(edge);
        }
    }

    /** Approves the second wave of the present revision. */
    public void approve(boolean setsWindowsAside) {
        approved = present();
        exemptFromWindows = setsWindowsAside ? present() : exemptFromWindows;
    }

    public void undo(int target) {
        undo = Optional.of(new Undo(present(), target));
        passed.tailSet(target, false).clear();
        copies.keySet()
                .removeIf(copyId -> !objectsOf(target).containsKey(copyId.ref()) && !isNeverWithdrawn(copyId.ref()));
        chosen.forEach(edge -> keepAt(edge, target));
        situations.add(Coverage.UNDONE);
    }

    public void resume() {
        undo = Optional.empty();
        situations.add(Coverage.RESUMED);
    }

    /** Notes that the edge's admin has changed one copy and deleted these. */
    public void damage(String edge, List<ObjectRef> deleted) {
        deleted.forEach(ref -> copies.remove(new CopyId(edge, ref)));
        keepAt(edge, edgeRevisions.get(edge));
        if (edgeRevisions.get(edge) != present()) {
            situations.add(Coverage.REPAIRED_TO_A_REVISION);
        }
        if (deleted.stream().anyMatch(ref -> !holds(new CopyId(edge, ref)))) {
            situations.add(Coverage.NOT_REVIVED);
        }
    }

    /** Moves every edge whose turn has come, and returns the state at which the fleet then rests. */
    public ExpectedRevisions settle() {
        Set<String> waitReasons = undo.isPresent() ? Set.of() : advance();
        ExpectedRevisions expected = new ExpectedRevisions(
                Map.copyOf(copies),
                present(),
                Map.copyOf(edgeRevisions),
                Set.copyOf(passed),
                undo.map(Undo::to).orElse(0),
                undo.map(this::left).orElse(Set.of()),
                waitReasons,
                Set.copyOf(situations));
        situations.clear();
        return expected;
    }

    /** Returns the state once the policy has lost its rollout, when every edge gets the hub's objects at once. */
    public ExpectedRevisions withoutRollout() {
        chosen.forEach(this::update);
        return new ExpectedRevisions(Map.copyOf(copies), 0, Map.of(), Set.of(), 0, Set.of(), Set.of(), Set.of());
    }

    /** Returns the causes of the wait at which the rollout stops. */
    private Set<String> advance() {
        if (!start(canary)) {
            return Set.of("Window");
        }
        if (hubObjects().values().stream()
                .anyMatch(body -> body.at(TestKind.IMAGE).asText().endsWith(":broken"))) {
            return Set.of("NotReady");
        }
        if (approved != present()) {
            situations.add(Coverage.AWAITED_APPROVAL);
            return closed.isEmpty() ? Set.of("Approval") : Set.of("Approval", "Window");
        }
        if (chosen.stream().map(this::start).toList().contains(false)) {
            return Set.of("Window");
        }
        passed.add(present());
        return Set.of();
    }

    /** Gives an edge the present revision if its window allows that, and returns whether the edge is on it. */
    private boolean start(String edge) {
        if (edgeRevisions.getOrDefault(edge, 0) == present()) {
            return true;
        }
        if (closed.contains(edge) && exemptFromWindows != present()) {
            situations.add(Coverage.AWAITED_A_WINDOW);
            return false;
        }
        update(edge);
        return true;
    }

    private void update(String edge) {
        edgeRevisions.put(edge, present());
        copies.keySet().removeIf(copyId -> copyId.edge().equals(edge));
        hubObjects().forEach((ref, body) -> copies.put(new CopyId(edge, ref), body));
    }

    /** Gives an edge the objects of a revision, but revives nothing dangerous, and leaves a shared copy as it is. */
    private void keepAt(String edge, int revision) {
        edgeRevisions.put(edge, revision);
        objectsOf(revision).forEach((ref, body) -> {
            CopyId copyId = new CopyId(edge, ref);
            if (TestKind.SECRET.is(ref) || TestKind.CLUSTER_ROLE.is(ref)) {
                // A round never edits its ClusterRole, so the hub's version is that of every revision.
                copies.computeIfAbsent(copyId, any -> hubObjects().get(ref));
            } else if (!copyId.equals(new CopyId(sharedEdge, SHARED))) {
                copies.put(copyId, body);
            }
        });
    }

    /** Returns the objects of the undone revision that the undo may neither revert nor withdraw. */
    private Set<ObjectRef> left(Undo inForce) {
        return differences(inForce.from(), inForce.to())
                .filter(objectsOf(inForce.from())::containsKey)
                .filter(ref -> TestKind.SECRET.is(ref)
                        || (isNeverWithdrawn(ref) && !objectsOf(inForce.to()).containsKey(ref)))
                .collect(Collectors.toSet());
    }

    private static boolean isNeverWithdrawn(ObjectRef ref) {
        return TestKind.NAMESPACE.is(ref) || TestKind.SECRET.is(ref) || TestKind.GADGET.is(ref);
    }

    private Stream<ObjectRef> differences(int one, int other) {
        return Stream.concat(objectsOf(one).keySet().stream(), objectsOf(other).keySet().stream())
                .filter(ref -> !Objects.equals(
                        objectsOf(one).get(ref), objectsOf(other).get(ref)));
    }

    private Map<ObjectRef, JsonNode> objectsOf(int revision) {
        return revisions.get(revision - 1);
    }
}
