package dev.drover.itest.support.process;

import dev.drover.core.Ownership;
import dev.drover.itest.support.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Starts, restarts and kills the {@code drover agent} of one edge. */
public final class AgentProcess extends RestartableDaemon {
    private final TestCluster edge;
    private final Path credentials;

    public AgentProcess(TestCluster edge) {
        this.edge = edge;
        try {
            Path agents = Files.createDirectories(ChildProcess.PROJECT.resolve("itest/target/agents"));
            credentials = Files.createTempDirectory(agents, edge.name()).resolve("hub.yaml");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the path of the kubeconfig that {@code join --pull} writes. */
    public Path credentials() {
        return credentials;
    }

    /** Returns once the agent reaches its edge. An agent that already runs with its own credentials is kept. */
    public void start() {
        startAs(credentials);
    }

    /**
     * Starts the agent with another kubeconfig for the hub, such as one that leads {@link FaultProxy#through} a proxy.
     */
    public void startAs(Path kubeconfig) {
        launchAs(kubeconfig);
        awaitReady();
    }

    /** Starts the agent and does not wait for it. */
    public void launchAs(Path kubeconfig) {
        launchWith(
                List.of("agent", edge.name(), "--kubeconfig", kubeconfig, "--edge-kubeconfig", edge.kubeconfig()),
                Map.of());
    }

    /** Kills the agent and deletes its cache, from which a later agent would bring back an earlier test's copies. */
    public void remove() {
        kill();
        edge.kubectl("delete", "secrets", "--namespace", Ownership.SYSTEM_NAMESPACE, "--selector", "drover.dev/cache")
                .orFail();
    }

    public void restart() {
        kill();
        start();
    }
}
