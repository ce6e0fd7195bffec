package dev.drover.itest.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.SharedFleetExtension;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.UnpackedArchive;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Tests the archive's launchers, as a shell and kubectl start them. {@code DemoIT} runs the archive's demo. */
@ExtendWith(SharedFleetExtension.class)
@Tag("slow")
class ArchiveIT {
    private static UnpackedArchive archive;

    private final Map<String, String> env = new HashMap<>(environment());

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack(@TempDir Path temporary) throws IOException {
        archive = UnpackedArchive.unpackUnder(temporary);
        new ChildProcess(Stream.of(archive.launcher(), "--version"), environment())
                .awaitExit()
                .orFail();
        archive.awaitClassArchive();
    }

    @Test
    void itRunsThroughAChainOfLinksWithTheUsersOptionsAndJars() throws IOException {
        Files.createSymbolicLink(folder.resolve("first link"), archive.launcher());
        Path link = Files.createSymbolicLink(folder.resolve("second"), Path.of("first link"));
        Path lib = Files.createDirectory(folder.resolve("my jars"));
        Path jar = Files.createFile(lib.resolve("component.jar"));
        env.put("DROVER_LIB", lib.toString());
        env.put("DROVER_JAVA_OPTS", "-XshowSettings:properties -XX:+UseG1GC -Dcolour=red");

        ChildProcess.Exit exit = run(link, "--version");

        assertThat(exit.orFail()).isEqualTo("drover " + UnpackedArchive.VERSION + "\n");
        assertThat(exit.err()).contains("colour = red", jar.toString(), "java.home = " + env.get("JAVA_HOME"));
        assertThat(archive.home().resolve("LICENSE")).content().contains("Apache License");
    }

    @Test
    void itsHeapAndCollectorGiveWayToThoseInJavasOwnVariables() {
        env.put("JAVA_TOOL_OPTIONS", "-Xmx100m -XX:+UseG1GC");

        assertThat(run(archive.launcher(), "--version").orFail()).isEqualTo("drover " + UnpackedArchive.VERSION + "\n");
    }

    @Test
    void eachMistakeInItsSetUpGetsOneLine() throws IOException {
        Path copy = Files.copy(archive.launcher(), folder.resolve("drover"));
        assertRefuses(copy, "lib/drover.jar is missing");
        env.put("DROVER_LIB", copy.toString());
        assertRefuses(archive.launcher(), "which is not a folder");
        env.put("JAVA_HOME", folder.toString());
        assertRefuses(archive.launcher(), folder + "/bin/java was not found");
    }

    @Test
    void kubectlRunsItAsAPluginAndStatusLoadsArchivedClassesAndNoneOfCamel(TestFleet fleet) throws IOException {
        Path classes = folder.resolve("classes");
        env.put("KUBECONFIG", fleet.hub.kubeconfig().toString());
        env.put("DROVER_JAVA_OPTS", "-Xlog:class+load:file=" + classes);

        assertThat(run(fleet.kubectl(), "drover", "status").orFail()).contains("edge-1", "edge-2");

        // With a space in the jar's path, Java 17 archives only its own classes.
        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.matches(".* dev\\.drover\\.cli\\.[a-z.]*StatusCommand .*"))
                .anyMatch(line -> line.contains(" sun.security.ssl.SSLEngineImpl source: shared objects file"))
                .noneMatch(line -> line.contains(" org.apache.camel.") || line.contains(" ch.qos.logback."));
    }

    @Test
    void aClassArchiveThatDoesNotFitIsPassedOverInSilence() throws IOException {
        Path classes = archive.awaitClassArchive();
        Path good = Files.move(classes, folder.resolve("good"));
        try {
            Files.writeString(classes, "not an archive");
            assertThat(run(archive.launcher(), "--version"))
                    .isEqualTo(new ChildProcess.Exit(0, "drover " + UnpackedArchive.VERSION + "\n", ""));
        } finally {
            Files.move(good, classes, StandardCopyOption.REPLACE_EXISTING);
        }
    }

    @Test
    void bashCompletesCommandsAndFlags() {
        String script = """
                source <(drover completion)
                function=$(complete -p drover | sed 's/.*-F \\([^ ]*\\).*/\\1/')
                for COMP_LINE; do
                  read -ra COMP_WORDS <<<"$COMP_LINE"
                  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                  "$function"
                  echo "${COMPREPLY[*]}"
                done
                """;
        List<String> typed = List.of("drover un", "drover sandbox d", "drover join --edge-k");

        String offered = run(Stream.concat(Stream.of("bash", "-c", script, "bash"), typed.stream())
                        .toArray())
                .orFail();

        assertThat(offered.lines()).containsExactly("uncordon unjoin", "down", "--edge-kubeconfig");
    }

    @Test
    void shellCheckFindsNothingInAnyScript() {
        Stream<Path> checkout = Stream.of("drover", "cli/build.sh", "itest/bench", ".ci/run", ".github/deliver")
                .map(ChildProcess.PROJECT::resolve);
        Stream<Path> shipped = Stream.of(archive.launcher(), archive.bin().resolve("kubectl-drover"));
        Stream<Object> shellCheck =
                Stream.of(TestTool.SHELLCHECK.program(), "--external-sources", "--source-path=" + ChildProcess.PROJECT);

        assertThat(run(Stream.concat(shellCheck, Stream.concat(checkout, shipped))
                                .toArray())
                        .orFail())
                .isEmpty();
    }

    private static Map<String, String> environment() {
        return Map.of(
                "PATH", archive.bin() + ":" + System.getenv("PATH"), "JAVA_HOME", System.getProperty("java.home"));
    }

    private void assertRefuses(Path launcher, String cause) {
        ChildProcess.Exit exit = run(launcher, "--version");
        assertThat(exit.err()).startsWith("drover: ").hasLineCount(1).contains(cause);
        assertThat(exit.code()).isEqualTo(1);
    }

    private ChildProcess.Exit run(Object... command) {
        return new ChildProcess(Stream.of(command), env).awaitExit();
    }
}
