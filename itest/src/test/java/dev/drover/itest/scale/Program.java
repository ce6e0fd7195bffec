package dev.drover.itest.scale;

import dev.drover.sandbox.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process that the benchmark has started, and what Linux says that it uses. */
final class Program implements AutoCloseable {
    private final Process process;
    private final Path log;

    Program(ProcessBuilder builder, Path log) {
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

    static String ofJdk(String tool) {
        return Path.of(System.getProperty("java.home"), "bin", tool).toString();
    }

    /** Waits for its end, and returns its output. Fails unless it succeeded. */
    String finish() {
        if (process.onExit().orTimeout(10, TimeUnit.MINUTES).join().exitValue() != 0) {
            throw new IllegalStateException("a command failed: " + output());
        }
        return output();
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("a process ended with code " + process.exitValue() + "; see " + log);
        }
    }

    /** Fails if the process ends first, or the time runs out. */
    void await(Duration limit, BooleanSupplier condition) {
        boolean isMet = Waiting.until(limit, () -> {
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

    double cpuSeconds() {
        return process.info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    double residentMebibytes() {
        return status("VmRSS") / 1024.0;
    }

    double peakMebibytes() {
        return status("VmHWM") / 1024.0;
    }

    long threads() {
        return status("Threads");
    }

    private long status(String key) {
        return read(Path.of("/proc", Long.toString(process.pid()), "status"))
                .lines()
                .filter(line -> line.startsWith(key + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("the process has ended; see " + log));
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
        if (!Waiting.until(Duration.ofMinutes(1), () -> !process.isAlive())) {
            process.destroyForcibly().onExit().join();
        }
    }
}
