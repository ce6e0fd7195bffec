package dev.drover.sandbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** Installs programs from conda-forge into the user's cache, once, however many processes ask at the same time. */
final class BinaryInstaller<T> {
    private static final String VERSION = KubernetesVersion.DEFAULT.toString();

    /**
     * Describes the programs to install.
     *
     * @param find looks for the programs in the folder that they are installed to
     * @param remedy what the user can do if the installation fails
     */
    record Distribution<T>(
            String name, String version, List<String> packages, Function<Path, Optional<T>> find, String remedy) {}

    static final Distribution<ControlPlaneBinaries> KUBERNETES = new Distribution<>(
            "Kubernetes",
            VERSION,
            List.of("kubernetes-server=" + VERSION, "kubernetes-client=" + VERSION, "etcd"),
            ControlPlaneBinaries::in,
            "set KUBE_BIN to a folder with " + String.join(", ", ControlPlaneBinaries.NAMES));

    private static final String NAME = "install";
    private static final Duration LIMIT = Duration.ofMinutes(30);
    private static final int TICK_SECONDS = 5;

    private final Distribution<T> distribution;
    private final Path prefix;
    private final ChildProcesses processes;
    private final Consumer<String> progress;

    BinaryInstaller(Distribution<T> distribution, Path cache, ChildProcesses processes, Consumer<String> progress) {
        this.distribution = distribution;
        this.prefix = cache.resolve(distribution.name().toLowerCase(Locale.ROOT) + "-" + distribution.version());
        this.processes = processes;
        this.progress = progress;
    }

    /** Finds the programs of an earlier installation, if that ran to its end. */
    Optional<T> installed() {
        return Files.exists(prefix.resolve(".complete"))
                ? distribution.find().apply(prefix.resolve("bin"))
                : Optional.empty();
    }

    /** Installs the packages with the given micromamba, mamba or conda. */
    T install(Path conda) {
        List<String> command = new ArrayList<>(List.of(conda.toString(), "create", "--yes", "--prefix"));
        command.addAll(List.of(prefix.toString(), "--override-channels", "--channel", "conda-forge"));
        command.addAll(distribution.packages());
        return install(conda, command);
    }

    /** Returns the folder that the programs are installed into. */
    Path prefix() {
        return prefix;
    }

    /** Runs a command of a package manager that fills {@link #prefix}, unless another process has just done so. */
    T install(Path manager, List<String> command) {
        Path lock = prefix.resolveSibling(prefix.getFileName() + ".lock");
        try {
            Files.createDirectories(lock.getParent());
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (channel.tryLock() == null) {
                    progress.accept("Waiting for another sandbox to install " + distribution.name());
                    channel.lock();
                }
                if (installed().isEmpty()) {
                    SandboxDirectory.deleteTree(prefix);
                    run(manager, command);
                    Files.writeString(prefix.resolve(".complete"), "");
                }
            }
        } catch (IOException e) {
            throw new SandboxException("cannot install into " + prefix + "; set XDG_CACHE_HOME to another folder", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException("the installation of " + distribution.name() + " was interrupted", e);
        }
        return installed().orElseThrow(() -> failure(manager, "a program is missing from its packages"));
    }

    private void run(Path manager, List<String> command) throws InterruptedException {
        progress.accept("Installing " + distribution.name() + " " + distribution.version() + " with "
                + manager.getFileName() + " into " + prefix + " (first time only)");
        Process process = processes.start(NAME, new ProcessBuilder(command));
        for (int seconds = TICK_SECONDS; !process.waitFor(TICK_SECONDS, TimeUnit.SECONDS); seconds += TICK_SECONDS) {
            if (seconds > LIMIT.toSeconds()) {
                processes.kill(NAME);
                throw failure(manager, "it took more than " + LIMIT.toMinutes() + " minutes");
            }
            progress.accept("  still installing, " + seconds + " s");
        }
        if (process.exitValue() != 0) {
            throw failure(manager, processes.lastLogLine(NAME));
        }
    }

    private SandboxException failure(Path manager, String cause) {
        return new SandboxException(manager.getFileName() + " could not install " + distribution.name() + " "
                + distribution.version() + " (" + cause + "); check the network, or " + distribution.remedy());
    }
}
