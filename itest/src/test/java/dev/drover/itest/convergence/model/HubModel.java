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

/**
 * An immutable model of all that the test has put on the hub at one moment. Its maps are sorted, so that a seed always
 * gives the same steps.
 */
public record HubModel(
        SortedMap<ObjectRef, ModelObject> objects,
        SortedMap<String, ModelPolicy> policies,
        SortedMap<String, ModelEdge> edges) {
    public static HubModel of(List<String> edgeNames) {
        HubModel model = new HubModel(
                new TreeMap<>(Comparator.comparing(ObjectRef::toString)), new TreeMap<>(), new TreeMap<>());
        edgeNames.forEach(name -> model.edges.put(name, ModelEdge.joined(name, edgeNames.indexOf(name))));
        return model;
    }

    public HubModel with(ModelObject hubObject) {
        return changed(next -> next.objects.put(hubObject.ref(), hubObject));
    }

    public HubModel with(ModelPolicy policy) {
        return changed(next -> next.policies.put(policy.name(), policy));
    }

    public HubModel with(ModelEdge edge) {
        return changed(next -> next.edges.put(edge.name(), edge));
    }

    /** Removing a Namespace removes its contents too. */
    public HubModel without(ModelObject hubObject) {
        return changed(next -> next.objects
                .keySet()
                .removeIf(ref -> ref.equals(hubObject.ref())
                        || ObjectRef.ofNamespace(ref.namespace()).equals(hubObject.ref())));
    }

    public HubModel without(ModelPolicy policy) {
        return changed(next -> next.policies.remove(policy.name()));
    }

    public boolean selects(ModelPolicy policy, ModelObject hubObject) {
        return policy.selects(
                hubObject,
                namespaceLabels(hubObject),
                Optional.ofNullable(objects.get(ObjectGenerator.workloadBeside(hubObject))));
    }

    public JsonNode namespaceLabels(ModelObject hubObject) {
        return objects.getOrDefault(ObjectRef.ofNamespace(ModelRule.namespaceOf(hubObject.ref())), hubObject)
                .labels();
    }

    public List<ModelObject> selectedBy(ModelPolicy policy) {
        return objects.values().stream()
                .filter(hubObject -> selects(policy, hubObject))
                .toList();
    }

    private HubModel changed(Consumer<HubModel> change) {
        HubModel next = new HubModel(new TreeMap<>(objects), new TreeMap<>(policies), new TreeMap<>(edges));
        change.accept(next);
        return next;
    }
}
