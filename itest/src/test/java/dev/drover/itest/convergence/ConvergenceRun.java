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
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.convergence.oracle.CheckpointInterval;
import dev.drover.itest.convergence.oracle.JobHistory;
import dev.drover.itest.convergence.oracle.ObservedFleet;
import dev.drover.itest.convergence.oracle.Oracle;
import dev.drover.itest.convergence.oracle.OutageChecks;
import dev.drover.itest.convergence.oracle.RestoreChecks;
import dev.drover.itest.convergence.oracle.RevisionBounds;
import dev.drover.itest.convergence.oracle.RevisionChecks;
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

/** Carries out the generated steps on a real fleet, and has the {@link Oracle} check the fleet at each checkpoint. */
final class ConvergenceRun {
    /** After a start of Drover, a gateway edge has this long before it counts as unreachable. */
    private static final Duration GATEWAY_START_GRACE = Duration.ofMinutes(2);

    private static final Duration LONGEST_WAIT_FOR_WRITES = Duration.ofMillis(2200);
    private static final ObjectRef GADGETS =
            new ObjectRef("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gadgets.convergence.example.com");

    /** The label keeps the CRD from being selected, even as a dependency, since the model has no CRDs. */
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

    final Map<Coverage, Integer> coverage = new EnumMap<>(Coverage.class);

    private final TestFleet fleet;
    private final ProxiedAgents agents;
    private final CopyMetadata ownership;
    private final TestBrakeLimits limits;
    private final Map<String, TestCluster> clusters = new HashMap<>();
    private final Set<String> down = new HashSet<>();
    private final Set<TestStep.Isolate> isolations = new HashSet<>();
    private final RevisionStepRunner revisionSteps;
    private CheckpointInterval round;
    private Optional<HubBackup> backup = Optional.empty();

    private record HubBackup(Backup storage, RestoreChecks checks) {}

    ConvergenceRun(TestFleet fleet, ProxiedAgents agents, TestBrakeLimits limits) {
        this.limits = limits;
        this.fleet = fleet;
        this.agents = agents;
        Stream.concat(Stream.of(fleet.hub), fleet.edges.stream())
                .forEach(cluster -> clusters.put(cluster.name(), cluster));
        clusters.values().forEach(cluster -> cluster.apply(GADGETS, GADGETS_BODY));
        clusters.values().forEach(cluster -> eventually(() -> cluster.listLike(TestKind.GADGET.ref("", ""))));
        ownership = new CopyMetadata(CopyMetadata.uid(fleet.hub.get(ObjectRef.ofNamespace("kube-system"))));
        round = new CheckpointInterval(
                HubModel.of(fleet.edges.stream().map(TestCluster::name).toList()),
                ObservedFleet.EMPTY,
                Map.of(),
                agents.edges(),
                new JobHistory(),
                BrakeHistory.empty(limits),
                new RevisionBounds());
        revisionSteps = new RevisionStepRunner(fleet, clusters, agents, this::release);
        ModelEdge.VALUES.forEach(name ->
                fleet.hub.apply(TestKind.SECRET.ref("drover-system", name), "stringData: {token: " + name + "}"));
        round.model().edges().forEach((name, edge) -> fleet.hub.patch(ObjectRef.ofEdge(name), edge.yaml()));
        agents.launch();
        fleet.drover.start(limits.flags());
    }

    /** Carries out a step, and returns whether it had any effect. */
    boolean play(TestStep step) {
        if (step instanceof TestStep.EdgeAction edgeAction) {
            return driftInjector(edgeAction.edge()).perform(edgeAction.how(), edgeAction.near());
        } else if (step instanceof TestStep.EndJob ending) {
            return ending.edges().stream()
                    .map(edge -> driftInjector(edge).endJob(ending.job(), ending.end()))
                    .reduce(false, Boolean::logicalOr);
        } else if (step instanceof TestStep.LoseLedger loss) {
            return driftInjector(loss.edge()).deleteLedger();
        } else if (step instanceof TestStep.BackUp backUp) {
            backup = Optional.of(
                    new HubBackup(fleet.hub.backUp(), new RestoreChecks(round, ownership, backUp.lastStep())));
        } else if (step instanceof TestStep.Restore restore) {
            restore(restore.model());
        } else if (step instanceof TestStep.AwaitHubBehind) {
            RestoreChecks checks = backup.orElseThrow().checks();
            settle(now -> checks.check(round.before, round.model().edges().keySet(), now));
        } else if (step instanceof TestStep.Release) {
            release();
        } else if (step instanceof TestStep.IdleRelease) {
            return releaseIdle();
        } else if (step instanceof TestStep.Change change) {
            change.states().forEach(model -> new HubWriter(fleet.hub).enter(model, round));
        } else if (step instanceof TestStep.RevisionStep revisionStep) {
            supervise();
            revisionSteps.play(revisionStep);
            revisionStep.expected().situations().forEach(what -> coverage.merge(what, 1, Integer::sum));
        } else if (step instanceof TestStep.Stop stop) {
            stop(stop.what());
        } else if (step instanceof TestStep.Start start) {
            start(start.what());
        } else if (step instanceof TestStep.Isolate isolation) {
            isolate(isolation);
        } else if (step instanceof TestStep.EndIsolation isolationEnd) {
            isolations.remove(isolationEnd.what());
            agents.end(isolationEnd.what());
        } else if (step instanceof TestStep.AwaitWrites pause) {
            long goal = fleet.hub.revision() + pause.writes();
            ConditionWaiter.until(LONGEST_WAIT_FOR_WRITES, () -> fleet.hub.revision() >= goal);
        } else if (step instanceof TestStep.AwaitUnreachable unreachable) {
            supervise();
            eventually(
                    AsyncAssertions.LIMIT.plus(GATEWAY_START_GRACE),
                    () -> new OutageChecks(fleet.hub, round.model(), lost()).check(unreachable.edge()));
        } else if (step instanceof TestStep.IdleRestart) {
            restartIdle();
        } else if (step instanceof TestStep.IdleRename rename) {
            renameIdle(rename.change());
        } else {
            checkpoint();
        }
        return true;
    }

    private DriftInjector driftInjector(String edge) {
        return new DriftInjector(clusters.get(edge), round, ownership);
    }

    /** A Job's record is deleted with the hub Job, so a Job that the restore brings back may run again. */
    private void restore(HubModel restored) {
        restored.objects().values().stream()
                .filter(job ->
                        job.kind() == TestKind.JOB && !JobHistory.areOneRun(job.body(), round.before.onHub(job.ref())))
                .forEach(job -> round.copyIds(job.ref()).forEach(copyId -> round.jobs.forgetRun(copyId, job)));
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
        if (round.model().edges().keySet().stream().noneMatch(round.before::isBraked)) {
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
            assertThat(fleet.drover.isAlive() || fleet.drover.hasExitedWithoutHub())
                    .as("Drover still runs")
                    .isTrue();
            fleet.drover.kill();
        } else {
            clusters.get(what).stop();
        }
    }

    private void start(String what) {
        down.remove(what);
        if (what.equals(StepGenerator.DROVER)) {
            fleet.drover.launch(limits.flags());
        } else {
            clusters.get(what).start();
            eventually(() -> clusters.get(what).listLike(TestKind.GADGET.ref("", "")));
        }
    }

    private void isolate(TestStep.Isolate isolation) {
        isolations.add(isolation);
        round.isolated.add(isolation.edge());
        if (!isolation.isNetworkFault()) {
            round.stopped.add(CheckpointInterval.agentOf(isolation.edge()));
        }
        agents.begin(isolation);
    }

    private Set<String> lost() {
        return Stream.concat(down.stream(), isolations.stream().map(TestStep.Isolate::edge))
                .collect(Collectors.toSet());
    }

    /** Restarts a Drover that has exited because it found no hub at its start, as a Deployment would. */
    private void supervise() {
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !fleet.drover.isAlive() || fleet.drover.isReady());
        if (fleet.drover.hasExitedWithoutHub()) {
            fleet.drover.start(limits.flags());
        }
    }

    private void checkpoint() {
        Oracle oracle = new Oracle(round, ownership);
        round = oracle.accept(settle(now -> {
            CheckResults findings = oracle.check(now);
            agents.check(findings);
            checkLedgers(findings);
            RevisionChecks.checkStorage(fleet.hub, findings);
            revisionSteps.checkCleanedUp(findings);
            return findings;
        }));
    }

    private void checkLedgers(CheckResults findings) {
        round.lostLedgers.forEach(
                edge -> findings.expect(clusters.get(edge).has(ownership.edgeLedger()), edge + " still has no ledger"));
        findings.expect(
                !round.isReleased
                        || fleet.hub
                                .get(ownership.hubLedger())
                                .at("/data/release")
                                .isMissingNode(),
                "the release has not been carried out");
    }

    private ObservedFleet settle(Function<ObservedFleet, CheckResults> check) {
        supervise();
        QuiescenceWaiter waiter = new QuiescenceWaiter(fleet, check);
        waiter.await();
        waiter.findings().coverage.forEach((what, count) -> coverage.merge(what, count, Integer::sum));
        return waiter.snapshot();
    }

    /**
     * Restarts Drover and the agents on a settled fleet, and checks that they write nothing. One write of the hub's
     * ledger is allowed if an unmanaged object has a copy's name: Drover's watches do not show such an object, so
     * Drover tries a create that the edge refuses, and it raises the hub's counter before any change.
     */
    private void restartIdle() {
        WriteCounters before = WriteCounters.of(fleet, false);
        long revision = fleet.hub.revision();
        fleet.drover.kill();
        agents.restart();
        fleet.drover.start(limits.flags());
        checkpoint();
        Map<String, Long> writes = WriteCounters.of(fleet, false).since(before);
        if (ExpectedCopy.all(round.model(), round.before).keySet().stream()
                .anyMatch(copyId -> copyId.kind() != TestKind.NAMESPACE
                        && ownership.isUnmanaged(copyId.ref(), round.known(copyId)))) {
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
                    ExpectedCopy.all(states.get(0).model(), renaming.before).keySet();
            renaming.before.edges().forEach((copyId, before) -> {
                // A copy that remained only because the old policy was suspended may be withdrawn.
                if (wanted.stream().noneMatch(each -> each.isWithin(copyId))) {
                    return;
                }
                JsonNode after = round.before.at(copyId);
                assertThat(CopyMetadata.uid(after).equals(CopyMetadata.uid(before))
                                && (ownership.isOurs(copyId.ref(), after) || !ownership.isOurs(copyId.ref(), before)))
                        .as("%s has stayed through a rename", copyId)
                        .isTrue();
            });
        }
    }
}
