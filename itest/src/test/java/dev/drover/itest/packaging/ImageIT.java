package dev.drover.itest.packaging;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.pod.UnpackedImage;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.LoopbackHttp;
import dev.drover.itest.support.process.UnpackedArchive;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what the chart and the Camel K Integration need of the image, as far as that shows without a container. */
@Tag("slow")
class ImageIT extends FleetTestBase {
    private static final long MIB = 1 << 20;

    private static UnpackedImage image;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws IOException {
        image = UnpackedImage.unpackUnder(folder);
    }

    @Test
    void itRunsAsAUserWhoCanReadItsFilesAndChangeNone() throws IOException {
        assertThat(image.name()).isEqualTo("drover:" + UnpackedArchive.VERSION);
        assertThat(image.config().path("User").asText()).isEqualTo("65532:65532");
        assertThat(image.list("Env")).containsExactlyInAnyOrder("DROVER_HTTP_HOST=0.0.0.0", "MALLOC_ARENA_MAX=2");
        try (Stream<Path> files = Files.walk(image.root().resolve("opt"))) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file))
                            .contains(PosixFilePermission.OTHERS_READ)
                            .doesNotContain(PosixFilePermission.OTHERS_WRITE))
                    .filteredOn(file -> file.toString().endsWith(".jar"))
                    .containsExactly(image.root().resolve("opt/drover/drover.jar"));
        }
    }

    @Test
    void theHeapFollowsTheMemoryLimitUnlessTheUserSaysOtherwise() {
        assertThat(heapWith("-XX:MaxRAM=1000m")).isCloseTo(700 * MIB, withinPercentage(1));
        assertThat(heapWith("-XX:MaxRAM=1000m -XX:MaxRAMPercentage=40")).isCloseTo(400 * MIB, withinPercentage(1));
    }

    @Test
    void jarsInItsLibFolderJoinTheClassPath() throws IOException {
        Path jar =
                Files.createDirectories(image.root().resolve("opt/drover/lib")).resolve("component.jar");
        Files.createFile(jar);
        try {
            ChildProcess.Exit exit = image.start(Map.of("JDK_JAVA_OPTIONS", "-XshowSettings:properties"), "--version")
                    .awaitExit();
            assertThat(exit.orFail()).contains(UnpackedArchive.VERSION);
            assertThat(exit.err()).contains(jar.toString());
        } finally {
            Files.delete(jar);
        }
    }

    @Test
    void withNoArgumentsAndNowhereToWriteItLeadsAndDelivers() {
        LoopbackHttp http = new LoopbackHttp();
        Map<String, String> env = Map.of(
                "DROVER_HTTP_HOST",
                Ports.LOOPBACK,
                "DROVER_HTTP_PORT",
                String.valueOf(http.port),
                "DROVER_KUBECONFIG",
                hub.kubeconfig().toString(),
                "JAVA_TOOL_OPTIONS",
                "-Djava.io.tmpdir=/dev/null/tmp -Duser.home=/dev/null/home");
        drover.process().close();

        try (ChildProcess container = image.start(env)) {
            eventually(() -> assertThat(container.output()).contains("Running"));
            hub.apply(settings, RED);
            propagate(EVERY_EDGE);
            awaitOn(settings, edge1, edge2);

            assertThat(http.get("/readyz").code()).isEqualTo(200);
            container.terminate();
            assertThat(container.awaitExit().code()).isZero();
            assertThat(container.output()).doesNotContain("/dev/null/tmp/", "Exception");
        }
    }

    private static long heapWith(String options) {
        return image.start(Map.of("JAVA_TOOL_OPTIONS", options + " -XX:+PrintFlagsFinal"), "--version")
                .awaitExit()
                .orFail()
                .lines()
                .map(line -> line.strip().split(" +"))
                .filter(words -> words.length > 3 && words[1].equals("MaxHeapSize"))
                .mapToLong(words -> Long.parseLong(words[3]))
                .sum();
    }
}
