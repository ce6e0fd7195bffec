package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The writes of a simulated edge, with a real server's preconditions. An object has one writer beside its controller,
 * so an apply replaces all but what that controller sets, and no two managers ever conflict.
 */
final class Writer {
    private static final List<String> SERVER_SET =
            List.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");

    private final Storage storage;
    private final Rollouts rollouts;

    Writer(Storage storage, Rollouts rollouts) {
        this.storage = storage;
        this.rollouts = rollouts;
    }

    Stored apply(Address address, String manager, ObjectNode body) {
        Stored current = storage.find(address);
        if (current != null) {
            return change(current, current.tree(), body, manager, "Apply", FieldSets.of(body));
        }
        if (body.path("metadata").has("uid")) {
            throw Refusal.conflict(address, "UID");
        }
        return insert(address, body, manager, "Apply");
    }

    Stored create(Address collection, String manager, ObjectNode body) {
        String name = body.at("/metadata/name").asText();
        Address address = new Address(collection.type(), collection.namespace(), name);
        if (storage.find(address) != null) {
            throw Refusal.taken(address);
        }
        return insert(address, body, manager, "Update");
    }

    Stored update(Address address, String manager, ObjectNode body) {
        Stored current = storage.require(address);
        return change(current, current.tree(), body, manager, "Update", FieldSets.of(body));
    }

    Stored mergePatch(Address address, String manager, ObjectNode patch) {
        Stored current = storage.require(address);
        ObjectNode before = current.tree();
        return change(current, before, merge(before.deepCopy(), patch), manager, "Update", FieldSets.of(patch));
    }

    Stored delete(Address address, JsonNode preconditions) {
        Stored current = storage.require(address);
        JsonNode metadata = current.tree().path("metadata");
        for (String field : List.of("uid", "resourceVersion")) {
            if (differs(preconditions, metadata, field)) {
                throw Refusal.conflict(address, field);
            }
        }
        storage.remove(current);
        return current;
    }

    private Stored insert(Address address, ObjectNode object, String manager, String operation) {
        ObjectNode fields = FieldSets.of(object);
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (address.type().isNamespaced()) {
            storage.require(Address.ofNamespace(address.namespace()));
            metadata.put("namespace", address.namespace());
        }
        String now = FieldSets.now();
        ThreadLocalRandom random = ThreadLocalRandom.current();
        metadata.put("uid", new UUID(random.nextLong(), random.nextLong()).toString());
        metadata.put("creationTimestamp", now);
        FieldSets.own(object, manager, operation, fields).put("time", now);
        Defaults.add(address, object);
        if (address.type().equals(Type.DEPLOYMENT)) {
            metadata.put("generation", 1);
            rollouts.begin(address, 1, true);
        }
        return storage.put(address, object);
    }

    private Stored change(
            Stored current, ObjectNode before, ObjectNode after, String manager, String operation, ObjectNode fields) {
        Address address = current.address();
        JsonNode old = before.path("metadata");
        ObjectNode metadata = after.withObjectProperty("metadata");
        if (differs(metadata, old, "resourceVersion")) {
            throw Refusal.conflict(address, "resourceVersion");
        }
        if (differs(metadata, old, "uid")) {
            throw Refusal.otherUid(address);
        }
        carryOver(before, after);
        Defaults.add(address, after);
        ObjectNode entry = FieldSets.own(after, manager, operation, fields);
        if (after.equals(before)) {
            return current;
        }
        entry.put("time", FieldSets.now());
        boolean hasNewSpec = !after.path("spec").equals(before.path("spec"));
        // A Deployment hands its annotations on to its ReplicaSets, so they count for its generation.
        if (address.type().equals(Type.DEPLOYMENT)
                && (hasNewSpec || !metadata.path("annotations").equals(old.path("annotations")))) {
            int generation = old.path("generation").asInt() + 1;
            metadata.put("generation", generation);
            rollouts.begin(address, generation, hasNewSpec);
        }
        return storage.put(address, after);
    }

    private static void carryOver(ObjectNode before, ObjectNode after) {
        JsonNode old = before.path("metadata");
        ObjectNode metadata = after.withObjectProperty("metadata");
        SERVER_SET.stream()
                .filter(old::has)
                .forEach(field -> metadata.set(field, old.get(field).deepCopy()));
        if (old.has("namespace")) {
            metadata.set("namespace", old.get("namespace"));
        }
        if (old.path("annotations").has(Rollouts.REVISION)) {
            metadata.withObjectProperty("annotations")
                    .set(Rollouts.REVISION, old.path("annotations").get(Rollouts.REVISION));
        }
        if (before.has("status")) {
            after.set("status", before.get("status"));
        }
    }

    private static boolean differs(JsonNode wanted, JsonNode actual, String field) {
        return wanted.hasNonNull(field) && !wanted.get(field).equals(actual.get(field));
    }

    private static ObjectNode merge(ObjectNode target, JsonNode patch) {
        patch.forEachEntry((name, value) -> {
            if (value.isNull()) {
                target.remove(name);
            } else if (value.isObject()) {
                merge(target.get(name) instanceof ObjectNode map ? map : target.putObject(name), value);
            } else {
                target.set(name, value);
            }
        });
        return target;
    }
}
