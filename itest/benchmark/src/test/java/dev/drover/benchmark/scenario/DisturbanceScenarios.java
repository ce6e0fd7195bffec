package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.PeakSampler;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.simulator.SimulatedEdge;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.workload.BenchWorkload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Runs the scenarios that disturb a working Drover, and compares the result with Drover undisturbed. */
public final class DisturbanceScenarios {
    private final BenchEnvironment bench;
    private final BenchReport report;

    public DisturbanceScenarios(BenchEnvironment bench) {
        this.bench = bench;
        this.report = bench.report();
    }

    /** Runs the scenario {@code return}: all edges fail, and come back at once. The workload must be delivered. */
    public void reconnectAllEdges(BenchFleet fleet, DroverUnderTest drover) {
        fleet.awaitQuiet();
        long writes = bench.simulator().counter("writes");
        double resident = drover.process().usage().residentMebibytes();
        try (PeakSampler peaks = new PeakSampler(drover.process())) {
            fleet.edges().setState(SimulatedEdge.State.DEAD);
            drover.awaitEdges("False");
            fleet.awaitQuiet();
            long start = System.nanoTime();
            fleet.edges().setState(SimulatedEdge.State.ALIVE);
            drover.awaitEdges("True");
            report.row("return: until all edges are Ready, s").drover(BenchFleet.secondsSince(start));
            drover.awaitReady(fleet.workload(), fleet.edges().size());
            report.row("return: until the policy is Ready, s").drover(BenchFleet.secondsSince(start));
            fleet.awaitQuiet();
            report.row("return: edge writes", Target.atMost(0))
                    .drover(bench.simulator().counter("writes") - writes);
            report.row("return: peak resident beside before, MiB", Target.times(1.2))
                    .baseline(resident)
                    .drover(peaks.mebibytes());
        }
    }

    /** Runs the scenario {@code policies}, and leaves its policies behind. The workload must be delivered. */
    public void manyPolicies(BenchFleet fleet, DroverUnderTest drover) {
        fleet.awaitQuiet();
        BenchFleet.EditTimes one = fleet.timeEdits(drover, fleet.workload());
        List<String> names = IntStream.range(1, bench.options().policies)
                .mapToObj(number -> "team-" + number)
                .toList();
        List<SimulatedEndpoint> edges = fleet.edges().endpoints();
        List<ObjectNode> contents = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            String edge = edges.get(index % edges.size()).name();
            contents.add(BenchWorkload.configMap(names.get(index), "settings", 64));
            contents.add(BenchWorkload.policy(names.get(index), Map.of("name", edge)));
        }
        fleet.hub().applyAll(names.stream().map(BenchWorkload::namespace).toList());
        fleet.hub().applyAll(contents);
        drover.awaitPolicies();
        fleet.awaitQuiet();
        BenchFleet.EditTimes many = fleet.timeEdits(drover, fleet.workload());
        report.row("policies: edit beside one policy's, median, ms", Target.times(2))
                .baseline(one.medianMillis())
                .drover(many.medianMillis());
        report.row("policies: CPU for an edit beside one policy's, ms", Target.times(2))
                .baseline(one.cpuMillisEach())
                .drover(many.cpuMillisEach());
    }

    public void editDuringFanOut() {
        BenchWorkload earlier = new BenchWorkload("earlier", 1);
        try (BenchFleet fleet = new BenchFleet(bench, bench.simulator().all(), Duration.ZERO);
                DroverUnderTest drover = fleet.startDrover()) {
            drover.join(fleet);
            fleet.hub().store(earlier);
            fleet.hub().apply(BenchWorkload.policy(earlier.namespace(), Map.of()));
            drover.awaitReady(earlier, fleet.edges().size());
            fleet.awaitQuiet();
            double quietMillis = fleet.timeEdits(drover, earlier).medianMillis();

            int objects = fleet.workload().size();
            int copies = objects * fleet.edges().size();
            CompletableFuture<Long> end =
                    fleet.edges().whenEachHolds(BenchFleet.NAMESPACE, objects).thenApply(met -> System.nanoTime());
            drover.fanOut();
            drover.await(() -> fleet.edges().count(BenchFleet.NAMESPACE) >= copies / 4);
            double done = 100.0 * fleet.edges().count(BenchFleet.NAMESPACE) / copies;
            long start = System.nanoTime();
            double millis = 1000 * fleet.timeEdit(drover, earlier, 0);
            double restMillis = Math.max(0, fleet.await(drover, end) - start) / 1e6;

            report.row("overtake: fan-out done at the edit, %").drover(done);
            // An edit that queued behind the fan-out would take about as long as the rest of the fan-out.
            report.row("overtake: edit beside the fan-out's rest, ms", Target.times(0.25))
                    .baseline(restMillis)
                    .drover(millis);
            report.row("overtake: edit beside a quiet one, ms")
                    .baseline(quietMillis)
                    .drover(millis);
        }
    }
}
