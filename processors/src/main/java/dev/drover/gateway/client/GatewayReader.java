package dev.drover.gateway.client;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.BodyBuffer;
import dev.drover.kube.http.HttpCall;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.WatchStallMonitor;
import dev.drover.settings.GatewaySettings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Reads through the gateway for a command, with the user's own credentials for the hub. It dials again after a 503,
 * since the next connection may reach the leader. Any thread may call it.
 *
 * @param root the gateway's path that each request's path follows, such as {@code /edges/shop-1}
 * @param patience how long one request is repeated
 */
@SuppressWarnings("FutureReturnValueIgnored")
public record GatewayReader(KubeClient gateway, String root, Duration patience) implements ApiReader {
    /** A standby takes over within 15 s, and then has to list the hub. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    static final Executor AFTER_PAUSE = CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS);

    /** How often to dial where nothing answers. Without Drover, a command should say so soon. */
    static final int MAX_SILENT_DIALS = 4;

    private static final Duration MAX_SILENT_TIME = Duration.ofSeconds(5);

    @Override
    public CompletableFuture<ApiResponse> send(ApiRequest request) {
        BodyBuffer body = new BodyBuffer(HttpCall.MAX_RESPONSE_BYTES);
        return stream(request, body).thenApply(body::asBodyOf);
    }

    @Override
    public CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader) {
        CompletableFuture<ApiResponse> result = new CompletableFuture<>();
        attempt(request.under(root), reader, result, System.nanoTime(), 1);
        return result;
    }

    /** A request is repeated only if the reader has seen nothing of it. */
    private void attempt(
            ApiRequest request, HttpCall.Reader reader, CompletableFuture<ApiResponse> result, long start, int dials) {
        CompletableFuture<ApiResponse> transfer = gateway.stream(request, reader);
        result.thenAccept(transfer::complete);
        transfer.thenAccept(response -> {
            boolean mayPass =
                    response.wasSent() ? response.code() == 503 || response.code() == 429 : dials < MAX_SILENT_DIALS;
            Duration limit = response.wasSent() ? patience : MAX_SILENT_TIME;
            if (mayPass && System.nanoTime() - start < limit.toNanos() && !result.isDone()) {
                AFTER_PAUSE.execute(() -> attempt(request, reader, result, start, response.wasSent() ? 1 : dials + 1));
            } else {
                result.complete(response);
            }
        });
    }

    @Override
    public WatchStallMonitor stallMonitor() {
        return gateway.stallMonitor();
    }

    @Override
    public String address() {
        return gateway.address() + root;
    }

    /** The cause of a failed read in one line, without the edge's name, so that edges with one cause can be grouped. */
    public static String causeOf(String edge, Throwable failure) {
        return MessageText.oneLine(ClientExceptions.describe(failure).replace(GatewayHttp.cannotRead(edge), ""));
    }

    /** Words a failure of the gateway itself, with its remedy. */
    public static DroverException failure(KubeClient client, ApiResponse response) {
        String gateway = "the gateway at " + client.address();
        String why = " (" + response.message() + "); ";
        return new DroverException(
                switch (response.code()) {
                    case 0 ->
                        "cannot reach " + gateway + why + "check that Drover runs, or give another address with --set "
                                + GatewaySettings.URL + "=URL";
                    case 200 -> "the answer of " + gateway + " is cut short, or is not Drover's";
                    case 401 -> gateway + " refused the credentials: " + response.message();
                    case 403 -> gateway + " forbids this" + why + "use an account that has the right";
                    default -> gateway + " is not serving: " + response.message();
                });
    }
}
