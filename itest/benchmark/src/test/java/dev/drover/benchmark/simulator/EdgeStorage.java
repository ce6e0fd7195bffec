package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stores the objects of one simulated edge. Only that edge's event loop may call it. */
final class EdgeStorage {
    private final Map<SimulatedResource, ResourceStore> stores = new HashMap<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final List<Predicate<EdgeStorage>> waits = new ArrayList<>();
    /** No object may have version 1, since a create names that as its precondition. */
    private long version = 100;

    ResourceStore store(SimulatedResource type) {
        return stores.computeIfAbsent(type, unused -> new ResourceStore());
    }

    long version() {
        return version;
    }

    @Nullable
    StoredObject find(RequestPath address) {
        return store(address.type()).get(address);
    }

    StoredObject require(RequestPath address) {
        StoredObject found = find(address);
        if (found == null) {
            throw StatusException.notFound(address);
        }
        return found;
    }

    /** Counts the objects in a namespace. */
    int size(String namespace) {
        return sizes.getOrDefault(namespace, 0);
    }

    StoredObject put(RequestPath address, ObjectNode object) {
        return record(StoredObject.of(address, ++version, object), false);
    }

    /** Deletes an object. Deleting a Namespace deletes its contents at once. */
    void remove(StoredObject object) {
        RequestPath address = object.address();
        if (address.type().equals(SimulatedResource.NAMESPACE)) {
            stores.values().stream()
                    .flatMap(store -> store.after("").stream())
                    .filter(each -> each.address().namespace().equals(address.name()))
                    .toList()
                    .forEach(this::remove);
        }
        record(StoredObject.of(address, ++version, object.tree()), true);
    }

    private StoredObject record(StoredObject object, boolean isDeletion) {
        ResourceStore.Change change = store(object.address().type()).record(object, isDeletion);
        if (isDeletion || change.before() == null) {
            sizes.merge(object.address().namespace(), isDeletion ? -1 : 1, Integer::sum);
        }
        waits.removeIf(wait -> wait.test(this));
        return object;
    }

    /** Completes at the first moment that the condition holds. */
    Future<Void> when(Predicate<EdgeStorage> condition) {
        Promise<Void> met = Promise.promise();
        Predicate<EdgeStorage> wait = storage -> condition.test(storage) && met.tryComplete();
        if (!wait.test(this)) {
            waits.add(wait);
        }
        return met.future();
    }
}
