package dev.drover.itest.convergence;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.Ref;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** All that the test has put on the hub, at one moment. It never changes, and is sorted for the seed's sake. */
record World(SortedMap<Ref, Item> items, SortedMap<String, Policy> policies, SortedMap<String, Edge> edges) {
    static World of(List<String> edgeNames) {
        World world = new World(new TreeMap<>(Comparator.comparing(Ref::toString)), new TreeMap<>(), new TreeMap<>());
        edgeNames.forEach(name -> world.edges.put(name, Edge.joined(name, edgeNames.indexOf(name))));
        return world;
    }

    World with(Item item) {
        return changed(next -> next.items.put(item.ref(), item));
    }

    World with(Policy policy) {
        return changed(next -> next.policies.put(policy.name(), policy));
    }

    World with(Edge edge) {
        return changed(next -> next.edges.put(edge.name(), edge));
    }

    /** A Namespace takes its contents with it. */
    World without(Item item) {
        return changed(next -> next.items
                .keySet()
                .removeIf(ref -> ref.equals(item.ref())
                        || Ref.ofNamespace(ref.namespace()).equals(item.ref())));
    }

    World without(Policy policy) {
        return changed(next -> next.policies.remove(policy.name()));
    }

    boolean selects(Policy policy, Item item) {
        return policy.selects(item, homeLabels(item), Optional.ofNullable(items.get(Items.workloadBeside(item))));
    }

    JsonNode homeLabels(Item item) {
        return items.getOrDefault(Ref.ofNamespace(Rule.home(item.ref())), item).labels();
    }

    List<Item> selectedBy(Policy policy) {
        return items.values().stream().filter(item -> selects(policy, item)).toList();
    }

    private World changed(Consumer<World> change) {
        World next = new World(new TreeMap<>(items), new TreeMap<>(policies), new TreeMap<>(edges));
        change.accept(next);
        return next;
    }
}
