package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Runs the clusters of a sandbox. Drover ships {@link ProcessBackend}, and its integration tests add k3s in Docker. */
interface SandboxBackend {
    /** Creates the k3s backend. The provider is a service, so that Testcontainers stays out of the shipped jar. */
    interface K3sProvider {
        SandboxBackend create(
                HostEnvironment host, SandboxDirectory directory, ChildProcesses processes, Consumer<String> progress);
    }

    /** Starts the clusters and returns them, the hub first, once all are ready. */
    List<Cluster> start(int edges, ClusterVersions versions, List<String> hubFlags);

    Path kubectl();

    /** Stops whatever {@link ChildProcesses} has not recorded. May be called while {@link #start} is under way. */
    void close();
}
