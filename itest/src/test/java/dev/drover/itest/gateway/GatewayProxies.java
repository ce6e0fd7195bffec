package dev.drover.itest.gateway;

import dev.drover.itest.support.process.NginxProcess;
import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/**
 * Runs the way from an agent to the gateway in a company's network: an HTTP proxy, and then a real nginx that ends TLS
 * and deals the requests under {@code /fleet} out to several Drovers. Both listen on loopback.
 */
final class GatewayProxies implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final AtomicInteger tunnels = new AtomicInteger();
    private final int proxyPort;
    private final NginxProcess nginx;

    GatewayProxies(List<Integer> gatewayPorts, Path folder) throws IOException {
        String servers = gatewayPorts.stream()
                .map(port -> "server %s:%d max_fails=0;".formatted(Ports.LOOPBACK, port))
                .collect(Collectors.joining(" "));
        String http = "log_format short '$status $request_uri'; upstream drover { %s }".formatted(servers);
        nginx = new NginxProcess(folder, true, http, """
                location /fleet/ {
                  proxy_pass https://drover;
                  proxy_set_header Upgrade $http_upgrade;
                  proxy_set_header Connection upgrade;
                }
                """);
        proxyPort = startProxy();
    }

    /** The proxy carries every tunnel to nginx, whichever address it is asked for. */
    private int startProxy() {
        NetClient upstream = vertx.createNetClient();
        return vertx.createHttpServer()
                .requestHandler(connect -> {
                    connect.pause();
                    upstream.connect(nginx.port(), Ports.LOOPBACK)
                            .onSuccess(far -> connect.toNetSocket().onSuccess(near -> {
                                tunnels.incrementAndGet();
                                near.pipeTo(far);
                                far.pipeTo(near);
                            }));
                })
                .listen(0, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    String url() {
        return "https://%s:%d/fleet".formatted(Ports.LOOPBACK, nginx.port());
    }

    String proxyUrl() {
        return "http://" + Ports.LOOPBACK + ":" + proxyPort;
    }

    int tunnels() {
        return tunnels.get();
    }

    /** Returns the status and the URI of each request that has ended at nginx. */
    List<String> requests() throws IOException {
        return nginx.requests();
    }

    @Override
    public void close() {
        nginx.close();
        vertx.close();
    }
}
