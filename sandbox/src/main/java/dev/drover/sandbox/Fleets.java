package dev.drover.sandbox;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** Chooses how to run a fleet from what the machine has. */
final class Fleets {
    private Fleets() {}

    static Fleet choose(Machine machine, Folder folder, Processes processes, Consumer<String> progress) {
        Optional<String> backend = machine.variable("KUBE_BACKEND");
        if (backend.isEmpty()) {
            return firstOpen(machine, folder, processes, progress);
        }
        if (!backend.get().equals("k3s")) {
            throw new SandboxException("KUBE_BACKEND is '" + backend.get() + "'; set it to k3s, or unset it");
        }
        if (!dockerRuns(machine, processes)) {
            throw new SandboxException(
                    "KUBE_BACKEND is k3s, but Docker does not answer; start it, or unset KUBE_BACKEND");
        }
        return new K3sFleet(machine, folder, progress);
    }

    private static Fleet firstOpen(Machine machine, Folder folder, Processes processes, Consumer<String> progress) {
        Installer<Programs> installer = new Installer<>(Installer.KUBERNETES, machine.cache(), processes, progress);
        SandboxException lack = new SandboxException("the sandbox needs Kubernetes; install micromamba, mamba or conda,"
                + " or start Docker, or set KUBE_BIN to a folder with " + String.join(", ", Programs.NAMES));
        Optional<Programs> programs = Programs.given(machine).or(installer::installed);
        try {
            programs = programs.or(() -> machine.conda().map(installer::install));
        } catch (SandboxException e) {
            // conda-forge does not build the servers for every platform.
            lack = e;
        }
        if (programs.isPresent()) {
            return new ProcessFleet(programs.get(), machine, folder, processes, progress);
        }
        if (dockerRuns(machine, processes)) {
            return new K3sFleet(machine, folder, progress);
        }
        throw lack;
    }

    private static boolean dockerRuns(Machine machine, Processes processes) {
        return machine.onPath("docker")
                .map(docker -> processes.start("docker-info", new ProcessBuilder(docker.toString(), "info")))
                .filter(process -> Waiting.until(Duration.ofSeconds(30), () -> !process.isAlive()))
                .filter(process -> process.exitValue() == 0)
                .isPresent();
    }
}
