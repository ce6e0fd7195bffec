package dev.drover.kube;

import dev.drover.model.DroverException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connections to one API server. All but {@link #start} and {@link #close} runs on the server's one event loop. */
final class Wire implements AutoCloseable {
    private static final String SCHEME = "Bearer ";

    private final Vertx vertx;
    private final Context loop;
    private final Dialling dialling;
    private final Gatekeeper gatekeeper;
    private final Optional<KubeconfigToken> token;
    private @Nullable HttpClient client;
    private long heardAt = System.nanoTime();
    private boolean isClosed;

    Wire(Vertx vertx, Dialling dialling, Gatekeeper gatekeeper, Optional<KubeconfigToken> token) {
        this.vertx = vertx;
        // The public way gives each calling thread one loop, on which all the servers that it connects to would land.
        this.loop = ((VertxInternal) vertx).createEventLoopContext();
        this.dialling = dialling;
        this.gatekeeper = gatekeeper;
        this.token = token;
    }

    Vertx vertx() {
        return vertx;
    }

    /** Fails once Vert.x has been closed. */
    void start(Runnable task) {
        loop.runOnContext(unused -> task.run());
    }

    /** A request that has its connection and its headers, and has not been sent. */
    Future<HttpClientRequest> open(Request request) {
        if (isClosed) {
            return Future.failedFuture(new DroverException("the connection has been closed"));
        }
        if (client == null) {
            client = vertx.httpClientBuilder()
                    .with(dialling.options())
                    .with(dialling.options().getPoolOptions())
                    .withConnectHandler(Wire::gatherWrites)
                    .build();
        }
        return client.request(new RequestOptions()
                        .setMethod(HttpMethod.valueOf(request.method()))
                        .setURI(dialling.prefix() + request.path()))
                .map(opened -> {
                    opened.headers().addAll(dialling.headers()).set("accept", request.accept());
                    token.ifPresent(each -> opened.putHeader("authorization", SCHEME + each.getToken()));
                    return request.body() == null ? opened : opened.putHeader("content-type", request.contentType());
                });
    }

    /** Vert.x flushes each request by itself. Those that are ready together now share a TLS record and a packet. */
    private static void gatherWrites(HttpConnection connection) {
        ChannelHandlerContext own = ((ConnectionBase) connection).channelHandlerContext();
        own.pipeline().addBefore(own.name(), null, new FlushConsolidationHandler(64, true));
    }

    /** The last step before a request is sent. It throws if that must not be. */
    void admit(Request request) {
        gatekeeper.admit(request.method());
    }

    /** Takes the head of an answer. */
    void answered(HttpClientResponse response) {
        heard();
        int code = response.statusCode();
        if (code == 429) {
            gatekeeper.throttle().heard(response.getHeader("Retry-After"), Instant.now());
        }
        token.ifPresent(each -> {
            String sent = response.request().headers().get("authorization").substring(SCHEME.length());
            if (code == 401) {
                each.refused(sent);
            } else if (code < 300 || code == 404) {
                each.accepted(sent);
            }
        });
    }

    void heard() {
        heardAt = System.nanoTime();
    }

    /** Gives up the connections if nothing has come on any since then. Later requests would share their fate. */
    void hangUpIfSilentSince(long time) {
        if (heardAt - time < 0) {
            hangUp();
        }
    }

    private void hangUp() {
        heard(); // So that the requests which go with these connections do not take the next along.
        Optional.ofNullable(client).ifPresent(HttpClient::close);
        client = null;
    }

    @Override
    public void close() {
        start(() -> {
            isClosed = true;
            hangUp();
        });
    }
}
