package dev.drover.itest.gateway;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.DroverProcess;
import dev.drover.itest.support.process.NginxProcess;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Sandbox;
import dev.drover.sandbox.SandboxGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a hub that accepts client certificates, a Drover with a gateway, and one edge with its agent. */
final class OneEdgeFleet implements AutoCloseable {
    static final Path KEYS = NginxProcess.KEYS;
    static final ObjectRef EDGE = ObjectRef.ofEdge("edge-1");

    private final Sandbox sandbox = Sandbox.start(1, "--client-ca-file=" + KEYS.resolve("ec.crt"));
    private final Path folder;

    final KubeClientFactory clients = new KubeClientFactory();
    final TestCluster hub = new TestCluster(sandbox.hub(), sandbox.kubectl(), clients);
    final TestCluster edge = new TestCluster(sandbox.edges().get(0), sandbox.kubectl(), clients);
    final DroverProcess drover = new DroverProcess(hub.kubeconfig());
    final AgentProcess agent = new AgentProcess(edge);
    final SandboxGateway gateway;

    OneEdgeFleet(Path folder) {
        this.folder = folder;
        this.gateway = SandboxGateway.create(folder.resolve("gateway"));
        command("install").orFail();
    }

    /** Starts whatever is not running, and waits until the edge is Ready behind the gateway. */
    void start() {
        drover.start(gateway.flags().toArray());
        joinPull("--gateway");
        agent.start();
        awaitReady(true);
    }

    /** The flags of a Drover with this gateway's certificates, and with other properties. */
    Object[] flagsWith(String... properties) {
        Stream<String> others = Stream.of(properties).flatMap(property -> Stream.of("--set", property));
        return Stream.concat(gateway.flags().stream(), others).toArray();
    }

    String joinPull(Object... flags) {
        Stream<Object> join = Stream.of("join", edge.name(), "--pull", "--agent-kubeconfig", agent.credentials());
        return command(Stream.concat(join, Stream.of(flags)).toArray()).orFail();
    }

    ChildProcess.Exit command(Object... arguments) {
        return commandAs(hub.kubeconfig(), arguments);
    }

    ChildProcess.Exit commandAs(Path kubeconfig, Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", kubeconfig));
        return ChildProcess.drover(all, Map.of()).awaitExit();
    }

    /** Writes a kubeconfig of the hub with another user, which is given as YAML. */
    Path kubeconfigOf(String user) throws IOException {
        JsonNode config = TestCluster.yaml(Files.readString(hub.kubeconfig()));
        ((ObjectNode) config.at("/users/0")).set("user", TestCluster.yaml(user));
        return Files.writeString(Files.createTempFile(folder, "user", ".json"), config.toString());
    }

    void awaitReady(boolean expected) {
        eventually(() -> {
            JsonNode found = hub.get(EDGE);
            assertThat(found.at("/status/observedGeneration")).isEqualTo(found.at("/metadata/generation"));
            assertThat(TestFleet.hasTrueCondition(found, "Ready"))
                    .as("%s", found.path("status"))
                    .isEqualTo(expected);
        });
    }

    @Override
    public void close() {
        drover.kill();
        agent.kill();
        clients.close();
        sandbox.close();
    }
}
