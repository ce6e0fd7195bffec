package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.benchmark.workload.ObjectPaths;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the scenario {@code mailboxes}, which measures what pull edges cost the hub, its etcd and Drover. */
public final class MailboxScenario {
    /** Without compaction, etcd grows by all that is written, however long the run takes. */
    private static final String NO_COMPACTION = "--etcd-compaction-interval=0";

    private static final double MEBIBYTE = 1 << 20;

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchWorkload workload;
    private final List<String> edges;

    public MailboxScenario(BenchEnvironment bench) {
        this.bench = bench;
        this.options = bench.options();
        this.workload = new BenchWorkload(BenchFleet.NAMESPACE, options.objects);
        this.edges = IntStream.range(0, options.edges)
                .mapToObj(number -> "edge-" + number)
                .toList();
    }

    public void measure() {
        try (BenchHub hub = new BenchHub(0, NO_COMPACTION);
                DroverUnderTest drover = new DroverUnderTest(bench, hub);
                SimulatedAgents agents =
                        new SimulatedAgents(hub.connect(), edges, options.unreachableAfter(), bench.report())) {
            hub.store(workload);
            join(hub, drover);
            fill(hub, drover);
            if (options.idleSeconds > 0) {
                idle(hub, drover);
            }
            edit(hub, drover);
            row("Drover's peak resident, MiB").drover(drover.process().usage().peakMebibytes());
        }
    }

    private void join(BenchHub hub, DroverUnderTest drover) {
        long start = System.nanoTime();
        hub.applyAll(edges.stream().map(MailboxScenario::registration).toList());
        drover.awaitEdges("True");
        row("joining all edges, s").drover(BenchFleet.secondsSince(start));
    }

    private static ObjectNode registration(String edge) {
        ObjectNode cluster = BenchWorkload.named("drover.dev/v1alpha1", "EdgeCluster", "", edge);
        cluster.withObject("/spec/pull");
        return cluster;
    }

    private void fill(BenchHub hub, DroverUnderTest drover) {
        awaitQuiet(hub);
        UsageMeter meter = new UsageMeter(hub, drover.process());
        drover.fanOut();
        int ready = drover.awaitReady(workload, edges.size());
        row("fill, until the policy is Ready, s").drover(meter.seconds());
        row("copies reported ready").drover(ready);
        awaitQuiet(hub);
        reportUsage("fill", meter.read(), 1);
        String mailbox = "drover-edge-" + edges.get(0);
        long bytes = Stream.of(
                        ObjectPaths.collection("work.open-cluster-management.io/v1", "ManifestWork", mailbox),
                        ObjectPaths.collection("drover.dev/v1alpha1", "MailboxIndex", mailbox),
                        ObjectPaths.collection("coordination.k8s.io/v1", "Lease", mailbox))
                .flatMap(collection -> hub.get(collection).path("items").valueStream())
                .mapToLong(object -> JsonBytes.bytes(object).length)
                .sum();
        row("one mailbox as JSON, KiB").drover(bytes / 1024.0);
        row("fill, etcd's size after it, MiB").drover(hub.storedBytes() / MEBIBYTE);
        reportMemory("fill", hub, drover);
    }

    private void idle(BenchHub hub, DroverUnderTest drover) {
        UsageMeter meter = new UsageMeter(hub, drover.process());
        BenchFleet.pause(Duration.ofSeconds(options.idleSeconds));
        UsageMeter.Reading used = meter.read();
        reportUsage("an idle minute", used, used.seconds() / 60);
        bench.report()
                .row("mailboxes: idle writes but Leases", Target.atMost(0))
                .drover(used.writes().entrySet().stream()
                        .filter(kind -> !kind.getKey().equals("leases"))
                        .mapToLong(Map.Entry::getValue)
                        .sum());
    }

    /** Waits for each edit, so that no two share a write. The edits are spread over the objects. */
    private void edit(BenchHub hub, DroverUnderTest drover) {
        UsageMeter meter = new UsageMeter(hub, drover.process());
        for (int edit = 1; edit <= options.edits; edit++) {
            long answers = hub.writesByKind().get("manifestworks/status") + edges.size();
            hub.apply(workload.object(edit * 37 % workload.size(), edit));
            drover.await(() -> {
                BenchFleet.pause(Duration.ofSeconds(1)); // Reading the metrics is work for the hub too.
                return hub.writesByKind().get("manifestworks/status") >= answers;
            });
            drover.awaitReady(workload, edges.size());
            bench.report().note("edit %d is reported by every edge: %s".formatted(edit, meter.read()));
        }
        row("an edit, until all have reported, s").drover(meter.seconds() / options.edits);
        awaitQuiet(hub);
        UsageMeter.Reading used = meter.read();
        reportUsage("an edit", used, options.edits);
        row("all edits, added to etcd, MiB").drover(used.storedBytes() / MEBIBYTE);
        reportMemory("edits", hub, drover);
    }

    private void reportUsage(String phase, UsageMeter.Reading used, double times) {
        used.writes()
                .forEach((kind, count) -> row(phase + ", writes of " + kind).drover(count / times));
        row(phase + ", added to etcd, MiB").drover(used.storedBytes() / MEBIBYTE / times);
        used.cpuSeconds()
                .forEach((who, cpu) -> row(phase + ", CPU of " + who + ", s").drover(cpu / times));
    }

    private void reportMemory(String phase, BenchHub hub, DroverUnderTest drover) {
        row("after " + phase + ", Drover resident, MiB")
                .drover(drover.process().usage().residentMebibytes());
        row("after " + phase + ", Drover's live heap, MiB")
                .drover(drover.process().liveHeapMebibytes());
        hub.servers()
                .forEach((name, usage) -> row("after " + phase + ", " + name + "'s own memory, MiB")
                        .drover(usage.ownMebibytes()));
    }

    private void awaitQuiet(BenchHub hub) {
        BenchFleet.awaitSteady(options, hub::writes);
    }

    private BenchReport.Row row(String name) {
        return bench.report().row("mailboxes: " + name);
    }
}
