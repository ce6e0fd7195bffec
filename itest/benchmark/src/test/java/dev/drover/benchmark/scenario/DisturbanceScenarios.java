package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.PeakSampler;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.simulator.SimulatedEdge;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.workload.ObjectPaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The scenarios that disturb a Drover at work, and compare it with itself undisturbed. */
public final class DisturbanceScenarios {
    private final BenchEnvironment rig;
    private final BenchReport report;

    public DisturbanceScenarios(BenchEnvironment rig) {
        this.rig = rig;
        this.report = rig.report();
    }

    /** Needs the workload delivered. */
    public void allReturn(BenchFleet stage, DroverUnderTest drover) {
        stage.awaitQuiet();
        long writes = rig.simulator().counter("writes");
        double resident = drover.program().usage().residentMebibytes();
        try (PeakSampler peaks = new PeakSampler(drover.program())) {
            stage.edges().become(SimulatedEdge.State.DEAD);
            drover.awaitEdges("False");
            stage.awaitQuiet();
            long start = System.nanoTime();
            stage.edges().become(SimulatedEdge.State.ALIVE);
            drover.awaitEdges("True");
            report.row("return: until all edges are Ready, s").drover(BenchFleet.secondsSince(start));
            drover.awaitReady(stage.workload(), stage.edges().size());
            report.row("return: until the policy is Ready, s").drover(BenchFleet.secondsSince(start));
            stage.awaitQuiet();
            report.row("return: edge writes", Target.atMost(0))
                    .drover(rig.simulator().counter("writes") - writes);
            report.row("return: peak resident beside before, MiB", Target.times(1.2))
                    .baseline(resident)
                    .drover(peaks.mebibytes());
        }
    }

    /** Needs the workload delivered. An edit goes to one canary, and then to a tenth of the edges at a time. */
    public void rollOut(BenchFleet stage, DroverUnderTest drover) {
        int edges = stage.edges().size();
        ObjectNode policy = BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of());
        ObjectNode rollout = policy.withObject("/spec/rollout").put("maxInFlight", Math.max(1, edges / 10));
        rollout.putArray("waves")
                .addObject()
                .putObject("matchLabels")
                .put("name", stage.edges().endpoints().get(0).name());
        stage.hub().apply(policy);
        drover.await(() -> stage.hub()
                        .get(ObjectPaths.of(policy))
                        .at("/status/rollout/updated")
                        .asInt()
                == edges);
        BenchHub.Writes before = stage.awaitQuiet();
        long writes = rig.simulator().counter("writes");
        double cpu = drover.program().usage().cpuSeconds();
        report.row("rollout: an edit reaching every edge, s").drover(stage.edit(drover, stage.workload(), 0));
        report.row("rollout: its CPU, s").drover(drover.program().usage().cpuSeconds() - cpu);
        report.row("rollout: hub writes")
                .drover(stage.awaitQuiet().since(before).other());
        report.row("rollout: edge writes", Target.atMost(edges))
                .drover(rig.simulator().counter("writes") - writes);
        stage.hub().apply(BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of()));
        drover.await(
                () -> !stage.hub().get(ObjectPaths.of(policy)).path("status").has("rollout"));
    }

    /** Needs the workload delivered, and leaves the policies behind. */
    public void manyPolicies(BenchFleet stage, DroverUnderTest drover) {
        stage.awaitQuiet();
        BenchFleet.Edits one = stage.edits(drover, stage.workload());
        List<String> names = IntStream.range(1, rig.options().policies)
                .mapToObj(number -> "team-" + number)
                .toList();
        List<SimulatedEndpoint> edges = stage.edges().endpoints();
        List<ObjectNode> contents = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            String edge = edges.get(index % edges.size()).name();
            contents.add(BenchWorkload.configMap(names.get(index), "settings", 64));
            contents.add(BenchWorkload.policy(names.get(index), Map.of("name", edge)));
        }
        stage.hub().applyAll(names.stream().map(BenchWorkload::namespace).toList());
        stage.hub().applyAll(contents);
        drover.awaitPolicies();
        stage.awaitQuiet();
        BenchFleet.Edits many = stage.edits(drover, stage.workload());
        report.row("policies: edit beside one policy's, median, ms", Target.times(2))
                .baseline(one.medianMillis())
                .drover(many.medianMillis());
        report.row("policies: CPU for an edit beside one policy's, ms", Target.times(2))
                .baseline(one.cpuMillisEach())
                .drover(many.cpuMillisEach());
    }

    public void overtake() {
        BenchWorkload earlier = new BenchWorkload("earlier", 1);
        try (BenchFleet stage = new BenchFleet(rig, rig.simulator().all(), Duration.ZERO);
                DroverUnderTest drover = stage.startDrover()) {
            drover.join(stage);
            stage.hub().store(earlier);
            stage.hub().apply(BenchWorkload.policy(earlier.namespace(), Map.of()));
            drover.awaitReady(earlier, stage.edges().size());
            stage.awaitQuiet();
            double quietMillis = stage.edits(drover, earlier).medianMillis();

            int objects = stage.workload().size();
            int copies = objects * stage.edges().size();
            CompletableFuture<Long> end =
                    stage.edges().holding(BenchFleet.NAMESPACE, objects).thenApply(met -> System.nanoTime());
            drover.fanOut();
            drover.await(() -> stage.edges().count(BenchFleet.NAMESPACE) >= copies / 4);
            double done = 100.0 * stage.edges().count(BenchFleet.NAMESPACE) / copies;
            long start = System.nanoTime();
            double millis = 1000 * stage.edit(drover, earlier, 0);
            double restMillis = Math.max(0, stage.await(drover, end) - start) / 1e6;

            report.row("overtake: fan-out done at the edit, %").drover(done);
            // An edit that waited its turn would take about as long as the rest.
            report.row("overtake: edit beside the fan-out's rest, ms", Target.times(0.25))
                    .baseline(restMillis)
                    .drover(millis);
            report.row("overtake: edit beside a quiet one, ms")
                    .baseline(quietMillis)
                    .drover(millis);
        }
    }
}
