package dev.drover.itest.docs;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists the source files of the checkout, without build output and hidden folders. */
final class ProjectFiles {
    /** Maven runs a module's tests in that module's folder. */
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private ProjectFiles() {}

    /** Lists the files at any depth under a folder of the checkout whose names match a regular expression. */
    static List<Path> under(String folder, String namePattern) {
        return filesIn(ROOT.resolve(folder).toFile())
                .filter(file -> file.getName().matches(namePattern))
                .map(File::toPath)
                .sorted()
                .toList();
    }

    private static Stream<File> filesIn(File folder) {
        return Stream.of(folder.listFiles((parent, name) -> !name.equals("target") && !name.startsWith(".")))
                .flatMap(entry -> entry.isDirectory() ? filesIn(entry) : Stream.of(entry));
    }
}
