package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.ConditionWaiter;
import dev.drover.sandbox.Ports;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a real nginx on loopback that terminates TLS, and serves each cluster under {@code /clusters/NAME}. nginx closes
 * a connection after 25 requests, which with HTTP/2 is a GOAWAY.
 */
public final class NginxServer implements AutoCloseable {
    public static final String UPGRADED_VERSION = "v1.99.0";

    private static final Path KEYS = ChildProcess.PROJECT.resolve("processors/src/test/resources/kubeconfig");

    private final int port = Ports.free(1).get(0);
    private final Path folder;
    private final ChildProcess process;

    public NginxServer(List<TestCluster> clusters, boolean offersHttp2, Path folder) throws IOException {
        this.folder = folder;
        String locations = clusters.stream()
                .map(cluster -> """
                        location /clusters/%1$s/ { proxy_pass %2$s/; }
                        location = /clusters/%1$s/version {
                          if (-f "%3$s/upgraded") { return 200 '{"gitVersion": "%4$s"}'; }
                          proxy_pass %2$s/version;
                        }
                        """.formatted(cluster.name(), cluster.address(), folder, UPGRADED_VERSION))
                .collect(Collectors.joining("\n"));
        Path config = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                master_process off;
                user nobody daemon; # As root it looks up a group, and Debian lacks the default one.
                pid "%1$s/pid";
                events { worker_connections 1024; }
                http {
                  log_format short '$server_protocol $status gzip=$gzip_ratio $request_method $request_uri';
                  access_log "%1$s/access.log" short;
                  client_body_temp_path "%1$s/body";
                  proxy_temp_path "%1$s/proxy";
                  fastcgi_temp_path "%1$s/fastcgi";
                  scgi_temp_path "%1$s/scgi";
                  uwsgi_temp_path "%1$s/uwsgi";
                  keepalive_requests 25;
                  gzip on;
                  gzip_types application/json;
                  proxy_http_version 1.1;
                  proxy_buffering off;
                  server {
                    listen %2$s:%3$d ssl %4$s;
                    ssl_certificate "%5$s/server.crt";
                    ssl_certificate_key "%5$s/server.key";
                    %6$s
                  }
                }
                """.formatted(
                        folder, Ports.LOOPBACK, port, offersHttp2 ? "http2" : "", KEYS, locations));
        process = new ChildProcess(
                Stream.of(TestTool.NGINX.program(), "-e", "stderr", "-c", config),
                Map.of("PATH", System.getenv("PATH")));
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !process.isAlive() || Files.exists(folder.resolve("pid")));
        assertThat(folder.resolve("pid")).as(process::output).exists();
    }

    /** Writes a copy of a kubeconfig for that cluster, with nginx's address. */
    public Path through(TestCluster cluster, Path original) throws IOException {
        JsonNode config = TestCluster.yaml(Files.readString(original));
        ((ObjectNode) config.at("/clusters/0/cluster"))
                .removeAll()
                .put("server", "https://%s:%d/clusters/%s".formatted(Ports.LOOPBACK, port, cluster.name()))
                .put(
                        "certificate-authority-data",
                        Base64.getEncoder().encodeToString(Files.readAllBytes(KEYS.resolve("server.crt"))));
        return Files.writeString(Files.createTempFile(folder, cluster.name(), ".json"), config.toString());
    }

    /** Makes each cluster report a newer Kubernetes without closing a connection, as after a rolling upgrade. */
    public void upgradeClusters() throws IOException {
        Files.createFile(folder.resolve("upgraded"));
    }

    /** Returns a line for each request that has ended: protocol, status, gzip's ratio, method and URI. */
    public List<String> requests() throws IOException {
        return Files.readAllLines(folder.resolve("access.log"));
    }

    @Override
    public void close() {
        process.kill();
    }
}
