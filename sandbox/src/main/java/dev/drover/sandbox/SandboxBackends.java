package dev.drover.sandbox;

import dev.drover.sandbox.SandboxBackend.K3sProvider;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** Chooses the backend that runs a sandbox's clusters, and installs Kubernetes for it if the machine has none. */
final class SandboxBackends {
    private SandboxBackends() {}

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
