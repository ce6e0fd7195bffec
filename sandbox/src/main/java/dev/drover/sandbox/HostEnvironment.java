package dev.drover.sandbox;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs and the cache folder from the user's environment variables. */
record HostEnvironment(Map<String, String> env) {
    Optional<String> variable(String name) {
        return Optional.ofNullable(env.get(name)).filter(value -> !value.isEmpty());
    }

    Optional<Path> onPath(String program) {
        return Arrays.stream(variable("PATH").orElse("").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(HostEnvironment::isProgram)
                .findFirst();
    }

    /** Finds micromamba, mamba or conda. These are often shell functions, which leave the real path in a variable. */
    Optional<Path> conda() {
        Stream<Path> onPath = Stream.of("micromamba", "mamba", "conda").flatMap(name -> onPath(name).stream());
        Stream<String> named = Stream.of("MAMBA_EXE", "CONDA_EXE").flatMap(name -> variable(name).stream());
        return Stream.concat(onPath, named.map(Path::of))
                .filter(HostEnvironment::isProgram)
                .findFirst();
    }

    /** Drover's folder in the user's cache. */
    Path cache() {
        Optional<Path> chosen = variable("XDG_CACHE_HOME").map(Path::of);
        String home = variable("HOME").orElse(System.getProperty("user.home"));
        return chosen.orElseGet(() -> Path.of(home, ".cache")).resolve("drover").toAbsolutePath();
    }

    static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
