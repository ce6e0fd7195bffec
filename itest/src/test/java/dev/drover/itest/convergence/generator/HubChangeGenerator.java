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

/** Draws changes to the hub, and keeps the world that they lead to. A draw is empty if it has nothing to act on. */
final class HubChangeGenerator {
    private final SeededRandom dice;
    private final ObjectGenerator items;
    private final PolicyGenerator policies;

    /** A Namespace takes seconds to go, so its name stays unused until the next checkpoint. */
    private final Set<ObjectRef> terminating = new HashSet<>();

    private HubModel world;
    private int serial;

    HubChangeGenerator(SeededRandom dice, List<String> edges) {
        this.dice = dice;
        this.items = new ObjectGenerator(dice);
        this.policies = new PolicyGenerator(dice, edges);
        this.world = HubModel.of(edges);
    }

    HubModel world() {
        return world;
    }

    int lastStep() {
        return serial;
    }

    TestStep.Restore restore(HubModel backup) {
        // A Namespace that was terminating when the backup was taken does so again.
        ObjectGenerator.NAMESPACES.stream()
                .map(ObjectRef::ofNamespace)
                .filter(ref -> !backup.items().containsKey(ref))
                .forEach(terminating::add);
        world = backup;
        return new TestStep.Restore(backup);
    }

    void settled() {
        terminating.clear();
    }

    /** Missing Namespaces come first. */
    Optional<Change> create() {
        Predicate<ObjectRef> isFree = ref ->
                !world.items().containsKey(ref) && !terminating.contains(ObjectRef.ofNamespace(ModelRule.home(ref)));
        return any(ObjectGenerator.NAMESPACES.stream()
                        .map(ObjectRef::ofNamespace)
                        .filter(isFree)
                        .toList())
                .or(() -> any(ObjectGenerator.names().stream().filter(isFree).toList()))
                .map(ref -> put("create", items.draw(ref, ++serial, serial)));
    }

    Optional<Change> edit() {
        return anyItem(item -> true).map(item -> put("edit", items.draw(item.ref(), item.born(), ++serial)));
    }

    Optional<Change> relabel() {
        return anyItem(item -> true).map(item -> put("relabel", items.relabel(item)));
    }

    Optional<Change> relabelNamespace() {
        return anyItem(HubChangeGenerator::isNamespace).map(item -> put("relabel", items.relabel(item)));
    }

    Optional<Change> delete() {
        return anyItem(item -> !isNamespace(item)).map(item -> through("delete " + item.ref(), world.without(item)));
    }

    /** Leaves the hub with no object of one kind, so that nothing there tells Drover to look for its copies. */
    Optional<Change> deleteKind() {
        return anyItem(item -> !isNamespace(item) && item.sort() != TestKind.JOB)
                .map(drawn -> {
                    List<HubModel> states = new ArrayList<>();
                    for (ModelObject item : world.items().values()) {
                        if (item.sort() == drawn.sort()) {
                            states.add((states.isEmpty() ? world : states.get(states.size() - 1)).without(item));
                        }
                    }
                    return through("delete every " + drawn.sort().kind, states.toArray(HubModel[]::new));
                });
    }

    Optional<Change> deleteNamespace() {
        return anyItem(HubChangeGenerator::isNamespace).map(item -> {
            terminating.add(item.ref());
            return through("delete " + item.ref(), world.without(item));
        });
    }

    Optional<Change> recreate() {
        return anyItem(item -> !isNamespace(item)).map(old -> {
            ModelObject item = items.draw(old.ref(), ++serial, serial);
            return through("delete and create " + describe(item), world.without(old), world.with(item));
        });
    }

    /** One name always stays free, for a rename. */
    Optional<Change> createPolicy() {
        return freeName()
                .filter(name -> world.policies().size() < PolicyGenerator.NAMES.size() - 1)
                .map(name -> put("create", policies.draw(name, ++serial)));
    }

    /** A policy of all that is in two of the Namespaces, on every edge. */
    Change createBroadPolicy() {
        ModelRule rule = new ModelRule(
                List.of(), ObjectGenerator.NAMESPACES.subList(1, 3), List.of(), Optional.empty(), Optional.empty());
        ModelPolicy.Reach reach = new ModelPolicy.Reach(ModelSelector.ALL, ModelPolicy.EVERY, false, false, false);
        return put(
                "create",
                new ModelPolicy(
                        freeName().orElseThrow(),
                        ++serial,
                        reach,
                        List.of(rule),
                        ModelPolicy.Terms.PLAIN,
                        ModelRollout.NONE));
    }

    Optional<Change> editPolicy() {
        return anyPolicy().map(policy -> put("edit", policies.edit(policy)));
    }

    Optional<Change> deletePolicy() {
        return anyPolicy().map(policy -> through("delete policy " + policy.name(), world.without(policy)));
    }

    Optional<Change> renamePolicy(boolean deletesFirst) {
        return anyPolicy().map(old -> {
            ModelPolicy renamed = new ModelPolicy(
                    freeName().orElseThrow(), ++serial, old.reach(), old.rules(), old.terms(), old.staging());
            return through(
                    "rename policy %s to %s, %s first"
                            .formatted(old.name(), renamed.name(), deletesFirst ? "deleting" : "creating"),
                    deletesFirst ? world.without(old) : world.with(renamed),
                    world.without(old).with(renamed));
        });
    }

    Optional<Change> relabelEdge() {
        ModelEdge old = dice.pick(world.edges().values());
        String region = PolicyGenerator.REGIONS.get(1 - PolicyGenerator.REGIONS.indexOf(old.region()));
        return put(old.with(region, old.weight(), old.values()));
    }

    Optional<Change> reweighEdge() {
        ModelEdge old = dice.pick(world.edges().values());
        return put(old.with(old.region(), old.weight() < 8 ? old.weight() * 8 : old.weight() / 8, old.values()));
    }

    Optional<Change> changeValues() {
        ModelEdge old = dice.pick(world.edges().values());
        return put(old.with(old.region(), old.weight(), dice.oneIn(4) ? "" : dice.pick(ModelEdge.VALUES)));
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

    /** Mostly one that has the flag, so that most edges are in service most of the time. */
    private ModelEdge toToggle(Function<ModelEdge, Boolean> flag) {
        ModelEdge drawn = dice.pick(world.edges().values());
        ModelEdge flagged =
                world.edges().values().stream().max(Comparator.comparing(flag)).orElseThrow();
        return flag.apply(flagged) && !dice.oneIn(5) ? flagged : drawn;
    }

    private static boolean isNamespace(ModelObject item) {
        return item.sort() == TestKind.NAMESPACE;
    }

    private Optional<ModelObject> anyItem(Predicate<ModelObject> test) {
        return any(world.items().values().stream().filter(test).toList());
    }

    private Optional<ModelPolicy> anyPolicy() {
        return any(List.copyOf(world.policies().values()));
    }

    private Optional<String> freeName() {
        return any(PolicyGenerator.NAMES.stream()
                .filter(name -> !world.policies().containsKey(name))
                .toList());
    }

    private <T> Optional<T> any(List<T> candidates) {
        return candidates.isEmpty() ? Optional.empty() : Optional.of(dice.pick(candidates));
    }

    private Change put(String verb, ModelObject item) {
        return through(verb + " " + describe(item), world.with(item));
    }

    private Change put(String verb, ModelPolicy policy) {
        return through(verb + " policy " + policy.name() + " " + policy.yaml(), world.with(policy));
    }

    private Optional<Change> put(ModelEdge edge) {
        return Optional.of(through("set " + edge.name() + " " + edge.yaml(), world.with(edge)));
    }

    private static String describe(ModelObject item) {
        return item.ref() + " " + item.body().path("metadata");
    }

    private Change through(String what, HubModel... states) {
        world = states[states.length - 1];
        return new Change(what, List.of(states));
    }
}
