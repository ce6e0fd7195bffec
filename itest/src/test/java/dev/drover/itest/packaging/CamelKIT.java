package dev.drover.itest.packaging;

import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.pod.RunningPod;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the manifests in deploy/camel-k. No operator runs, so the test makes the pod that Camel K's traits would. */
@Tag("slow")
class CamelKIT extends FleetTestBase {
    static final Path MANIFESTS = ChildProcess.PROJECT.resolve("deploy/camel-k");
    static final String WITH_ROUTE = "integration-with-route.yaml";

    @TempDir
    Path folder;

    @Test
    void droverDeliversWithTheIntegrationsVariablesRouteAndAccount() throws IOException {
        read("rbac.yaml").forEach(this::applyForNow);
        applyForNow(read(WITH_ROUTE).get(0));
        JsonNode integration = read(WITH_ROUTE).get(1);
        JsonNode monitor = read("pod-monitor.yaml").get(0).path("spec");
        // Drover gives up the Lease as it ends.
        drover.process().close();

        try (ProcessKubelet kubelet = new ProcessKubelet(hub, "drover-system", Map.of(), folder)) {
            JsonNode template = podOf(integration);
            RunningPod pod = kubelet.start(template).awaitProbes();
            hub.apply(settings, RED);
            propagate(only(edge1));
            awaitField(edge1, settings, "/data", "{colour: red, edge: edge-1}");
            awaitTrue(policy, "Ready");
            hub.delete(policy);
            awaitGone(settings);

            assertThat(monitor.at("/selector/matchLabels")).isEqualTo(template.at("/metadata/labels"));
            JsonNode endpoint = monitor.at("/podMetricsEndpoints/0");
            String address = kubelet.network.address(pod.container(), endpoint.path("port"));
            assertThat(RunningPod.get(
                                    "http://" + address + endpoint.path("path").asText())
                            .body())
                    .containsPattern("drover_leader\\S* 1");
            assertThat(pod.process().output()).doesNotContainIgnoringCase("forbidden");
            pod.process().close();
        }
        new AccessReviews(hub, "system:serviceaccount:drover-system:drover-camel-k").assertMatchDroversRole();
    }

    /** What the container, environment, health and mount traits of Camel K 2.10 make of a self-managed build. */
    private static JsonNode podOf(JsonNode integration) {
        JsonNode traits = integration.at("/spec/traits");
        JsonNode port = traits.requiredAt("/container/port");
        assertThat(traits.at("/container/expose").asBoolean())
                .as("the port is declared")
                .isTrue();
        JsonNode pod = TestCluster.yaml("""
                metadata: {labels: {camel.apache.org/integration: %s}}
                spec:
                  serviceAccountName: %s
                  containers:
                    - name: integration
                      image: %s
                      ports: [{name: %s, containerPort: %s}]
                      readinessProbe: {httpGet: {path: %s, port: %5$s}}
                      livenessProbe: {httpGet: {path: %s, port: %5$s}}
                """.formatted(
                        integration.requiredAt("/metadata/name"),
                        integration.requiredAt("/spec/serviceAccountName"),
                        traits.requiredAt("/container/image"),
                        traits.requiredAt("/container/portName"),
                        port,
                        traits.requiredAt("/health/readinessProbe"),
                        traits.requiredAt("/health/livenessProbe")));
        ObjectNode container = (ObjectNode) pod.at("/spec/containers/0");
        for (JsonNode variable : traits.at("/environment/vars")) {
            String[] parts = variable.asText().split("=", 2);
            container.withArray("env").addObject().put("name", parts[0]).put("value", parts[1]);
        }
        for (JsonNode resource : traits.at("/mount/resources")) {
            String[] parts = resource.asText().replaceFirst("^configmap:", "").split("@");
            pod.withObject("/spec")
                    .withArrayProperty("volumes")
                    .add(TestCluster.yaml("{name: %1$s, configMap: {name: %1$s}}".formatted(parts[0])));
            container
                    .withArray("volumeMounts")
                    .addObject()
                    .put("name", parts[0])
                    .put("mountPath", parts[1]);
        }
        return pod;
    }

    private void applyForNow(JsonNode object) {
        ObjectRef ref = new ObjectRef(
                object.path("apiVersion").asText(),
                object.path("kind").asText(),
                object.at("/metadata/namespace").asText(),
                object.at("/metadata/name").asText());
        applyForThisTest(hub, ref, object.toString());
    }

    static List<JsonNode> read(String file) throws IOException {
        return ChartRelease.objects(Files.readString(MANIFESTS.resolve(file)));
    }
}
