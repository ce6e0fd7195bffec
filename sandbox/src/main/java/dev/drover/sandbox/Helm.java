package dev.drover.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Finds Helm 4 for tests: on the PATH, or else from conda-forge. */
public final class Helm {
    private static final String VERSION = "4.2.0";
    private static final Installer.Product<Path> PRODUCT = new Installer.Product<>(
            "Helm",
            VERSION,
            List.of("kubernetes-helm=" + VERSION),
            folder -> Optional.of(folder.resolve("helm")).filter(Machine::isProgram),
            "put Helm 4 on the PATH");

    private Helm() {}

    public static Path program() {
        Folder scratch;
        try {
            scratch = new Folder(Files.createTempDirectory("drover-helm-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        scratch.claim();
        Processes processes = scratch.servers();
        try {
            Machine machine = new Machine(System.getenv());
            Installer<Path> installer =
                    new Installer<>(PRODUCT, machine.cache(), processes, LoggerFactory.getLogger(Helm.class)::info);
            return machine.onPath("helm")
                    .filter(helm -> isHelm4(helm, processes))
                    .or(installer::installed)
                    .or(() -> machine.conda().map(installer::install))
                    .orElseThrow(() -> new SandboxException(
                            "Helm 4 is needed; put it on the PATH, or install micromamba, mamba or conda"));
        } finally {
            processes.endAll(Duration.ZERO);
            scratch.remove();
        }
    }

    private static boolean isHelm4(Path helm, Processes processes) {
        Process process = processes.start("version", new ProcessBuilder(helm.toString(), "version", "--short"));
        return Waiting.until(Duration.ofSeconds(30), () -> !process.isAlive())
                && processes.lastWords("version").startsWith("v4.");
    }
}
