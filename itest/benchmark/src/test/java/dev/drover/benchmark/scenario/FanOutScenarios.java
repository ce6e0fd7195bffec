package dev.drover.benchmark.scenario;

import dev.drover.benchmark.scenario.BenchOptions.Side;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.simulator.SimulatedEdge;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.time.Duration;
import java.util.function.ObjDoubleConsumer;

/** Runs the scenarios that time a fan-out. Each gets a fresh hub and a fresh Drover, so that they can be compared. */
public final class FanOutScenarios {
    /** The cost of Drover's fan-out, from the policy's creation until writes stop. */
    public record Cost(double seconds, long hubWrites) {}

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchReport report;
    private final SimulatorClient simulator;

    public FanOutScenarios(BenchEnvironment bench) {
        this.bench = bench;
        this.options = bench.options();
        this.report = bench.report();
        this.simulator = bench.simulator();
    }

    public void measureFloor(String scenario, BenchFleet fleet) {
        if (!options.includes(Side.FLOOR)) {
            return;
        }
        try (FloorClient floor = fleet.startFloor()) {
            timeFanOut(scenario, fleet, floor, BenchReport.Row::baseline);
            // The last answers, and the Deployments' status, are still on their way.
            fleet.awaitQuiet();
            timeEdits(scenario, fleet, floor, BenchReport.Row::baseline);
        }
    }

    /** Joins the edges, and fails unless the policy then comes to report every copy ready. */
    public Cost measureDrover(String scenario, BenchFleet fleet, DroverUnderTest drover) {
        report.row(scenario + ": joining all edges, s").drover(drover.join(fleet));
        BenchHub.Writes before = fleet.hub().writes();
        long start = System.nanoTime();
        double seconds = timeFanOut(scenario, fleet, drover, BenchReport.Row::drover);
        int ready = drover.awaitReady(fleet.workload(), fleet.edges().size());
        report.row(scenario + ": until the policy is Ready, s").drover(BenchFleet.secondsSince(start));
        report.row(scenario + ": copies reported ready").drover(ready);
        BenchHub.Writes writes = fleet.awaitQuiet().since(before);
        report.row(scenario + ": hub writes").drover(writes.other());
        report.row(scenario + ": hub writes of EdgeCluster status").drover(writes.edgeStatus());
        return new Cost(seconds, writes.other());
    }

    private double timeFanOut(
            String scenario, BenchFleet fleet, BenchSubject subject, ObjDoubleConsumer<BenchReport.Row> column) {
        double cpu = subject.process().usage().cpuSeconds();
        double simulatorCpu = simulator.process().usage().cpuSeconds();
        long writes = simulator.counter("writes");
        long reads = simulator.counter("reads");
        long handshakes = simulator.counter("handshakes");
        double seconds = fleet.timeFanOut(subject, fleet.edges());
        Target target = fleet.edges().size() == options.edges ? Target.times(1.4) : Target.NONE;
        column.accept(report.row(scenario + ": fan-out, s", target), seconds);
        column.accept(
                report.row(scenario + ": own CPU, s"), subject.process().usage().cpuSeconds() - cpu);
        column.accept(
                report.row(scenario + ": simulator's CPU, s"),
                simulator.process().usage().cpuSeconds() - simulatorCpu);
        column.accept(report.row(scenario + ": edge writes"), simulator.counter("writes") - writes);
        column.accept(report.row(scenario + ": edge reads"), simulator.counter("reads") - reads);
        column.accept(report.row(scenario + ": new connections"), simulator.counter("handshakes") - handshakes);
        column.accept(report.row(scenario + ": open watches"), simulator.counter("watches"));
        return seconds;
    }

    public void timeEdits(
            String scenario, BenchFleet fleet, BenchSubject subject, ObjDoubleConsumer<BenchReport.Row> column) {
        BenchFleet.EditTimes edits = fleet.timeEdits(subject, fleet.workload());
        column.accept(report.row(scenario + ": edit, median, ms", Target.times(2)), edits.medianMillis());
        column.accept(report.row(scenario + ": edit, worst, ms"), edits.worstMillis());
    }

    /** Measures Drover's idle CPU, peak memory and peak threads, after the fan-out and the edits. */
    public void measureFootprint(BenchFleet fleet, DroverUnderTest drover) {
        if (options.idleSeconds > 0) {
            fleet.awaitQuiet();
            double cpu = drover.process().usage().cpuSeconds();
            BenchFleet.pause(Duration.ofSeconds(options.idleSeconds));
            double cores = (drover.process().usage().cpuSeconds() - cpu) / options.idleSeconds;
            report.row("fanout: idle, % of a core", Target.atMost(20)).drover(100 * cores);
        }
        report.row("fanout: peak resident, MiB", Target.atMost(600))
                .drover(drover.process().usage().peakMebibytes());
        report.row("fanout: peak threads", Target.atMost(100)).drover(drover.peakThreads());
    }

    public void delay() {
        try (BenchFleet fleet = new BenchFleet(bench, simulator.all(), Duration.ofMillis(options.delayMillis))) {
            measureFloor("delay", fleet);
            if (options.includes(Side.DROVER)) {
                try (DroverUnderTest drover = fleet.startDrover()) {
                    measureDrover("delay", fleet, drover);
                    timeEdits("delay", fleet, drover, BenchReport.Row::drover);
                }
            }
        }
    }

    public void growth(Cost full) {
        try (BenchFleet fleet = new BenchFleet(bench, simulator.all().first(tenth()), Duration.ZERO);
                DroverUnderTest drover = fleet.startDrover()) {
            Cost small = measureDrover("a tenth", fleet, drover);
            report.row("growth: fan-out beside a tenth's, s", Target.times(12))
                    .baseline(small.seconds())
                    .drover(full.seconds());
            report.row("growth: hub writes beside a tenth's", Target.times(2))
                    .baseline(small.hubWrites())
                    .drover(full.hubWrites());
        }
    }

    public void faults(Cost full) {
        SimulatorClient.Edges failing = simulator.all().first(tenth());
        SimulatorClient.Edges healthy = simulator.all().after(tenth());
        try (BenchFleet fleet = new BenchFleet(bench, simulator.all(), Duration.ZERO);
                DroverUnderTest drover = fleet.startDrover()) {
            drover.join(fleet);
            failing.first(failing.size() / 2).setState(SimulatedEdge.State.DEAD);
            failing.after(failing.size() / 2).setState(SimulatedEdge.State.HANGING);
            double seconds = fleet.timeFanOut(drover, healthy);
            if (failing.count(BenchFleet.NAMESPACE) > 0) {
                throw new IllegalStateException("an edge that should have failed took a copy");
            }
            report.row("faults: the others beside fanout's share, s", Target.times(1.1))
                    .baseline(full.seconds() * healthy.size() / options.edges)
                    .drover(seconds);
            report.row("faults: the others beside all of fanout, s", Target.times(1.1))
                    .baseline(full.seconds())
                    .drover(seconds);
        }
    }

    private int tenth() {
        return Math.max(1, options.edges / 10);
    }
}
