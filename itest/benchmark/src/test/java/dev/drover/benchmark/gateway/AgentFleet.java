package dev.drover.benchmark.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.benchmark.process.CommandServer;
import dev.drover.benchmark.process.EventLoops;
import dev.drover.sandbox.Ports;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import java.io.IOException;
import java.util.List;

/** Runs the JVM that simulates the agents behind the gateway, and holds what those agents share. */
public record AgentFleet(Vertx vertx, WebSocketClient client, SharedMessages messages, AgentCounters counters) {

    /**
     * The simulator makes only the key share that Drover takes. Without the last flag, one agent could resume the TLS
     * session of another, and spare Drover a handshake.
     */
    public static final List<String> FLAGS = List.of(
            "-XX:+UseParallelGC",
            "-Xms2g",
            "-Xmx4g",
            "-Djdk.tls.namedGroups=x25519",
            "-Djdk.tls.client.disableExtensions=psk_key_exchange_modes");

    /** As long as a real agent waits. */
    private static final long HANDSHAKE_SECONDS = 30;

    public static void main(String[] arguments) throws IOException {
        EventLoops loops = new EventLoops();
        // Checking the gateway's chain would only take the machine's time from Drover.
        WebSocketClientOptions options = new WebSocketClientOptions()
                .setSsl(true)
                .setTrustAll(true)
                .setVerifyHost(false)
                .setMaxConnections(Integer.MAX_VALUE)
                .setConnectTimeout(10_000)
                .setSslHandshakeTimeout(HANDSHAKE_SECONDS);
        AgentFleet fleet = new AgentFleet(
                loops.vertx, loops.vertx.createWebSocketClient(options), new SharedMessages(), new AgentCounters());
        CommandServer.serve(
                loops.vertx,
                Integer.parseInt(arguments[0]),
                (command, given) -> command.equals("start")
                        ? fleet.start(loops, given)
                        : Future.succeededFuture(fleet.counters.toJson()));
    }

    private Future<?> start(EventLoops loops, JsonNode given) {
        JsonNode agents = given.path("agents");
        return loops.forEach(0, agents.size(), at -> {
            WebSocketConnectOptions address = new WebSocketConnectOptions()
                    .setHost(Ports.LOOPBACK)
                    .setPort(given.path("port").asInt())
                    .setURI("/agents/" + agents.get(at).path("edge").asText())
                    .setTimeout(HANDSHAKE_SECONDS * 1000)
                    .addHeader(
                            "Authorization",
                            "Bearer " + agents.get(at).path("token").asText());
            new SimulatedGatewayAgent(this, address).start();
            return Future.succeededFuture();
        });
    }
}
