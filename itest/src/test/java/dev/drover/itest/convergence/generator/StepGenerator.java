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
 * Turns a seed into moves, in rounds that each end with a checkpoint. It never looks at a server, so a seed always
 * gives the same moves, and a longer run starts with those of a shorter one.
 */
public final class StepGenerator {
    public static final String DROVER = "drover";
    public static final String HUB = "hub";
    private static final String AN_EDGE = "an edge";
    private static final List<Integer> YIELDS = List.of(1, 1, 2, 5, 20, 1000);

    interface Draw {
        Optional<? extends TestStep> draw();
    }

    private enum RoundKind {
        CALM,
        OUTAGE,
        LOST_LEDGER,
        RESTORE
    }

    private final SeededRandom dice;
    private final List<String> edges;
    private final HubChangeGenerator changes;
    private final NetworkFaultGenerator isolations;
    private final Supplier<Draw> ofObjects;
    private final Supplier<Draw> ofPlacement;
    private final EdgeChangeGenerator onEdges;
    private final Supplier<String> victims;
    private final Supplier<RoundKind> roundKinds;
    private final SortedSet<String> down = new TreeSet<>();
    private final List<TestStep> moves = new ArrayList<>();
    private final int length;
    private int edgeOutages;

    private StepGenerator(long seed, int length, int calmRounds, List<String> edges, List<String> pullEdges) {
        this.dice = new SeededRandom(seed);
        this.length = length;
        this.edges = edges;
        this.changes = new HubChangeGenerator(dice, edges);
        this.isolations = new NetworkFaultGenerator(seed, pullEdges);
        this.ofObjects = dice.deck(objectDraws());
        this.ofPlacement = dice.deck(placementDraws());
        this.onEdges = new EdgeChangeGenerator(dice, changes, this::runningEdges);
        this.victims = dice.deck(List.of(DROVER, HUB, AN_EDGE));
        List<RoundKind> kinds = new ArrayList<>(List.of(RoundKind.OUTAGE, RoundKind.LOST_LEDGER, RoundKind.RESTORE));
        kinds.addAll(Collections.nCopies(calmRounds * kinds.size(), RoundKind.CALM));
        this.roundKinds = dice.deck(kinds);
    }

    /**
     * So many moves, and then those that bring everything back for a last checkpoint.
     *
     * @param calmRounds how many rounds stop no process and no link, for each round that does
     */
    public static List<TestStep> of(long seed, int steps, int calmRounds, List<String> edges, List<String> pullEdges) {
        StepGenerator script = new StepGenerator(seed, steps, calmRounds, edges, pullEdges);
        script.open();
        while (!script.isFull()) {
            script.round();
        }
        return script.moves;
    }

    private boolean isFull() {
        return moves.size() >= length;
    }

    private boolean isWatched() {
        return !down.contains(HUB) && !down.contains(DROVER);
    }

    private List<String> runningEdges() {
        return edges.stream().filter(edge -> !down.contains(edge)).toList();
    }

    private void open() {
        for (int count = 0; count < 18; count++) {
            changes.create().ifPresent(moves::add);
        }
        moves.add(changes.createBroadPolicy());
        changes.createPolicy().ifPresent(moves::add);
        checkpoint();
    }

    private void round() {
        RoundKind kind = roundKinds.get();
        if (kind == RoundKind.RESTORE) {
            restoreRounds();
        } else {
            mixedRound(kind);
        }
        if (!isFull() && kind != RoundKind.CALM && dice.oneIn(5)) {
            moves.add(new TestStep.IdleRestart());
        }
        if (!isFull() && !dice.oneIn(3)) {
            moves.add(new TestStep.IdleRelease());
        }
        if (!isFull() && dice.oneIn(kind == RoundKind.CALM ? 10 : 5)) {
            changes.renamePolicy(true).map(TestStep.IdleRename::new).ifPresent(moves::add);
        }
    }

    /** Some rounds leave placement nearly alone, since only there can the model pin most copies down. */
    private void mixedRound(RoundKind kind) {
        boolean isCalm = kind == RoundKind.CALM;
        int size = isCalm ? dice.between(30, 90) : dice.between(15, 60);
        int placementOdds = dice.pick(List.of(3, 6, 25));
        int outageAt = dice.between(0, size / 2);
        for (int step = 0; step < size && !isFull(); step++) {
            if (!isCalm) {
                moves.addAll(isolations.step(isWatched()));
            }
            if (kind == RoundKind.LOST_LEDGER && step == outageAt) {
                loseLedgersWhileDown();
            } else if (!isCalm && (step == outageAt || dice.oneIn(45))) {
                stop();
            } else if (!down.contains(HUB) && dice.oneIn(400)) {
                moves.add(new TestStep.Release());
            } else if (!down.isEmpty() && dice.oneIn(8)) {
                start(dice.pick(down));
            } else if (isWatched() && dice.oneIn(7)) {
                moves.add(new TestStep.Yield(dice.pick(YIELDS)));
            } else if (down.contains(HUB) || dice.oneIn(4)) {
                onEdges.draw().ifPresent(moves::add);
            } else {
                (dice.oneIn(placementOdds) ? ofPlacement : ofObjects)
                        .get()
                        .draw()
                        .ifPresent(moves::add);
            }
        }
        while (!down.isEmpty()) {
            start(dice.pick(down));
        }
        moves.addAll(isolations.endAll(true));
        checkpoint();
    }

    /** Meanwhile ended Jobs expire and a kind leaves the hub, which only the ledgers would have told of. */
    private void loseLedgersWhileDown() {
        if (down.add(DROVER)) {
            moves.add(new TestStep.Stop(DROVER));
        }
        for (String edge : runningEdges()) {
            if (!dice.oneIn(3)) {
                moves.addAll(isolations.killAgent(edge));
                moves.add(new TestStep.LoseLedger(edge));
                moves.addAll(onEdges.expireJobs(edge));
            }
        }
        if (!down.contains(HUB)) {
            changes.deleteKind().ifPresent(moves::add);
        }
    }

    /** One round with a backup among changes, and one that restores it, perhaps while Drover or an edge is away. */
    private void restoreRounds() {
        changeTheHub(dice.between(0, 8));
        moves.add(new TestStep.Yield(dice.pick(YIELDS)));
        HubModel backup = changes.world();
        moves.add(new TestStep.BackUp(changes.lastStep()));
        if (dice.oneIn(3)) {
            Collections.<Draw>nCopies(3, changes::delete)
                    .forEach(draw -> draw.draw().ifPresent(moves::add));
        } else {
            changeTheHub(dice.pick(List.of(1, 3, 12)));
        }
        checkpoint();
        List<String> away = Stream.of(DROVER, dice.pick(edges))
                .filter(name -> dice.oneIn(3))
                .toList();
        away.forEach(name -> moves.add(new TestStep.Stop(name)));
        String agentEdge = dice.pick(edges);
        if (dice.oneIn(3)) {
            moves.addAll(isolations.killAgent(agentEdge));
        }
        moves.add(changes.restore(backup));
        changeTheHub(dice.between(0, 4));
        away.forEach(name -> moves.add(new TestStep.Start(name)));
        moves.addAll(isolations.endAll(false));
        moves.add(new TestStep.AwaitHubBehind());
        moves.add(new TestStep.Release());
        checkpoint();
    }

    private void changeTheHub(int steps) {
        for (int step = 0; step < steps; step++) {
            (dice.oneIn(5) ? ofPlacement : ofObjects).get().draw().ifPresent(moves::add);
        }
    }

    private void checkpoint() {
        moves.add(new TestStep.Checkpoint());
        changes.settled();
    }

    private void stop() {
        String victim = dice.oneIn(4) ? DROVER : victims.get();
        String name = victim.equals(AN_EDGE) ? dice.pick(edges) : victim;
        if (down.add(name)) {
            moves.add(new TestStep.Stop(name));
        }
    }

    private void start(String name) {
        if (edges.contains(name) && isWatched() && edgeOutages++ % 2 == 0) {
            moves.add(new TestStep.Miss(name));
        }
        down.remove(name);
        moves.add(new TestStep.Start(name));
    }

    private List<Draw> objectDraws() {
        List<Draw> draws = new ArrayList<>();
        draws.addAll(Collections.nCopies(14, changes::create));
        draws.addAll(Collections.nCopies(12, changes::edit));
        draws.addAll(Collections.nCopies(6, changes::delete));
        draws.addAll(Collections.nCopies(6, changes::relabel));
        draws.addAll(Collections.nCopies(4, changes::recreate));
        draws.addAll(Collections.nCopies(2, changes::relabelNamespace));
        draws.add(() -> dice.oneIn(2) ? changes.deleteNamespace() : Optional.empty());
        return draws;
    }

    private List<Draw> placementDraws() {
        List<Draw> draws = new ArrayList<>();
        draws.addAll(Collections.nCopies(3, changes::createPolicy));
        draws.addAll(Collections.nCopies(6, changes::editPolicy));
        draws.addAll(Collections.nCopies(2, changes::deletePolicy));
        draws.add(() -> changes.renamePolicy(true));
        draws.add(() -> changes.renamePolicy(false));
        draws.addAll(List.of(changes::relabelEdge, changes::toggleCordon, changes::toggleSuspend));
        draws.addAll(List.of(changes::reweighEdge, changes::changeValues));
        draws.addAll(Collections.nCopies(2, changes::toggleDrain));
        return draws;
    }
}
