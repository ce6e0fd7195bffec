package dev.drover.itest.convergence;

import dev.drover.itest.Ref;
import dev.drover.itest.convergence.Move.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Draws changes to the hub, and keeps the world that they lead to. A draw is empty if it has nothing to act on. */
final class Changes {
    private final Dice dice;
    private final Items items;
    private final Policies policies;

    /** A Namespace takes seconds to go, so its name stays unused until the next checkpoint. */
    private final Set<Ref> terminating = new HashSet<>();

    private World world;
    private int serial;

    Changes(Dice dice, List<String> edges) {
        this.dice = dice;
        this.items = new Items(dice);
        this.policies = new Policies(dice, edges);
        this.world = World.of(edges);
    }

    World world() {
        return world;
    }

    int lastStep() {
        return serial;
    }

    Move.Restore restore(World backup) {
        // A Namespace that was terminating when the backup was taken does so again.
        Items.NAMESPACES.stream()
                .map(Ref::ofNamespace)
                .filter(ref -> !backup.items().containsKey(ref))
                .forEach(terminating::add);
        world = backup;
        return new Move.Restore(backup);
    }

    void settled() {
        terminating.clear();
    }

    /** Missing Namespaces come first. */
    Optional<Change> create() {
        Predicate<Ref> isFree =
                ref -> !world.items().containsKey(ref) && !terminating.contains(Ref.ofNamespace(Rule.home(ref)));
        return any(Items.NAMESPACES.stream()
                        .map(Ref::ofNamespace)
                        .filter(isFree)
                        .toList())
                .or(() -> any(Items.names().stream().filter(isFree).toList()))
                .map(ref -> put("create", items.draw(ref, ++serial, serial)));
    }

    Optional<Change> edit() {
        return anyItem(item -> true).map(item -> put("edit", items.draw(item.ref(), item.born(), ++serial)));
    }

    Optional<Change> relabel() {
        return anyItem(item -> true).map(item -> put("relabel", items.relabel(item)));
    }

    Optional<Change> relabelNamespace() {
        return anyItem(Changes::isNamespace).map(item -> put("relabel", items.relabel(item)));
    }

    Optional<Change> delete() {
        return anyItem(item -> !isNamespace(item)).map(item -> through("delete " + item.ref(), world.without(item)));
    }

    /** Leaves the hub with no object of one kind, so that nothing there tells Drover to look for its copies. */
    Optional<Change> deleteKind() {
        return anyItem(item -> !isNamespace(item) && item.sort() != Sort.JOB).map(drawn -> {
            List<World> states = new ArrayList<>();
            for (Item item : world.items().values()) {
                if (item.sort() == drawn.sort()) {
                    states.add((states.isEmpty() ? world : states.get(states.size() - 1)).without(item));
                }
            }
            return through("delete every " + drawn.sort().kind, states.toArray(World[]::new));
        });
    }

    Optional<Change> deleteNamespace() {
        return anyItem(Changes::isNamespace).map(item -> {
            terminating.add(item.ref());
            return through("delete " + item.ref(), world.without(item));
        });
    }

    Optional<Change> recreate() {
        return anyItem(item -> !isNamespace(item)).map(old -> {
            Item item = items.draw(old.ref(), ++serial, serial);
            return through("delete and create " + describe(item), world.without(old), world.with(item));
        });
    }

    /** One name always stays free, for a rename. */
    Optional<Change> createPolicy() {
        return freeName()
                .filter(name -> world.policies().size() < Policies.NAMES.size() - 1)
                .map(name -> put("create", policies.draw(name, ++serial)));
    }

    /** A policy of all that is in two of the Namespaces, on every edge. */
    Change createBroadPolicy() {
        Rule rule = new Rule(List.of(), Items.NAMESPACES.subList(1, 3), List.of(), Optional.empty(), Optional.empty());
        Policy.Reach reach = new Policy.Reach(Selector.ALL, Policy.EVERY, false, false, false);
        return put(
                "create",
                new Policy(freeName().orElseThrow(), ++serial, reach, List.of(rule), Policy.Terms.PLAIN, Staging.NONE));
    }

    Optional<Change> editPolicy() {
        return anyPolicy().map(policy -> put("edit", policies.edit(policy)));
    }

    Optional<Change> deletePolicy() {
        return anyPolicy().map(policy -> through("delete policy " + policy.name(), world.without(policy)));
    }

    Optional<Change> renamePolicy(boolean deletesFirst) {
        return anyPolicy().map(old -> {
            Policy renamed = new Policy(
                    freeName().orElseThrow(), ++serial, old.reach(), old.rules(), old.terms(), old.staging());
            return through(
                    "rename policy %s to %s, %s first"
                            .formatted(old.name(), renamed.name(), deletesFirst ? "deleting" : "creating"),
                    deletesFirst ? world.without(old) : world.with(renamed),
                    world.without(old).with(renamed));
        });
    }

    Optional<Change> relabelEdge() {
        Edge old = dice.pick(world.edges().values());
        String region = Policies.REGIONS.get(1 - Policies.REGIONS.indexOf(old.region()));
        return put(old.with(region, old.weight(), old.values()));
    }

    Optional<Change> reweighEdge() {
        Edge old = dice.pick(world.edges().values());
        return put(old.with(old.region(), old.weight() < 8 ? old.weight() * 8 : old.weight() / 8, old.values()));
    }

    Optional<Change> changeValues() {
        Edge old = dice.pick(world.edges().values());
        return put(old.with(old.region(), old.weight(), dice.oneIn(4) ? "" : dice.pick(Edge.VALUES)));
    }

    Optional<Change> toggleCordon() {
        Edge old = toToggle(Edge::isCordoned);
        return put(old.with(!old.isCordoned(), old.isDraining(), old.isSuspended()));
    }

    Optional<Change> toggleDrain() {
        Edge old = toToggle(Edge::isDraining);
        return put(old.with(old.isCordoned(), !old.isDraining(), old.isSuspended()));
    }

    Optional<Change> toggleSuspend() {
        Edge old = toToggle(Edge::isSuspended);
        return put(old.with(old.isCordoned(), old.isDraining(), !old.isSuspended()));
    }

    /** Mostly one that has the flag, so that most edges are in service most of the time. */
    private Edge toToggle(Function<Edge, Boolean> flag) {
        Edge drawn = dice.pick(world.edges().values());
        Edge flagged =
                world.edges().values().stream().max(Comparator.comparing(flag)).orElseThrow();
        return flag.apply(flagged) && !dice.oneIn(5) ? flagged : drawn;
    }

    private static boolean isNamespace(Item item) {
        return item.sort() == Sort.NAMESPACE;
    }

    private Optional<Item> anyItem(Predicate<Item> test) {
        return any(world.items().values().stream().filter(test).toList());
    }

    private Optional<Policy> anyPolicy() {
        return any(List.copyOf(world.policies().values()));
    }

    private Optional<String> freeName() {
        return any(Policies.NAMES.stream()
                .filter(name -> !world.policies().containsKey(name))
                .toList());
    }

    private <T> Optional<T> any(List<T> candidates) {
        return candidates.isEmpty() ? Optional.empty() : Optional.of(dice.pick(candidates));
    }

    private Change put(String verb, Item item) {
        return through(verb + " " + describe(item), world.with(item));
    }

    private Change put(String verb, Policy policy) {
        return through(verb + " policy " + policy.name() + " " + policy.yaml(), world.with(policy));
    }

    private Optional<Change> put(Edge edge) {
        return Optional.of(through("set " + edge.name() + " " + edge.yaml(), world.with(edge)));
    }

    private static String describe(Item item) {
        return item.ref() + " " + item.body().path("metadata");
    }

    private Change through(String what, World... states) {
        world = states[states.length - 1];
        return new Change(what, List.of(states));
    }
}
