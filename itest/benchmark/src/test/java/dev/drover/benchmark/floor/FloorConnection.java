package dev.drover.benchmark.floor;

import dev.drover.benchmark.simulator.SimulatedApi;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.simulator.StoredObject;
import dev.drover.sandbox.Ports;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Sends the floor's requests to one simulated edge. Every call must come on that edge's event loop. */
final class FloorConnection {
    private static final String ACCEPT =
            SimulatedApi.JSON + ";as=" + StoredObject.PARTIAL + ";g=meta.k8s.io;v=v1," + SimulatedApi.JSON;
    private static final String QUERY = "?fieldManager=drover&force=true&fieldValidation=Strict";
    private static final List<String> WATCHED =
            List.of("/api/v1/namespaces", "/api/v1/configmaps", "/apis/apps/v1/deployments");

    record Copy(String path, Buffer body) {}

    private final SimulatedEndpoint edge;
    private final HttpClient http;
    private final int concurrency;

    FloorConnection(SimulatedEndpoint edge, HttpClient http, int concurrency) {
        this.edge = edge;
        this.http = http;
        this.concurrency = concurrency;
    }

    /** Makes one request, as Drover's probe does, and then opens the watches. */
    Future<?> connect(String selector) {
        String query = "?watch=true&allowWatchBookmarks=true&labelSelector=" + selector;
        return request(HttpMethod.GET, "/version")
                .compose(request -> request.send().compose(FloorConnection::read))
                .compose(probed -> Future.all(
                        WATCHED.stream().map(path -> stream(path + query)).toList()));
    }

    private Future<?> stream(String uri) {
        return request(HttpMethod.GET, uri)
                .compose(request -> request.send().map(response -> response.handler(event -> {})));
    }

    /** Applies the copies, and completes when the edge has accepted them all. */
    Future<?> apply(List<Copy> copies) {
        Queue<Copy> waiting = new ArrayDeque<>(copies);
        List<Future<Void>> lanes = new ArrayList<>();
        while (lanes.size() < concurrency && !waiting.isEmpty()) {
            lanes.add(Future.future(lane -> drain(waiting, lane)));
        }
        return Future.all(lanes);
    }

    private void drain(Queue<Copy> waiting, Promise<Void> lane) {
        Copy copy = waiting.poll();
        if (copy == null) {
            lane.complete();
            return;
        }
        request(HttpMethod.PATCH, copy.path() + QUERY)
                .compose(request -> request.putHeader("Content-Type", SimulatedApi.APPLY)
                        .putHeader("Accept", ACCEPT)
                        .send(copy.body())
                        .compose(FloorConnection::read))
                .onComplete(answer -> drain(waiting, lane), lane::fail);
    }

    private Future<HttpClientRequest> request(HttpMethod method, String uri) {
        return http.request(method, edge.port(), Ports.LOOPBACK, uri)
                .map(request -> request.putHeader("Authorization", "Bearer " + edge.token()));
    }

    private static Future<Buffer> read(HttpClientResponse response) {
        return response.statusCode() < 300
                ? response.body()
                : response.body().compose(body -> Future.failedFuture("an edge answered " + body));
    }
}
