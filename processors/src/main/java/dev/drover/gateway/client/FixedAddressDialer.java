package dev.drover.gateway.client;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.kube.http.WebSocketDialer;
import io.vertx.core.http.WebSocketBase;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Dials an edge's WebSocket at the one address of a client's settings. */
public final class FixedAddressDialer implements GatewayDialer, AutoCloseable {
    private final WebSocketDialer sockets;
    private final String url;
    private final String edge;
    private final Consumer<GatewayAddress> onAnnouncement;

    /** May read files. The consumer takes each address that the gateway announces, on an event loop. */
    public FixedAddressDialer(
            KubeClientFactory clients, RestConfig config, String edge, Consumer<GatewayAddress> onAnnouncement) {
        this.sockets = clients.webSocketDialer(config, GatewayHttp.FRAME_BYTES);
        this.url = config.getMasterUrl().replaceFirst("/+$", "");
        this.edge = edge;
        this.onAnnouncement = onAnnouncement;
    }

    @Override
    public CompletableFuture<WebSocketBase> dial() {
        return sockets.dial(GatewayHttp.AGENTS + edge, this::readAnnouncement)
                .exceptionallyCompose(failure -> failedFuture(explain(ClientExceptions.unwrap(failure))));
    }

    /** A text that is no address may be a later release's, and is ignored. */
    private void readAnnouncement(String text) {
        GatewayAddress.read(Json.tryParse(text)).ifPresent(onAnnouncement);
    }

    /** Only the gateway's own refusal keeps its Status, which is what makes an agent stop repairing its edge. */
    private RuntimeException explain(Throwable failure) {
        if (!(failure instanceof RequestFailedException failed)) {
            String cause = ClientExceptions.describe(failure)
                    .replace(
                            ClosedChannelException.class.getSimpleName(),
                            "closed before TLS was set up; it may be busy");
            return new DroverException("cannot reach the gateway at " + url + " (" + cause + ")", failure);
        }
        ApiResponse response = failed.response();
        if (response.code() == 401 && Json.text(response.json(), "reason").equals(GatewayHttp.TOKEN_REFUSED)) {
            return failed;
        }
        String detail = response.json().has("message") ? ": " + response.message() : "";
        return new RequestFailedException(
                ApiResponse.of(response.code(), url + " answers HTTP " + response.code() + detail));
    }

    /** Also closes the socket that it has opened. */
    @Override
    public void close() {
        sockets.close();
    }
}
