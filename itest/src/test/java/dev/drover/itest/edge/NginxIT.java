package dev.drover.itest.edge;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.NginxServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests Drover, an agent and the commands through one nginx, which stands before the hub and a push edge. */
@Tag("slow")
@PullEdges(value = "edge-2", isFixed = true)
class NginxIT extends EdgeConnectionTestBase {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/2.0", "HTTP/1.1"})
    void deliveryAndWithdrawalGoOnAfterARestartWithLargeLists(String protocol) throws IOException {
        List<ObjectRef> bulk = IntStream.range(0, 40)
                .mapToObj(n -> settings.named("bulk-" + n))
                .toList();
        bulk.forEach(each -> hub.apply(each, "data: {text: " + "x".repeat(4000) + "}"));
        setColour("red");
        AgentProcess agent = fleet.agent(edge2);
        try (NginxServer nginx = new NginxServer(List.of(hub, edge1), protocol.equals("HTTP/2.0"), folder)) {
            Path hubConfig = nginx.through(hub, hub.kubeconfig());
            drover.kill();
            command(hubConfig, "join", edge1.name(), "--edge-kubeconfig", nginx.through(edge1, edge1.kubeconfig()));
            agent.startAs(nginx.through(hub, agent.credentials()));
            drover.startAs(hubConfig);
            propagate(EVERY_EDGE);
            awaitTrue(policy, "Applied");
            String uid = edge1.uid(settings);

            drover.kill();
            setColour("blue");
            hub.delete(bulk.get(0));
            drover.startAs(hubConfig);

            awaitColour(edge1, "blue");
            awaitColour(edge2, "blue");
            awaitGone(bulk.get(0));
            edge1.delete(bulk.get(1));
            awaitOn(bulk.get(1), edge1, edge2);
            awaitTrue(policy, "Applied");
            assertThat(edge1.uid(settings)).isEqualTo(uid);
            assertThat(command(hubConfig, "explain", "ConfigMap/settings", "-n", ns))
                    .contains(edge1.name());
            assertThat(planOfAClientSideChange(hubConfig)).contains("update", edge1.name());
            assertThat(drover.log() + agent.log()).doesNotContain("ERROR", "GOAWAY", "Unreachable", "closed");
            assertThat(nginx.requests())
                    .anyMatch(line -> line.matches(protocol + " 200 gzip=\\d.* GET /clusters/edge-1/.*limit=500.*"))
                    .anyMatch(line -> line.matches(protocol + " 200 gzip=\\d.* GET /clusters/hub/openapi/v3/api/v1"))
                    .anyMatch(line ->
                            line.matches(protocol + " 200 .* PATCH /clusters/hub/.*/manifestworks/.*/status.*"));
        } finally {
            drover.kill();
            agent.kill();
        }
    }

    @Test
    void anEdgeThatIsUpgradedWithoutAnOutageShowsItsNewVersion() throws IOException {
        try (NginxServer nginx = new NginxServer(List.of(edge1), true, folder)) {
            command(
                    hub.kubeconfig(),
                    "join",
                    edge1.name(),
                    "--edge-kubeconfig",
                    nginx.through(edge1, edge1.kubeconfig()));
            eventually(() -> assertThat(assertDoesNotThrow(nginx::requests)).anyMatch(line -> line.endsWith("/apis")));

            nginx.upgradeClusters();

            awaitField(hub, ObjectRef.ofEdge(edge1.name()), "/status/kubernetesVersion", NginxServer.UPGRADED_VERSION);
        }
    }

    /** For such a change, {@code plan} reads the hub's OpenAPI document. */
    private String planOfAClientSideChange(Path hubConfig) throws IOException {
        String manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: planned}, data: {size: %s}}";
        Path file = Files.writeString(folder.resolve("planned.yaml"), "---\n" + manifest.formatted("small"));
        hub.kubectl("apply", "-n", ns, "-f", file).orFail();
        awaitOn(settings.named("planned"), edge1, edge2);
        Files.writeString(file, "---\n" + manifest.formatted("big"));
        return command(hubConfig, "plan", "-o", "json", "-n", ns, "-f", file);
    }

    private static String command(Path kubeconfig, Object... arguments) {
        return ChildProcess.drover(
                        Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig", kubeconfig))
                                .toList(),
                        Map.of())
                .awaitExit()
                .orFail();
    }
}
