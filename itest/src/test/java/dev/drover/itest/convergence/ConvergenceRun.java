package dev.drover.itest.convergence;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.generator.StepGenerator;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.TestBrakeLimits;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.AllowedOutcomes;
import dev.drover.itest.convergence.oracle.BrakeHistory;
import dev.drover.itest.convergence.oracle.CheckResults;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import dev.drover.itest.convergence.oracle.CheckpointInterval;
import dev.drover.itest.convergence.oracle.JobHistory;
import dev.drover.itest.convergence.oracle.ObservedFleet;
import dev.drover.itest.convergence.oracle.Oracle;
import dev.drover.itest.convergence.oracle.OutageChecks;
import dev.drover.itest.convergence.oracle.RestoreChecks;
import dev.drover.itest.support.AsyncAssertions;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.sandbox.Backup;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays moves on a real fleet. */
final class ConvergenceRun {
    private static final Duration LONGEST_YIELD = Duration.ofMillis(2200);
    private static final ObjectRef GADGETS =
            new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gadgets.convergence.example.com");

    /** Its label keeps it from being selected, also as a dependency, since the model has no CRDs. */
    private static final String GADGETS_BODY = """
            metadata: {labels: {kubernetes.io/bootstrapping: convergence}}
            spec:
              group: convergence.example.com
              scope: Namespaced
              names: {kind: Gadget, plural: gadgets}
              versions:
                - name: v1
                  served: true
                  storage: true
                  subresources: {status: {}}
                  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """;

    final Map<Seen, Integer> seen = new EnumMap<>(Seen.class);

    private final TestFleet fleet;
    private final ProxiedAgents agents;
    private final CopyMetadata marks;
    private final TestBrakeLimits limits;
    private final Map<String, TestCluster> sites = new HashMap<>();
    private final Set<String> down = new HashSet<>();
    private final Set<TestStep.Isolate> isolations = new HashSet<>();
    private CheckpointInterval round;
    private Optional<HubBackup> backup = Optional.empty();

    private record HubBackup(Backup storage, RestoreChecks checks) {}

    ConvergenceRun(TestFleet fleet, ProxiedAgents agents, TestBrakeLimits limits) {
        this.limits = limits;
        this.fleet = fleet;
        this.agents = agents;
        Stream.concat(Stream.of(fleet.hub), fleet.edges.stream()).forEach(site -> sites.put(site.name(), site));
        sites.values().forEach(site -> site.apply(GADGETS, GADGETS_BODY));
        sites.values().forEach(site -> eventually(() -> site.listLike(TestKind.GADGET.ref("", ""))));
        marks = new CopyMetadata(CopyMetadata.uid(fleet.hub.get(ObjectRef.ofNamespace("kube-system"))));
        round = new CheckpointInterval(
                HubModel.of(fleet.edges.stream().map(TestCluster::name).toList()),
                ObservedFleet.EMPTY,
                Map.of(),
                agents.edges(),
                new JobHistory(),
                BrakeHistory.empty(limits));
        ModelEdge.VALUES.forEach(name ->
                fleet.hub.apply(TestKind.SECRET.ref("drover-system", name), "stringData: {token: " + name + "}"));
        round.world().edges().forEach((name, edge) -> fleet.hub.patch(ObjectRef.ofEdge(name), edge.yaml()));
        agents.launch();
        fleet.drover.start(limits.flags());
    }

    /** Says whether the move did anything. */
    boolean play(TestStep move) {
        if (move instanceof TestStep.Meddle meddle) {
            return meddler(meddle.edge()).meddle(meddle.how(), meddle.near());
        } else if (move instanceof TestStep.EndJob ending) {
            return ending.edges().stream()
                    .map(edge -> meddler(edge).endJob(ending.job(), ending.end()))
                    .reduce(false, Boolean::logicalOr);
        } else if (move instanceof TestStep.LoseLedger loss) {
            return meddler(loss.edge()).deleteLedger();
        } else if (move instanceof TestStep.BackUp backUp) {
            backup = Optional.of(new HubBackup(fleet.hub.backUp(), new RestoreChecks(round, marks, backUp.lastStep())));
        } else if (move instanceof TestStep.Restore restore) {
            restore(restore.world());
        } else if (move instanceof TestStep.AwaitHubBehind) {
            RestoreChecks checks = backup.orElseThrow().checks();
            settle(now -> checks.judge(round.before, round.world().edges().keySet(), now));
        } else if (move instanceof TestStep.Release) {
            release();
        } else if (move instanceof TestStep.IdleRelease) {
            return releaseIdle();
        } else if (move instanceof TestStep.Change change) {
            change.states().forEach(world -> new HubWriter(fleet.hub).enter(world, round));
        } else if (move instanceof TestStep.Stop stop) {
            stop(stop.what());
        } else if (move instanceof TestStep.Start start) {
            start(start.what());
        } else if (move instanceof TestStep.Isolate isolation) {
            isolate(isolation);
        } else if (move instanceof TestStep.Mend mend) {
            isolations.remove(mend.what());
            agents.end(mend.what());
        } else if (move instanceof TestStep.Yield pause) {
            long goal = fleet.hub.revision() + pause.writes();
            ConditionWaiter.until(LONGEST_YIELD, () -> fleet.hub.revision() >= goal);
        } else if (move instanceof TestStep.Miss miss) {
            supervise();
            eventually(() -> new OutageChecks(fleet.hub, round.world(), lost()).check(miss.edge()));
        } else if (move instanceof TestStep.IdleRestart) {
            restartIdle();
        } else if (move instanceof TestStep.IdleRename rename) {
            renameIdle(rename.change());
        } else {
            checkpoint();
        }
        return true;
    }

    private DriftInjector meddler(String edge) {
        return new DriftInjector(sites.get(edge), round, marks);
    }

    /** The record of a Job goes with its hub Job, so one that the restore brings back may run again. */
    private void restore(HubModel restored) {
        restored.items().values().stream()
                .filter(job ->
                        job.sort() == TestKind.JOB && !JobHistory.areOneRun(job.body(), round.before.onHub(job.ref())))
                .forEach(job -> round.spots(job.ref()).forEach(spot -> round.jobs.forgetRun(spot, job)));
        Duration start = CheckpointInterval.now();
        backup.orElseThrow().storage().restore();
        eventually(() -> fleet.hub.listLike(TestKind.GADGET.ref("", "")));
        round.states.add(new CheckpointInterval.State(restored, start, CheckpointInterval.now()));
        round.stopped.add(StepGenerator.HUB);
        round.isRestored = true;
    }

    private void release() {
        fleet.command("release");
        round.isReleased = true;
    }

    private boolean releaseIdle() {
        if (round.world().edges().keySet().stream().noneMatch(round.before::isBraked)) {
            return false;
        }
        release();
        round.isReleasedWhileSettled = true;
        checkpoint();
        return true;
    }

    private void stop(String what) {
        round.stopped.add(what);
        down.add(what);
        if (what.equals(StepGenerator.DROVER)) {
            assertThat(fleet.drover.isAlive() || fleet.drover.hasMissedTheHub())
                    .as("Drover still runs")
                    .isTrue();
            fleet.drover.kill();
        } else {
            sites.get(what).stop();
        }
    }

    private void start(String what) {
        down.remove(what);
        if (what.equals(StepGenerator.DROVER)) {
            fleet.drover.launch(limits.flags());
        } else {
            sites.get(what).start();
            eventually(() -> sites.get(what).listLike(TestKind.GADGET.ref("", "")));
        }
    }

    private void isolate(TestStep.Isolate isolation) {
        isolations.add(isolation);
        round.isolated.add(isolation.edge());
        if (!isolation.isOfTheLink()) {
            round.stopped.add(CheckpointInterval.agentOf(isolation.edge()));
        }
        agents.begin(isolation);
    }

    private Set<String> lost() {
        return Stream.concat(down.stream(), isolations.stream().map(TestStep.Isolate::edge))
                .collect(Collectors.toSet());
    }

    /** A Drover that finds no hub at its start exits, and is started again as a Deployment would. */
    private void supervise() {
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !fleet.drover.isAlive() || fleet.drover.isReady());
        if (fleet.drover.hasMissedTheHub()) {
            fleet.drover.start(limits.flags());
        }
    }

    private void checkpoint() {
        Oracle judge = new Oracle(round, marks);
        round = judge.accept(settle(now -> {
            CheckResults findings = judge.judge(now);
            agents.check(findings);
            checkLedgers(findings);
            return findings;
        }));
    }

    private void checkLedgers(CheckResults findings) {
        round.lostLedgers.forEach(
                edge -> findings.expect(sites.get(edge).has(marks.edgeLedger()), edge + " still has no ledger"));
        findings.expect(
                !round.isReleased
                        || fleet.hub.get(marks.hubLedger()).at("/data/release").isMissingNode(),
                "the release has not been carried out");
    }

    private ObservedFleet settle(Function<ObservedFleet, CheckResults> judge) {
        supervise();
        QuiescenceWaiter settling = new QuiescenceWaiter(fleet, judge);
        settling.await();
        settling.findings().seen.forEach((what, count) -> seen.merge(what, count, Integer::sum));
        return settling.snapshot();
    }

    /**
     * Drover's watches show no strangers, so it finds each anew by a create that the edge refuses. Before that, as
     * before any change, it raises the hub's counter.
     */
    private void restartIdle() {
        WriteCounters before = WriteCounters.of(fleet, false);
        long revision = fleet.hub.revision();
        fleet.drover.kill();
        agents.restart();
        fleet.drover.start(limits.flags());
        checkpoint();
        Map<String, Long> writes = WriteCounters.of(fleet, false).since(before);
        if (ExpectedCopy.all(round.world(), round.before).keySet().stream()
                .anyMatch(
                        spot -> spot.sort() != TestKind.NAMESPACE && marks.isStranger(spot.ref(), round.known(spot)))) {
            writes.remove(WriteCounters.HUB_LEDGER, 1L);
        }
        assertThat(writes)
                .withFailMessage(() -> "A restart on a settled fleet wrote " + writes + statusesSince(revision))
                .isEmpty();
    }

    private String statusesSince(long revision) {
        return Stream.of(ObjectRef.ofPolicy(""), ObjectRef.ofEdge(""), TestKind.DEPLOYMENT.ref("", ""))
                .flatMap(kind -> fleet.hub.versionsLike(kind, revision).stream())
                .map(version -> "\n  " + version.at("/metadata/name").asText() + " " + version.path("status"))
                .collect(Collectors.joining());
    }

    private void renameIdle(TestStep.Change rename) {
        CheckpointInterval renaming = round;
        play(rename);
        List<CheckpointInterval.State> states = renaming.states;
        Duration gap = states.get(2).notAfter().minus(states.get(1).notBefore());
        checkpoint();
        if (gap.compareTo(AllowedOutcomes.GRACE) < 0) {
            Set<CopyId> wanted =
                    ExpectedCopy.all(states.get(0).world(), renaming.before).keySet();
            renaming.before.edges().forEach((spot, before) -> {
                // A copy that the old policy only held, being suspended, is free to go.
                if (wanted.stream().noneMatch(each -> each.isWithin(spot))) {
                    return;
                }
                JsonNode after = round.before.at(spot);
                assertThat(CopyMetadata.uid(after).equals(CopyMetadata.uid(before))
                                && (marks.isOurs(spot.ref(), after) || !marks.isOurs(spot.ref(), before)))
                        .as("%s has stayed through a rename", spot)
                        .isTrue();
            });
        }
    }
}
