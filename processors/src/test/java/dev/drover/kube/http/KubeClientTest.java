package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.EdgeExecCredential;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubeClientTest {
    private static final ApiRequest WRITE = ApiRequest.mergePatch("/thing", Json.object());

    private final List<String> received = new CopyOnWriteArrayList<>();
    private final LeaderFence fence = new LeaderFence(() -> 0, InstantSource.fixed(Instant.EPOCH));
    private final KubeClientFactory clients = new KubeClientFactory(fence);
    private final Config config = Config.empty();
    private HttpServer http;

    @BeforeEach
    void serve() throws IOException {
        http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        http.createContext("/", exchange -> {
            received.add(exchange.getRequestMethod());
            String path = exchange.getRequestURI().getPath();
            boolean isBusy = path.startsWith("/busy/") && received.size() == 1;
            exchange.getResponseHeaders().add("Retry-After", path.replace("/busy/", ""));
            boolean isOld = "Bearer old".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(isBusy ? 429 : isOld ? 401 : 200, -1);
            exchange.close();
        });
        http.start();
        config.setMasterUrl("http://127.0.0.1:" + http.getAddress().getPort());
        fence.renewed(fence.now());
    }

    @AfterEach
    void end() {
        clients.close();
        http.stop(0);
    }

    @Test
    void noWritePassesAShutFenceNotEvenFromAUsersRoute() {
        KubeClient server = clients.connect(config);
        assertThat(server.send(WRITE).join().code()).isEqualTo(200);
        fence.shut();
        assertThat(server.send(WRITE).join()).isEqualTo(new ApiResponse(0, "this process no longer holds the Lease"));
        assertThatThrownBy(() -> server.fabric8Client()
                        .secrets()
                        .inNamespace("a")
                        .withName("b")
                        .delete())
                .hasStackTraceContaining("no longer holds the Lease");
        assertThat(server.send(ApiRequest.get("/thing")).join().code()).isEqualTo(200);
        assertThat(received).containsExactly("PATCH", "GET");
    }

    @Test
    void aNamespaceThatCannotExistHoldsNothingAndIsNotAskedFor() {
        ApiResource secrets =
                new ApiResource(Kind.SECRET, "secrets", List.of(), true, List.of("v1"), Set.of("list"), false);
        KubeClient server = clients.connect(config);
        assertThat(server.list(secrets, "a/b").join()).isEmpty();
        assertThat(server.find(secrets, "v1", new ObjectKey(Kind.SECRET, "..", "a"))
                        .join())
                .isEmpty();
        assertThat(received).isEmpty();
    }

    @Test
    void aThrottledReadIsRepeatedIfItsTimeAllows() {
        assertThat(clients.connect(config)
                        .send(ApiRequest.get("/busy/1"))
                        .join()
                        .code())
                .isEqualTo(200);
        assertThat(received).hasSize(2);
    }

    @Test
    void aLongPauseHoldsEveryRequestBack() {
        KubeClient server = clients.connect(config);
        assertThat(server.send(ApiRequest.mergePatch("/busy/30", Json.object()))
                        .join()
                        .code())
                .isEqualTo(429);
        assertThat(server.send(WRITE)).isNotDone();
        assertThat(server.send(ApiRequest.get("/thing").withTimeout(Duration.ofSeconds(5)))
                        .join()
                        .code())
                .isEqualTo(429);
        assertThat(received).hasSize(1);
    }

    @Test
    void aReadThatIsRefusedIsRepeatedWithTheNextToken() {
        RefreshingToken token = RefreshingToken.startingWith(
                RefreshingToken.Credential.unlimited("old"),
                "the file",
                () -> RefreshingToken.Credential.unlimited("new"));
        token.onAccepted("old");
        config.setOauthTokenProvider(token);
        assertThat(clients.connect(config).send(ApiRequest.get("/thing")).join().code())
                .isEqualTo(200);
        assertThat(received).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n{"})
    void aRequestThatTimesOutClosesItsConnection(String lastWords) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            config.setMasterUrl("http://127.0.0.1:" + listener.getLocalPort());
            CompletableFuture<ApiResponse> reply =
                    clients.connect(config).send(ApiRequest.get("/thing").withTimeout(Duration.ofSeconds(2)));
            listener.setSoTimeout(30_000);
            try (Socket socket = listener.accept()) {
                socket.setSoTimeout(30_000);
                assertThat(socket.getInputStream().read()).isEqualTo('G');
                socket.getOutputStream().write(lastWords.getBytes(StandardCharsets.US_ASCII));
                assertThat(socket.getInputStream().readAllBytes())
                        .as("all up to the close")
                        .isNotEmpty();
            }
            assertThat(reply.join().code()).isZero();
        }
    }

    @Test
    void aCommandThatHangsIsNamedAndNothingIsSent() {
        config.setMasterUrl(config.getMasterUrl().replace("http:", "https:"));
        KubeClient server = clients.connect(
                config,
                new EdgeExecCredential(CredentialCommand.parse("slow", "sleep 600"), "one", Map::of).tokensFor(config));
        assertThat(server.send(WRITE.withTimeout(Duration.ofMillis(200))).join().message())
                .isEqualTo("the credential command slow for one has not answered");
    }
}
