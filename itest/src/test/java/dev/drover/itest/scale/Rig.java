package dev.drover.itest.scale;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** What all scenarios of a run share. The folder takes the logs. */
record Rig(Options options, Path folder, Launcher launcher, Simulator simulator, Report report) {
    /** A name that no earlier process of this run has had. */
    Path newLog(String program) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> folder.resolve(program + "-" + number + ".log"))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
    }
}
