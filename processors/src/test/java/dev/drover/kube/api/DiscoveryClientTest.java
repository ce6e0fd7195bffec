package dev.drover.kube.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.drover.Fixtures;
import dev.drover.core.Kind;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DiscoveryClientTest {
    private static final String GROUPS = Fixtures.yaml("""
            kind: APIGroupDiscoveryList
            items:
            - metadata: {name: example.com}
              versions:
              - version: v1
                resources: [{resource: widgets, responseKind: {kind: Widget}, verbs: [list, delete]}]
            """).toString();

    private final AtomicInteger readiness = new AtomicInteger(500);

    private void answer(HttpExchange exchange) throws IOException {
        boolean isReadyz = exchange.getRequestURI().getPath().equals("/readyz");
        byte[] body = (isReadyz ? "checks" : GROUPS).getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(isReadyz ? readiness.get() : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Test
    void anUnavailableMetricsApiIsNoFailedGroup() {
        JsonNode groups = Fixtures.yaml("""
                kind: APIGroupDiscoveryList
                items:
                - {metadata: {name: external.metrics.k8s.io}, versions: [{version: v1beta1, freshness: Stale}]}
                - {metadata: {name: example.com}, versions: [{version: v1, freshness: Stale}]}
                """);
        assertThat(DiscoveryClient.read(List.of(groups)).failedGroups()).containsExactly("example.com");
    }

    @Test
    void discoveryIsWholeOnlyOnceTheServerIsReady() throws IOException {
        HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        http.createContext("/", this::answer);
        http.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + http.getAddress().getPort());
        try (KubeClientFactory clients = new KubeClientFactory();
                KubeClient server = clients.connect(config)) {
            assertThatThrownBy(() -> DiscoveryClient.ofReadyServer(server).join())
                    .hasMessageContaining("not ready");
            readiness.set(403);
            assertThatThrownBy(() -> DiscoveryClient.ofReadyServer(server).join())
                    .hasMessageContaining("403");
            readiness.set(200);
            assertThat(DiscoveryClient.ofReadyServer(server).join().serves(new Kind("example.com", "Widget"), "v1"))
                    .isTrue();
        } finally {
            http.stop(0);
        }
    }
}
