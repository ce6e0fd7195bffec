package dev.drover.itest.scale;

import dev.drover.itest.scale.Options.Side;
import dev.drover.itest.scale.Report.Target;
import java.time.Duration;
import java.util.function.ObjDoubleConsumer;

/** The scenarios that time a fan-out. Each has a fresh hub and a fresh Drover, so that they can be compared. */
final class FanOuts {
    /** Drover's fan-out, from the policy's creation until quiet. */
    record Cost(double seconds, long hubWrites) {}

    private final Rig rig;
    private final Options options;
    private final Report report;
    private final Simulator simulator;

    FanOuts(Rig rig) {
        this.rig = rig;
        this.options = rig.options();
        this.report = rig.report();
        this.simulator = rig.simulator();
    }

    void floor(String scenario, Stage stage) {
        if (!options.includes(Side.FLOOR)) {
            return;
        }
        try (Floor floor = stage.startFloor()) {
            timeFanOut(scenario, stage, floor, Report.Row::baseline);
            // The last answers, and the Deployments' status, are still on their way.
            stage.awaitQuiet();
            timeEdits(scenario, stage, floor, Report.Row::baseline);
        }
    }

    /** Joins the edges, and fails unless the policy then comes to report every copy ready. */
    Cost drover(String scenario, Stage stage, Product drover) {
        report.row(scenario + ": joining all edges, s").drover(drover.join(stage));
        Hub.Writes before = stage.hub().writes();
        long start = System.nanoTime();
        double seconds = timeFanOut(scenario, stage, drover, Report.Row::drover);
        int ready = drover.awaitReady(stage.workload(), stage.edges().size());
        report.row(scenario + ": until the policy is Ready, s").drover(Stage.secondsSince(start));
        report.row(scenario + ": copies reported ready").drover(ready);
        Hub.Writes writes = stage.awaitQuiet().since(before);
        report.row(scenario + ": hub writes").drover(writes.other());
        report.row(scenario + ": hub writes of EdgeCluster status").drover(writes.edgeStatus());
        return new Cost(seconds, writes.other());
    }

    private double timeFanOut(String scenario, Stage stage, Contender contender, ObjDoubleConsumer<Report.Row> column) {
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

    void timeEdits(String scenario, Stage stage, Contender contender, ObjDoubleConsumer<Report.Row> column) {
        Stage.Edits edits = stage.edits(contender, stage.workload());
        column.accept(report.row(scenario + ": edit, median, ms", Target.times(2)), edits.medianMillis());
        column.accept(report.row(scenario + ": edit, worst, ms"), edits.worstMillis());
    }

    /** What Drover uses once it has delivered and edited. */
    void footprint(Stage stage, Product drover) {
        if (options.idleSeconds > 0) {
            stage.awaitQuiet();
            double cpu = drover.program().usage().cpuSeconds();
            Stage.letPass(Duration.ofSeconds(options.idleSeconds));
            double cores = (drover.program().usage().cpuSeconds() - cpu) / options.idleSeconds;
            report.row("fanout: idle, % of a core", Target.atMost(20)).drover(100 * cores);
        }
        report.row("fanout: peak resident, MiB", Target.atMost(1024))
                .drover(drover.program().usage().peakMebibytes());
        report.row("fanout: peak threads", Target.atMost(100)).drover(drover.peakThreads());
    }

    void delay() {
        try (Stage stage = new Stage(rig, simulator.all(), Duration.ofMillis(options.delayMillis))) {
            floor("delay", stage);
            if (options.includes(Side.DROVER)) {
                try (Product drover = stage.startDrover()) {
                    drover("delay", stage, drover);
                    timeEdits("delay", stage, drover, Report.Row::drover);
                }
            }
        }
    }

    void growth(Cost full) {
        try (Stage stage = new Stage(rig, simulator.all().first(tenth()), Duration.ZERO);
                Product drover = stage.startDrover()) {
            Cost small = drover("a tenth", stage, drover);
            report.row("growth: fan-out beside a tenth's, s", Target.times(12))
                    .baseline(small.seconds())
                    .drover(full.seconds());
            report.row("growth: hub writes beside a tenth's", Target.times(2))
                    .baseline(small.hubWrites())
                    .drover(full.hubWrites());
        }
    }

    void faults(Cost full) {
        Simulator.Edges failing = simulator.all().first(tenth());
        Simulator.Edges healthy = simulator.all().after(tenth());
        try (Stage stage = new Stage(rig, simulator.all(), Duration.ZERO);
                Product drover = stage.startDrover()) {
            drover.join(stage);
            failing.first(failing.size() / 2).become(SimulatedEdge.State.DEAD);
            failing.after(failing.size() / 2).become(SimulatedEdge.State.HANGING);
            double seconds = stage.fanOut(drover, healthy);
            if (failing.count(Stage.NAMESPACE) > 0) {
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
