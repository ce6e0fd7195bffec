package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.ObjectPaths;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the scenario {@code teams} on real API servers. It times one team's edits while that team is alone, adds the
 * other teams, and times the same edits again. Each team has a namespace, an EdgeGrant and a TeamPropagation.
 */
public final class TeamScenario implements AutoCloseable {

    private static final int OBJECTS_PER_TEAM = 10;
    private static final Duration BETWEEN_EDITS = Duration.ofMillis(50);

    /** Untimed edits for each timed one, so that the team alone does not pay for the JIT compiler's warm-up. */
    private static final int WARM_UP_FACTOR = 3;

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchReport report;
    private final BenchHub hub;
    private final List<ClusterClient> edges;
    private final CopyWatcher copies;
    private final BenchWorkload timed = new BenchWorkload(BenchFleet.NAMESPACE, OBJECTS_PER_TEAM);
    private int rev;

    private TeamScenario(BenchEnvironment bench) {
        this.bench = bench;
        this.options = bench.options();
        this.report = bench.report();
        this.hub = new BenchHub(options.teamEdges);
        this.edges =
                hub.edges().stream().map(hub::connect).map(ClusterClient::new).toList();
        this.copies = new CopyWatcher(hub.edges().stream().map(hub::connect).toList(), options.timeout());
    }

    public static void measure(BenchEnvironment bench) {
        bench.report().note(bench.options().teams + " teams on " + bench.options().teamEdges + " real edges");
        // The empty JVM options leave those of the launcher.
        try (TeamScenario scenario = new TeamScenario(bench);
                DroverUnderTest drover = new DroverUnderTest(bench, scenario.hub, "", Map.of())) {
            scenario.measure(drover);
        }
    }

    private void measure(DroverUnderTest drover) {
        hub.edges().forEach(edge -> bench.launcher().joinPush(hub.kubeconfig(), edge));
        drover.awaitEdges("True");
        // Only an edge's controllers fill in the ClusterRole edit. Their ReplicaSets and pods would hide Drover's cost.
        drover.await(() -> edges.stream().allMatch(TeamScenario::hasRulesForTeams));
        hub.stopEdgeControllers();

        addTeams(drover, List.of(timed));
        for (int edit = 0; edit < WARM_UP_FACTOR * options.teamEdits; edit++) {
            editObject();
            editPolicy();
        }
        timeEdits(drover, BenchReport.Row::baseline);

        double cpu = cpuSeconds(drover);
        addTeams(
                drover,
                IntStream.range(1, options.teams)
                        .mapToObj(number -> new BenchWorkload("team-" + number, OBJECTS_PER_TEAM))
                        .toList());
        report.row("teams: CPU to add the other teams, s").drover(cpuSeconds(drover) - cpu);
        report.row("teams: copies applied")
                .drover(hub.get(ObjectPaths.TEAM_POLICIES)
                        .path("items")
                        .valueStream()
                        .mapToInt(policy -> policy.at("/status/copies/applied").asInt())
                        .sum());
        timeEdits(drover, BenchReport.Row::drover);
        report.row("teams: peak resident, MiB").drover(drover.process().usage().peakMebibytes());
        restart(drover);
    }

    private static boolean hasRulesForTeams(ClusterClient edge) {
        JsonNode role = edge.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/edit");
        return role.path("rules").toString().contains("\"secrets\"");
    }

    /**
     * Waits until every team's policy is Applied. Every second team has only ConfigMaps, and so becomes Ready. The
     * others have a Deployment that never does, since the edges run no controllers.
     */
    private void addTeams(DroverUnderTest drover, List<BenchWorkload> teams) {
        List<String> names = teams.stream().map(BenchWorkload::namespace).toList();
        hub.applyAll(names.stream().map(BenchWorkload::namespace).toList());
        hub.applyAll(names.stream().map(BenchWorkload::grant).toList());
        hub.applyAll(IntStream.range(0, teams.size())
                .boxed()
                .flatMap(index -> objectsOf(teams.get(index), index % 2 == 0))
                .toList());
        report.note("the hub has the objects of " + teams.size() + " more teams");
        hub.applyAll(names.stream().map(BenchWorkload::teamPolicy).toList());
        drover.awaitTeamPolicies();
        awaitQuiet();
    }

    /** A workload's tenth object is a Deployment, and its eleventh a ConfigMap. */
    private static Stream<ObjectNode> objectsOf(BenchWorkload team, boolean hasOnlyConfigMaps) {
        return IntStream.range(0, OBJECTS_PER_TEAM)
                .mapToObj(index -> team.object(index == 9 && hasOnlyConfigMaps ? 10 : index, 0));
    }

    private void timeEdits(DroverUnderTest drover, ObjDoubleConsumer<BenchReport.Row> column) {
        timeEdits(drover, "an object", this::editObject, column);
        timeEdits(drover, "the policy", this::editPolicy, column);
        if (options.idleSeconds > 0) {
            double cpu = cpuSeconds(drover);
            BenchFleet.pause(Duration.ofSeconds(options.idleSeconds));
            double cores = (cpuSeconds(drover) - cpu) / options.idleSeconds;
            column.accept(report.row("teams: idle, % of a core", Target.atMost(5)), 100 * cores);
        }
    }

    /** The CPU time covers the pauses and the quiet after the last edit, since statuses are written then. */
    private void timeEdits(
            DroverUnderTest drover, String subject, DoubleSupplier edit, ObjDoubleConsumer<BenchReport.Row> column) {
        double cpu = cpuSeconds(drover);
        double[] millis = new double[options.teamEdits];
        for (int index = 0; index < millis.length; index++) {
            BenchFleet.pause(BETWEEN_EDITS);
            millis[index] = 1000 * edit.getAsDouble();
        }
        awaitQuiet();
        Arrays.sort(millis);
        column.accept(
                report.row("teams: edit of " + subject + ", p50, ms", Target.times(1.5)),
                millis[(millis.length - 1) / 2]);
        column.accept(
                report.row("teams: CPU for an edit of " + subject + ", ms"),
                1000 * (cpuSeconds(drover) - cpu) / millis.length);
    }

    /** Edits a ConfigMap other than the first, which the policy overrides. Returns the seconds until it arrives. */
    private double editObject() {
        rev++;
        ObjectNode edit = timed.object(1 + rev % 8, rev);
        return copies.secondsUntilEachHolds(edit, () -> hub.apply(edit));
    }

    /** Changes the policy's override of the first object. Returns the seconds until that change arrives. */
    private double editPolicy() {
        rev++;
        ObjectNode expected = timed.object(0, rev);
        ObjectNode policy = BenchWorkload.teamPolicy(timed.namespace());
        ObjectNode override = policy.withArray("/spec/overrides").addObject();
        override.withArray("/objects/names").add(expected.at("/metadata/name"));
        override.withObject("/merge/metadata/annotations").put(BenchWorkload.REV, Integer.toString(rev));
        return copies.secondsUntilEachHolds(expected, () -> hub.apply(policy));
    }

    /** A restart decides every policy and checks every copy, and has only the one edit to write. */
    private void restart(DroverUnderTest drover) {
        drover.killAndStart();
        report.row("teams: from a restart to the next edit's arrival, s").drover(editObject());
        // Checking copies writes nothing, so only the CPU shows when Drover has settled: a second with under 100 ms.
        double before;
        do {
            before = cpuSeconds(drover);
            BenchFleet.pause(Duration.ofSeconds(1));
        } while (cpuSeconds(drover) - before >= 0.1
                && before < options.timeout().toSeconds());
        report.row("teams: CPU to settle after a restart, s").drover(cpuSeconds(drover));
    }

    private void awaitQuiet() {
        BenchFleet.awaitSteady(options, hub::writes);
    }

    private static double cpuSeconds(DroverUnderTest drover) {
        return drover.process().usage().cpuSeconds();
    }

    @Override
    public void close() {
        copies.close();
        hub.close();
    }
}
