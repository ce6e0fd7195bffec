package dev.drover.itest.scale;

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
final class Storage {
    private final Map<Type, Shelf> shelves = new HashMap<>();
    private final Map<String, Integer> sizes = new HashMap<>();
    private final List<Predicate<Storage>> waits = new ArrayList<>();
    /** No object may have version 1, since a create names that as its precondition. */
    private long version = 100;

    Shelf shelf(Type type) {
        return shelves.computeIfAbsent(type, unused -> new Shelf());
    }

    long version() {
        return version;
    }

    @Nullable
    Stored find(Address address) {
        return shelf(address.type()).get(address);
    }

    Stored require(Address address) {
        Stored found = find(address);
        if (found == null) {
            throw Refusal.absent(address);
        }
        return found;
    }

    /** How many objects a namespace holds. */
    int size(String namespace) {
        return sizes.getOrDefault(namespace, 0);
    }

    Stored put(Address address, ObjectNode object) {
        return record(Stored.of(address, ++version, object), false);
    }

    /** A Namespace takes its contents with it at once. */
    void remove(Stored object) {
        Address address = object.address();
        if (address.type().equals(Type.NAMESPACE)) {
            shelves.values().stream()
                    .flatMap(shelf -> shelf.after("").stream())
                    .filter(each -> each.address().namespace().equals(address.name()))
                    .toList()
                    .forEach(this::remove);
        }
        record(Stored.of(address, ++version, object.tree()), true);
    }

    private Stored record(Stored object, boolean isDeletion) {
        Shelf.Change change = shelf(object.address().type()).record(object, isDeletion);
        if (isDeletion || change.before() == null) {
            sizes.merge(object.address().namespace(), isDeletion ? -1 : 1, Integer::sum);
        }
        waits.removeIf(wait -> wait.test(this));
        return object;
    }

    /** Completes at the first moment that the condition holds. */
    Future<Void> when(Predicate<Storage> condition) {
        Promise<Void> met = Promise.promise();
        Predicate<Storage> wait = storage -> condition.test(storage) && met.tryComplete();
        if (!wait.test(this)) {
            waits.add(wait);
        }
        return met.future();
    }
}
