package dev.drover.itest.convergence.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.ExpectedRevisions;
import dev.drover.itest.convergence.model.RevisionModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.Write;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Generates the steps of one revision round, which creates the policy of a {@link RevisionModel} and deletes it again.
 * Every round has a closed window, a repair, a new edge, two undos and both ends of an undo. The seed picks the edges'
 * roles, the changes, and further steps in between.
 */
final class RevisionRoundGenerator {
    private static final String NAME = RevisionModel.NAME;
    private static final ObjectRef NAMESPACE = ObjectRef.ofNamespace(NAME);
    private static final ObjectRef POLICY = ObjectRef.ofPolicy(NAME);
    private static final ObjectRef SECOND_POLICY = ObjectRef.ofPolicy(RevisionModel.SECOND_POLICY);
    private static final ObjectRef OFTEN_EDITED = TestKind.CONFIG_MAP.ref(NAME, "often-edited");
    private static final ObjectRef SELDOM_EDITED = TestKind.CONFIG_MAP.ref(NAME, "seldom-edited");
    private static final ObjectRef ADDED = TestKind.CONFIG_MAP.ref(NAME, "added");
    private static final ObjectRef SECRET = TestKind.SECRET.ref(NAME, "one");
    private static final ObjectRef SERVICE = TestKind.SERVICE.ref(NAME, "one");
    private static final ObjectRef GADGET = TestKind.GADGET.ref(NAME, "one");
    private static final ObjectRef DEPLOYMENT = TestKind.DEPLOYMENT.ref(NAME, "one");
    private static final ObjectRef ROLE = TestKind.CLUSTER_ROLE.ref("", NAME);

    private final SeededRandom random;
    private final HubChangeGenerator changes;
    private final String roundName;
    private final List<String> edges;
    private final String lateEdge;
    private final String newEdge;
    private final RevisionModel model;
    private final List<TestStep> steps = new ArrayList<>();
    private final List<Write> writes = new ArrayList<>();

    /** @param roundName keeps the names of this round's RolloutRequests apart from those of other rounds */
    RevisionRoundGenerator(SeededRandom random, HubChangeGenerator changes, String roundName) {
        this.random = random;
        this.changes = changes;
        this.roundName = roundName;
        List<String> names = List.copyOf(changes.model().edges().keySet());
        this.edges = Stream.generate(random.shuffledCycle(names)).limit(3).toList();
        this.lateEdge = edges.get(1);
        this.newEdge = edges.get(2);
        this.model = new RevisionModel(edges.get(0), lateEdge);
    }

    List<TestStep> generate() {
        steps.addAll(changes.putEdgesInService());
        createPolicies();
        toggleWindow(lateEdge);
        List<ObjectRef> deleted = random.pick(List.of(List.of(SECRET), List.of(ROLE), List.of(ROLE, SERVICE)));
        change(List.of(OFTEN_EDITED, RevisionModel.SHARED, SECRET, ADDED, GADGET), deleted);
        model.choose(newEdge);
        apply(POLICY, model.policyYaml(true));
        settle("choose " + newEdge);
        approve(false);
        damage(lateEdge);
        addRandomSteps();

        boolean resumesFirst = random.oneIn(2);
        undo();
        steps.add(new TestStep.Stop(StepGenerator.DROVER));
        steps.add(new TestStep.Start(StepGenerator.DROVER));
        change(List.of(SELDOM_EDITED), List.of());
        damage(random.pick(edges));
        endUndo(resumesFirst);
        addRandomSteps();
        undo();
        endUndo(!resumesFirst);
        deletePolicies();
        return steps;
    }

    private void createPolicies() {
        put(
                List.of(
                        NAMESPACE,
                        OFTEN_EDITED,
                        SELDOM_EDITED,
                        RevisionModel.SHARED,
                        SECRET,
                        SERVICE,
                        DEPLOYMENT,
                        ROLE),
                List.of());
        apply(POLICY, model.policyYaml(true));
        settle("create the policy " + model.policyYaml(true));
        approve(false);
        apply(SECOND_POLICY, model.secondPolicyYaml());
        settle("send " + RevisionModel.SHARED + " to " + lateEdge + " by a second policy too");
    }

    /** The release at the end keeps the round's deletions out of the brake's count in later rounds. */
    private void deletePolicies() {
        if (random.oneIn(2)) {
            apply(POLICY, model.policyYaml(false));
            expect("remove the rollout", model.withoutRollout());
        }
        Stream.of(SECOND_POLICY, POLICY, ROLE, NAMESPACE)
                .filter(ref -> !ref.equals(ROLE) || model.hubObjects().containsKey(ROLE))
                .forEach(ref -> delete(StepGenerator.HUB, ref));
        expect("delete the policies and their objects", ExpectedRevisions.NONE);
        steps.add(new TestStep.Release());
    }

    private void addRandomSteps() {
        for (int left = random.between(0, 4); left > 0; left--) {
            switch (random.between(0, 5)) {
                case 0 -> changeAtRandom();
                case 1 -> approve(random.oneIn(2));
                case 2 -> damage(random.pick(edges));
                case 3 -> toggleWindow(lateEdge);
                default -> toggleWindow(random.pick(edges));
            }
        }
    }

    /** A deleted Secret or ClusterRole stays deleted, since the design does not say whether a successor stands in. */
    private void changeAtRandom() {
        List<ObjectRef> written = new ArrayList<>(List.of(OFTEN_EDITED));
        Stream.of(RevisionModel.SHARED, SECRET, ADDED, SERVICE, GADGET, DEPLOYMENT)
                .filter(ref -> random.oneIn(2)
                        && (!ref.equals(SECRET) || model.hubObjects().containsKey(ref)))
                .forEach(written::add);
        change(
                written,
                Stream.of(SECRET, ROLE, ADDED, SERVICE, GADGET)
                        .filter(ref -> random.oneIn(5) && model.hubObjects().containsKey(ref))
                        .toList());
    }

    private void change(List<ObjectRef> written, List<ObjectRef> deleted) {
        List<ObjectRef> kept =
                written.stream().filter(ref -> !deleted.contains(ref)).toList();
        put(kept, deleted);
        settle("make revision %d: write %s, delete %s".formatted(model.present(), kept, deleted));
    }

    private void put(List<ObjectRef> written, List<ObjectRef> deleted) {
        Map<ObjectRef, JsonNode> objects = new HashMap<>(model.hubObjects());
        for (ObjectRef ref : written) {
            boolean isBroken = ref.equals(DEPLOYMENT) && model.present() > 0 && random.oneIn(2);
            String text = isBroken ? "broken" : "r" + (model.present() + 1);
            ObjectNode body =
                    (ObjectNode) TestCluster.yaml(ObjectGenerator.content(TestKind.of(ref), 0, text, random.oneIn(2)));
            if (ref.equals(DEPLOYMENT)) {
                body.withObjectProperty("spec").put("replicas", 1);
            }
            objects.put(ref, body);
            apply(ref, body.toString());
        }
        deleted.forEach(objects::remove);
        deleted.forEach(ref -> delete(StepGenerator.HUB, ref));
        model.change(objects);
    }

    private void toggleWindow(String edge) {
        steps.add(changes.toggleWindow(edge));
        boolean isOpen = changes.model().edges().get(edge).isInWindow();
        model.setWindow(edge, isOpen);
        settle("the window of " + edge + " is " + (isOpen ? "open" : "closed"));
    }

    /** The repair of the changed ConfigMap shows that Drover has had its chance to bring back the deleted copies. */
    private void damage(String edge) {
        List<ObjectRef> deleted = Stream.of(SECRET, ROLE, SERVICE)
                .filter(ref -> model.holds(new CopyId(edge, ref)))
                .toList();
        deleted.forEach(ref -> delete(edge, ref));
        writes.add(new Write(Write.Verb.PATCH, edge, OFTEN_EDITED, "data: {colour: drifted}"));
        model.damage(edge, deleted);
        settle("on %s, change %s and delete %s".formatted(edge, OFTEN_EDITED, deleted));
    }

    private void approve(boolean setsWindowsAside) {
        model.approve(setsWindowsAside);
        request("Approve, wave: 2" + (setsWindowsAside ? ", now: true" : ""));
    }

    private void undo() {
        List<Integer> targets = model.undoTargets();
        boolean namesTarget = random.oneIn(3);
        int target = namesTarget ? random.pick(targets) : Collections.max(targets);
        model.undo(target);
        request("Undo" + (namesTarget ? ", to: " + target : ""));
    }

    private void endUndo(boolean resumes) {
        if (resumes) {
            model.resume();
            request("Resume");
        } else {
            changeAtRandom();
        }
    }

    private void request(String action) {
        String yaml = "spec: {policy: %s, revision: %d, action: %s}".formatted(NAME, model.present(), action);
        apply(RevisionModel.REQUESTS.named(roundName + "-" + steps.size()), yaml);
        settle("request " + yaml);
    }

    private void apply(ObjectRef ref, String yaml) {
        writes.add(new Write(Write.Verb.APPLY, StepGenerator.HUB, ref, yaml));
    }

    private void delete(String cluster, ObjectRef ref) {
        writes.add(new Write(Write.Verb.DELETE, cluster, ref, ""));
    }

    private void settle(String what) {
        expect(what, model.settle());
    }

    private void expect(String what, ExpectedRevisions expected) {
        steps.add(new TestStep.RevisionStep(what, List.copyOf(writes), expected));
        writes.clear();
    }
}
