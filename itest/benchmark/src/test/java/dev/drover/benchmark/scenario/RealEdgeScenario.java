package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.BenchOptions.Side;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.safety.DeletionConfirmationGate;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/**
 * Runs the scenario {@code real}, in which the edges are real API servers too. It times a fan-out, single edits, a
 * restart and a withdrawal, for the floor and then for Drover, each on a fresh sandbox.
 */
public final class RealEdgeScenario implements AutoCloseable {
    private static final Duration BETWEEN_EDITS = Duration.ofMillis(100);
    /** The resources of the copies. An edge's ledger is a ConfigMap, so it counts too. */
    private static final List<String> COPIED_RESOURCES = List.of("namespaces", "configmaps", "deployments");

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final ObjDoubleConsumer<BenchReport.Row> column;
    private final BenchWorkload workload;
    private final BenchHub hub;
    private final List<ClusterClient> edges;
    private final CopyWatcher copies;
    private int rev;

    private RealEdgeScenario(BenchEnvironment bench, ObjDoubleConsumer<BenchReport.Row> column) {
        this.bench = bench;
        this.options = bench.options();
        this.column = column;
        this.workload = new BenchWorkload(BenchFleet.NAMESPACE, options.realObjects);
        this.hub = new BenchHub(options.realEdges);
        // Their ReplicaSets and pods would cost the edges more than the copies do, and hide what is measured.
        hub.stopEdgeControllers();
        this.edges =
                hub.edges().stream().map(hub::connect).map(ClusterClient::new).toList();
        this.copies = new CopyWatcher(hub.edges().stream().map(hub::connect).toList(), options.timeout());
    }

    public static void measure(BenchEnvironment bench) {
        BenchOptions options = bench.options();
        bench.report().note(options.realObjects + " objects to " + options.realEdges + " real edges");
        if (options.includes(Side.FLOOR)) {
            try (RealEdgeScenario scenario = new RealEdgeScenario(bench, BenchReport.Row::baseline)) {
                scenario.measureFloor();
            }
        }
        if (options.includes(Side.DROVER)) {
            try (RealEdgeScenario scenario = new RealEdgeScenario(bench, BenchReport.Row::drover)) {
                scenario.measureDrover();
            }
        }
    }

    private void measureFloor() {
        try (RealEdgeSubject.Floor floor = new RealEdgeSubject.Floor(edges, workload, bench.report())) {
            storeWorkload();
            fanOut(floor);
            edit(floor);
            withdraw(floor, Duration.ZERO);
        }
    }

    private void measureDrover() {
        // The brake would hold a withdrawal of this size. The empty JVM options leave those of the launcher.
        try (DroverUnderTest drover = new DroverUnderTest(bench, hub, "", Map.of("drover.brake.objects", "off"))) {
            hub.edges().forEach(edge -> bench.launcher().joinPush(hub.kubeconfig(), edge));
            drover.awaitEdges("True");
            storeWorkload();
            RealEdgeSubject subject = drover::fanOut;

            double cpu = drover.process().usage().cpuSeconds();
            fanOut(subject);
            report("CPU for the fan-out, s", drover.process().usage().cpuSeconds() - cpu);
            edit(subject);
            report("peak resident, MiB", drover.process().usage().peakMebibytes());
            restart(drover);
            withdraw(subject, DeletionConfirmationGate.GRACE);
        }
    }

    private void storeWorkload() {
        hub.store(workload);
        awaitQuiet();
    }

    private void fanOut(RealEdgeSubject subject) {
        BenchHub.Writes before = hub.writes();
        report("fan-out, s", copies.secondsUntilEachHolds(workload.size(), subject::fanOut));
        awaitQuiet();
        BenchHub.Writes writes = hub.writes().since(before);
        report("copies delivered", copies.copyCount());
        report("hub writes for the fan-out", writes.edgeStatus() + writes.other());
    }

    private void edit(RealEdgeSubject subject) {
        double[] millis = new double[options.realEdits];
        for (int index = 0; index < millis.length; index++) {
            BenchFleet.pause(BETWEEN_EDITS);
            ObjectNode edit = nextEdit();
            millis[index] = 1000
                    * copies.secondsUntilEachHolds(edit, () -> {
                        hub.apply(edit);
                        subject.onEdited(edit);
                    });
        }
        Arrays.sort(millis);
        report("edit, p50, ms", millis[(millis.length - 1) / 2]);
        report("edit, p99, ms", millis[(millis.length - 1) * 99 / 100]);
        awaitQuiet();
    }

    private ObjectNode nextEdit() {
        rev++;
        return workload.object(rev % workload.size(), rev);
    }

    /** The edit is made while Drover is still starting. Its one write to each edge is not counted. */
    private void restart(DroverUnderTest drover) {
        long writes = edgeWrites();
        ObjectNode edit = nextEdit();
        report("from a restart to the next edit's arrival, s", copies.secondsUntilEachHolds(edit, () -> {
            drover.killAndStart();
            hub.apply(edit);
        }));
        awaitQuiet();
        report("edge writes caused by the restart", edgeWrites() - writes - edges.size());
    }

    private void withdraw(RealEdgeSubject subject, Duration grace) {
        List<ObjectNode> objects = workload.objects();
        double seconds = copies.secondsUntilEachHolds(
                0,
                () -> ClusterClient.inParallel(objects, object -> {
                    hub.delete(object);
                    subject.onDeleted(object);
                    return object;
                }));
        report("withdrawal, less Drover's grace period, s", seconds - grace.toMillis() / 1000.0);
    }

    private void awaitQuiet() {
        BenchFleet.awaitSteady(options, () -> List.of(hub.writes(), edgeWrites()));
    }

    private long edgeWrites() {
        return edges.stream()
                .flatMap(edge -> edge.writesByKind().entrySet().stream())
                .filter(writes -> COPIED_RESOURCES.contains(writes.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private void report(String figure, double value) {
        column.accept(bench.report().row("real: " + figure), value);
    }

    @Override
    public void close() {
        copies.close();
        hub.close();
    }
}
