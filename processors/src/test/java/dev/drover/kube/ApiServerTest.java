package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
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

class ApiServerTest {
    private static final Request WRITE = Request.mergePatch("/thing", Json.object());

    private final List<String> received = new CopyOnWriteArrayList<>();
    private final Fence fence = new Fence(() -> 0, InstantSource.fixed(Instant.EPOCH));
    private final Clients clients = new Clients(fence);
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
        ApiServer server = clients.connect(config);
        assertThat(server.send(WRITE).join().code()).isEqualTo(200);
        fence.shut();
        assertThat(server.send(WRITE).join()).isEqualTo(new Reply(0, "this process no longer holds the Lease"));
        assertThatThrownBy(() ->
                        server.client().secrets().inNamespace("a").withName("b").delete())
                .hasStackTraceContaining("no longer holds the Lease");
        assertThat(server.send(Request.get("/thing")).join().code()).isEqualTo(200);
        assertThat(received).containsExactly("PATCH", "GET");
    }

    @Test
    void aNamespaceThatCannotExistHoldsNothingAndIsNotAskedFor() {
        Resource secrets = new Resource(Kind.SECRET, "secrets", List.of(), true, List.of("v1"), Set.of("list"), false);
        ApiServer server = clients.connect(config);
        assertThat(server.list(secrets, "a/b").join()).isEmpty();
        assertThat(server.find(secrets, "v1", new ObjectKey(Kind.SECRET, "..", "a"))
                        .join())
                .isEmpty();
        assertThat(received).isEmpty();
    }

    @Test
    void aThrottledReadIsRepeatedIfItsTimeAllows() {
        assertThat(clients.connect(config).send(Request.get("/busy/1")).join().code())
                .isEqualTo(200);
        assertThat(received).hasSize(2);
    }

    @Test
    void aLongPauseHoldsEveryRequestBack() {
        ApiServer server = clients.connect(config);
        assertThat(server.send(Request.mergePatch("/busy/30", Json.object()))
                        .join()
                        .code())
                .isEqualTo(429);
        assertThat(server.send(WRITE)).isNotDone();
        assertThat(server.send(Request.get("/thing").within(Duration.ofSeconds(5)))
                        .join()
                        .code())
                .isEqualTo(429);
        assertThat(received).hasSize(1);
    }

    @Test
    void aReadThatIsRefusedIsRepeatedWithTheNextToken() {
        KubeconfigToken token = KubeconfigToken.startingWith(
                KubeconfigToken.Lease.unlimited("old"), "the file", () -> KubeconfigToken.Lease.unlimited("new"));
        token.accepted("old");
        config.setOauthTokenProvider(token);
        assertThat(clients.connect(config).send(Request.get("/thing")).join().code())
                .isEqualTo(200);
        assertThat(received).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n{"})
    void aRequestThatTimesOutClosesItsConnection(String lastWords) throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            config.setMasterUrl("http://127.0.0.1:" + listener.getLocalPort());
            CompletableFuture<Reply> reply =
                    clients.connect(config).send(Request.get("/thing").within(Duration.ofSeconds(2)));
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
        ApiServer server =
                clients.connect(config, new EdgePlugin(CredentialCommand.parse("slow", "sleep 600"), "one", Map::of));
        assertThat(server.send(WRITE.within(Duration.ofMillis(200))).join().message())
                .isEqualTo("the credential command slow for one has not answered");
    }
}
