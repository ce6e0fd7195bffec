package dev.drover.benchmark.scenario;

import dev.drover.benchmark.process.DroverLauncher;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Holds what all scenarios of a run share: the options, the log folder, the report and the simulator. */
public final class BenchEnvironment implements AutoCloseable {
    private final BenchOptions options;
    private final Path folder;
    private final DroverLauncher launcher;
    private final BenchReport report;
    private @Nullable SimulatorClient simulator;

    public BenchEnvironment(BenchOptions options, Path folder, BenchReport report) {
        this.options = options;
        this.folder = folder;
        this.launcher = new DroverLauncher(options.launcher, folder);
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

    /** Starts the simulator on first use, since some scenarios never need it. */
    public SimulatorClient simulator() {
        if (simulator == null) {
            simulator = new SimulatorClient(options.edges, folder);
        }
        return simulator;
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Returns a log file whose name no earlier process of this run has used. */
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
