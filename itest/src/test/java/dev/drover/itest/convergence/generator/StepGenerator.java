package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.TestStep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Turns a seed into steps, in rounds that each end with a checkpoint. The generator never reads a server, so a seed
 * always gives the same steps, and a longer run starts with the steps of a shorter one.
 */
public final class StepGenerator {
    public static final String DROVER = "drover";
    public static final String HUB = "hub";
    private static final String AN_EDGE = "an edge";
    private static final List<Integer> WRITE_COUNTS = List.of(1, 1, 2, 5, 20, 1000);

    /** Makes the random choices for rollouts differ from the other choices of the same seed. */
    private static final long ROLLOUT_SALT = 0x2658;

    interface StepSource {
        Optional<? extends TestStep> generate();
    }

    private enum RoundKind {
        CALM,
        OUTAGE,
        LOST_LEDGER,
        RESTORE
    }

    private final SeededRandom random;

    /** Revision rounds and windows have a random source of their own, and their steps do not count to the length. */
    private final SeededRandom ofRollouts;

    private final List<String> edges;
    private final HubChangeGenerator changes;
    private final NetworkFaultGenerator isolations;
    private final Supplier<StepSource> ofObjects;
    private final Supplier<StepSource> ofPlacement;
    private final EdgeChangeGenerator onEdges;
    private final Supplier<String> outageTargets;
    private final Supplier<RoundKind> roundKinds;
    private final SortedSet<String> down = new TreeSet<>();
    private final List<TestStep> steps = new ArrayList<>();
    private final int length;
    private int edgeOutages;
    private int rolloutSteps;

    private StepGenerator(long seed, int length, int calmRounds, List<String> edges, List<String> pullEdges) {
        this.random = new SeededRandom(seed);
        this.ofRollouts = new SeededRandom(seed ^ ROLLOUT_SALT);
        this.length = length;
        this.edges = edges;
        this.changes = new HubChangeGenerator(random, ofRollouts, edges);
        this.isolations = new NetworkFaultGenerator(seed, pullEdges);
        this.ofObjects = random.shuffledCycle(objectSources());
        this.ofPlacement = random.shuffledCycle(placementSources());
        this.onEdges = new EdgeChangeGenerator(random, changes, this::runningEdges);
        this.outageTargets = random.shuffledCycle(List.of(DROVER, HUB, AN_EDGE));
        List<RoundKind> kinds = new ArrayList<>(List.of(RoundKind.OUTAGE, RoundKind.LOST_LEDGER, RoundKind.RESTORE));
        kinds.addAll(Collections.nCopies(calmRounds * kinds.size(), RoundKind.CALM));
        this.roundKinds = random.shuffledCycle(kinds);
    }

    /**
     * Generates so many steps, followed by those that restart everything for a last checkpoint. The steps of revision
     * rounds and windows come on top.
     *
     * @param calmRounds how many rounds stop no process and no connection, for each round that does
     */
    public static List<TestStep> of(
            long seed, int stepCount, int calmRounds, List<String> edges, List<String> pullEdges) {
        StepGenerator generator = new StepGenerator(seed, stepCount, calmRounds, edges, pullEdges);
        generator.addRevisionSteps();
        generator.open();
        while (!generator.isFull()) {
            generator.round();
        }
        return generator.steps;
    }

    private boolean isFull() {
        return steps.size() - rolloutSteps >= length;
    }

    private boolean isWatched() {
        return !down.contains(HUB) && !down.contains(DROVER);
    }

    private List<String> runningEdges() {
        return edges.stream().filter(edge -> !down.contains(edge)).toList();
    }

    private void open() {
        for (int count = 0; count < 18; count++) {
            changes.create().ifPresent(steps::add);
        }
        steps.add(changes.createBroadPolicy());
        changes.createPolicy().ifPresent(steps::add);
        checkpoint();
    }

    private void round() {
        RoundKind kind = roundKinds.get();
        if (kind == RoundKind.RESTORE) {
            restoreRounds();
        } else {
            mixedRound(kind);
        }
        if (!isFull() && kind != RoundKind.CALM && random.oneIn(5)) {
            steps.add(new TestStep.IdleRestart());
        }
        if (!isFull() && !random.oneIn(3)) {
            steps.add(new TestStep.IdleRelease());
        }
        if (!isFull() && random.oneIn(kind == RoundKind.CALM ? 10 : 5)) {
            changes.renamePolicy(true).map(TestStep.IdleRename::new).ifPresent(steps::add);
        }
        if (!isFull() && ofRollouts.oneIn(8)) {
            addRevisionSteps();
            checkpoint();
        }
    }

    private void addRevisionSteps() {
        List<TestStep> round = new RevisionRoundGenerator(ofRollouts, changes, "step-" + steps.size()).generate();
        steps.addAll(round);
        rolloutSteps += round.size();
    }

    /** Some rounds hardly change placement, since only then can the model predict most copies exactly. */
    private void mixedRound(RoundKind kind) {
        boolean isCalm = kind == RoundKind.CALM;
        int size = isCalm ? random.between(30, 90) : random.between(15, 60);
        int placementOdds = random.pick(List.of(3, 6, 25));
        int outageAt = random.between(0, size / 2);
        for (int index = 0; index < size && !isFull(); index++) {
            if (!isCalm) {
                steps.addAll(isolations.next(isWatched()));
            }
            if (!down.contains(HUB) && ofRollouts.oneIn(25)) {
                steps.add(changes.toggleWindow(ofRollouts.pick(edges)));
                rolloutSteps++;
            }
            if (kind == RoundKind.LOST_LEDGER && index == outageAt) {
                loseLedgersWhileDown();
            } else if (!isCalm && (index == outageAt || random.oneIn(45))) {
                stop();
            } else if (!down.contains(HUB) && random.oneIn(400)) {
                steps.add(new TestStep.Release());
            } else if (!down.isEmpty() && random.oneIn(8)) {
                start(random.pick(down));
            } else if (isWatched() && random.oneIn(7)) {
                steps.add(new TestStep.AwaitWrites(random.pick(WRITE_COUNTS)));
            } else if (down.contains(HUB) || random.oneIn(4)) {
                onEdges.generate().ifPresent(steps::add);
            } else {
                (random.oneIn(placementOdds) ? ofPlacement : ofObjects)
                        .get()
                        .generate()
                        .ifPresent(steps::add);
            }
        }
        while (!down.isEmpty()) {
            start(random.pick(down));
        }
        steps.addAll(isolations.endAll(true));
        checkpoint();
    }

    /**
     * Deletes edges' ledgers while Drover is down. Ended Jobs expire and a kind leaves the hub in the meantime, since
     * only the ledgers would have told Drover of those copies.
     */
    private void loseLedgersWhileDown() {
        if (down.add(DROVER)) {
            steps.add(new TestStep.Stop(DROVER));
        }
        for (String edge : runningEdges()) {
            if (!random.oneIn(3)) {
                steps.addAll(isolations.killAgent(edge));
                steps.add(new TestStep.LoseLedger(edge));
                steps.addAll(onEdges.expireJobs(edge));
            }
        }
        if (!down.contains(HUB)) {
            changes.deleteKind().ifPresent(steps::add);
        }
    }

    /**
     * Adds a round with a backup among changes, and a round that restores it, perhaps while Drover or an edge is down.
     */
    private void restoreRounds() {
        changeTheHub(random.between(0, 8));
        steps.add(new TestStep.AwaitWrites(random.pick(WRITE_COUNTS)));
        HubModel backup = changes.model();
        steps.add(new TestStep.BackUp(changes.lastStep()));
        if (random.oneIn(3)) {
            Collections.<StepSource>nCopies(3, changes::delete)
                    .forEach(source -> source.generate().ifPresent(steps::add));
        } else {
            changeTheHub(random.pick(List.of(1, 3, 12)));
        }
        checkpoint();
        List<String> away = Stream.of(DROVER, random.pick(edges))
                .filter(name -> random.oneIn(3))
                .toList();
        away.forEach(name -> steps.add(new TestStep.Stop(name)));
        String agentEdge = random.pick(edges);
        if (random.oneIn(3)) {
            steps.addAll(isolations.killAgent(agentEdge));
        }
        steps.add(changes.restore(backup));
        changeTheHub(random.between(0, 4));
        away.forEach(name -> steps.add(new TestStep.Start(name)));
        steps.addAll(isolations.endAll(false));
        steps.add(new TestStep.AwaitHubBehind());
        steps.add(new TestStep.Release());
        checkpoint();
    }

    private void changeTheHub(int stepCount) {
        for (int index = 0; index < stepCount; index++) {
            (random.oneIn(5) ? ofPlacement : ofObjects).get().generate().ifPresent(steps::add);
        }
    }

    private void checkpoint() {
        steps.add(new TestStep.Checkpoint());
        changes.settled();
    }

    private void stop() {
        String target = random.oneIn(4) ? DROVER : outageTargets.get();
        String name = target.equals(AN_EDGE) ? random.pick(edges) : target;
        if (down.add(name)) {
            steps.add(new TestStep.Stop(name));
        }
    }

    private void start(String name) {
        if (edges.contains(name) && isWatched() && edgeOutages++ % 2 == 0) {
            steps.add(new TestStep.AwaitUnreachable(name));
        }
        down.remove(name);
        steps.add(new TestStep.Start(name));
    }

    private List<StepSource> objectSources() {
        List<StepSource> sources = new ArrayList<>();
        sources.addAll(Collections.nCopies(14, changes::create));
        sources.addAll(Collections.nCopies(12, changes::edit));
        sources.addAll(Collections.nCopies(6, changes::delete));
        sources.addAll(Collections.nCopies(6, changes::relabel));
        sources.addAll(Collections.nCopies(4, changes::recreate));
        sources.addAll(Collections.nCopies(2, changes::relabelNamespace));
        sources.add(() -> random.oneIn(2) ? changes.deleteNamespace() : Optional.empty());
        return sources;
    }

    private List<StepSource> placementSources() {
        List<StepSource> sources = new ArrayList<>();
        sources.addAll(Collections.nCopies(3, changes::createPolicy));
        sources.addAll(Collections.nCopies(6, changes::editPolicy));
        sources.addAll(Collections.nCopies(2, changes::deletePolicy));
        sources.add(() -> changes.renamePolicy(true));
        sources.add(() -> changes.renamePolicy(false));
        sources.addAll(List.of(changes::relabelEdge, changes::toggleCordon, changes::toggleSuspend));
        sources.addAll(List.of(changes::reweighEdge, changes::changeValues));
        sources.addAll(Collections.nCopies(2, changes::toggleDrain));
        return sources;
    }
}
