package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.List;

/** One way to run a hub and its edges. */
sealed interface SandboxBackend permits ProcessBackend, K3sBackend {
    /** Starts the clusters and returns them, the hub first, once all are ready. */
    List<Cluster> start(int edges, ClusterVersions versions, List<String> hubFlags);

    Path kubectl();

    boolean runsContainers();

    /** Ends whatever is not a recorded process. May be called while {@link #start} is under way. */
    void close();
}
