package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.floor.FloorMain;
import dev.drover.benchmark.process.BenchProcess;
import dev.drover.benchmark.process.RemoteJvm;
import dev.drover.benchmark.simulator.SimulatorClient;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Measures the floor, which is what the simulated edges alone cost. It sends one apply for each copy, from a fresh JVM
 * with the same flags and watches as Drover.
 */
public final class FloorClient implements BenchSubject {
    private final String hubId = UUID.randomUUID().toString();
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private final RemoteJvm remote;

    /** Takes the objects as the hub has stored them, with their Namespace first. */
    public FloorClient(BenchEnvironment bench, SimulatorClient.Edges edges, List<ObjectNode> objects) {
        remote = new RemoteJvm(
                FloorMain.class, bench.launcher().javaFlags(bench.options().floorJava), bench.newLog("floor"));
        ObjectNode arguments = JsonBytes.object()
                .put("concurrency", bench.options().concurrency())
                .put("authority", bench.simulator().authority())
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
                .put(Ownership.POLICIES, "Propagation.drover.dev//" + BenchFleet.NAMESPACE)
                .put(Ownership.COUNT, Long.toString(Instant.now().getEpochSecond()));
        return JsonBytes.object().put("path", ObjectPaths.of(body)).set("body", body);
    }

    @Override
    public void fanOut() {
        send("fan-out", JsonBytes.object());
    }

    @Override
    public void onEdited(ObjectNode object) {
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
    public void requireHealthy() {
        process().requireAlive();
        failure.getNow(null);
    }

    @Override
    public BenchProcess process() {
        return remote.process();
    }

    @Override
    public void close() {
        remote.close();
    }
}
