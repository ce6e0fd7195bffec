package dev.drover.sandbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Starts and stops the sandbox's processes by name. Each process id is recorded in a file, so that a later command can
 * stop exactly these processes. Any thread may call this class, including a shutdown hook.
 */
final class ChildProcesses {
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(10);

    private final Path pidFiles;
    private final Path logs;

    @GuardedBy("this")
    private boolean ended;

    ChildProcesses(Path pidFiles, Path logs) {
        this.pidFiles = pidFiles;
        this.logs = logs;
    }

    synchronized Process start(String name, ProcessBuilder command) {
        if (ended) {
            throw new SandboxException("the sandbox was ended while it started");
        }
        Process process;
        try {
            SandboxDirectory.write(log(name), "", StandardOpenOption.APPEND);
            process = command.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log(name).toFile()))
                    .start();
        } catch (IOException e) {
            throw new SandboxException("cannot start " + name + ": " + e.getMessage(), e);
        }
        try {
            SandboxDirectory.write(
                    pidFiles.resolve(name), ProcessId.of(process.toHandle()).text());
            process.getOutputStream().close();
            return process;
        } catch (IOException | UncheckedIOException e) {
            process.destroyForcibly();
            throw new SandboxException("cannot record " + name + " in " + pidFiles + "; check the free space", e);
        }
    }

    boolean isRunning(String name) {
        return ProcessId.read(pidFiles.resolve(name)).flatMap(ProcessId::find).isPresent();
    }

    void kill(String name) {
        ProcessId.read(pidFiles.resolve(name)).ifPresent(id -> end(id, Duration.ZERO));
    }

    /** Ends all processes, the newest first, giving each {@code grace} to stop by itself. None can start afterwards. */
    synchronized void endAll(Duration grace) {
        ended = true;
        if (!Files.isDirectory(pidFiles)) {
            return;
        }
        try (Stream<Path> files = Files.list(pidFiles)) {
            files.map(ProcessId::read)
                    .flatMap(Optional::stream)
                    .sorted(Comparator.comparingLong(ProcessId::startMillis).reversed())
                    .forEachOrdered(id -> end(id, grace));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path log(String name) {
        return logs.resolve(name + ".log");
    }

    /** Returns the last line of a process's log, where a program that gives up says why. */
    String lastLogLine(String name) {
        try {
            return new String(Files.readAllBytes(log(name)), StandardCharsets.UTF_8)
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .reduce((earlier, later) -> later)
                    .orElse("it printed nothing");
        } catch (IOException e) {
            return "its log is gone";
        }
    }

    private static void end(ProcessId id, Duration grace) {
        if (!grace.isZero()) {
            id.find().ifPresent(ProcessHandle::destroy);
            ConditionWaiter.until(grace, () -> id.find().isEmpty());
        }
        id.find().ifPresent(process -> {
            // A program on the PATH may be a script that starts the real one.
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        });
        if (!ConditionWaiter.until(EXIT_TIMEOUT, () -> id.find().isEmpty())) {
            throw new SandboxException("process " + id.pid() + " of the sandbox does not end; try again");
        }
    }
}
