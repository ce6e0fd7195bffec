package dev.drover.gateway.server;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.gateway.access.AgentAuthenticator;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.RestConfig;
import dev.drover.state.CacheSyncState;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests whom the gateway admits, what it tells the others, and when it ends a connection. */
class AgentEndpointTest {
    private static final String TOKEN = TestGateway.TOKEN;

    private TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = new TestGateway(folder).lead();
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void anAgentIsAdmittedFromTheCacheAloneAndToldTheAddress() {
        WebSocketBase socket = admit("a", TOKEN);
        CompletableFuture<Integer> echoed = new CompletableFuture<>();
        socket.binaryMessageHandler(data -> echoed.complete(data.length()));
        socket.writeFinalBinaryFrame(Buffer.buffer(new byte[32 * 1024]));

        assertThat(echoed).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(32 * 1024);
        assertThat(gateway.announced).extracting(GatewayAddress::url).containsExactly("https://gateway.test");
        assertThat(gateway.hub.requests).allMatch(request -> request.path().startsWith(GatewayAddress.PATH));
    }

    @Test
    void aPathMayHaveAPrefix() {
        RestConfig config = gateway.config(TOKEN);
        config.setMasterUrl(gateway.url() + "/fleet/agents/");
        gateway.dial("a", config).join();
        await().until(() -> gateway.sessions.open.equals(List.of("a")));
    }

    @Test
    void aWrongTokenAnotherEdgesTokenAndAnUnknownEdgeAreRefused() {
        gateway.join("b", AgentToken.generate());

        assertRefused("a", AgentToken.generate());
        assertRefused("b", TOKEN);
        assertRefused("c", TOKEN);
        assertRefused("a", AgentToken.hash(TOKEN));
        assertThat(gateway.sessions.open).isEmpty();
    }

    @Test
    void aRequestThatHasLostItsTokenIsNoRefusal() {
        Throwable failure = catchThrowable(gateway.dial("a", gateway.config(null))::join);

        assertThat(ClientExceptions.code(failure)).isEqualTo(401);
        assertThat(ClientExceptions.isAuthFailure(failure)).isFalse();
        assertThat(failure).hasMessageContaining("without a token");
    }

    @Test
    void aTokenThatTheCacheLacksYetIsNotRefused() {
        String next = AgentToken.generate();
        gateway.hub.put(new GatewayAccount("a").secret("uid-a", next));
        assertUnavailable("a", next);

        gateway.join("a", next);
        admit("a", next);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 403, 404, 429, 500})
    void aRefusalThatTheHubDoesNotConfirmIsA503(int code) {
        gateway.hub.answers = request -> completedFuture(ApiResponse.of(code, "no"));
        assertUnavailable("a", AgentToken.generate());
    }

    @Test
    void onlyAFewRefusalsAreConfirmedAtOnce() {
        CompletableFuture<ApiResponse> stuck = new CompletableFuture<>();
        gateway.hub.answers = request -> request.path().contains("edgeclusters") ? stuck : null;
        for (int dial = 0; dial < AgentAuthenticator.MAX_LIVE_READS; dial++) {
            gateway.dial("x", gateway.config(TOKEN));
        }
        await().until(() -> edgeReads() == AgentAuthenticator.MAX_LIVE_READS);

        assertUnavailable("x", TOKEN);
        admit("a", TOKEN);
        assertThat(edgeReads()).isEqualTo(AgentAuthenticator.MAX_LIVE_READS);

        gateway.hub.answers = request -> null;
        stuck.complete(ApiResponse.of(0, "lost"));
        assertRefused("x", TOKEN);
    }

    private long edgeReads() {
        return gateway.hub.requests.stream()
                .filter(request -> request.path().contains("edgeclusters"))
                .count();
    }

    @Test
    void withoutTheHubOrItsListsOrCapacityTheAnswerIs503AndOpenConnectionsStay() {
        WebSocketBase socket = admit("a", TOKEN);

        gateway.hub.isReached = false;
        assertUnavailable("a", TOKEN);
        assertUnavailable("a", AgentToken.generate());
        gateway.hub.isReached = true;
        gateway.cache.setListing(Kind.SECRET, CacheSyncState.PENDING);
        assertUnavailable("a", TOKEN);
        gateway.cache.setListing(Kind.SECRET, CacheSyncState.COMPLETE);
        gateway.sessions.hasCapacity = false;
        assertUnavailable("a", TOKEN);

        assertThat(socket.isClosed()).isFalse();
    }

    @Test
    void theEndOfATermClosesEveryConnectionAndTheNextTermAdmitsAgain() {
        WebSocketBase socket = admit("a", TOKEN);

        gateway.server.endTerm();
        assertThat(gateway.sessions.open).isEmpty();
        await().until(socket::isClosed);
        assertUnavailable("a", TOKEN);

        gateway.lead();
        admit("a", TOKEN);
    }

    static Stream<Named<Consumer<TestGateway>>> revocations() {
        ObjectNode deleting = TestGateway.edge("a", "uid-a");
        deleting.withObjectProperty("metadata").put("deletionTimestamp", "2030-01-01T00:00:00Z");
        ObjectNode mailbox = TestGateway.edge("a", "uid-a");
        mailbox.putObject("spec").putObject("pull");
        return Stream.of(
                Named.of("a rotation", gateway -> gateway.join("a", AgentToken.generate())),
                Named.of("the Secret's deletion", gateway -> gateway.delete(new GatewayAccount("a").key())),
                Named.of("the edge's deletion", gateway -> gateway.delete(ObjectKey.ofEdge("a"))),
                Named.of("a deletion that waits", gateway -> gateway.store(deleting)),
                Named.of("a new edge of that name", gateway -> gateway.store(TestGateway.edge("a", "later"))),
                Named.of("a switch to a mailbox", gateway -> gateway.store(mailbox)));
    }

    @ParameterizedTest
    @MethodSource("revocations")
    void aRevocationEndsThatEdgesSessionAtOnce(Consumer<TestGateway> revocation) {
        String other = AgentToken.generate();
        gateway.join("b", other);
        WebSocketBase socket = admit("a", TOKEN);
        admit("b", other);

        revocation.accept(gateway);

        assertThat(gateway.sessions.open).containsExactly("b");
        await().until(socket::isClosed);
        assertRefused("a", TOKEN);
    }

    @Test
    void anEditOfTheEdgeKeepsItsConnectionAndASecondConnectionReplacesIt() {
        WebSocketBase first = admit("a", TOKEN);
        ObjectNode edited = TestGateway.edge("a", "uid-a");
        edited.withObjectProperty("spec").put("drain", true);
        gateway.store(edited);
        assertThat(gateway.sessions.open).containsExactly("a");

        WebSocketBase second = admit("a", TOKEN);
        await().until(first::isClosed);
        assertThat(gateway.sessions.open).containsExactly("a");

        second.close();
        await().until(gateway.sessions.open::isEmpty);
    }

    @Test
    void aFrameOverTheLimitEndsTheConnection() {
        WebSocketBase socket = admit("a", TOKEN);
        socket.writeFinalBinaryFrame(Buffer.buffer(new byte[GatewayHttp.FRAME_BYTES + 1]));
        await().until(() -> socket.isClosed() && gateway.sessions.open.isEmpty());
    }

    /** The announcement is the gateway's last step in an admission. */
    private WebSocketBase admit(String edge, String token) {
        int before = gateway.announced.size();
        WebSocketBase socket = gateway.dial(edge, gateway.config(token)).join();
        await().until(() -> gateway.announced.size() > before);
        return socket;
    }

    private void assertRefused(String edge, String token) {
        Throwable failure = catchThrowable(gateway.dial(edge, gateway.config(token))::join);
        assertThat(ClientExceptions.isAuthFailure(failure)).as("%s", failure).isTrue();
        assertThat(failure).hasMessageNotContaining(token);
    }

    private void assertUnavailable(String edge, String token) {
        Throwable failure = catchThrowable(gateway.dial(edge, gateway.config(token))::join);
        assertThat(ClientExceptions.code(failure)).as("%s", failure).isEqualTo(503);
        assertThat(ClientExceptions.isAuthFailure(failure)).isFalse();
    }
}
