package dev.drover.sandbox;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Chooses how to run a fleet from what the machine has. */
final class SandboxBackends {
    private SandboxBackends() {}

    static SandboxBackend choose(
            HostEnvironment host, SandboxDirectory directory, ChildProcesses processes, Consumer<String> progress) {
        Optional<String> backend = host.variable("KUBE_BACKEND");
        if (backend.isEmpty()) {
            return firstOpen(host, directory, processes, progress);
        }
        if (!backend.get().equals("k3s")) {
            throw new SandboxException("KUBE_BACKEND is '" + backend.get() + "'; set it to k3s, or unset it");
        }
        if (!dockerRuns(host, processes)) {
            throw new SandboxException(
                    "KUBE_BACKEND is k3s, but Docker does not answer; start it, or unset KUBE_BACKEND");
        }
        return new K3sBackend(host, directory, progress);
    }

    private static SandboxBackend firstOpen(
            HostEnvironment host, SandboxDirectory directory, ChildProcesses processes, Consumer<String> progress) {
        BinaryInstaller<ControlPlaneBinaries> installer =
                new BinaryInstaller<>(BinaryInstaller.KUBERNETES, host.cache(), processes, progress);
        SandboxException lack = new SandboxException("the sandbox needs Kubernetes; install micromamba, mamba or conda,"
                + " or start Docker, or set KUBE_BIN to a folder with "
                + String.join(", ", ControlPlaneBinaries.NAMES));
        Optional<ControlPlaneBinaries> programs =
                ControlPlaneBinaries.given(host).or(installer::installed);
        try {
            programs = programs.or(() -> host.conda().map(installer::install));
        } catch (SandboxException e) {
            // conda-forge does not build the servers for every platform.
            lack = e;
        }
        if (programs.isPresent()) {
            return new ProcessBackend(programs.get(), host, directory, processes, progress);
        }
        if (dockerRuns(host, processes)) {
            return new K3sBackend(host, directory, progress);
        }
        throw lack;
    }

    private static boolean dockerRuns(HostEnvironment host, ChildProcesses processes) {
        return host.onPath("docker")
                .map(docker -> processes.start("docker-info", new ProcessBuilder(docker.toString(), "info")))
                .filter(process -> ConditionWaiter.until(Duration.ofSeconds(30), () -> !process.isAlive()))
                .filter(process -> process.exitValue() == 0)
                .isPresent();
    }
}
