package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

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

/** A child process. It inherits no settings and has an empty home, so it can find no cluster by itself. */
public final class Child implements AutoCloseable {
    public static final Path PROJECT =
            Path.of(System.getProperty("project.root")).normalize();

    record Exit(int code, String out, String err) {
        /** The output of a command that had to succeed. */
        String orFail() {
            assertThat(code).as("the exit code, after%n%s%s", out, err).isZero();
            return out;
        }
    }

    private final Path home;
    private final Process process;

    Child(Stream<?> command, Map<String, String> env) {
        this(command, env, Optional.empty());
    }

    /** It works in the folder, or else in its home. */
    Child(Stream<?> command, Map<String, String> env, Optional<Path> folder) {
        try {
            home = Files.createTempDirectory(Files.createDirectories(PROJECT.resolve("itest/target/children")), "");
            ProcessBuilder builder = new ProcessBuilder(
                            command.map(String::valueOf).toList())
                    .directory(folder.orElse(home).toFile())
                    .redirectOutput(home.resolve("out").toFile())
                    .redirectError(home.resolve("err").toFile());
            builder.environment().keySet().retainAll(List.of("GOGC")); // It only tunes the speed of Go programs.
            builder.environment().put("HOME", home.toString());
            builder.environment().putAll(env);
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the built jar, with the JVM options of the launcher. */
    static Child drover(List<?> arguments, Map<String, String> env) {
        Stream<Object> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:SharedArchiveFile=" + PROJECT.resolve("itest/target/drover.jsa"),
                "-Xlog:cds*=off",
                "-jar",
                PROJECT.resolve("cli/target/drover.jar"));
        return new Child(Stream.concat(java, arguments.stream()), env);
    }

    /** Runs a program that must succeed, with the PATH of the tests, and returns its output. */
    static String run(Object... command) {
        return new Child(Stream.of(command), Map.of("PATH", System.getenv("PATH")))
                .awaitExit()
                .orFail();
    }

    Exit awaitExit() {
        return awaitExit(Waits.LIMIT);
    }

    Exit awaitExit(Duration limit) {
        try (Child ending = this) {
            boolean inTime = ConditionWaiter.until(limit, () -> !ending.isAlive());
            assertThat(inTime)
                    .as("it has ended within %s, after%n%s", limit, output())
                    .isTrue();
            return new Exit(process.exitValue(), read("out"), read("err"));
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** All that it has printed so far. */
    String output() {
        return read("out") + read("err");
    }

    /** Sends SIGTERM. */
    void terminate() {
        process.destroy();
    }

    /** Sends SIGKILL, and returns once the process is gone. */
    void kill() {
        // onExit goes by the process id. Once that has been given to another process, it would wait for that one.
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
