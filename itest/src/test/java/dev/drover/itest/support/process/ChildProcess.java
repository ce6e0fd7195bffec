package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.sandbox.ConditionWaiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a child process that inherits no settings and has an empty home, so that it can find no cluster by itself. */
public final class ChildProcess implements AutoCloseable {
    public static final Path PROJECT =
            Path.of(System.getProperty("project.root")).normalize();

    public record Exit(int code, String out, String err) {
        /** Returns the standard output, and fails unless the command succeeded. */
        public String orFail() {
            assertThat(code).as("the exit code, after%n%s%s", out, err).isZero();
            return out;
        }
    }

    private final Path home;
    private final Process process;

    public ChildProcess(Stream<?> command, Map<String, String> env) {
        this(command, env, Optional.empty());
    }

    /** Starts the process in the given folder, or else in its empty home. */
    public ChildProcess(Stream<?> command, Map<String, String> env, Optional<Path> folder) {
        try {
            home = Files.createTempDirectory(Files.createDirectories(PROJECT.resolve("itest/target/children")), "");
            ProcessBuilder builder = new ProcessBuilder(
                            command.map(String::valueOf).toList())
                    .directory(folder.orElse(home).toFile())
                    .redirectOutput(home.resolve("out").toFile())
                    .redirectError(home.resolve("err").toFile());
            // GOGC only tunes the speed of Go programs.
            builder.environment().keySet().retainAll(List.of("GOGC"));
            builder.environment().put("HOME", home.toString());
            builder.environment().putAll(env);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the built jar, with the JVM options of the launcher. */
    public static ChildProcess drover(List<?> arguments, Map<String, String> env) {
        Stream<Object> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SharedArchiveFile=" + PROJECT.resolve("itest/target/drover.jsa"),
                "-Xlog:cds*=off",
                "-jar",
                PROJECT.resolve("cli/target/drover.jar"));
        return new ChildProcess(Stream.concat(java, arguments.stream()), env);
    }

    /** Runs a program that must succeed, with the PATH of the tests, and returns its output. */
    public static String run(Object... command) {
        return new ChildProcess(Stream.of(command), Map.of("PATH", System.getenv("PATH")))
                .awaitExit()
                .orFail();
    }

    public Exit awaitExit() {
        return awaitExit(AsyncAssertions.LIMIT);
    }

    public Exit awaitExit(Duration limit) {
        try (ChildProcess ending = this) {
            boolean inTime = ConditionWaiter.until(limit, () -> !ending.isAlive());
            assertThat(inTime)
                    .as("it has ended within %s, after%n%s", limit, output())
                    .isTrue();
            return new Exit(process.exitValue(), read("out"), read("err"));
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns all that the process has printed so far. */
    public String output() {
        return read("out") + read("err");
    }

    /** Sends SIGTERM. */
    public void terminate() {
        process.destroy();
    }

    /** Sends SIGKILL, and returns once the process is gone. */
    public void kill() {
        // onExit goes by the process id. If another process had been given that id, onExit would wait for it.
        if (process.isAlive()) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** SIGTERM comes first, so that a command can end what it has started. */
    @Override
    public void close() {
        terminate();
        if (!ConditionWaiter.until(Duration.ofSeconds(20), () -> !isAlive())) {
            kill();
        }
    }

    private String read(String stream) {
        try {
            return new String(Files.readAllBytes(home.resolve(stream)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
