package dev.drover.itest.support.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Runs a real nginx on loopback that terminates TLS, and serves each cluster under {@code /clusters/NAME}. nginx closes
 * a connection after 25 requests, which with HTTP/2 is a GOAWAY.
 */
public final class NginxServer implements AutoCloseable {
    public static final String UPGRADED_VERSION = "v1.99.0";

    private final Path folder;
    private final NginxProcess nginx;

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
        nginx = new NginxProcess(folder, offersHttp2, """
                log_format short '$server_protocol $status gzip=$gzip_ratio $request_method $request_uri';
                keepalive_requests 25;
                gzip on;
                gzip_types application/json;
                proxy_buffering off;
                """, locations);
    }

    /** Writes a copy of a kubeconfig for that cluster, with nginx's address. */
    public Path through(TestCluster cluster, Path original) throws IOException {
        JsonNode config = TestCluster.yaml(Files.readString(original));
        ((ObjectNode) config.at("/clusters/0/cluster"))
                .removeAll()
                .put("server", "https://%s:%d/clusters/%s".formatted(Ports.LOOPBACK, nginx.port(), cluster.name()))
                .put(
                        "certificate-authority-data",
                        Base64.getEncoder()
                                .encodeToString(Files.readAllBytes(NginxProcess.KEYS.resolve("server.crt"))));
        return Files.writeString(Files.createTempFile(folder, cluster.name(), ".json"), config.toString());
    }

    /** Makes each cluster report a newer Kubernetes without closing a connection, as after a rolling upgrade. */
    public void upgradeClusters() throws IOException {
        Files.createFile(folder.resolve("upgraded"));
    }

    /** Returns a line for each request that has ended: protocol, status, gzip's ratio, method and URI. */
    public List<String> requests() throws IOException {
        return nginx.requests();
    }

    @Override
    public void close() {
        nginx.close();
    }
}
