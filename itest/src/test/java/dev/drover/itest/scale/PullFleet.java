package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.Ref;
import dev.drover.itest.scale.Report.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scenario {@code mailboxes}: what a fleet of pull edges costs the hub, its etcd and Drover. */
final class PullFleet {
    /** Then etcd grows by all that is written, however long the run takes. */
    private static final String NO_COMPACTION = "--etcd-compaction-interval=0";

    private static final double MEBIBYTE = 1 << 20;

    private final Rig rig;
    private final Options options;
    private final Workload workload;
    private final List<String> edges;

    PullFleet(Rig rig) {
        this.rig = rig;
        this.options = rig.options();
        this.workload = new Workload(Stage.NAMESPACE, options.objects);
        this.edges = IntStream.range(0, options.edges)
                .mapToObj(number -> "edge-" + number)
                .toList();
    }

    void measure() {
        try (Hub hub = new Hub(0, NO_COMPACTION);
                Product drover = new Product(rig, hub);
                SimulatedAgents agents =
                        new SimulatedAgents(hub.connect(), edges, options.unreachableAfter(), rig.report())) {
            hub.store(workload);
            join(hub, drover);
            fill(hub, drover);
            if (options.idleSeconds > 0) {
                idle(hub, drover);
            }
            edit(hub, drover);
            row("Drover's peak resident, MiB").drover(drover.program().usage().peakMebibytes());
        }
    }

    private void join(Hub hub, Product drover) {
        long start = System.nanoTime();
        hub.applyAll(edges.stream().map(PullFleet::registration).toList());
        drover.awaitEdges("True");
        row("joining all edges, s").drover(Stage.secondsSince(start));
    }

    private static ObjectNode registration(String edge) {
        ObjectNode cluster = Workload.named("drover.dev/v1alpha1", "EdgeCluster", "", edge);
        cluster.withObject("/spec/pull");
        return cluster;
    }

    private void fill(Hub hub, Product drover) {
        awaitQuiet(hub);
        Meter meter = new Meter(hub, drover.program());
        drover.fanOut();
        int ready = drover.awaitReady(workload, edges.size());
        row("fill, until the policy is Ready, s").drover(meter.seconds());
        row("copies reported ready").drover(ready);
        awaitQuiet(hub);
        tell("fill", meter.since(), 1);
        long bytes = Stream.of(Ref.ofWork(edges.get(0), 0), Ref.ofIndex(edges.get(0)), Ref.ofAgentLease(edges.get(0)))
                .flatMap(kind -> hub.get(kind.collection()).path("items").valueStream())
                .mapToLong(object -> Trees.bytes(object).length)
                .sum();
        row("one mailbox as JSON, KiB").drover(bytes / 1024.0);
        row("fill, etcd's size after it, MiB").drover(hub.storedBytes() / MEBIBYTE);
        memory("fill", hub, drover);
    }

    private void idle(Hub hub, Product drover) {
        Meter meter = new Meter(hub, drover.program());
        Stage.letPass(Duration.ofSeconds(options.idleSeconds));
        Meter.Reading used = meter.since();
        tell("an idle minute", used, used.seconds() / 60);
        rig.report()
                .row("mailboxes: idle writes but Leases", Target.atMost(0))
                .drover(used.writes().entrySet().stream()
                        .filter(kind -> !kind.getKey().equals("leases"))
                        .mapToLong(Map.Entry::getValue)
                        .sum());
    }

    /** Each edit is waited for, so that no two share a write. They go round the objects in strides. */
    private void edit(Hub hub, Product drover) {
        Meter meter = new Meter(hub, drover.program());
        for (int edit = 1; edit <= options.edits; edit++) {
            long answers = hub.writesByKind().get("manifestworks/status") + edges.size();
            hub.apply(workload.object(edit * 37 % workload.size(), edit));
            drover.await(() -> {
                Stage.letPass(Duration.ofSeconds(1)); // Reading the metrics is work for the hub too.
                return hub.writesByKind().get("manifestworks/status") >= answers;
            });
            drover.awaitReady(workload, edges.size());
            rig.report().note("edit %d is reported by every edge: %s".formatted(edit, meter.since()));
        }
        row("an edit, until all have reported, s").drover(meter.seconds() / options.edits);
        awaitQuiet(hub);
        Meter.Reading used = meter.since();
        tell("an edit", used, options.edits);
        row("all edits, added to etcd, MiB").drover(used.storedBytes() / MEBIBYTE);
        memory("edits", hub, drover);
    }

    private void tell(String phase, Meter.Reading used, double times) {
        used.writes()
                .forEach((kind, count) -> row(phase + ", writes of " + kind).drover(count / times));
        row(phase + ", added to etcd, MiB").drover(used.storedBytes() / MEBIBYTE / times);
        used.cpuSeconds()
                .forEach((who, cpu) -> row(phase + ", CPU of " + who + ", s").drover(cpu / times));
    }

    private void memory(String phase, Hub hub, Product drover) {
        row("after " + phase + ", Drover resident, MiB")
                .drover(drover.program().usage().residentMebibytes());
        row("after " + phase + ", Drover's live heap, MiB")
                .drover(drover.program().liveHeapMebibytes());
        hub.servers()
                .forEach((name, usage) -> row("after " + phase + ", " + name + "'s own memory, MiB")
                        .drover(usage.ownMebibytes()));
    }

    private void awaitQuiet(Hub hub) {
        Stage.awaitSteady(options, hub::writes);
    }

    private Report.Row row(String name) {
        return rig.report().row("mailboxes: " + name);
    }
}
