package dev.drover.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A program that the integration tests run. It is taken from the PATH, or else installed once into the user's cache,
 * from conda-forge or Debian and without root. The enum is in the sandbox's package to use the sandbox's installer.
 */
public enum TestTool {
    HELM("kubernetes-helm", "4.2.0"),
    /** conda-forge's Prometheus lacks promtool. Debian has it in that package, or since Debian 13 in its own. */
    PROMTOOL("promtool", "apt"),
    PROMETHEUS("prometheus", "2.34.0"),
    NGINX("nginx", "1.31.1"),
    ACTIONLINT("actionlint", "1.7.12"),
    SHELLCHECK("shellcheck", "0.11.0"),
    /** Comes with Firefox. conda-forge's Firefox does not declare the libraries and fonts that it needs. */
    GECKODRIVER("geckodriver", "0.37.1", "firefox=157.0", "gtk3", "alsa-lib", "dbus", "fonts-conda-forge");

    /**
     * Takes one program out of the first of the named packages that apt has. The script keeps package lists of its
     * own, and does not install the package, which would need root and could start a service.
     */
    private static final String UNPACK_DEBIAN_PACKAGE = """
            apt=$1 prefix=$2 program=$3
            shift 3
            mkdir -p "$prefix/bin" "$prefix/apt/partial"
            cd "$prefix/apt"
            get() { "$apt" -o Dir::State::Lists="$PWD" -o Dir::Cache="$PWD" "$@"; }
            get update
            for package; do get download "$package" && break; done
            dpkg-deb --extract ./*.deb files
            mv "files/usr/bin/$program" ../bin
            rm -r "$prefix/apt"
            """;

    private final String packageName;
    private final String version;
    private final List<String> condaPackages;

    TestTool(String packageName, String version, String... otherPackages) {
        this.packageName = packageName;
        this.version = version;
        this.condaPackages = Stream.concat(Stream.of(packageName + "=" + version), Stream.of(otherPackages))
                .toList();
    }

    /** Returns the path of the program, after installing it if need be. */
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
        String remedy = "put " + (this == HELM ? "Helm 4" : name) + " on the PATH";
        BinaryInstaller.Distribution<Path> distribution = new BinaryInstaller.Distribution<>(
                packageName,
                version,
                condaPackages,
                folder -> Optional.of(folder.resolve(name)).filter(HostEnvironment::isProgram),
                remedy);
        BinaryInstaller<Path> installer = new BinaryInstaller<>(
                distribution, host.cache(), processes, LoggerFactory.getLogger(TestTool.class)::info);
        return host.onPath(name)
                .filter(program -> this != HELM || isHelm4(program, processes))
                .or(installer::installed)
                .or(() -> this == PROMTOOL
                        ? host.onPath("apt-get").map(apt -> unpackPromtool(installer, apt))
                        : host.conda().map(installer::install))
                .orElseThrow(() -> new SandboxException(name + " is needed; " + remedy
                        + (this == PROMTOOL ? "" : ", or install micromamba, mamba or conda")));
    }

    private static Path unpackPromtool(BinaryInstaller<Path> installer, Path apt) {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-ec", UNPACK_DEBIAN_PACKAGE, "sh"));
        command.addAll(List.of(apt.toString(), installer.prefix().toString(), "promtool", "promtool", "prometheus"));
        return installer.install(apt, command);
    }

    private static boolean isHelm4(Path helm, ChildProcesses processes) {
        Process process = processes.start("version", new ProcessBuilder(helm.toString(), "version", "--short"));
        return ConditionWaiter.until(Duration.ofSeconds(30), () -> !process.isAlive())
                && processes.lastLogLine("version").startsWith("v4.");
    }
}
