package dev.drover.itest.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that the runnable jar, of which the archive and the image are made, holds nothing that only tests need. */
class ShippedJarIT {
    @Test
    void theJarHasNoClassOfTestcontainersOrOfItsDependencies() throws IOException {
        try (ZipFile jar = new ZipFile(
                ChildProcess.PROJECT.resolve("cli/target/drover.jar").toFile())) {
            List<String> entries = jar.stream().map(ZipEntry::getName).toList();

            assertThat(entries.contains("dev/drover/sandbox/Sandbox.class")).isTrue();
            assertThat(entries.stream()
                            .filter(name -> name.matches("(org/testcontainers|com/github/dockerjava|org/junit)/.*")
                                    || name.matches("dev/drover/sandbox/(K3sBackend|TestTool).*"))
                            .limit(10))
                    .isEmpty();
        }
    }

    @Test
    void theSandboxCommandSaysThatK3sIsOnlyForTests(@TempDir Path temporary) {
        Path folder = temporary.resolve("sandbox");

        ChildProcess.Exit exit = ChildProcess.drover(
                        List.of("sandbox", "up", "--sandbox-dir", folder), Map.of("KUBE_BACKEND", "k3s"))
                .awaitExit();

        assertThat(exit.code()).isEqualTo(1);
        assertThat(exit.err()).hasLineCount(1).contains("only Drover's own tests", "unset KUBE_BACKEND");
        assertThat(folder).doesNotExist();
    }
}
