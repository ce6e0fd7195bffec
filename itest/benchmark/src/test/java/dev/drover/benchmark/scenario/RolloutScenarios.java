package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.BenchReport.Row;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.scenario.HubAuditLog.Purpose;
import dev.drover.benchmark.simulator.SimulatorClient;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.benchmark.workload.ObjectPaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/** Measures what revisions and rollouts cost the hub. Each measurement gets a fresh hub and a fresh Drover. */
public final class RolloutScenarios {
    /** The hub keeps this many revisions that have passed, so each later one pushes out the oldest. */
    private static final int KEPT_REVISIONS = 10;

    private static final int MAX_WRITES_TO_STORE = 5;

    /** Updating and NotReady in each of two waves, then Applied, Ready and Complete. A fast rollout skips some. */
    private static final int MAX_EVENTS = 7;

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchReport report;

    public RolloutScenarios(BenchEnvironment bench) {
        this.bench = bench;
        this.options = bench.options();
        this.report = bench.report();
    }

    /** Runs the scenario {@code revisions}: a series of edits to one object each, under a rollout of one wave. */
    public void storeRevisions() {
        HubAuditLog audit = new HubAuditLog(bench.newLog("audit"));
        try (BenchFleet fleet = fleet(bench.simulator().all().first(2), options.revisionObjects, audit);
                DroverUnderTest drover = fleet.startDrover()) {
            drover.join(fleet);
            List<Purpose> first = audit.during(() -> {
                setRollout(fleet, JsonBytes.object());
                awaitPassed(fleet, drover, 1);
                fleet.awaitQuiet();
            });
            report.row("revisions: the first, writes of revision packs")
                    .drover(Collections.frequency(first, Purpose.PACKS));
            List<List<Purpose>> edits = new ArrayList<>();
            for (int index = 0; index < options.edits; index++) {
                int edit = index;
                edits.add(audit.during(() -> {
                    fleet.timeEdit(
                            drover, fleet.workload(), edit % fleet.workload().size());
                    awaitPassed(fleet, drover, edit + 2);
                    fleet.awaitQuiet();
                }));
            }
            int early = Math.min(edits.size(), KEPT_REVISIONS - 1);
            reportWorst("revisions: 2 to 10, ", edits.subList(0, early));
            reportWorst("revisions: from 11 on, ", edits.subList(early, edits.size()));
            report.row("revisions: kept at the end")
                    .drover(status(fleet).path("revisions").size());
        }
    }

    /** Reports the edit that took the most writes to store, if there is any edit. */
    private void reportWorst(String prefix, List<List<Purpose>> edits) {
        edits.stream()
                .max(Comparator.comparingInt(RolloutScenarios::writesToStore).thenComparingInt(List::size))
                .ifPresent(writes -> {
                    reportByPurpose(prefix, writes, Row::drover);
                    report.row(prefix + "writes to store one", Target.atMost(MAX_WRITES_TO_STORE))
                            .drover(writesToStore(writes));
                });
    }

    /** The record also says which edges have the revision, and all of its writes count. */
    private static int writesToStore(List<Purpose> writes) {
        return Collections.frequency(writes, Purpose.PACKS) + Collections.frequency(writes, Purpose.RECORD);
    }

    /** Runs the scenario {@code rollout} on all edges, with a tenth of the edges as the baseline. */
    public void rollOut() {
        SimulatorClient.Edges all = bench.simulator().all();
        rollOut(all.first(Math.max(2, all.size() / 10)), Row::baseline);
        rollOut(all, Row::drover);
    }

    /** A new image goes to one canary, and then to the others: first to all at once, then to a tenth at a time. */
    private void rollOut(SimulatorClient.Edges edges, ObjDoubleConsumer<Row> column) {
        HubAuditLog audit = new HubAuditLog(bench.newLog("audit"));
        try (BenchFleet fleet = fleet(edges, options.objects, audit);
                DroverUnderTest drover = fleet.startDrover()) {
            drover.join(fleet);
            fleet.timeFanOut(drover, edges);
            drover.awaitReady(fleet.workload(), edges.size());
            ObjectNode rollout = JsonBytes.object();
            rollout.putArray("waves")
                    .addObject()
                    .putObject("matchLabels")
                    .put("name", edges.endpoints().get(0).name());
            RolloutMeter meter = new RolloutMeter(fleet, drover, audit, column);
            meter.measure("rollout: at once, ", rollout, 2);
            meter.measure("rollout: by tenths, ", rollout.put("maxInFlight", Math.max(1, edges.size() / 10)), 3);
        }
    }

    /** Measures rollouts on one fleet, into one column of the report. */
    private final class RolloutMeter {
        private final BenchFleet fleet;
        private final DroverUnderTest drover;
        private final HubAuditLog audit;
        private final ObjDoubleConsumer<Row> column;

        RolloutMeter(BenchFleet fleet, DroverUnderTest drover, HubAuditLog audit, ObjDoubleConsumer<Row> column) {
            this.fleet = fleet;
            this.drover = drover;
            this.audit = audit;
            this.column = column;
        }

        void measure(String prefix, ObjectNode rollout, int revision) {
            setRollout(fleet, rollout);
            awaitPassed(fleet, drover, revision - 1);
            fleet.awaitQuiet();
            List<String> earlierWarnings = warnings(fleet);
            long edgeWrites = bench.simulator().counter("writes");
            List<Purpose> writes = audit.during(() -> {
                double cpu = drover.process().usage().cpuSeconds();
                long start = System.nanoTime();
                double seconds = fleet.timeEdit(drover, fleet.workload().withNewImage(revision));
                column.accept(report.row(prefix + "until every edge has the edit, s"), seconds);
                awaitPassed(fleet, drover, revision);
                column.accept(report.row(prefix + "until the policy is Ready, s"), BenchFleet.secondsSince(start));
                column.accept(
                        report.row(prefix + "Drover's CPU, s"),
                        drover.process().usage().cpuSeconds() - cpu);
                fleet.awaitQuiet();
            });
            reportByPurpose(prefix, writes, column);
            column.accept(
                    report.row(prefix + "hub writes but for progress", Target.times(1)),
                    writes.stream().filter(each -> !each.isProgress).count());
            column.accept(
                    report.row(prefix + "edge writes", Target.atMost(options.edges)),
                    bench.simulator().counter("writes") - edgeWrites);
            List<String> warnings = new ArrayList<>(warnings(fleet));
            warnings.removeAll(earlierWarnings);
            warnings.forEach(report::note);
            column.accept(report.row(prefix + "Warning Events of the policy", Target.atMost(0)), warnings.size());
        }
    }

    private void reportByPurpose(String prefix, List<Purpose> writes, ObjDoubleConsumer<Row> column) {
        for (Purpose purpose : Purpose.values()) {
            Target target = purpose == Purpose.EVENTS ? Target.atMost(MAX_EVENTS) : Target.NONE;
            column.accept(
                    report.row(prefix + "writes of " + purpose.text, target), Collections.frequency(writes, purpose));
        }
        column.accept(report.row(prefix + "all hub writes"), writes.size());
    }

    private BenchFleet fleet(SimulatorClient.Edges edges, int objects, HubAuditLog audit) {
        return new BenchFleet(bench, edges, Duration.ZERO, objects, audit.apiServerFlags());
    }

    private static void setRollout(BenchFleet fleet, ObjectNode rollout) {
        ObjectNode policy = BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of());
        policy.withObject("/spec").set("rollout", rollout);
        fleet.hub().apply(policy);
    }

    /** The policy's Events of the type Warning, each as its time and its message. */
    private static List<String> warnings(BenchFleet fleet) {
        return fleet.hub()
                .get("/api/v1/namespaces/default/events?fieldSelector=type=Warning,involvedObject.kind=Propagation")
                .path("items")
                .valueStream()
                .map(event -> event.path("lastTimestamp").asText() + " "
                        + event.path("message").asText())
                .toList();
    }

    private static JsonNode status(BenchFleet fleet) {
        return fleet.hub()
                .get(ObjectPaths.POLICIES + "/" + BenchFleet.NAMESPACE)
                .path("status");
    }

    private static void awaitPassed(BenchFleet fleet, DroverUnderTest drover, int revision) {
        drover.awaitPolicy(policy -> policy.at("/status/observedGeneration").equals(policy.at("/metadata/generation"))
                && policy.at("/status/revisions")
                        .valueStream()
                        .anyMatch(each -> each.path("revision").asInt() == revision
                                && each.path("passed").asBoolean()));
        drover.awaitReady(fleet.workload(), fleet.edges().size());
    }
}
