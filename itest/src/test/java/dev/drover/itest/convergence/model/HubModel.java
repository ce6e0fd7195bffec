package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.generator.ObjectGenerator;
import dev.drover.itest.support.ObjectRef;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** All that the test has put on the hub, at one moment. It never changes, and is sorted for the seed's sake. */
public record HubModel(
        SortedMap<ObjectRef, ModelObject> items,
        SortedMap<String, ModelPolicy> policies,
        SortedMap<String, ModelEdge> edges) {
    public static HubModel of(List<String> edgeNames) {
        HubModel world = new HubModel(
                new TreeMap<>(Comparator.comparing(ObjectRef::toString)), new TreeMap<>(), new TreeMap<>());
        edgeNames.forEach(name -> world.edges.put(name, ModelEdge.joined(name, edgeNames.indexOf(name))));
        return world;
    }

    public HubModel with(ModelObject item) {
        return changed(next -> next.items.put(item.ref(), item));
    }

    public HubModel with(ModelPolicy policy) {
        return changed(next -> next.policies.put(policy.name(), policy));
    }

    public HubModel with(ModelEdge edge) {
        return changed(next -> next.edges.put(edge.name(), edge));
    }

    /** A Namespace takes its contents with it. */
    public HubModel without(ModelObject item) {
        return changed(next -> next.items
                .keySet()
                .removeIf(ref -> ref.equals(item.ref())
                        || ObjectRef.ofNamespace(ref.namespace()).equals(item.ref())));
    }

    public HubModel without(ModelPolicy policy) {
        return changed(next -> next.policies.remove(policy.name()));
    }

    public boolean selects(ModelPolicy policy, ModelObject item) {
        return policy.selects(
                item, homeLabels(item), Optional.ofNullable(items.get(ObjectGenerator.workloadBeside(item))));
    }

    public JsonNode homeLabels(ModelObject item) {
        return items.getOrDefault(ObjectRef.ofNamespace(ModelRule.home(item.ref())), item)
                .labels();
    }

    public List<ModelObject> selectedBy(ModelPolicy policy) {
        return items.values().stream().filter(item -> selects(policy, item)).toList();
    }

    private HubModel changed(Consumer<HubModel> change) {
        HubModel next = new HubModel(new TreeMap<>(items), new TreeMap<>(policies), new TreeMap<>(edges));
        change.accept(next);
        return next;
    }
}
