package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.ModelRollout;
import dev.drover.itest.convergence.model.ModelRule;
import dev.drover.itest.convergence.model.ModelSelector;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.Change;
import dev.drover.itest.support.ObjectRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Generates changes to the hub, and keeps the {@link HubModel} that they lead to. A method returns no step if it has
 * nothing to act on.
 */
final class HubChangeGenerator {
    private final SeededRandom random;
    private final ObjectGenerator objects;
    private final PolicyGenerator policies;

    /** A Namespace takes seconds to go, so its name stays unused until the next checkpoint. */
    private final Set<ObjectRef> terminating = new HashSet<>();

    private HubModel model;
    private int serial;

    HubChangeGenerator(SeededRandom random, SeededRandom ofWindows, List<String> edges) {
        this.random = random;
        this.objects = new ObjectGenerator(random);
        this.policies = new PolicyGenerator(random, ofWindows, edges);
        this.model = HubModel.of(edges);
    }

    HubModel model() {
        return model;
    }

    int lastStep() {
        return serial;
    }

    TestStep.Restore restore(HubModel backup) {
        // A Namespace that was terminating when the backup was taken does so again.
        ObjectGenerator.NAMESPACES.stream()
                .map(ObjectRef::ofNamespace)
                .filter(ref -> !backup.objects().containsKey(ref))
                .forEach(terminating::add);
        model = backup;
        return new TestStep.Restore(backup);
    }

    void settled() {
        terminating.clear();
    }

    /** Creates an object, and prefers a missing Namespace to any other. */
    Optional<Change> create() {
        Predicate<ObjectRef> isFree = ref -> !model.objects().containsKey(ref)
                && !terminating.contains(ObjectRef.ofNamespace(ModelRule.namespaceOf(ref)));
        return any(ObjectGenerator.NAMESPACES.stream()
                        .map(ObjectRef::ofNamespace)
                        .filter(isFree)
                        .toList())
                .or(() -> any(ObjectGenerator.names().stream().filter(isFree).toList()))
                .map(ref -> put("create", objects.generate(ref, ++serial, serial)));
    }

    Optional<Change> edit() {
        return anyObject(hubObject -> true)
                .map(hubObject -> put("edit", objects.generate(hubObject.ref(), hubObject.createdAtStep(), ++serial)));
    }

    Optional<Change> relabel() {
        return anyObject(hubObject -> true).map(hubObject -> put("relabel", objects.relabel(hubObject)));
    }

    Optional<Change> relabelNamespace() {
        return anyObject(HubChangeGenerator::isNamespace).map(hubObject -> put("relabel", objects.relabel(hubObject)));
    }

    Optional<Change> delete() {
        return anyObject(hubObject -> !isNamespace(hubObject))
                .map(hubObject -> through("delete " + hubObject.ref(), model.without(hubObject)));
    }

    /** Leaves the hub with no object of one kind, so that nothing there tells Drover to look for its copies. */
    Optional<Change> deleteKind() {
        return anyObject(hubObject -> !isNamespace(hubObject) && hubObject.kind() != TestKind.JOB)
                .map(drawn -> {
                    List<HubModel> states = new ArrayList<>();
                    for (ModelObject hubObject : model.objects().values()) {
                        if (hubObject.kind() == drawn.kind()) {
                            states.add((states.isEmpty() ? model : states.get(states.size() - 1)).without(hubObject));
                        }
                    }
                    return through("delete every " + drawn.kind().kindName, states.toArray(HubModel[]::new));
                });
    }

    Optional<Change> deleteNamespace() {
        return anyObject(HubChangeGenerator::isNamespace).map(hubObject -> {
            terminating.add(hubObject.ref());
            return through("delete " + hubObject.ref(), model.without(hubObject));
        });
    }

    Optional<Change> recreate() {
        return anyObject(hubObject -> !isNamespace(hubObject)).map(old -> {
            ModelObject hubObject = objects.generate(old.ref(), ++serial, serial);
            return through("delete and create " + describe(hubObject), model.without(old), model.with(hubObject));
        });
    }

    /** Always leaves one name free, for a rename. */
    Optional<Change> createPolicy() {
        return freeName()
                .filter(name -> model.policies().size() < PolicyGenerator.NAMES.size() - 1)
                .map(name -> put("create", policies.generate(name, ++serial)));
    }

    /** Creates a policy that sends all that is in two of the Namespaces to every edge. */
    Change createBroadPolicy() {
        ModelRule rule = new ModelRule(
                List.of(), ObjectGenerator.NAMESPACES.subList(1, 3), List.of(), Optional.empty(), Optional.empty());
        ModelPolicy.ClusterChoice clusterChoice =
                new ModelPolicy.ClusterChoice(ModelSelector.ALL, ModelPolicy.EVERY, false, false, false);
        return put(
                "create",
                new ModelPolicy(
                        freeName().orElseThrow(),
                        ++serial,
                        clusterChoice,
                        List.of(rule),
                        ModelPolicy.Options.PLAIN,
                        ModelRollout.NONE));
    }

    Optional<Change> editPolicy() {
        return anyPolicy().map(policy -> put("edit", policies.edit(policy)));
    }

    Optional<Change> deletePolicy() {
        return anyPolicy().map(policy -> through("delete policy " + policy.name(), model.without(policy)));
    }

    Optional<Change> renamePolicy(boolean deletesFirst) {
        return anyPolicy().map(old -> {
            ModelPolicy renamed = new ModelPolicy(
                    freeName().orElseThrow(), ++serial, old.clusterChoice(), old.rules(), old.options(), old.rollout());
            return through(
                    "rename policy %s to %s, %s first"
                            .formatted(old.name(), renamed.name(), deletesFirst ? "deleting" : "creating"),
                    deletesFirst ? model.without(old) : model.with(renamed),
                    model.without(old).with(renamed));
        });
    }

    Optional<Change> relabelEdge() {
        ModelEdge old = random.pick(model.edges().values());
        String region = PolicyGenerator.REGIONS.get(1 - PolicyGenerator.REGIONS.indexOf(old.region()));
        return put(old.with(region, old.weight(), old.values()));
    }

    Optional<Change> reweighEdge() {
        ModelEdge old = random.pick(model.edges().values());
        return put(old.with(old.region(), old.weight() < 8 ? old.weight() * 8 : old.weight() / 8, old.values()));
    }

    Optional<Change> changeValues() {
        ModelEdge old = random.pick(model.edges().values());
        return put(old.with(old.region(), old.weight(), random.oneIn(4) ? "" : random.pick(ModelEdge.VALUES)));
    }

    Optional<Change> toggleCordon() {
        ModelEdge old = toToggle(ModelEdge::isCordoned);
        return put(old.with(!old.isCordoned(), old.isDraining(), old.isSuspended()));
    }

    Optional<Change> toggleDrain() {
        ModelEdge old = toToggle(ModelEdge::isDraining);
        return put(old.with(old.isCordoned(), !old.isDraining(), old.isSuspended()));
    }

    Optional<Change> toggleSuspend() {
        ModelEdge old = toToggle(ModelEdge::isSuspended);
        return put(old.with(old.isCordoned(), old.isDraining(), !old.isSuspended()));
    }

    Change toggleWindow(String edge) {
        ModelEdge old = model.edges().get(edge);
        return put(old.withWindow(!old.isInWindow())).orElseThrow();
    }

    /** Ends every cordon, drain and suspension of an edge, and opens every window. */
    List<Change> putEdgesInService() {
        List<Change> steps = new ArrayList<>();
        for (ModelEdge old : model.edges().values()) {
            ModelEdge inService = old.with(false, false, false).withWindow(true);
            if (!inService.equals(old)) {
                put(inService).ifPresent(steps::add);
            }
        }
        return steps;
    }

    /** Mostly picks an edge that has the flag, so that most edges are in service most of the time. */
    private ModelEdge toToggle(Function<ModelEdge, Boolean> flag) {
        ModelEdge drawn = random.pick(model.edges().values());
        ModelEdge flagged =
                model.edges().values().stream().max(Comparator.comparing(flag)).orElseThrow();
        return flag.apply(flagged) && !random.oneIn(5) ? flagged : drawn;
    }

    private static boolean isNamespace(ModelObject hubObject) {
        return hubObject.kind() == TestKind.NAMESPACE;
    }

    private Optional<ModelObject> anyObject(Predicate<ModelObject> test) {
        return any(model.objects().values().stream().filter(test).toList());
    }

    private Optional<ModelPolicy> anyPolicy() {
        return any(List.copyOf(model.policies().values()));
    }

    private Optional<String> freeName() {
        return any(PolicyGenerator.NAMES.stream()
                .filter(name -> !model.policies().containsKey(name))
                .toList());
    }

    private <T> Optional<T> any(List<T> candidates) {
        return candidates.isEmpty() ? Optional.empty() : Optional.of(random.pick(candidates));
    }

    private Change put(String verb, ModelObject hubObject) {
        return through(verb + " " + describe(hubObject), model.with(hubObject));
    }

    private Change put(String verb, ModelPolicy policy) {
        return through(verb + " policy " + policy.name() + " " + policy.yaml(), model.with(policy));
    }

    private Optional<Change> put(ModelEdge edge) {
        return Optional.of(through("set " + edge.name() + " " + edge.yaml(), model.with(edge)));
    }

    private static String describe(ModelObject hubObject) {
        return hubObject.ref() + " " + hubObject.body().path("metadata");
    }

    private Change through(String what, HubModel... states) {
        model = states[states.length - 1];
        return new Change(what, List.of(states));
    }
}
