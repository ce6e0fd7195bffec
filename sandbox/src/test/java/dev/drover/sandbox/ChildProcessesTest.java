package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessesTest {
    private SandboxDirectory directory;

    @BeforeEach
    void claim(@TempDir Path root) {
        directory = new SandboxDirectory(root);
        directory.claim();
    }

    @Test
    void aLaterCommandEndsWhatAnEarlierOneRecordedEvenIfItIgnoresTheRequest() {
        ChildProcesses earlier = directory.servers();
        Process process = earlier.start("deaf", new ProcessBuilder("sh", "-c", "trap '' TERM; echo up; sleep 60"));
        await().until(() -> earlier.lastLogLine("deaf").equals("up"));

        directory.servers().endAll(Duration.ofMillis(200));

        await().until(() -> !process.isAlive());
        assertThat(earlier.isRunning("deaf")).isFalse();
    }

    @Test
    void aProcessThatOnlyInheritedTheNumberIsLeftAlone() throws IOException {
        Process stranger = new ProcessBuilder("sleep", "60").start();
        try {
            ProcessId id = ProcessId.of(stranger.toHandle());
            Path records = directory.state().resolve("servers");
            SandboxDirectory.write(records.resolve("old"), new ProcessId(id.pid(), id.startMillis() - 60_000).text());
            SandboxDirectory.write(records.resolve("torn"), Long.toString(id.pid()));

            directory.servers().endAll(Duration.ZERO);

            assertThat(id.find()).isPresent();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void nothingStartsOnceTheEndHasBegun() {
        ChildProcesses processes = directory.servers();
        processes.endAll(Duration.ZERO);
        assertThatThrownBy(() -> processes.start("late", new ProcessBuilder("true")))
                .isInstanceOf(SandboxException.class);
    }
}
