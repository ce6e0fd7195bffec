package dev.drover.itest.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.ConditionWaiter;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.TestTool;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.net.NetClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the way from an agent to the gateway in a company's network: an HTTP proxy, and then a real nginx that ends TLS
 * and deals the requests under {@code /fleet} out to several Drovers. Both listen on loopback.
 */
final class GatewayProxies implements AutoCloseable {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final int nginxPort = Ports.free(1).get(0);
    private final AtomicInteger tunnels = new AtomicInteger();
    private final Path folder;
    private final int proxyPort;
    private final ChildProcess nginx;

    GatewayProxies(List<Integer> gatewayPorts, Path folder) throws IOException {
        this.folder = folder;
        String servers = gatewayPorts.stream()
                .map(port -> "server %s:%d max_fails=0;".formatted(Ports.LOOPBACK, port))
                .collect(Collectors.joining(" "));
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                master_process off;
                user nobody daemon; # As root it looks up a group, and Debian lacks the default one.
                pid "%1$s/pid";
                events { worker_connections 64; }
                http {
                  log_format short '$status $request_uri';
                  access_log "%1$s/access.log" short;
                  client_body_temp_path "%1$s/body";
                  proxy_temp_path "%1$s/proxy";
                  fastcgi_temp_path "%1$s/fastcgi";
                  scgi_temp_path "%1$s/scgi";
                  uwsgi_temp_path "%1$s/uwsgi";
                  upstream drover { %2$s }
                  server {
                    listen %3$s:%4$d ssl http2;
                    ssl_certificate "%5$s/server.crt";
                    ssl_certificate_key "%5$s/server.key";
                    location /fleet/ {
                      proxy_pass https://drover;
                      proxy_http_version 1.1;
                      proxy_set_header Upgrade $http_upgrade;
                      proxy_set_header Connection upgrade;
                    }
                  }
                }
                """.formatted(
                        folder, servers, Ports.LOOPBACK, nginxPort, OneEdgeFleet.KEYS));
        nginx = new ChildProcess(
                Stream.of(TestTool.NGINX.program(), "-e", "stderr", "-c", config),
                Map.of("PATH", System.getenv("PATH")));
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !nginx.isAlive() || Files.exists(folder.resolve("pid")));
        assertThat(folder.resolve("pid")).as(nginx::output).exists();
        proxyPort = startProxy();
    }

    /** The proxy carries every tunnel to nginx, whichever address it is asked for. */
    private int startProxy() {
        NetClient upstream = vertx.createNetClient();
        return vertx.createHttpServer()
                .requestHandler(connect -> {
                    connect.pause();
                    upstream.connect(nginxPort, Ports.LOOPBACK)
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
        return "https://%s:%d/fleet".formatted(Ports.LOOPBACK, nginxPort);
    }

    String proxyUrl() {
        return "http://" + Ports.LOOPBACK + ":" + proxyPort;
    }

    int tunnels() {
        return tunnels.get();
    }

    /** Returns the status and the URI of each request that has ended at nginx. */
    List<String> requests() throws IOException {
        return Files.readAllLines(folder.resolve("access.log"));
    }

    @Override
    public void close() {
        nginx.kill();
        vertx.close();
    }
}
