package dev.drover.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.server.ListenerLimits;
import dev.drover.gateway.server.MemoryReviews;
import dev.drover.gateway.server.TestGateway;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.StubApiServer;
import dev.drover.state.CacheSyncState;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs a real gateway whose edges "a" and "b" are one stub API server. The user "admin" has every right on the hub. */
abstract class ProxyTestBase {
    static final String PODS = "/edges/a/api/v1/namespaces/shop/pods";

    /** Short enough for a test to wait for, and long enough for a crowded machine. */
    private static final ProxyDeadlines DEADLINES = new ProxyDeadlines(
            Duration.ofSeconds(20), Duration.ofMillis(100), Duration.ofSeconds(30), Duration.ofHours(1));

    final MemoryReviews hub = new MemoryReviews();
    final StubApiServer edge = new StubApiServer();
    TestGateway gateway;
    KubeClient toEdge;

    private HttpClient client;
    private Path folder;

    @BeforeEach
    final void start(@TempDir Path temporary) {
        folder = temporary;
        client = edge.vertx()
                .createHttpClient(new HttpClientOptions()
                        .setSsl(true)
                        .setTrustAll(true)
                        .setVerifyHost(false)
                        .setMaxPoolSize(100));
        hub.rights.add("admin *");
        startGateway(DEADLINES);
    }

    final void startGateway(ProxyDeadlines deadlines) {
        Optional.ofNullable(gateway).ifPresent(TestGateway::close);
        Duration patience = Duration.ofMinutes(1);
        gateway = new TestGateway(
                folder, new ListenerLimits(200, 200, patience, patience, deadlines), "https://gateway.test/fleet");
        gateway.join("b", AgentToken.generate());
        List.of(Kind.EDGE_GRANT, Kind.NAMESPACE)
                .forEach(kind -> gateway.cache.setListing(kind, CacheSyncState.COMPLETE));
        RestConfig config = gateway.config("drover's token");
        config.setMasterUrl("https://127.0.0.1:" + edge.listen(StubApiServer.tls()));
        toEdge = gateway.clients.connect(config);
        gateway.readers = name -> toEdge;
        gateway.hub.answers = hub;
        gateway.lead();
    }

    @AfterEach
    final void stop() {
        gateway.close();
        edge.close();
    }

    /** Sends the URI as it is. The headers are names and values in turn. The response is paused. */
    final Future<HttpClientResponse> open(String method, String user, String uri, String... headers) {
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.valueOf(method))
                .setHost("127.0.0.1")
                .setPort(gateway.port)
                .setURI(uri);
        if (!user.isEmpty()) {
            options.addHeader("Authorization", "Bearer " + user);
        }
        for (int at = 0; at < headers.length; at += 2) {
            options.addHeader(headers[at], headers[at + 1]);
        }
        Promise<HttpClientResponse> response = Promise.promise();
        edge.vertx()
                .runOnContext(unused -> client.request(options)
                        .compose(request ->
                                request.exceptionHandler(failure -> {}).send().map(HttpClientResponse::pause))
                        .onComplete(response));
        return response.future();
    }

    final ApiResponse call(String method, String user, String uri, String... headers) {
        return result(open(method, user, uri, headers)
                .compose(response ->
                        body(response).map(body -> new ApiResponse(response.statusCode(), body.toString()))));
    }

    final ApiResponse get(String user, String uri, String... headers) {
        return call("GET", user, uri, headers);
    }

    static Future<Buffer> body(HttpClientResponse response) {
        Future<Buffer> body = response.body();
        response.resume();
        return body;
    }

    static <T> T result(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(1, TimeUnit.MINUTES)
                .join();
    }

    static void assertRefused(ApiResponse response, int code, String words) {
        assertThat(response.code()).as(response.body()).isEqualTo(code);
        assertThat(Json.text(response.json(), "kind")).isEqualTo("Status");
        assertThat(response.json().path("code").asInt()).isEqualTo(code);
        assertThat(response.message()).contains(words);
    }
}
