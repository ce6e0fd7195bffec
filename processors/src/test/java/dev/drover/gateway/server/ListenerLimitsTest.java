package dev.drover.gateway.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.drover.gateway.proxy.ProxyDeadlines;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.RestConfig;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketBase;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the limits of the gateway's port, and the pace of its handshakes. */
class ListenerLimitsTest {
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final byte[] START_OF_A_HELLO = {22, 3, 1, 1, 0, 1};

    @TempDir
    Path folder;

    private final List<Socket> strangers = new ArrayList<>();
    private TestGateway gateway;

    @AfterEach
    void stop() throws IOException {
        for (Socket stranger : strangers) {
            stranger.close();
        }
        gateway.close();
    }

    private void start(ListenerLimits limits) {
        gateway = new TestGateway(folder, limits, "https://gateway.test").lead();
    }

    @Test
    void idleStrangersDisplaceEachOtherAndLockNoAgentOut() throws IOException {
        start(new ListenerLimits(100, 8, LONG, LONG, ProxyDeadlines.STANDARD));
        for (int count = 0; count < 20; count++) {
            connect(count % 2 == 0 ? new byte[0] : START_OF_A_HELLO);
        }
        WebSocketBase agent = admit("a");
        for (int count = 0; count < 20; count++) {
            connect(new byte[0]);
        }

        for (Socket displaced : strangers.subList(0, 32)) {
            assertClosed(displaced);
        }
        assertThat(agent.isClosed()).isFalse();
    }

    @Test
    void aStrangerHasOnlySoLongButAnAgentStays() throws IOException {
        start(new ListenerLimits(100, 8, Duration.ofSeconds(3), LONG, ProxyDeadlines.STANDARD));
        WebSocketBase agent = admit("a");
        Socket silent = connect(new byte[0]);
        Socket unfinished = connect(START_OF_A_HELLO);

        assertClosed(silent);
        assertClosed(unfinished);
        assertThat(agent.isClosed()).isFalse();
    }

    @Test
    void whatIsNotTlsIsClosedAtOnce() throws IOException {
        start(new ListenerLimits(100, 8, LONG, LONG, ProxyDeadlines.STANDARD));
        assertClosed(connect("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII)));
    }

    @Test
    void aFullPortTakesNoMoreUntilAnAgentLeaves() {
        start(new ListenerLimits(2, 8, LONG, LONG, ProxyDeadlines.STANDARD));
        WebSocketBase first = admit("a");
        admit("b");

        assertThatThrownBy(() -> admit("c")).hasMessageContaining("cannot reach the gateway at " + gateway.url());
        first.close();
        await().ignoreExceptions().until(() -> !admit("c").isClosed());
    }

    @Test
    void anAgentThatPingsAndNeverReadsLosesItsConnection() {
        start(ListenerLimits.standard());
        WebSocketBase agent = admit("a").pause();

        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> {
                    IntStream.range(0, 2000).forEach(ping -> agent.writePing(Buffer.buffer(new byte[125])));
                    return gateway.sessions.open.isEmpty();
                });
    }

    @Test
    void headersHaveALimit() {
        start(ListenerLimits.standard());
        RestConfig config = gateway.config("x".repeat(ListenerLimits.HEADER_BYTES));
        assertThat(ClientExceptions.code(catchThrowable(gateway.dial("a", config)::join)))
                .isEqualTo(431);
    }

    @Test
    void aCrowdWaitsItsTurnWithoutASecondDialAndSpreadsOverTheEventLoops() {
        start(ListenerLimits.standard());
        List<String> edges =
                IntStream.range(0, 60).mapToObj(number -> "edge-" + number).toList();
        edges.forEach(edge -> gateway.join(edge, TestGateway.TOKEN));

        edges.stream()
                .map(edge -> gateway.dial(edge, gateway.config(TestGateway.TOKEN)))
                .toList()
                .forEach(CompletableFuture::join);

        await().until(() -> gateway.sessions.open.size() == edges.size());
        assertThat(gateway.sessions.threads).hasSizeGreaterThan(1);
    }

    private WebSocketBase admit(String edge) {
        gateway.join(edge, TestGateway.TOKEN);
        WebSocketBase socket =
                gateway.dial(edge, gateway.config(TestGateway.TOKEN)).join();
        await().until(() -> gateway.sessions.open.contains(edge));
        return socket;
    }

    private Socket connect(byte[] greeting) throws IOException {
        Socket socket = new Socket("127.0.0.1", gateway.port);
        strangers.add(socket);
        socket.setSoTimeout(20_000);
        socket.getOutputStream().write(greeting);
        return socket;
    }

    /** The gateway may send a TLS alert first, and resets a connection whose bytes it has not read. */
    private static void assertClosed(Socket socket) {
        Throwable ending = catchThrowable(() -> socket.getInputStream().readAllBytes());
        assertThat(ending == null || ending instanceof SocketException)
                .as("%s", ending)
                .isTrue();
    }
}
