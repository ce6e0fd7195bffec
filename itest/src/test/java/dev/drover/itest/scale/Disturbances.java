package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.scale.Report.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The scenarios that disturb a Drover at work, and compare it with itself undisturbed. */
final class Disturbances {
    private final Rig rig;
    private final Report report;

    Disturbances(Rig rig) {
        this.rig = rig;
        this.report = rig.report();
    }

    /** Needs the workload delivered. */
    void allReturn(Stage stage, Product drover) {
        stage.awaitQuiet();
        long writes = rig.simulator().counter("writes");
        double resident = drover.program().usage().residentMebibytes();
        try (Peaks peaks = new Peaks(drover.program())) {
            stage.edges().become(SimulatedEdge.State.DEAD);
            drover.awaitEdges("False");
            stage.awaitQuiet();
            long start = System.nanoTime();
            stage.edges().become(SimulatedEdge.State.ALIVE);
            drover.awaitEdges("True");
            report.row("return: until all edges are Ready, s").drover(Stage.secondsSince(start));
            drover.awaitReady(stage.workload(), stage.edges().size());
            report.row("return: until the policy is Ready, s").drover(Stage.secondsSince(start));
            stage.awaitQuiet();
            report.row("return: edge writes", Target.atMost(0))
                    .drover(rig.simulator().counter("writes") - writes);
            report.row("return: peak resident beside before, MiB", Target.times(1.2))
                    .baseline(resident)
                    .drover(peaks.mebibytes());
        }
    }

    /** Needs the workload delivered. An edit goes to one canary, and then to a tenth of the edges at a time. */
    void rollOut(Stage stage, Product drover) {
        int edges = stage.edges().size();
        ObjectNode policy = Workload.policy(Stage.NAMESPACE, Map.of());
        ObjectNode rollout = policy.withObject("/spec/rollout").put("maxInFlight", Math.max(1, edges / 10));
        rollout.putArray("waves")
                .addObject()
                .putObject("matchLabels")
                .put("name", stage.edges().endpoints().get(0).name());
        stage.hub().apply(policy);
        drover.await(() -> stage.hub()
                        .get(Workload.path(policy))
                        .at("/status/rollout/updated")
                        .asInt()
                == edges);
        Hub.Writes before = stage.awaitQuiet();
        long writes = rig.simulator().counter("writes");
        double cpu = drover.program().usage().cpuSeconds();
        report.row("rollout: an edit reaching every edge, s").drover(stage.edit(drover, stage.workload(), 0));
        report.row("rollout: its CPU, s").drover(drover.program().usage().cpuSeconds() - cpu);
        report.row("rollout: hub writes")
                .drover(stage.awaitQuiet().since(before).other());
        report.row("rollout: edge writes", Target.atMost(edges))
                .drover(rig.simulator().counter("writes") - writes);
        stage.hub().apply(Workload.policy(Stage.NAMESPACE, Map.of()));
        drover.await(
                () -> !stage.hub().get(Workload.path(policy)).path("status").has("rollout"));
    }

    /** Needs the workload delivered, and leaves the policies behind. */
    void manyPolicies(Stage stage, Product drover) {
        stage.awaitQuiet();
        Stage.Edits one = stage.edits(drover, stage.workload());
        List<String> names = IntStream.range(1, rig.options().policies)
                .mapToObj(number -> "team-" + number)
                .toList();
        List<Endpoint> edges = stage.edges().endpoints();
        List<ObjectNode> contents = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            String edge = edges.get(index % edges.size()).name();
            contents.add(Workload.configMap(names.get(index), "settings", 64));
            contents.add(Workload.policy(names.get(index), Map.of("name", edge)));
        }
        stage.hub().applyAll(names.stream().map(Workload::namespace).toList());
        stage.hub().applyAll(contents);
        drover.awaitPolicies();
        stage.awaitQuiet();
        Stage.Edits many = stage.edits(drover, stage.workload());
        report.row("policies: edit beside one policy's, median, ms", Target.times(2))
                .baseline(one.medianMillis())
                .drover(many.medianMillis());
        report.row("policies: CPU for an edit beside one policy's, ms", Target.times(2))
                .baseline(one.cpuMillisEach())
                .drover(many.cpuMillisEach());
    }

    void overtake() {
        Workload earlier = new Workload("earlier", 1);
        try (Stage stage = new Stage(rig, rig.simulator().all(), Duration.ZERO);
                Product drover = stage.startDrover()) {
            drover.join(stage);
            stage.hub().store(earlier);
            stage.hub().apply(Workload.policy(earlier.namespace(), Map.of()));
            drover.awaitReady(earlier, stage.edges().size());
            stage.awaitQuiet();
            double quietMillis = stage.edits(drover, earlier).medianMillis();

            int objects = stage.workload().size();
            int copies = objects * stage.edges().size();
            CompletableFuture<Long> end =
                    stage.edges().holding(Stage.NAMESPACE, objects).thenApply(met -> System.nanoTime());
            drover.fanOut();
            drover.await(() -> stage.edges().count(Stage.NAMESPACE) >= copies / 4);
            double done = 100.0 * stage.edges().count(Stage.NAMESPACE) / copies;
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
