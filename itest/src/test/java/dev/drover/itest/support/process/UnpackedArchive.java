package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Unpacks the built archive, and locates the launchers in it. */
public record UnpackedArchive(Path home) {
    public static final String VERSION = System.getProperty("project.version");

    /** Unpacks the archive into a new folder with a space in its name, outside the checkout. */
    public static UnpackedArchive unpackUnder(Path temporary) throws IOException {
        Path folder = Files.createDirectory(temporary.toRealPath().resolve("my programs"));
        assertThat(folder.startsWith(ChildProcess.PROJECT))
                .as("%s is in the checkout", folder)
                .isFalse();
        ChildProcess.run(
                "tar",
                "-xzf",
                ChildProcess.PROJECT.resolve("deploy/target/drover-" + VERSION + ".tar.gz"),
                "-C",
                folder);
        return new UnpackedArchive(folder.resolve("drover-" + VERSION));
    }

    /** Waits for the class data archive, which the launcher's first run creates in the background. */
    public Path awaitClassArchive() {
        AsyncAssertions.eventually(() -> assertThat(classArchives()).hasSize(1));
        return classArchives().get(0);
    }

    private List<Path> classArchives() {
        return Stream.of(home.resolve("lib").toFile().listFiles((lib, name) -> name.endsWith(".jsa")))
                .map(File::toPath)
                .toList();
    }

    public Path bin() {
        return home.resolve("bin");
    }

    public Path launcher() {
        return bin().resolve("drover");
    }
}
