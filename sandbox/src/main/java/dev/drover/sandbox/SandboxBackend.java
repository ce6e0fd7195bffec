package dev.drover.sandbox;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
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

    /** Chooses the backend, and installs Kubernetes for it if the machine has none. */
    static SandboxBackend choose(
            HostEnvironment host, SandboxDirectory directory, ChildProcesses processes, Consumer<String> progress) {
        Optional<String> backend = host.variable("KUBE_BACKEND");
        if (backend.isPresent()) {
            return k3sProvider(backend.get()).create(host, directory, processes, progress);
        }
        BinaryInstaller<ControlPlaneBinaries> installer =
                new BinaryInstaller<>(BinaryInstaller.KUBERNETES, host.cache(), processes, progress);
        ControlPlaneBinaries binaries = ControlPlaneBinaries.given(host)
                .or(installer::installed)
                .or(() -> host.conda().map(installer::install))
                .orElseThrow(() -> new SandboxException("the sandbox needs Kubernetes; install micromamba, mamba or"
                        + " conda, or set KUBE_BIN to a folder with " + String.join(", ", ControlPlaneBinaries.NAMES)));
        return new ProcessBackend(binaries, host, directory, processes, progress);
    }

    private static K3sProvider k3sProvider(String backend) {
        K3sProvider provider = ServiceLoader.load(K3sProvider.class)
                .findFirst()
                .orElseThrow(() -> new SandboxException("KUBE_BACKEND is '" + backend + "', but only Drover's own"
                        + " tests can run the sandbox on k3s; unset KUBE_BACKEND to run it as local processes"));
        if (!backend.equals("k3s")) {
            throw new SandboxException("KUBE_BACKEND is '" + backend + "'; set it to k3s, or unset it");
        }
        return provider;
    }
}
