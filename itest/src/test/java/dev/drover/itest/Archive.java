package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The built archive, unpacked. */
record Archive(Path home) {
    static final String VERSION = System.getProperty("project.version");

    /** Into a new folder with a space in its name, outside the checkout. */
    static Archive unpackUnder(Path temporary) throws IOException {
        Path folder = Files.createDirectory(temporary.toRealPath().resolve("my programs"));
        assertThat(folder.startsWith(Child.PROJECT))
                .as("%s is in the checkout", folder)
                .isFalse();
        Child.run("tar", "-xzf", Child.PROJECT.resolve("deploy/target/drover-" + VERSION + ".tar.gz"), "-C", folder);
        return new Archive(folder.resolve("drover-" + VERSION));
    }

    /** The launcher's first run makes it in the background. */
    Path awaitClassArchive() {
        Waits.eventually(() -> assertThat(classArchives()).hasSize(1));
        return classArchives().get(0);
    }

    private List<Path> classArchives() {
        return Stream.of(home.resolve("lib").toFile().listFiles((lib, name) -> name.endsWith(".jsa")))
                .map(File::toPath)
                .toList();
    }

    Path bin() {
        return home.resolve("bin");
    }

    Path launcher() {
        return bin().resolve("drover");
    }
}
