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
public enum TestTool {
    HELM("kubernetes-helm", "4.2.0"),
    /** conda-forge's Prometheus lacks it. Debian has it in that package, or since version 13 in one of its own. */
    PROMTOOL("promtool", "apt"),
    PROMETHEUS("prometheus", "2.34.0"),
    NGINX("nginx", "1.31.1"),
    ACTIONLINT("actionlint", "1.7.12"),
    SHELLCHECK("shellcheck", "0.11.0");

    private final String packageName;
    private final String version;

    TestTool(String packageName, String version) {
        this.packageName = packageName;
        this.version = version;
    }

    public Path program() {
        SandboxDirectory scratch;
        try {
            scratch = new SandboxDirectory(Files.createTempDirectory("drover-tool-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        scratch.claim();
        ChildProcesses processes = scratch.servers();
        try {
            return find(new HostEnvironment(System.getenv()), processes);
        } finally {
            processes.endAll(Duration.ZERO);
            scratch.remove();
        }
    }

    private Path find(HostEnvironment host, ChildProcesses processes) {
        String name = name().toLowerCase(Locale.ROOT);
        String otherWay = "put " + (this == HELM ? "Helm 4" : name) + " on the PATH";
        BinaryInstaller.Product<Path> product = new BinaryInstaller.Product<>(
                packageName,
                version,
                this == PROMTOOL ? List.of(name, "prometheus") : List.of(packageName + "=" + version),
                folder -> Optional.of(folder.resolve(name)).filter(HostEnvironment::isProgram),
                otherWay);
        BinaryInstaller<Path> installer =
                new BinaryInstaller<>(product, host.cache(), processes, LoggerFactory.getLogger(TestTool.class)::info);
        return host.onPath(name)
                .filter(program -> this != HELM || isHelm4(program, processes))
                .or(installer::installed)
                .or(() -> this == PROMTOOL
                        ? host.onPath("apt-get").map(installer::unpack)
                        : host.conda().map(installer::install))
                .orElseThrow(() -> new SandboxException(name + " is needed; " + otherWay
                        + (this == PROMTOOL ? "" : ", or install micromamba, mamba or conda")));
    }

    private static boolean isHelm4(Path helm, ChildProcesses processes) {
        Process process = processes.start("version", new ProcessBuilder(helm.toString(), "version", "--short"));
        return ConditionWaiter.until(Duration.ofSeconds(30), () -> !process.isAlive())
                && processes.lastWords("version").startsWith("v4.");
    }
}
