package dev.drover.sandbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Installs Kubernetes from conda-forge into the user's cache, once. */
final class Installer {
    static final String VERSION = "1.34.3";

    private static final String NAME = "install";
    private static final Duration LIMIT = Duration.ofMinutes(30);
    private static final int TICK_SECONDS = 5;

    private final Path prefix;
    private final Processes processes;
    private final Consumer<String> progress;

    Installer(Path cache, Processes processes, Consumer<String> progress) {
        this.prefix = cache.resolve("kubernetes-" + VERSION);
        this.processes = processes;
        this.progress = progress;
    }

    /** What an earlier installation left, if it ran to its end. */
    Optional<Programs> installed() {
        return Files.exists(prefix.resolve(".complete")) ? Programs.in(prefix.resolve("bin")) : Optional.empty();
    }

    Programs install(Path conda) {
        Path lock = prefix.resolveSibling(prefix.getFileName() + ".lock");
        try {
            Files.createDirectories(lock.getParent());
            try (FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                if (channel.tryLock() == null) {
                    progress.accept("Waiting for another sandbox to install Kubernetes");
                    channel.lock();
                }
                if (installed().isEmpty()) {
                    Folder.deleteTree(prefix);
                    run(conda);
                    Files.writeString(prefix.resolve(".complete"), "");
                }
            }
        } catch (IOException e) {
            throw new SandboxException("cannot install into " + prefix + "; set XDG_CACHE_HOME to another folder", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException("the installation of Kubernetes was interrupted", e);
        }
        return installed().orElseThrow(() -> failure(conda, "a program is missing from its packages"));
    }

    private void run(Path conda) throws InterruptedException {
        progress.accept("Installing Kubernetes " + VERSION + " and etcd with " + conda.getFileName() + " into " + prefix
                + " (first time only)");
        Process process = processes.start(
                NAME,
                new ProcessBuilder(
                        conda.toString(),
                        "create",
                        "--yes",
                        "--prefix",
                        prefix.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        "kubernetes-server=" + VERSION,
                        "kubernetes-client=" + VERSION,
                        "etcd"));
        for (int seconds = TICK_SECONDS; !process.waitFor(TICK_SECONDS, TimeUnit.SECONDS); seconds += TICK_SECONDS) {
            if (seconds > LIMIT.toSeconds()) {
                processes.kill(NAME);
                throw failure(conda, "it took more than " + LIMIT.toMinutes() + " minutes");
            }
            progress.accept("  still installing, " + seconds + " s");
        }
        if (process.exitValue() != 0) {
            throw failure(conda, processes.lastWords(NAME));
        }
    }

    private static SandboxException failure(Path conda, String cause) {
        return new SandboxException(conda.getFileName() + " could not install Kubernetes (" + cause
                + "); check the network, or set KUBE_BIN to a folder with " + String.join(", ", Programs.NAMES));
    }
}
