package dev.drover.routes.support;

import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.app.HubApplication;
import dev.drover.hub.HubConnection;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.report.rules.Conditions;
import dev.drover.settings.Settings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.CamelContext;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;

/** Runs all the routes of {@code drover run}, with their real beans, against a hub and an edge in memory. */
public abstract class ConnectedRouteTestBase extends CamelTestSupport {
    public static final String EDGE_CLUSTER = "EdgeCluster.drover.dev//a";
    public static final String LEDGER = "ConfigMap/drover-system/ledger-hub-1";

    public final MemoryApiServer hub = new MemoryApiServer();
    public final MemoryApiServer edge = new MemoryApiServer();

    /** How often the routes have asked for Drover to restart. */
    public final AtomicInteger restarts = new AtomicInteger();

    private final KubeClientFactory clients = new KubeClientFactory();
    protected HubApplication application;

    @Override
    protected CamelContext createCamelContext() {
        hub.serve("EdgeCluster.drover.dev", "v1alpha1", "edgeclusters", false);
        hub.serve("Propagation.drover.dev", "v1alpha1", "propagations", false);
        hub.serve("TeamPropagation.drover.dev", "v1alpha1", "teampropagations", true);
        hub.serve("EdgeGrant.drover.dev", "v1alpha1", "edgegrants", false);
        hub.serve("RoleBinding.rbac.authorization.k8s.io", "v1", "rolebindings", true);
        hub.put("Namespace//default", "{}");
        hub.put("Namespace//drover-system", "{}");
        hub.put(RouteTestBase.SHOP, "{}");
        start(Map.of());
        return application.camelContext();
    }

    /** Starts the routes with further properties. A test that calls this has closed the {@link #application}. */
    protected void start(Map<String, String> further) {
        Map<String, String> properties =
                new HashMap<>(Map.of("drover.hub.id", "hub-1", "drover.edge.unreachable-after", "4s"));
        properties.putAll(further);
        String identity = hub.get("Namespace//kube-system").at("/metadata/uid").asText();
        application = HubApplication.start(
                new HubConnection(hub.connect(clients), identity, restarts::incrementAndGet),
                clients,
                Settings.load(properties, Map.of()),
                List.of(),
                new SimpleMeterRegistry());
    }

    @AfterEach
    void stop() {
        application.close();
        clients.close();
        hub.close();
        edge.close();
    }

    /** Creates the EdgeCluster {@code a} and its Secret, as {@code drover join} does. */
    public void join() {
        putSecret(edge);
        hub.put(EDGE_CLUSTER, "spec: {push: {secretName: a}}");
    }

    public void putSecret(MemoryApiServer server) {
        String kubeconfig =
                Base64.getEncoder().encodeToString(server.kubeconfig().getBytes(StandardCharsets.UTF_8));
        hub.put("Secret/drover-system/a", "data: {kubeconfig: '" + kubeconfig + "'}");
    }

    public void deliverSettings() {
        join();
        hub.put(RouteTestBase.SETTINGS, "data: {colour: red}");
        hub.put(RouteTestBase.POLICY, RouteTestBase.EVERYWHERE);
        expectColour(edge, "red");
        expectReady();
    }

    public static void expectColour(MemoryApiServer server, String colour) {
        eventually(() -> assertThat(
                        server.get(RouteTestBase.SETTINGS).at("/data/colour").asText())
                .isEqualTo(colour));
    }

    public JsonNode readyCondition() {
        return Conditions.find(hub.get(EDGE_CLUSTER).path("status"), "Ready");
    }

    public void expectReady() {
        eventually(() -> assertThat(readyCondition().path("status").asText())
                .as(readyCondition().toString())
                .isEqualTo("True"));
    }

    public void expectNotReady(String reason) {
        eventually(() -> {
            JsonNode ready = readyCondition();
            assertThat(ready.path("status").asText()).isEqualTo("False");
            assertThat(ready.path("reason").asText()).isEqualTo(reason);
        });
    }
}
