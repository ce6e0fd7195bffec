package dev.drover.benchmark.scenario;

import dev.drover.benchmark.scenario.BenchOptions.Side;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.simulator.SimulatedEdge;
import dev.drover.benchmark.simulator.SimulatorClient;
import java.time.Duration;
import java.util.function.ObjDoubleConsumer;

/** The scenarios that time a fan-out. Each has a fresh hub and a fresh Drover, so that they can be compared. */
public final class FanOutScenarios {
    /** Drover's fan-out, from the policy's creation until quiet. */
    public record Cost(double seconds, long hubWrites) {}

    private final BenchEnvironment rig;
    private final BenchOptions options;
    private final BenchReport report;
    private final SimulatorClient simulator;

    public FanOutScenarios(BenchEnvironment rig) {
        this.rig = rig;
        this.options = rig.options();
        this.report = rig.report();
        this.simulator = rig.simulator();
    }

    public void floor(String scenario, BenchFleet stage) {
        if (!options.includes(Side.FLOOR)) {
            return;
        }
        try (BaselineClient floor = stage.startFloor()) {
            timeFanOut(scenario, stage, floor, BenchReport.Row::baseline);
            // The last answers, and the Deployments' status, are still on their way.
            stage.awaitQuiet();
            timeEdits(scenario, stage, floor, BenchReport.Row::baseline);
        }
    }

    /** Joins the edges, and fails unless the policy then comes to report every copy ready. */
    public Cost drover(String scenario, BenchFleet stage, DroverUnderTest drover) {
        report.row(scenario + ": joining all edges, s").drover(drover.join(stage));
        BenchHub.Writes before = stage.hub().writes();
        long start = System.nanoTime();
        double seconds = timeFanOut(scenario, stage, drover, BenchReport.Row::drover);
        int ready = drover.awaitReady(stage.workload(), stage.edges().size());
        report.row(scenario + ": until the policy is Ready, s").drover(BenchFleet.secondsSince(start));
        report.row(scenario + ": copies reported ready").drover(ready);
        BenchHub.Writes writes = stage.awaitQuiet().since(before);
        report.row(scenario + ": hub writes").drover(writes.other());
        report.row(scenario + ": hub writes of EdgeCluster status").drover(writes.edgeStatus());
        return new Cost(seconds, writes.other());
    }

    private double timeFanOut(
            String scenario, BenchFleet stage, BenchSubject contender, ObjDoubleConsumer<BenchReport.Row> column) {
        double cpu = contender.program().usage().cpuSeconds();
        double simulatorCpu = simulator.program().usage().cpuSeconds();
        long writes = simulator.counter("writes");
        long reads = simulator.counter("reads");
        long handshakes = simulator.counter("handshakes");
        double seconds = stage.fanOut(contender, stage.edges());
        Target target = stage.edges().size() == options.edges ? Target.times(2) : Target.NONE;
        column.accept(report.row(scenario + ": fan-out, s", target), seconds);
        column.accept(
                report.row(scenario + ": own CPU, s"),
                contender.program().usage().cpuSeconds() - cpu);
        column.accept(
                report.row(scenario + ": simulator's CPU, s"),
                simulator.program().usage().cpuSeconds() - simulatorCpu);
        column.accept(report.row(scenario + ": edge writes"), simulator.counter("writes") - writes);
        column.accept(report.row(scenario + ": edge reads"), simulator.counter("reads") - reads);
        column.accept(report.row(scenario + ": new connections"), simulator.counter("handshakes") - handshakes);
        column.accept(report.row(scenario + ": open watches"), simulator.counter("watches"));
        return seconds;
    }

    public void timeEdits(
            String scenario, BenchFleet stage, BenchSubject contender, ObjDoubleConsumer<BenchReport.Row> column) {
        BenchFleet.Edits edits = stage.edits(contender, stage.workload());
        column.accept(report.row(scenario + ": edit, median, ms", Target.times(2)), edits.medianMillis());
        column.accept(report.row(scenario + ": edit, worst, ms"), edits.worstMillis());
    }

    /** What Drover uses once it has delivered and edited. */
    public void footprint(BenchFleet stage, DroverUnderTest drover) {
        if (options.idleSeconds > 0) {
            stage.awaitQuiet();
            double cpu = drover.program().usage().cpuSeconds();
            BenchFleet.letPass(Duration.ofSeconds(options.idleSeconds));
            double cores = (drover.program().usage().cpuSeconds() - cpu) / options.idleSeconds;
            report.row("fanout: idle, % of a core", Target.atMost(20)).drover(100 * cores);
        }
        report.row("fanout: peak resident, MiB", Target.atMost(1024))
                .drover(drover.program().usage().peakMebibytes());
        report.row("fanout: peak threads", Target.atMost(100)).drover(drover.peakThreads());
    }

    public void delay() {
        try (BenchFleet stage = new BenchFleet(rig, simulator.all(), Duration.ofMillis(options.delayMillis))) {
            floor("delay", stage);
            if (options.includes(Side.DROVER)) {
                try (DroverUnderTest drover = stage.startDrover()) {
                    drover("delay", stage, drover);
                    timeEdits("delay", stage, drover, BenchReport.Row::drover);
                }
            }
        }
    }

    public void growth(Cost full) {
        try (BenchFleet stage = new BenchFleet(rig, simulator.all().first(tenth()), Duration.ZERO);
                DroverUnderTest drover = stage.startDrover()) {
            Cost small = drover("a tenth", stage, drover);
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
        try (BenchFleet stage = new BenchFleet(rig, simulator.all(), Duration.ZERO);
                DroverUnderTest drover = stage.startDrover()) {
            drover.join(stage);
            failing.first(failing.size() / 2).become(SimulatedEdge.State.DEAD);
            failing.after(failing.size() / 2).become(SimulatedEdge.State.HANGING);
            double seconds = stage.fanOut(drover, healthy);
            if (failing.count(BenchFleet.NAMESPACE) > 0) {
                throw new IllegalStateException("an edge that should have failed took a copy");
            }
            report.row("faults: the others beside fanout's share, s", Target.times(1.2))
                    .baseline(full.seconds() * healthy.size() / options.edges)
                    .drover(seconds);
            report.row("faults: the others beside all of fanout, s", Target.times(1.2))
                    .baseline(full.seconds())
                    .drover(seconds);
        }
    }

    private int tenth() {
        return Math.max(1, options.edges / 10);
    }
}
