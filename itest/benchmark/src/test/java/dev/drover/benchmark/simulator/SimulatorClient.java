package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;
import dev.drover.benchmark.process.RemoteJvm;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.sandbox.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Starts the simulator's JVM, and sends it the commands that control and observe the simulated edges. */
public final class SimulatorClient implements AutoCloseable {
    private static final List<String> FLAGS = List.of("-XX:+UseParallelGC", "-Xms1g", "-Xmx4g");

    private final List<SimulatedEndpoint> endpoints = new ArrayList<>();
    private final String authority;
    private final RemoteJvm remote;

    public SimulatorClient(int count, Path folder) {
        for (int port : Ports.free(count)) {
            endpoints.add(new SimulatedEndpoint(
                    "edge-" + endpoints.size(), port, UUID.randomUUID().toString()));
        }
        SimulatorCertificates keys = SimulatorCertificates.forEdges(folder);
        authority = keys.authority();
        remote = new RemoteJvm(SimulatorMain.class, FLAGS, folder.resolve("simulator.log"));
        ObjectNode arguments = JsonBytes.object().put("keys", keys.file().toString());
        endpoints.forEach(edge -> arguments.withArrayProperty("edges").add(edge.toJson()));
        remote.call("start", arguments);
    }

    public Edges all() {
        return new Edges(0, endpoints.size());
    }

    /** Returns the CA's certificate as PEM. */
    public String authority() {
        return authority;
    }

    public BenchProcess process() {
        return remote.process();
    }

    /** One of the {@link RequestCounters}, by name. */
    public long counter(String name) {
        return remote.call("counters", JsonBytes.object()).required(name).asLong();
    }

    @Override
    public void close() {
        remote.close();
    }

    /** A range of the edges. */
    public final class Edges {
        private final int from;
        private final int to;

        private Edges(int from, int to) {
            this.from = from;
            this.to = to;
        }

        public int size() {
            return to - from;
        }

        public Edges first(int count) {
            return new Edges(from, from + count);
        }

        public Edges after(int count) {
            return new Edges(from + count, to);
        }

        public List<SimulatedEndpoint> endpoints() {
            return endpoints.subList(from, to);
        }

        /** Turns the edges into new clusters that are alive, empty and without delay. */
        public void reset() {
            remote.call("reset", range());
        }

        public void delay(Duration delay) {
            remote.call("delay", range().put("millis", delay.toMillis()));
        }

        /** Makes the edges fail or recover. They keep their data. */
        public void setState(SimulatedEdge.State state) {
            remote.call("become", range().put("state", state.name()));
        }

        /** Counts the objects that the edges hold in a namespace, all together. */
        public int count(String namespace) {
            return remote.call("count", range().put("namespace", namespace))
                    .required("objects")
                    .asInt();
        }

        /** Completes once each edge has held exactly so many objects in a namespace. */
        public CompletableFuture<?> whenEachHolds(String namespace, int size) {
            return remote.send("await-size", range().put("namespace", namespace).put("size", size));
        }

        /** Completes once each edge has held this edit of an object. */
        public CompletableFuture<?> whenEachHolds(JsonNode edit) {
            String rev =
                    edit.at("/metadata/annotations").path(BenchWorkload.REV).asText();
            return remote.send(
                    "await-rev", range().put("path", ObjectPaths.of(edit)).put("rev", rev));
        }

        private ObjectNode range() {
            return JsonBytes.object().put("from", from).put("to", to);
        }
    }
}
