package dev.drover.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** A program that tests run: from the PATH, or else from conda-forge or Debian. */
public enum Tool {
    HELM("kubernetes-helm", "4.2.0"),
    /** conda-forge's Prometheus lacks it. Debian has it in that package, or since version 13 in one of its own. */
    PROMTOOL("promtool", "apt"),
    PROMETHEUS("prometheus", "2.34.0"),
    NGINX("nginx", "1.31.1"),
    ACTIONLINT("actionlint", "1.7.12"),
    SHELLCHECK("shellcheck", "0.11.0");

    private final String packageName;
    private final String version;

    Tool(String packageName, String version) {
        this.packageName = packageName;
        this.version = version;
    }

    public Path program() {
        Folder scratch;
        try {
            scratch = new Folder(Files.createTempDirectory("drover-tool-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        scratch.claim();
        Processes processes = scratch.servers();
        try {
            return find(new Machine(System.getenv()), processes);
        } finally {
            processes.endAll(Duration.ZERO);
            scratch.remove();
        }
    }

    private Path find(Machine machine, Processes processes) {
        String name = name().toLowerCase(Locale.ROOT);
        String otherWay = "put " + (this == HELM ? "Helm 4" : name) + " on the PATH";
        Installer.Product<Path> product = new Installer.Product<>(
                packageName,
                version,
                this == PROMTOOL ? List.of(name, "prometheus") : List.of(packageName + "=" + version),
                folder -> Optional.of(folder.resolve(name)).filter(Machine::isProgram),
                otherWay);
        Installer<Path> installer =
                new Installer<>(product, machine.cache(), processes, LoggerFactory.getLogger(Tool.class)::info);
        return machine.onPath(name)
                .filter(program -> this != HELM || isHelm4(program, processes))
                .or(installer::installed)
                .or(() -> this == PROMTOOL
                        ? machine.onPath("apt-get").map(installer::unpack)
                        : machine.conda().map(installer::install))
                .orElseThrow(() -> new SandboxException(name + " is needed; " + otherWay
                        + (this == PROMTOOL ? "" : ", or install micromamba, mamba or conda")));
    }

    private static boolean isHelm4(Path helm, Processes processes) {
        Process process = processes.start("version", new ProcessBuilder(helm.toString(), "version", "--short"));
        return Waiting.until(Duration.ofSeconds(30), () -> !process.isAlive())
                && processes.lastWords("version").startsWith("v4.");
    }
}
