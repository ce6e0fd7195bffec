package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** What the edges alone cost: one apply for each copy, from a fresh JVM with Drover's flags and Drover's watches. */
final class Floor implements Contender {
    private final String hubId = UUID.randomUUID().toString();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private final Remote remote;

    /** The objects are as the hub holds them, their Namespace first. */
    Floor(Rig rig, Simulator.Edges edges, List<ObjectNode> objects) {
        remote = new Remote(FloorMain.class, rig.launcher().javaFlags(), rig.newLog("floor"));
        ObjectNode arguments = Trees.object()
                .put("concurrency", rig.options().concurrency())
                .put("authority", rig.simulator().authority())
                .put("selector", Ownership.HUB + "%3D" + hubId);
        edges.endpoints().forEach(edge -> arguments.withArrayProperty("edges").add(edge.toJson()));
        for (ObjectNode object : objects) {
            ObjectNode copy = copy(object);
            copy.withObject("/body/metadata").put("resourceVersion", "1");
            arguments.withArrayProperty("copies").add(copy);
        }
        remote.call("connect", arguments);
    }

    private ObjectNode copy(ObjectNode object) {
        ObjectNode body = object.deepCopy().without("status");
        ObjectNode metadata = body.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        String id = ObjectKey.of(body).id();
        String hash = CanonicalJson.of(body).hash();
        metadata.withObjectProperty("labels").put(Ownership.HUB, hubId);
        metadata.withObjectProperty("annotations")
                .put(Ownership.OBJECT, id)
                .put(Ownership.SOURCE, id)
                .put(Ownership.HASH, hash)
                .put(Ownership.REMOVAL, "Delete")
                .put(Ownership.POLICIES, "Propagation.drover.dev//" + Stage.NAMESPACE)
                .put(Ownership.COUNT, Long.toString(Instant.now().getEpochSecond()));
        return Trees.object().put("path", Workload.path(body)).set("body", body);
    }

    @Override
    public void fanOut() {
        send("fan-out", Trees.object());
    }

    @Override
    public void edited(ObjectNode object) {
        send("edit", copy(object));
    }

    private void send(String command, JsonNode arguments) {
        remote.send(command, arguments).whenComplete((answer, cause) -> {
            if (cause != null) {
                failure.completeExceptionally(cause);
            }
        });
    }

    @Override
    public void requireWell() {
        program().requireAlive();
        failure.getNow(null);
    }

    @Override
    public Program program() {
        return remote.program();
    }

    @Override
    public void close() {
        remote.close();
    }
}
