package dev.drover.benchmark.simulator;

import dev.drover.sandbox.Ports;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import java.net.BindException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Serves one simulated edge on a TLS port of its own. Every call must come on the edge's own event loop. */
public final class SimulatedEdge {
    public enum State {
        ALIVE,
        /** The port is closed and its connections are dropped. */
        DEAD,
        /** Connections stay and new ones are accepted, but no request is answered and no event is sent. */
        HANGING
    }

    private static final int BIND_ATTEMPTS = 100;

    private final Vertx vertx;
    private final SimulatedEndpoint endpoint;
    private final HttpServerOptions options;
    private final RequestCounters counters;
    private final SimulatedNetwork network;
    private SimulatedApi api;
    private @Nullable HttpServer server;

    SimulatedEdge(Vertx vertx, SimulatedEndpoint endpoint, KeyCertOptions keys, RequestCounters counters) {
        this.vertx = vertx;
        this.endpoint = endpoint;
        this.counters = counters;
        this.network = new SimulatedNetwork(vertx);
        this.api = new SimulatedApi(vertx, network, counters, endpoint.token());
        this.options = new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(keys)
                .setUseAlpn(true)
                .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(1000))
                // All edges share two loops, so a handshake may wait far longer than on a server of its own.
                .setSslHandshakeTimeout(10)
                .setSslHandshakeTimeoutUnit(TimeUnit.MINUTES);
    }

    EdgeStorage storage() {
        return api.storage();
    }

    void delay(long millis) {
        network.delay(millis);
    }

    /** Leaves a new, empty cluster at the same address. */
    Future<?> reset() {
        return close().compose(closed -> {
            network.delay(0);
            api = new SimulatedApi(vertx, network, counters, endpoint.token());
            return listen();
        });
    }

    Future<?> setState(State state) {
        if (state == State.DEAD) {
            return close();
        }
        if (state == State.HANGING) {
            network.hang();
        } else {
            network.resume();
        }
        return server == null ? listen() : Future.succeededFuture();
    }

    private Future<?> listen() {
        server = vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    counters.handshakes().increment();
                    counters.connections().increment();
                    connection.closeHandler(closed -> counters.connections().decrement());
                })
                .exceptionHandler(brokenHandshake -> {})
                .requestHandler(api::handle);
        return bind(server, BIND_ATTEMPTS);
    }

    /** A port that was closed a moment ago is free only once its selector has come round again. */
    private Future<HttpServer> bind(HttpServer unbound, int attempts) {
        return unbound.listen(endpoint.port(), Ports.LOOPBACK)
                .recover(cause -> cause instanceof BindException && attempts > 1
                        ? vertx.timer(10).compose(later -> bind(unbound, attempts - 1))
                        : Future.failedFuture(cause));
    }

    private Future<?> close() {
        HttpServer open = server;
        server = null;
        network.cut();
        return open == null ? Future.succeededFuture() : open.close();
    }
}
