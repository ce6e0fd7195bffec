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

/** All that one simulated edge holds. Only that edge's event loop touches it. */
final class EdgeStorage {
    private final Map<SimulatedResource, ResourceStore> shelves = new HashMap<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final List<Predicate<EdgeStorage>> waits = new ArrayList<>();
    /** No object may have version 1, since a create names that as its precondition. */
    private long version = 100;

    ResourceStore shelf(SimulatedResource type) {
        return shelves.computeIfAbsent(type, unused -> new ResourceStore());
    }

    long version() {
        return version;
    }

    @Nullable
    StoredObject find(RequestPath address) {
        return shelf(address.type()).get(address);
    }

    StoredObject require(RequestPath address) {
        StoredObject found = find(address);
        if (found == null) {
            throw StatusException.absent(address);
        }
        return found;
    }

    /** How many objects a namespace holds. */
    int size(String namespace) {
        return sizes.getOrDefault(namespace, 0);
    }

    StoredObject put(RequestPath address, ObjectNode object) {
        return record(StoredObject.of(address, ++version, object), false);
    }

    /** A Namespace takes its contents with it at once. */
    void remove(StoredObject object) {
        RequestPath address = object.address();
        if (address.type().equals(SimulatedResource.NAMESPACE)) {
            shelves.values().stream()
                    .flatMap(shelf -> shelf.after("").stream())
                    .filter(each -> each.address().namespace().equals(address.name()))
                    .toList()
                    .forEach(this::remove);
        }
        record(StoredObject.of(address, ++version, object.tree()), true);
    }

    private StoredObject record(StoredObject object, boolean isDeletion) {
        ResourceStore.Change change = shelf(object.address().type()).record(object, isDeletion);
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
