package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the integration tests can choose k3s. Docker is a script of the test's own, and nothing is started. */
class K3sBackendTest {
    @TempDir
    Path home;

    @Test
    void k3sCanBeAskedForAndThenNothingElseWillDo() throws IOException {
        SandboxDirectory directory = new SandboxDirectory(home.resolve("box"));
        directory.claim();
        for (String name : ControlPlaneBinaries.NAMES) {
            script(name);
        }
        assertThatThrownBy(() -> choose("kind", directory)).hasMessageContainingAll("KUBE_BACKEND is 'kind'", "k3s");
        assertThatThrownBy(() -> choose("k3s", directory)).hasMessageContaining("Docker does not answer");
        script("docker");
        assertThat(choose("k3s", directory)).isInstanceOf(K3sBackend.class);
    }

    private SandboxBackend choose(String backend, SandboxDirectory directory) {
        HostEnvironment host = new HostEnvironment(Map.of("PATH", home.toString(), "KUBE_BACKEND", backend));
        return SandboxBackend.choose(host, directory, directory.servers(), line -> {});
    }

    private void script(String name) throws IOException {
        Path file = Files.writeString(home.resolve(name), "#!/bin/sh\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
