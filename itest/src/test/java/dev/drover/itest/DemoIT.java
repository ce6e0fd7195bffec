package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The demo starts a fleet of its own, so it runs last and has the machine to itself. */
@Order(Integer.MAX_VALUE)
@ExtendWith(SharedFleet.Ended.class)
class DemoIT {
    @Test
    void theDemoDeliversDrainsAndCleansUp(@TempDir Path temporary) {
        Path folder = temporary.resolve("demo");

        String shown = Child.drover(List.of("demo", "--sandbox-dir", folder), whereKubernetesIs())
                .awaitExit(Duration.ofMinutes(10))
                .orFail();

        assertThat(shown.replaceAll(" +", " "))
                .containsSubsequence(
                        "hub shop/web 2/2",
                        "edge-1 shop/web 2/2",
                        "edge-2 shop/web 2/2",
                        "edge-2 is drained",
                        "edge-1 shop/web 2/2",
                        "edge-2 (none)",
                        "cleaned up");
        assertThat(folder).doesNotExist();
        assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
                .noneMatch(command -> command.contains(folder.toString()));
    }

    /** Just enough of the environment to find the programs that the shared fleet ran on. */
    private static Map<String, String> whereKubernetesIs() {
        Map<String, String> env = new HashMap<>(System.getenv());
        Path home = Path.of(env.getOrDefault("HOME", System.getProperty("user.home")));
        env.keySet().retainAll(List.of("PATH", "KUBE_BIN", "XDG_CACHE_HOME"));
        env.putIfAbsent("XDG_CACHE_HOME", home.resolve(".cache").toString());
        return env;
    }
}
