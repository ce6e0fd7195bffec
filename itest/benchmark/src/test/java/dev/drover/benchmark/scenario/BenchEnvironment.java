package dev.drover.benchmark.scenario;

import dev.drover.benchmark.process.DroverLauncher;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What all scenarios of a run share. */
public final class BenchEnvironment implements AutoCloseable {
    private final BenchOptions options;
    private final Path folder;
    private final DroverLauncher launcher;
    private final BenchReport report;
    private @Nullable SimulatorClient simulator;

    /** The folder takes the logs. */
    public BenchEnvironment(BenchOptions options, Path folder, BenchReport report) {
        this.options = options;
        this.folder = folder;
        this.launcher = new DroverLauncher(options.launcher, options.java, folder);
        this.report = report;
    }

    BenchOptions options() {
        return options;
    }

    public DroverLauncher launcher() {
        return launcher;
    }

    public BenchReport report() {
        return report;
    }

    /** It starts when it is first needed, which pull mode's scenarios never do. */
    public SimulatorClient simulator() {
        if (simulator == null) {
            simulator = new SimulatorClient(options.edges, folder);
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
