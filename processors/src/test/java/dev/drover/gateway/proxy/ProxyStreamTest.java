package dev.drover.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the pace, the limits and the deadlines of the proxy's responses. */
class ProxyStreamTest extends ProxyTestBase {
    private static final String LOG = PODS + "/web/log";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final AtomicLong written = new AtomicLong();
    private final AtomicInteger ended = new AtomicInteger();

    /** A log has that many bytes, and is written as fast as it is taken. A watch stays silent. */
    private void serveLogOf(long bytes) {
        edge.answer(request -> {
            HttpServerResponse response =
                    request.response().setChunked(true).closeHandler(closed -> ended.incrementAndGet());
            if (request.path().endsWith("/log")) {
                writeUntilFull(response, bytes);
            } else if (request.uri().contains("watch")) {
                response.writeHead();
            } else {
                response.end("{}");
            }
        });
    }

    private void writeUntilFull(HttpServerResponse response, long bytes) {
        while (!response.writeQueueFull() && written.get() < bytes && !response.closed()) {
            response.write(Buffer.buffer(new byte[1 << 14]));
            written.addAndGet(1 << 14);
        }
        if (written.get() < bytes) {
            response.drainHandler(drained -> writeUntilFull(response, bytes));
        } else if (!response.ended()) {
            response.end();
        }
    }

    @Test
    void aReaderThatStallsHoldsItsLogBackAndNoOtherRequest() {
        serveLogOf(32 << 20);
        HttpClientResponse stalled = result(open("GET", "admin", LOG));
        AtomicLong last = new AtomicLong(-1);
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .until(() -> last.getAndSet(written.get()) == written.get());

        assertThat(written.get()).isLessThan(16 << 20); // The system's socket buffers take up to 10 MiB.
        assertThat(get("admin", PODS).code()).isEqualTo(200);
        assertThat(toEdge.get("/api", PATIENCE).join().code()).isEqualTo(200);
        assertThat(edge.lastCall().request().connection())
                .isNotSameAs(edge.calls.get(0).request().connection());
        assertThat(result(body(stalled)).length()).isEqualTo(32 << 20);
    }

    @Test
    void aStallASilentEdgeAndOldAgeEachEndAResponse() {
        Duration soon = Duration.ofMillis(200);
        startGateway(new ProxyDeadlines(PATIENCE, soon, soon, Duration.ofHours(1)));
        serveLogOf(Long.MAX_VALUE);
        result(open("GET", "admin", LOG + "?follow=true")).exceptionHandler(cut -> {});
        await().atMost(PATIENCE).until(() -> ended.get() == 1);

        startGateway(new ProxyDeadlines(Duration.ofSeconds(1), soon, PATIENCE, Duration.ofSeconds(2)));
        Future<Buffer> watch = open("GET", "admin", PODS + "?watch=true").compose(ProxyTestBase::body);
        await().atMost(PATIENCE).until(watch::failed);
        edge.answer(request -> {});
        assertRefused(get("admin", PODS), 502, "did not answer in time");
    }

    @Test
    void aWatchEndsWithItsCallersRightOrWithItsCaller() {
        serveLogOf(0);
        hub.rights.addAll(List.of("ann watch pods shop", "ann get edgeclusters proxy"));
        Future<Buffer> ofAnn = body(result(open("GET", "ann", PODS + "?watch=true")));
        HttpClientResponse ofAdmin = result(open("GET", "admin", PODS + "?watch=true"));
        Future<Buffer> bodyOfAdmin = body(ofAdmin);

        hub.rights.remove("ann get edgeclusters proxy");
        await().atMost(PATIENCE).until(() -> ofAnn.failed() && ended.get() == 1);
        assertThat(bodyOfAdmin.isComplete()).isFalse();
        ofAdmin.request().reset();
        await().atMost(PATIENCE).until(() -> ended.get() == 2);
    }

    @Test
    void aResponseThatTheEdgeCutsShortDoesNotLookComplete() {
        edge.answer(request -> request.response()
                .setChunked(true)
                .write("half")
                .onComplete(sent -> request.response().reset()));
        Future<Buffer> body = open("GET", "admin", LOG).compose(ProxyTestBase::body);
        await().atMost(PATIENCE).until(body::isComplete);
        assertThat(body.failed()).isTrue();
    }

    @Test
    void oneCallersWatchesAreLimitedAndLeaveRoomForOthers() {
        startGateway(ProxyDeadlines.STANDARD);
        serveLogOf(0);
        hub.rights.add("ann *");
        List<HttpClientResponse> watches = Stream.generate(() -> open("GET", "admin", PODS + "?watch=true"))
                .limit(ProxyLimiter.PER_USER_ON_EDGE)
                .toList()
                .stream()
                .map(opened -> result(opened).exceptionHandler(cut -> {}))
                .toList();

        assertRefused(get("admin", PODS), 429, "64 requests of admin to the edge a");
        assertThat(get("ann", PODS).code()).isEqualTo(200);
        watches.get(0).request().reset();
        await().atMost(PATIENCE).until(() -> get("admin", PODS).isOk());
    }

    @Test
    void teamsTogetherCannotUseUpAnEdge() {
        ProxyLimiter limiter = new ProxyLimiter();
        List<ProxyLimiter.Quota> ofTeam = ProxyLimiter.ofEdge("a", ProxyAuthorizer.Access.BY_GRANT);
        IntStream.range(0, 128).forEach(each -> limiter.acquire(ofTeam));
        assertThatThrownBy(() -> limiter.acquire(ofTeam)).hasMessageContaining("128 requests from teams to the edge a");
        assertThat(limiter.acquire(ProxyLimiter.ofEdge("a", ProxyAuthorizer.Access.BY_RIGHT)))
                .isNotNull();
    }
}
