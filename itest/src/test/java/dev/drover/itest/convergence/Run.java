package dev.drover.itest.convergence;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.Fleet;
import dev.drover.itest.Ref;
import dev.drover.itest.Site;
import dev.drover.itest.Waits;
import dev.drover.itest.convergence.Findings.Seen;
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
final class Run {
    private static final Duration LONGEST_YIELD = Duration.ofMillis(2200);
    private static final Ref GADGETS =
            new Ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "gadgets.convergence.example.com");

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

    private final Fleet fleet;
    private final Agents agents;
    private final Marks marks;
    private final BrakeLimits limits;
    private final Map<String, Site> sites = new HashMap<>();
    private final Set<String> down = new HashSet<>();
    private final Set<Move.Isolate> isolations = new HashSet<>();
    private Round round;
    private Optional<HubBackup> backup = Optional.empty();

    private record HubBackup(Backup storage, RestoreChecks checks) {}

    Run(Fleet fleet, Agents agents, BrakeLimits limits) {
        this.limits = limits;
        this.fleet = fleet;
        this.agents = agents;
        Stream.concat(Stream.of(fleet.hub), fleet.edges.stream()).forEach(site -> sites.put(site.name(), site));
        sites.values().forEach(site -> site.apply(GADGETS, GADGETS_BODY));
        sites.values().forEach(site -> eventually(() -> site.listLike(Sort.GADGET.ref("", ""))));
        marks = new Marks(Marks.uid(fleet.hub.get(Ref.ofNamespace("kube-system"))));
        round = new Round(
                World.of(fleet.edges.stream().map(Site::name).toList()),
                Snapshot.EMPTY,
                Map.of(),
                agents.edges(),
                new Jobs(),
                BrakeHistory.empty(limits));
        Edge.VALUES.forEach(
                name -> fleet.hub.apply(Sort.SECRET.ref("drover-system", name), "stringData: {token: " + name + "}"));
        round.world().edges().forEach((name, edge) -> fleet.hub.patch(Ref.ofEdge(name), edge.yaml()));
        agents.launch();
        fleet.drover.start(limits.flags());
    }

    /** Says whether the move did anything. */
    boolean play(Move move) {
        if (move instanceof Move.Meddle meddle) {
            return meddler(meddle.edge()).meddle(meddle.how(), meddle.near());
        } else if (move instanceof Move.EndJob ending) {
            return ending.edges().stream()
                    .map(edge -> meddler(edge).endJob(ending.job(), ending.end()))
                    .reduce(false, Boolean::logicalOr);
        } else if (move instanceof Move.LoseLedger loss) {
            return meddler(loss.edge()).deleteLedger();
        } else if (move instanceof Move.BackUp backUp) {
            backup = Optional.of(new HubBackup(fleet.hub.backUp(), new RestoreChecks(round, marks, backUp.lastStep())));
        } else if (move instanceof Move.Restore restore) {
            restore(restore.world());
        } else if (move instanceof Move.AwaitHubBehind) {
            RestoreChecks checks = backup.orElseThrow().checks();
            settle(now -> checks.judge(round.before, round.world().edges().keySet(), now));
        } else if (move instanceof Move.Release) {
            release();
        } else if (move instanceof Move.IdleRelease) {
            return releaseIdle();
        } else if (move instanceof Move.Change change) {
            change.states().forEach(world -> new HubWriter(fleet.hub).enter(world, round));
        } else if (move instanceof Move.Stop stop) {
            stop(stop.what());
        } else if (move instanceof Move.Start start) {
            start(start.what());
        } else if (move instanceof Move.Isolate isolation) {
            isolate(isolation);
        } else if (move instanceof Move.Mend mend) {
            isolations.remove(mend.what());
            agents.end(mend.what());
        } else if (move instanceof Move.Yield pause) {
            long goal = fleet.hub.revision() + pause.writes();
            ConditionWaiter.until(LONGEST_YIELD, () -> fleet.hub.revision() >= goal);
        } else if (move instanceof Move.Miss miss) {
            supervise();
            eventually(() -> new Outage(fleet.hub, round.world(), lost()).check(miss.edge()));
        } else if (move instanceof Move.IdleRestart) {
            restartIdle();
        } else if (move instanceof Move.IdleRename rename) {
            renameIdle(rename.change());
        } else {
            checkpoint();
        }
        return true;
    }

    private Meddler meddler(String edge) {
        return new Meddler(sites.get(edge), round, marks);
    }

    /** The record of a Job goes with its hub Job, so one that the restore brings back may run again. */
    private void restore(World restored) {
        restored.items().values().stream()
                .filter(job -> job.sort() == Sort.JOB && !Jobs.areOneRun(job.body(), round.before.onHub(job.ref())))
                .forEach(job -> round.spots(job.ref()).forEach(spot -> round.jobs.forgetRun(spot, job)));
        Duration start = Round.now();
        backup.orElseThrow().storage().restore();
        eventually(() -> fleet.hub.listLike(Sort.GADGET.ref("", "")));
        round.states.add(new Round.State(restored, start, Round.now()));
        round.stopped.add(Script.HUB);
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
        if (what.equals(Script.DROVER)) {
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
        if (what.equals(Script.DROVER)) {
            fleet.drover.launch(limits.flags());
        } else {
            sites.get(what).start();
            eventually(() -> sites.get(what).listLike(Sort.GADGET.ref("", "")));
        }
    }

    private void isolate(Move.Isolate isolation) {
        isolations.add(isolation);
        round.isolated.add(isolation.edge());
        if (!isolation.isOfTheLink()) {
            round.stopped.add(Round.agentOf(isolation.edge()));
        }
        agents.begin(isolation);
    }

    private Set<String> lost() {
        return Stream.concat(down.stream(), isolations.stream().map(Move.Isolate::edge))
                .collect(Collectors.toSet());
    }

    /** A Drover that finds no hub at its start exits, and is started again as a Deployment would. */
    private void supervise() {
        ConditionWaiter.until(Waits.LIMIT, () -> !fleet.drover.isAlive() || fleet.drover.isReady());
        if (fleet.drover.hasMissedTheHub()) {
            fleet.drover.start(limits.flags());
        }
    }

    private void checkpoint() {
        Judge judge = new Judge(round, marks);
        round = judge.accept(settle(now -> {
            Findings findings = judge.judge(now);
            agents.check(findings);
            checkLedgers(findings);
            return findings;
        }));
    }

    private void checkLedgers(Findings findings) {
        round.lostLedgers.forEach(
                edge -> findings.expect(sites.get(edge).has(marks.edgeLedger()), edge + " still has no ledger"));
        findings.expect(
                !round.isReleased
                        || fleet.hub.get(marks.hubLedger()).at("/data/release").isMissingNode(),
                "the release has not been carried out");
    }

    private Snapshot settle(Function<Snapshot, Findings> judge) {
        supervise();
        Settling settling = new Settling(fleet, judge);
        settling.await();
        settling.findings().seen.forEach((what, count) -> seen.merge(what, count, Integer::sum));
        return settling.snapshot();
    }

    /**
     * Drover's watches show no strangers, so it finds each anew by a create that the edge refuses. Before that, as
     * before any change, it raises the hub's counter.
     */
    private void restartIdle() {
        Writes before = Writes.of(fleet, false);
        long revision = fleet.hub.revision();
        fleet.drover.kill();
        agents.restart();
        fleet.drover.start(limits.flags());
        checkpoint();
        Map<String, Long> writes = Writes.of(fleet, false).since(before);
        if (Wish.all(round.world(), round.before).keySet().stream()
                .anyMatch(spot -> spot.sort() != Sort.NAMESPACE && marks.isStranger(spot.ref(), round.known(spot)))) {
            writes.remove(Writes.HUB_LEDGER, 1L);
        }
        assertThat(writes)
                .withFailMessage(() -> "A restart on a settled fleet wrote " + writes + statusesSince(revision))
                .isEmpty();
    }

    private String statusesSince(long revision) {
        return Stream.of(Ref.ofPolicy(""), Ref.ofEdge(""), Sort.DEPLOYMENT.ref("", ""))
                .flatMap(kind -> fleet.hub.versionsLike(kind, revision).stream())
                .map(version -> "\n  " + version.at("/metadata/name").asText() + " " + version.path("status"))
                .collect(Collectors.joining());
    }

    private void renameIdle(Move.Change rename) {
        Round renaming = round;
        play(rename);
        List<Round.State> states = renaming.states;
        Duration gap = states.get(2).notAfter().minus(states.get(1).notBefore());
        checkpoint();
        if (gap.compareTo(Leeway.GRACE) < 0) {
            Set<Spot> wanted = Wish.all(states.get(0).world(), renaming.before).keySet();
            renaming.before.edges().forEach((spot, before) -> {
                // A copy that the old policy only held, being suspended, is free to go.
                if (wanted.stream().noneMatch(each -> each.isWithin(spot))) {
                    return;
                }
                JsonNode after = round.before.at(spot);
                assertThat(Marks.uid(after).equals(Marks.uid(before))
                                && (marks.isOurs(spot.ref(), after) || !marks.isOurs(spot.ref(), before)))
                        .as("%s has stayed through a rename", spot)
                        .isTrue();
            });
        }
    }
}
