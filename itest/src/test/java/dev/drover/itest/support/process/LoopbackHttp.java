package dev.drover.itest.support.process;

import dev.drover.kube.ApiResponse;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Reserves a loopback port for a server that a test starts, and sends GET requests to that server. */
public final class LoopbackHttp {
    public final int port = Ports.free(1).get(0);

    private final HttpClient client = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();

    public String address() {
        return Ports.LOOPBACK + ":" + port;
    }

    /** The code is 0 if there is no answer. */
    public ApiResponse get(String path) {
        return get(client, "http://" + address() + path);
    }

    public static ApiResponse get(HttpClient client, String url) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .timeout(Duration.ofSeconds(30))
                .build();
        try {
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            return new ApiResponse(response.statusCode(), response.body());
        } catch (IOException e) {
            return new ApiResponse(0, e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
