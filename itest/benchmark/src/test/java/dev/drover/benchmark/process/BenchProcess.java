package dev.drover.benchmark.process;

import dev.drover.sandbox.ConditionWaiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Starts a child process of the benchmark, logs its output to a file, and ends it when the benchmark exits. */
public final class BenchProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    public BenchProcess(ProcessBuilder builder, Path log) {
        this.log = log;
        try {
            process = builder.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public static String ofJdk(String tool) {
        return Path.of(System.getProperty("java.home"), "bin", tool).toString();
    }

    /** Waits for the process to exit, and returns its output. Fails unless the exit code is 0. */
    public String awaitSuccess() {
        awaitExit();
        return output();
    }

    /** Fails unless the exit code is 0. */
    public void awaitExit() {
        if (process.onExit().orTimeout(10, TimeUnit.MINUTES).join().exitValue() != 0) {
            throw new IllegalStateException("a command failed: " + output());
        }
    }

    public void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("a process ended with code " + process.exitValue() + "; see " + log);
        }
    }

    /** Waits for a condition. Fails if the process ends first, or the time runs out. */
    public void await(Duration limit, BooleanSupplier condition) {
        boolean isMet = ConditionWaiter.until(limit, () -> {
            requireAlive();
            return condition.getAsBoolean();
        });
        if (!isMet) {
            throw new IllegalStateException("gave up after " + limit.toSeconds() + " s; see " + log);
        }
    }

    String output() {
        return read(log);
    }

    public ProcessUsage usage() {
        return new ProcessUsage(process.toHandle());
    }

    /** Returns the size of the JVM's heap after a full collection. */
    public double liveHeapMebibytes() {
        ProcessBuilder histogram =
                new ProcessBuilder(ofJdk("jcmd"), Long.toString(process.pid()), "GC.class_histogram");
        String[] words = new BenchProcess(histogram, Path.of(log + ".heap"))
                .awaitSuccess()
                .strip()
                .split("\\s+");
        return Double.parseDouble(words[words.length - 1]) / (1 << 20);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** SIGTERM comes first, so that a flight recording is written. */
    @Override
    public void close() {
        process.destroy();
        if (!ConditionWaiter.until(Duration.ofMinutes(1), () -> !process.isAlive())) {
            kill();
        }
    }

    /** Sends SIGKILL, and returns once the process is gone. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }
}
