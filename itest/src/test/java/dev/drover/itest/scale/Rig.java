package dev.drover.itest.scale;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What all scenarios of a run share. */
final class Rig implements AutoCloseable {
    private final Options options;
    private final Path folder;
    private final Launcher launcher;
    private final Report report;
    private @Nullable Simulator simulator;

    /** The folder takes the logs. */
    Rig(Options options, Path folder, Report report) {
        this.options = options;
        this.folder = folder;
        this.launcher = new Launcher(options.launcher, options.java, folder);
        this.report = report;
    }

    Options options() {
        return options;
    }

    Launcher launcher() {
        return launcher;
    }

    Report report() {
        return report;
    }

    /** It starts when it is first needed, which pull mode's scenarios never do. */
    Simulator simulator() {
        if (simulator == null) {
            simulator = new Simulator(options.edges, folder);
        }
        return simulator;
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** A name that no earlier process of this run has had. */
    Path newLog(String program) {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> file(program + "-" + number + ".log"))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        if (simulator != null) {
            simulator.close();
        }
    }
}
