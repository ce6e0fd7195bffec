package dev.drover.itest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.UnpackedArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the demo as a new user does: from the archive, in an empty folder. The demo starts a fleet of its own. */
class DemoIT {
    @Test
    void theDemoDeliversDrainsAndCleansUp(@TempDir Path temporary) throws IOException {
        Path folder = temporary.resolve("demo");
        UnpackedArchive archive = UnpackedArchive.unpackUnder(temporary);
        Path empty = Files.createDirectory(temporary.resolve("empty"));

        String shown = new ChildProcess(
                        Stream.of(archive.launcher(), "demo", "--sandbox-dir", folder),
                        whereKubernetesIs(),
                        Optional.of(empty))
                .awaitExit(Duration.ofMinutes(10))
                .orFail();

        assertThat(shown.replaceAll(" +", " "))
                .containsSubsequence(
                        "--pull --gateway",
                        "edge-1 is ready by push, and edge-2 behind the gateway",
                        "hub shop/web 2/2",
                        "edge-1 shop/web 2/2",
                        "edge-2 shop/web 2/2",
                        "edge-2 is drained",
                        "edge-1 shop/web 2/2",
                        "edge-2 (none)",
                        "cleaned up");
        Path example = archive.home().resolve("config/examples/shop.yaml");
        assertThat(example).isNotEmptyFile();
        assertThat(shown).contains("kubectl apply -f '" + example + "'", "`'" + archive.launcher() + "' demo --keep`");
        archive.awaitClassArchive();
        assertThat(empty).isEmptyDirectory();
        assertThat(folder).doesNotExist();
        assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
                .noneMatch(command -> command.contains(folder.toString()));
    }

    /** Just enough of the environment to find the programs that the shared fleet runs on. */
    private static Map<String, String> whereKubernetesIs() {
        Map<String, String> env = new HashMap<>(System.getenv());
        Path home = Path.of(env.getOrDefault("HOME", System.getProperty("user.home")));
        env.keySet().retainAll(List.of("PATH", "KUBE_BIN", "XDG_CACHE_HOME"));
        env.put("JAVA_HOME", System.getProperty("java.home"));
        env.putIfAbsent("XDG_CACHE_HOME", home.resolve(".cache").toString());
        return env;
    }
}
