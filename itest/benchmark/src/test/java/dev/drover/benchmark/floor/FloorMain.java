package dev.drover.benchmark.floor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.process.CommandServer;
import dev.drover.benchmark.process.EventLoops;
import dev.drover.benchmark.scenario.FloorClient;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.TrustOptions;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs the JVM of the {@link FloorClient}, a plain asynchronous client that is told every copy in advance. */
public final class FloorMain {
    /** Thousands of handshakes begin at once, and the last waits for all the others. */
    private static final int CONNECT_MILLIS = 600_000;

    private final EventLoops loops = new EventLoops();
    private volatile List<FloorConnection> connections = List.of();
    private volatile List<FloorConnection.Copy> loaded = List.of();

    private FloorMain() {}

    public static void main(String[] arguments) throws IOException {
        FloorMain floor = new FloorMain();
        CommandServer.serve(floor.loops.vertx, Integer.parseInt(arguments[0]), floor::execute);
    }

    private Future<?> execute(String command, JsonNode arguments) {
        return switch (command) {
            case "connect" -> connect(arguments);
            case "fan-out" -> fanOut(loaded.subList(0, 1), loaded.subList(1, loaded.size()));
            case "edit" -> {
                List<FloorConnection.Copy> edit = List.of(copy(arguments));
                yield loops.forEach(
                        0, connections.size(), edge -> connections.get(edge).apply(edit));
            }
            default -> Future.failedFuture("there is no such command");
        };
    }

    private Future<?> fanOut(List<FloorConnection.Copy> namespace, List<FloorConnection.Copy> contents) {
        return loops.forEach(
                0,
                connections.size(),
                edge -> connections
                        .get(edge)
                        .apply(namespace)
                        .compose(created -> connections.get(edge).apply(contents)));
    }

    private Future<?> connect(JsonNode arguments) {
        int concurrency = arguments.path("concurrency").asInt();
        TrustOptions trust = new PemTrustOptions()
                .addCertValue(Buffer.buffer(arguments.path("authority").asText()));
        HttpClient http = loops.vertx.createHttpClient(
                new HttpClientOptions()
                        .setSsl(true)
                        .setTrustOptions(trust)
                        .setSslEngineOptions(new JdkSSLEngineOptions().setPooledHeapBuffers(true))
                        .setUseAlpn(true)
                        .setProtocolVersion(HttpVersion.HTTP_2)
                        .setHttp2KeepAliveTimeout(0)
                        .setConnectTimeout(CONNECT_MILLIS)
                        .setSslHandshakeTimeout(CONNECT_MILLIS)
                        .setSslHandshakeTimeoutUnit(TimeUnit.MILLISECONDS),
                new PoolOptions().setHttp2MaxSize(1));
        loaded = arguments.path("copies").valueStream().map(FloorMain::copy).toList();
        connections = arguments
                .path("edges")
                .valueStream()
                .map(edge -> new FloorConnection(SimulatedEndpoint.read(edge), http, concurrency))
                .toList();
        String selector = arguments.path("selector").asText();
        return loops.forEach(
                0, connections.size(), edge -> connections.get(edge).connect(selector));
    }

    private static FloorConnection.Copy copy(JsonNode copy) {
        return new FloorConnection.Copy(copy.path("path").asText(), Buffer.buffer(JsonBytes.bytes(copy.path("body"))));
    }
}
