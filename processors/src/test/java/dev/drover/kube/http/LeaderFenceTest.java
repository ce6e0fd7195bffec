package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.leader.LeaseIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaderFenceTest {
    private long second;
    private Instant time = Instant.EPOCH;
    private final LeaderFence fence =
            new LeaderFence(() -> Duration.ofSeconds(second).toNanos(), () -> time);

    @Test
    void itIsOpenForTenSecondsFromWhenARenewalWasSentAndThenNeverAgain() {
        assertThat(fence.isOpen()).isFalse();
        LeaderFence.Moment sent = fence.now();
        second = 9;
        fence.renewed(sent);
        assertThat(fence.isOpen()).isTrue();
        second = 10;
        fence.renewed(fence.now());
        assertThat(fence.isOpen()).isFalse();
    }

    @Test
    void itShutsOnAMachineThatSlept() {
        fence.renewed(fence.now());
        time = time.plusSeconds(3600);
        assertThat(fence.isOpen()).isFalse();
    }

    @Test
    void aHoldersNameIsThatOfItsSocketOrElseUnique(@TempDir Path proc) throws IOException {
        assertThat(LeaseIdentity.name(proc, "::1", 80)).isNotEqualTo(LeaseIdentity.name(proc, "::1", 80));
        Files.writeString(
                Files.createDirectories(proc.resolve("sys/kernel/random")).resolve("boot_id"), "b00t\n");
        Files.writeString(proc.resolve("sys/kernel/hostname"), "box\n");
        Files.createSymbolicLink(
                Files.createDirectories(proc.resolve("self/ns")).resolve("net"), Path.of("net:[7]"));
        assertThat(LeaseIdentity.name(proc, "127.0.0.1", 80)).isEqualTo("box_b00t_net7_127.0.0.1:80");
    }
}
