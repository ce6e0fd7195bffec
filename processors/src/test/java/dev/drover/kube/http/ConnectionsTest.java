package dev.drover.kube.http;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.core.Json;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.watch.WatchEventReader;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests connections that cannot be made, that end, and that die. */
class ConnectionsTest extends KubeClientTestBase {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final int port = stub.listen(StubApiServer.tls());

    @Test
    void aNameThatCannotBeResolvedIsNamed() {
        assertThat(failureOf(connect("server: 'https://absent.test'" + TRUST, TOKEN), READ))
                .isEqualTo("the name absent.test cannot be resolved");
    }

    @Test
    void theNextAddressOfAHostIsTriedWhenOneRefuses() {
        hosts.put("edge.test", List.of("::1", "127.0.0.1"));

        assertServed(connect("server: 'https://edge.test:" + port + "'" + TRUST, TOKEN), WRITE);

        assertThat(stub.calls).hasSize(1);
    }

    @Test
    void ofTwoConnectionsOnlyTheOneThatAnswersNoPingIsClosed() {
        pings = new ConnectionMonitor.Limits(Duration.ofMillis(200), Duration.ofSeconds(2));
        int narrow =
                stub.listen(StubApiServer.tls().setInitialSettings(new Http2Settings().setMaxConcurrentStreams(1)));
        StubProxy balancer = new StubProxy(stub.vertx(), narrow);
        KubeClient server = connect(at(balancer.listen("tcp")), TOKEN);
        stub.answer(request -> request.response().setChunked(true).write("\n"));
        List<CompletableFuture<ApiResponse>> watches =
                IntStream.range(0, 2).mapToObj(each -> watch(server)).toList();
        assertThat(balancer.tunnels).hasSize(2);

        balancer.tunnels.get(1).pause();

        await().atMost(TIMEOUT).until(watches.get(1)::isDone);
        assertThat(watches.get(1).join().code()).isZero();
        assertThat(watches.get(0)).isNotDone();
    }

    private static CompletableFuture<ApiResponse> watch(KubeClient server) {
        CompletableFuture<Boolean> opened = new CompletableFuture<>();
        CompletableFuture<ApiResponse> end =
                server.stream(READ, new WatchEventReader(() -> opened.complete(true), event -> {}));
        assertThat(opened).succeedsWithin(TIMEOUT);
        return end;
    }

    @Test
    void whenTheServerKeepsSayingGoawayEachWriteIsMadeExactlyOnce() {
        List<String> made = new CopyOnWriteArrayList<>();
        AtomicInteger count = new AtomicInteger();
        stub.answer(request -> {
            made.add(request.path());
            if (count.incrementAndGet() % 20 == 0) {
                linger(request.connection());
                request.connection().goAway(0, request.streamId());
            }
            request.response().end();
        });
        KubeClient server = connect(at(port), TOKEN);

        IntStream.range(0, 8)
                .mapToObj(lane -> writeInTurn(server, lane * 25, 25))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(made).hasSize(200).doesNotHaveDuplicates();
    }

    /** After a GOAWAY, Go's server and nginx leave the socket open for a while. Vert.x's would reset it. */
    private static void linger(HttpConnection connection) {
        ConnectionMonitor.channel(connection).pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
            @Override
            public void close(ChannelHandlerContext context, ChannelPromise done) {
                context.executor().schedule(() -> context.close(done), 1, TimeUnit.MINUTES);
            }
        });
    }

    private static CompletableFuture<Void> writeInTurn(KubeClient server, int first, int count) {
        return count == 0
                ? CompletableFuture.completedFuture(null)
                : server.send(ApiRequest.create("/" + first, Json.object())).thenCompose(response -> {
                    assertThat(response.code()).as(response::message).isEqualTo(200);
                    return writeInTurn(server, first + 1, count - 1);
                });
    }

    @Test
    void aWatchOutlastsAGoaway() {
        stub.answer(request -> request.response().setChunked(true).write("\n"));
        KubeClient server = connect(at(port), TOKEN);
        CompletableFuture<ApiResponse> watch = watch(server);
        HttpServerRequest watched = stub.lastCall().request();
        stub.answer(request -> request.response().end());

        watched.connection().goAway(0);

        await().atMost(TIMEOUT).untilAsserted(() -> {
            assertServed(server, WRITE);
            assertThat(stub.lastCall().request().connection()).isNotSameAs(watched.connection());
        });
        assertThat(watch).isNotDone();
        watched.response().end();
        assertThat(watch.join().isOk()).isTrue();
    }

    @Test
    void aWriteOnARefusedStreamIsSentAgain() {
        stub.answer(request -> {
            if (stub.calls.size() == 1) {
                request.response().reset(7);
            } else {
                request.response().end();
            }
        });

        assertServed(connect(at(port), TOKEN), WRITE);
    }

    @Test
    void whenAConnectionIsLostAReadIsRepeatedAndAWriteIsNot() {
        KubeClient server = connect(at(stub.listen(StubApiServer.tls().setUseAlpn(false))), TOKEN);
        stub.answer(request -> {
            if (stub.calls.size() <= 2) {
                request.connection().close();
            } else {
                request.response().end();
            }
        });

        assertThat(failureOf(server, WRITE)).contains("closed");
        assertServed(server, READ);

        assertThat(stub.calls)
                .extracting(call -> call.request().method().name())
                .containsExactly("PATCH", "GET", "GET");
    }

    @Test
    void aReadIsRepeatedAfterA503WithRetryAfter() {
        stub.answer(request -> request.response()
                .setStatusCode(stub.calls.size() == 1 ? 503 : 200)
                .putHeader("Retry-After", "1")
                .end("call " + stub.calls.size()));

        assertThat(connect(at(port), TOKEN).send(READ).join()).isEqualTo(new ApiResponse(200, "call 2"));
    }

    @ParameterizedTest
    @CsvSource({"GET, 302, /moved?a=b", "PATCH, 307, /moved?a=b#c", "PATCH, 308, https://127.0.0.1:PORT/moved?a=b"})
    void aRedirectWithinTheServerIsFollowed(String method, int code, String location) {
        assertThat(redirected(method, code, location)).isEqualTo(new ApiResponse(200, method + " /moved?a=b"));
    }

    @ParameterizedTest
    @CsvSource({
        "GET, 302, https://other.test:PORT/moved?s3cret, redirects to https://other.test:",
        "GET, 307, //other.test:PORT/moved, redirects to https://other.test:",
        "GET, 307, http://127.0.0.1:PORT/moved, redirects to http://127.0.0.1:",
        "GET, 307, '', no valid Location",
        "PATCH, 301, /moved, would turn it into a GET"
    })
    void anyOtherRedirectIsNamed(String method, int code, String location, String cause) {
        assertThat(redirected(method, code, location).message()).contains(cause).doesNotContain("s3cret");
        assertThat(stub.calls).hasSize(1);
    }

    @Test
    void aSchemaThatIsAskedForByItsHashIsNotReplacedByAnother() {
        String schema = "/openapi/v3/apis/apps/v1?hash=";
        stub.answer(request -> request.response()
                .setStatusCode(request.uri().endsWith("NEW") ? 200 : 301)
                .putHeader("Location", schema + "NEW")
                .end());

        assertThat(connect(at(port), TOKEN)
                        .send(ApiRequest.get(schema + "OLD"))
                        .join()
                        .code())
                .isEqualTo(301);
    }

    @Test
    void theClientOfAUsersRouteFollowsNoRedirect() {
        stub.answer(request -> request.response()
                .setStatusCode(307)
                .putHeader("Location", "/moved")
                .end());
        KubeClient server = connect(at(port), TOKEN);

        assertThatThrownBy(
                        () -> server.fabric8Client().secrets().inNamespace("a").list())
                .satisfies(failure -> assertThat(ClientExceptions.code(failure)).isEqualTo(307));
        assertThat(stub.calls).hasSize(1);
    }

    @Test
    void redirectsInACircleEnd() {
        assertThat(redirected("GET", 307, "/thing").code()).isEqualTo(307);
    }

    private ApiResponse redirected(String method, int code, String location) {
        stub.answer(request -> request.response()
                .setStatusCode(request.path().equals("/thing") ? code : 200)
                .putHeader("Location", location.replace("PORT", String.valueOf(port)))
                .end(request.method() + " " + request.uri()));
        return connect(at(port), TOKEN)
                .send(method.equals("GET") ? READ : WRITE)
                .join();
    }
}
