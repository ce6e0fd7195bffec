package dev.drover.gateway.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.gateway.access.CallerCredentials;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.access.HubRight;
import dev.drover.gateway.access.HubUser;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.gateway.access.SnapshotCodec;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.UnexpectedFailureLog;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams gateway edges' snapshots to a user who may read every mailbox. Snapshots hold Secrets. A worker thread makes
 * each one once the last has left, so a slow reader costs one snapshot of memory. Event loops call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class SnapshotEndpoint {
    /** How many callers are checked with the hub at once, and likewise how many are served. */
    static final int MAX_CALLERS = 4;

    private static final Logger LOG = LoggerFactory.getLogger(SnapshotEndpoint.class);
    private static final int MAX_REQUEST_BYTES = 16 * 1024;
    private static final Duration MAX_STALL = Duration.ofMinutes(1);

    private final HubUserReviewer users;
    private final AgentSessions sessions;
    private final Semaphore reviews = new Semaphore(MAX_CALLERS);
    private final Set<HttpConnection> streams = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private boolean isClosed;

    SnapshotEndpoint(HubUserReviewer users, AgentSessions sessions) {
        this.users = users;
        this.sessions = sessions;
    }

    void serve(HttpServerRequest request) {
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
            if (body.appendBuffer(chunk).length() > MAX_REQUEST_BYTES) {
                request.handler(null).endHandler(null);
                GatewayRequests.fail(request, 413, "the request is over " + (MAX_REQUEST_BYTES >> 10) + " KiB");
            }
        });
        request.endHandler(ended -> {
            JsonNode edges = Json.tryParse(body.toString());
            if (!edges.isArray() || edges.size() > SnapshotCodec.MAX_EDGES) {
                GatewayRequests.fail(request, 400, "the body must list up to " + SnapshotCodec.MAX_EDGES + " edges");
            } else if (reviews.tryAcquire()) {
                authorize(request, Json.strings(edges));
            } else {
                GatewayRequests.unavailable(request, "the gateway is checking other callers");
            }
        });
    }

    private void authorize(HttpServerRequest request, List<String> edges) {
        Context loop = Vertx.currentContext();
        CompletableFuture<HubUser> allowed = users.authenticate(CallerCredentials.of(request))
                .thenCompose(user -> users.impersonate(user, request.headers()))
                .thenCompose(
                        user -> users.require(user, HubRight.READ_ALL_COPIES).thenApply(granted -> user))
                .whenComplete((user, failure) -> reviews.release());
        Future.fromCompletionStage(allowed, loop)
                .onComplete(user -> start(request, user, edges, loop), failure -> refuse(request, failure));
    }

    private static void refuse(HttpServerRequest request, Throwable failure) {
        if (ClientExceptions.unwrap(failure) instanceof RequestFailedException refusal) {
            GatewayRequests.fail(
                    request, refusal.response().code(), refusal.response().message());
        } else {
            GatewayRequests.fail(request, 400, "the request's credentials cannot be read");
        }
    }

    private void start(HttpServerRequest request, HubUser user, List<String> edges, Context loop) {
        HttpConnection connection = request.connection();
        if (!addStream(connection)) {
            GatewayRequests.unavailable(request, "the gateway is serving other commands");
            return;
        }
        AdmissionHandler.markAuthenticated(connection);
        LOG.info("{}", MessageText.oneLine(user.name() + " reads the copies of " + edges.size() + " gateway edges"));
        HttpServerResponse response = request.response()
                .setChunked(true)
                .putHeader("Content-Type", "application/octet-stream")
                .putHeader("Cache-Control", "no-store")
                .putHeader("Connection", "close");
        Future<Void> sent = Future.succeededFuture();
        for (String edge : edges) {
            sent = sent.compose(earlier -> loop.executeBlocking(() -> snapshot(edge), false))
                    .compose(entry ->
                            entry.map(bytes -> inTime(response.write(bytes))).orElseGet(Future::succeededFuture));
        }
        sent.compose(all -> inTime(response.end(SnapshotCodec.end()))).onComplete(over -> {
            streams.remove(connection);
            GatewayRequests.disconnect(connection);
        });
    }

    private Optional<Buffer> snapshot(String edge) {
        try {
            return sessions.snapshot(edge).map(bytes -> SnapshotCodec.entry(edge, bytes));
        } catch (RuntimeException e) {
            throw UnexpectedFailureLog.report(e, "the snapshot of an edge");
        }
    }

    private static Future<Void> inTime(Future<Void> written) {
        return written.timeout(MAX_STALL.toSeconds(), TimeUnit.SECONDS);
    }

    private synchronized boolean addStream(HttpConnection connection) {
        return !isClosed && streams.size() < MAX_CALLERS && streams.add(connection);
    }

    synchronized void close() {
        isClosed = true;
        streams.forEach(GatewayRequests::disconnect);
    }
}
