package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Carries out the writes on a simulated edge, with a real server's preconditions. An object has one writer beside its
 * controller, so an apply replaces all but what that controller sets, and no two managers ever conflict.
 */
final class WriteHandler {
    private static final List<String> SERVER_SET =
            List.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields");

    private final EdgeStorage storage;
    private final SimulatedDeploymentController deploymentController;

    WriteHandler(EdgeStorage storage, SimulatedDeploymentController deploymentController) {
        this.storage = storage;
        this.deploymentController = deploymentController;
    }

    StoredObject apply(RequestPath address, String manager, ObjectNode body) {
        StoredObject current = storage.find(address);
        if (current != null) {
            return change(current, current.tree(), body, manager, "Apply", ManagedFieldsWriter.of(body));
        }
        if (body.path("metadata").has("uid")) {
            throw StatusException.conflict(address, "UID");
        }
        return insert(address, body, manager, "Apply");
    }

    StoredObject create(RequestPath collection, String manager, ObjectNode body) {
        String name = body.at("/metadata/name").asText();
        RequestPath address = new RequestPath(collection.type(), collection.namespace(), name);
        if (storage.find(address) != null) {
            throw StatusException.alreadyExists(address);
        }
        return insert(address, body, manager, "Update");
    }

    StoredObject update(RequestPath address, String manager, ObjectNode body) {
        StoredObject current = storage.require(address);
        return change(current, current.tree(), body, manager, "Update", ManagedFieldsWriter.of(body));
    }

    StoredObject mergePatch(RequestPath address, String manager, ObjectNode patch) {
        StoredObject current = storage.require(address);
        ObjectNode before = current.tree();
        return change(
                current, before, merge(before.deepCopy(), patch), manager, "Update", ManagedFieldsWriter.of(patch));
    }

    StoredObject delete(RequestPath address, JsonNode preconditions) {
        StoredObject current = storage.require(address);
        JsonNode metadata = current.tree().path("metadata");
        for (String field : List.of("uid", "resourceVersion")) {
            if (differs(preconditions, metadata, field)) {
                throw StatusException.conflict(address, field);
            }
        }
        storage.remove(current);
        return current;
    }

    private StoredObject insert(RequestPath address, ObjectNode object, String manager, String operation) {
        ObjectNode fields = ManagedFieldsWriter.of(object);
        ObjectNode metadata = object.withObjectProperty("metadata");
        if (address.type().isNamespaced()) {
            storage.require(RequestPath.ofNamespace(address.namespace()));
            metadata.put("namespace", address.namespace());
        }
        String now = ManagedFieldsWriter.now();
        ThreadLocalRandom random = ThreadLocalRandom.current();
        metadata.put("uid", new UUID(random.nextLong(), random.nextLong()).toString());
        metadata.put("creationTimestamp", now);
        ManagedFieldsWriter.setEntry(object, manager, operation, fields).put("time", now);
        ServerDefaults.add(address, object);
        if (address.type().equals(SimulatedResource.DEPLOYMENT)) {
            metadata.put("generation", 1);
            deploymentController.reconcile(address, 1, true);
        }
        return storage.put(address, object);
    }

    private StoredObject change(
            StoredObject current,
            ObjectNode before,
            ObjectNode after,
            String manager,
            String operation,
            ObjectNode fields) {
        RequestPath address = current.address();
        JsonNode old = before.path("metadata");
        ObjectNode metadata = after.withObjectProperty("metadata");
        if (differs(metadata, old, "resourceVersion")) {
            throw StatusException.conflict(address, "resourceVersion");
        }
        if (differs(metadata, old, "uid")) {
            throw StatusException.uidMismatch(address);
        }
        carryOver(before, after);
        ServerDefaults.add(address, after);
        ObjectNode entry = ManagedFieldsWriter.setEntry(after, manager, operation, fields);
        if (after.equals(before)) {
            return current;
        }
        entry.put("time", ManagedFieldsWriter.now());
        boolean hasNewSpec = !after.path("spec").equals(before.path("spec"));
        // A Deployment hands its annotations on to its ReplicaSets, so they count for its generation.
        if (address.type().equals(SimulatedResource.DEPLOYMENT)
                && (hasNewSpec || !metadata.path("annotations").equals(old.path("annotations")))) {
            int generation = old.path("generation").asInt() + 1;
            metadata.put("generation", generation);
            deploymentController.reconcile(address, generation, hasNewSpec);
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
        if (old.path("annotations").has(SimulatedDeploymentController.REVISION)) {
            metadata.withObjectProperty("annotations")
                    .set(
                            SimulatedDeploymentController.REVISION,
                            old.path("annotations").get(SimulatedDeploymentController.REVISION));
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
