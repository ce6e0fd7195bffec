package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.sandbox.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** The simulated edges, as the benchmark commands them. */
final class Simulator implements AutoCloseable {
    private static final List<String> FLAGS = List.of("-XX:+UseParallelGC", "-Xms1g", "-Xmx4g");

    private final List<Endpoint> endpoints = new ArrayList<>();
    private final String authority;
    private final Remote remote;

    Simulator(int count, Path folder) {
        for (int port : Ports.free(count)) {
            endpoints.add(new Endpoint(
                    "edge-" + endpoints.size(), port, UUID.randomUUID().toString()));
        }
        Keys keys = Keys.create(folder);
        authority = keys.authority();
        remote = new Remote(SimulatorMain.class, FLAGS, folder.resolve("simulator.log"));
        ObjectNode arguments = Trees.object().put("keys", keys.file().toString());
        endpoints.forEach(edge -> arguments.withArrayProperty("edges").add(edge.toJson()));
        remote.call("start", arguments);
    }

    Edges all() {
        return new Edges(0, endpoints.size());
    }

    /** As PEM. */
    String authority() {
        return authority;
    }

    Program program() {
        return remote.program();
    }

    /** One of the {@link Counters}, by name. */
    long counter(String name) {
        return remote.call("counters", Trees.object()).required(name).asLong();
    }

    @Override
    public void close() {
        remote.close();
    }

    /** A range of the edges. */
    final class Edges {
        private final int from;
        private final int to;

        private Edges(int from, int to) {
            this.from = from;
            this.to = to;
        }

        int size() {
            return to - from;
        }

        Edges first(int count) {
            return new Edges(from, from + count);
        }

        Edges after(int count) {
            return new Edges(from + count, to);
        }

        List<Endpoint> endpoints() {
            return endpoints.subList(from, to);
        }

        /** Makes them new clusters: alive, empty, and without delay. */
        void reset() {
            remote.call("reset", range());
        }

        void delay(Duration delay) {
            remote.call("delay", range().put("millis", delay.toMillis()));
        }

        /** They keep their data. */
        void become(SimulatedEdge.State state) {
            remote.call("become", range().put("state", state.name()));
        }

        /** How many objects they hold in a namespace, all together. */
        int count(String namespace) {
            return remote.call("count", range().put("namespace", namespace))
                    .required("objects")
                    .asInt();
        }

        /** Completes once each has held exactly so many objects in a namespace. */
        CompletableFuture<?> holding(String namespace, int size) {
            return remote.send("await-size", range().put("namespace", namespace).put("size", size));
        }

        /** Completes once each has held this edit of an object. */
        CompletableFuture<?> holding(JsonNode edit) {
            String rev = edit.at("/metadata/annotations").path(Workload.REV).asText();
            return remote.send(
                    "await-rev", range().put("path", Workload.path(edit)).put("rev", rev));
        }

        private ObjectNode range() {
            return Trees.object().put("from", from).put("to", to);
        }
    }
}
