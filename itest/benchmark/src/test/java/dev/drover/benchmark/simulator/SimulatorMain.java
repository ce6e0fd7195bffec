package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.process.CommandServer;
import dev.drover.benchmark.process.EventLoops;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.Future;
import io.vertx.core.net.KeyCertOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the JVM that simulates the edges, for measurements only. {@link SimulatorClient} starts and controls it. */
public final class SimulatorMain {
    private final EventLoops loops = new EventLoops();
    private final RequestCounters counters = new RequestCounters();
    private volatile List<SimulatedEdge> edges = List.of();

    private SimulatorMain() {}

    public static void main(String[] arguments) throws IOException {
        SimulatorMain simulator = new SimulatorMain();
        CommandServer.serve(simulator.loops.vertx, Integer.parseInt(arguments[0]), simulator::execute);
    }

    private Future<?> execute(String command, JsonNode arguments) {
        String namespace = arguments.path("namespace").asText();
        return switch (command) {
            case "start" -> start(arguments);
            case "counters" -> Future.succeededFuture(counters.toJson());
            case "reset" -> each(arguments, SimulatedEdge::reset);
            case "become" ->
                each(
                        arguments,
                        edge -> edge.setState(SimulatedEdge.State.valueOf(
                                arguments.path("state").asText())));
            case "delay" ->
                each(arguments, edge -> {
                    edge.delay(arguments.path("millis").asLong());
                    return Future.succeededFuture();
                });
            case "count" ->
                each(arguments, edge -> Future.succeededFuture(edge.storage().size(namespace)))
                        .map(sizes -> JsonBytes.object()
                                .put(
                                        "objects",
                                        sizes.stream()
                                                .mapToInt(Integer.class::cast)
                                                .sum()));
            case "await-size" -> {
                int size = arguments.path("size").asInt();
                yield each(arguments, edge -> edge.storage().when(storage -> storage.size(namespace) == size));
            }
            case "await-rev" -> awaitRev(arguments);
            default -> Future.failedFuture("there is no such command");
        };
    }

    private Future<?> start(JsonNode arguments) {
        KeyCertOptions keys =
                new SimulatorCertificates(Path.of(arguments.path("keys").asText())).forServers();
        edges = arguments
                .path("edges")
                .valueStream()
                .map(edge -> new SimulatedEdge(loops.vertx, SimulatedEndpoint.read(edge), keys, counters))
                .toList();
        return loops.forEach(0, edges.size(), index -> edges.get(index).setState(SimulatedEdge.State.ALIVE));
    }

    private Future<?> awaitRev(JsonNode arguments) {
        RequestPath address = RequestPath.parse(arguments.path("path").asText());
        String rev = arguments.path("rev").asText();
        Predicate<EdgeStorage> hasIt = storage -> {
            StoredObject object = storage.find(address);
            return object != null && object.rev().equals(rev);
        };
        return each(arguments, edge -> edge.storage().when(hasIt));
    }

    private Future<List<Object>> each(JsonNode range, Function<SimulatedEdge, Future<?>> step) {
        return loops.forEach(range.path("from").asInt(), range.path("to").asInt(), at -> step.apply(edges.get(at)));
    }
}
