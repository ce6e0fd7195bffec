package dev.drover.kube.leader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseIdentityTest {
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
