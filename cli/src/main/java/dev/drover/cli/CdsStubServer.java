package dev.drover.cli;

import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;

/**
 * A fake API server for {@link CdsTrainingRun}. It answers on loopback, from one event loop, until {@code run} has the
 * Lease and has started its routes.
 */
final class CdsStubServer {
    private static final String ANYTHING = "{\"metadata\":{\"uid\":\"rehearsal\"},\"items\":[]}";

    private final CompletableFuture<Void> discovered = new CompletableFuture<>();
    private final int port;

    /** The last body that was written. Only the Lease is written before the first discovery. */
    private Buffer lease = Buffer.buffer();

    CdsStubServer() {
        FileSystemOptions noFiles =
                new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false);
        port = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFiles))
                .createHttpServer()
                .invalidRequestHandler(request -> request.connection().close())
                .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
                .listen(0, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    int port() {
        return port;
    }

    /** Completes once the routes are running and ask for discovery. */
    CompletableFuture<Void> discovered() {
        return discovered;
    }

    private void answer(HttpServerRequest request, Buffer body) {
        if (!request.method().equals(HttpMethod.GET)) {
            lease = body;
            request.response().end(body);
        } else if (request.path().contains("/leases/") && lease.length() > 0) {
            request.response().end(lease);
        } else if (request.path().contains("/namespaces/drover-system/")) {
            request.response().setStatusCode(404).end();
        } else {
            request.response().end(ANYTHING);
        }
        if (request.path().equals("/apis")) {
            discovered.complete(null);
        }
    }
}
