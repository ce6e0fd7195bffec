package dev.drover.gateway.client;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.SnapshotCodec;
import dev.drover.gateway.api.GatewaySnapshots;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.BodyBuffer;
import dev.drover.kube.http.HttpCall;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Reads gateway edges' snapshots for a command, with the user's own credentials for the hub. It dials again after a
 * 503 or a broken transfer, since the next connection may reach the leader.
 *
 * @param hub the settings of the user's client of the hub
 * @param address asked only when there is an edge to read
 * @param patience how long one request is repeated
 */
public record SnapshotClient(
        KubeClientFactory clients, RestConfig hub, Supplier<GatewayAddress> address, Duration patience)
        implements GatewaySnapshots {
    private static final Duration MAX_SILENCE = Duration.ofSeconds(30);

    @Override
    public void read(List<String> edges, BiConsumer<String, byte[]> consumer) {
        if (edges.isEmpty()) {
            return;
        }
        try (KubeClient gateway = clients.connect(address.get().applyTo(hub))) {
            for (int from = 0; from < edges.size(); from += SnapshotCodec.MAX_EDGES) {
                ArrayNode batch = Json.array();
                edges.subList(from, Math.min(edges.size(), from + SnapshotCodec.MAX_EDGES))
                        .forEach(batch::add);
                fetch(gateway, batch).forEach(consumer);
            }
        }
    }

    private Map<String, byte[]> fetch(KubeClient gateway, ArrayNode edges) {
        String json = "application/json";
        ApiRequest request = new ApiRequest("POST", GatewayHttp.SNAPSHOTS, "*/*", json, Json.write(edges), MAX_SILENCE);
        long start = System.nanoTime();
        int silentDials = 0;
        while (true) {
            BodyBuffer body = new BodyBuffer(HttpCall.MAX_RESPONSE_BYTES);
            ApiResponse response = gateway.stream(request, body).join();
            Optional<Map<String, byte[]>> snapshots = SnapshotCodec.read(body.bytes());
            if (snapshots.isPresent()) {
                return snapshots.get();
            }
            silentDials = response.code() == 0 ? silentDials + 1 : 0;
            boolean mayPass =
                    response.code() == 0 ? silentDials < GatewayReader.MAX_SILENT_DIALS : response.code() > 501;
            if (!mayPass || System.nanoTime() - start > patience.toNanos()) {
                throw GatewayReader.failure(gateway, response);
            }
            CompletableFuture.runAsync(() -> {}, GatewayReader.AFTER_PAUSE).join();
        }
    }
}
