package dev.drover.itest.monitoring;

import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;

/** Serves the fleet page under a path prefix, over a link that can fail. It ends with its Vert.x. */
final class PageProxy {
    private static final String PREFIX = "/api/v1/proxy/";

    enum Link {
        UP,
        /** The proxy says that each answer is a minute old. */
        LAGGING,
        DOWN,
        FROZEN
    }

    final String address;
    volatile Link link = Link.UP;

    PageProxy(Vertx vertx, int port) {
        HttpClient client = vertx.createHttpClient();
        HttpServer server = vertx.createHttpServer().requestHandler(request -> {
            if (link == Link.DOWN || !request.uri().startsWith(PREFIX)) {
                request.response().setStatusCode(502).end();
            } else if (link != Link.FROZEN) {
                client.request(
                                HttpMethod.GET,
                                port,
                                Ports.LOOPBACK,
                                request.uri().substring(PREFIX.length() - 1))
                        .compose(onward -> {
                            onward.headers().addAll(request.headers());
                            return onward.send();
                        })
                        .onSuccess(answer -> answer.body().onSuccess(body -> {
                            request.response().headers().addAll(answer.headers());
                            if (link == Link.LAGGING) {
                                request.response().putHeader("Age", "60");
                            }
                            request.response()
                                    .setStatusCode(answer.statusCode())
                                    .end(body);
                        }));
            }
        });
        server.listen(0, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        address = "http://" + Ports.LOOPBACK + ":" + server.actualPort() + PREFIX;
    }
}
