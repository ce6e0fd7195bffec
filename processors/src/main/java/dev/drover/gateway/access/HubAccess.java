package dev.drover.gateway.access;

import dev.drover.hub.HubConnection;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** How the gateway reaches the hub's API server during one term as leader. */
public record HubAccess(Function<ApiRequest, CompletableFuture<ApiResponse>> client, BooleanSupplier isReached) {
    public static HubAccess of(HubConnection hub) {
        return new HubAccess(hub.server()::send, () -> hub.reachedSince().isPresent());
    }

    /** The result never fails: a missing response has the code 0. */
    public CompletableFuture<ApiResponse> send(ApiRequest request) {
        return client.apply(request);
    }
}
