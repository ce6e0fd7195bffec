package dev.drover.cli.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.client.GatewayReader;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reaches the edges through the gateway, which lets the hub decide what the user may read. */
record GatewayEdgeAccess(KubeClient gateway) implements EdgeAccess {
    /** For a user with rights to single edges, the gateway asks the hub about each. */
    private static final Duration LIST_TIMEOUT = Duration.ofMinutes(1);

    @Override
    public List<String> edges(String selector, Optional<String> intendedPath) {
        String query = "?labelSelector=" + ApiPaths.escape(selector)
                + intendedPath
                        .map(path -> "&" + GatewayHttp.INTENDED_READ + "=" + ApiPaths.escape(path))
                        .orElse("");
        ApiResponse response = new GatewayReader(gateway, GatewayHttp.EDGES, GatewayReader.PATIENCE)
                .get(query, LIST_TIMEOUT)
                .join();
        JsonNode items = response.json().path("items");
        if (!response.isOk() || items.isMissingNode()) {
            throw GatewayReader.failure(gateway, response);
        }
        return Json.list(items, edge -> Json.text(edge, "name"));
    }

    @Override
    public <T> T read(String edge, Function<ApiReader, T> reads) {
        ApiReader server = new GatewayReader(gateway, GatewayHttp.EDGES + edge, GatewayReader.PATIENCE);
        return EdgeAccess.withPlainFailure(edge, () -> reads.apply(server));
    }
}
