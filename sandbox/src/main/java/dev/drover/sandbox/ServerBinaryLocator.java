package dev.drover.sandbox;

import dev.drover.sandbox.BinaryInstaller.Distribution;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds kube-apiserver and kube-controller-manager for each version, and installs those that the machine lacks. */
final class ServerBinaryLocator {
    /** The programs for one cluster, and the version of its servers. */
    record VersionedBinaries(KubernetesVersion version, ControlPlaneBinaries programs) {}

    private final ControlPlaneBinaries base;
    private final HostEnvironment host;
    private final ChildProcesses processes;
    private final Consumer<String> progress;
    private final Map<KubernetesVersion, VersionedBinaries> found = new HashMap<>();
    private final KubernetesVersion baseVersion;

    /** {@code base} serves the clusters whose version is not chosen, and supplies etcd and kubectl for all. */
    ServerBinaryLocator(
            ControlPlaneBinaries base, HostEnvironment host, ChildProcesses processes, Consumer<String> progress) {
        this.base = base;
        this.host = host;
        this.processes = processes;
        this.progress = progress;
        this.baseVersion = versionOf(base.apiServer(), processes);
        found.put(baseVersion, new VersionedBinaries(baseVersion, base));
    }

    VersionedBinaries find(Optional<KubernetesVersion> chosen) {
        return found.computeIfAbsent(
                chosen.orElse(baseVersion), version -> new VersionedBinaries(version, install(version)));
    }

    private ControlPlaneBinaries install(KubernetesVersion version) {
        List<String> packages = List.of("kubernetes-server==" + version);
        String remedy = "choose a version that conda-forge has of the package kubernetes-server";
        // The default version's folder holds etcd and kubectl too, and is shared with sandboxes that choose none.
        Distribution<ControlPlaneBinaries> distribution = version.equals(KubernetesVersion.DEFAULT)
                ? BinaryInstaller.KUBERNETES
                : new Distribution<>("Kubernetes", version.toString(), packages, base::withServersIn, remedy);
        BinaryInstaller<ControlPlaneBinaries> installer =
                new BinaryInstaller<>(distribution, host.cache(), processes, progress);
        return installer
                .installed()
                .or(() -> host.conda().map(installer::install))
                .orElseThrow(() -> new SandboxException("Kubernetes " + version
                        + " comes from conda-forge; install micromamba, mamba or conda, or choose no version"));
    }

    /** A build that does not tell its version is given the flags of the default one. */
    private static KubernetesVersion versionOf(Path apiServer, ChildProcesses processes) {
        String name = "kubernetes-version";
        Process process = processes.start(name, new ProcessBuilder(apiServer.toString(), "--version"));
        ConditionWaiter.until(Duration.ofSeconds(30), () -> !process.isAlive());
        return KubernetesVersion.findIn(processes.lastLogLine(name)).orElse(KubernetesVersion.DEFAULT);
    }
}
