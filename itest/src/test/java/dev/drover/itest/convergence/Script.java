package dev.drover.itest.convergence;

import dev.drover.itest.Ref;
import dev.drover.itest.convergence.Move.Meddling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Turns a seed into moves, in rounds that each end with a checkpoint. It never looks at a server, so a seed always
 * gives the same moves, and a longer run starts with those of a shorter one.
 */
final class Script {
    static final String DROVER = "drover";
    static final String HUB = "hub";
    private static final String AN_EDGE = "an edge";

    private interface Draw {
        Optional<? extends Move> draw();
    }

    private final Dice dice;
    private final List<String> edges;
    private final Changes changes;
    private final Isolations isolations;
    private final Supplier<Draw> ofObjects;
    private final Supplier<Draw> ofPlacement;
    private final Supplier<Draw> onEdges;
    private final Supplier<String> victims;
    private final SortedSet<String> down = new TreeSet<>();
    private final List<Move> moves = new ArrayList<>();
    private final int length;
    private int edgeOutages;

    private Script(long seed, int length, List<String> edges, List<String> pullEdges) {
        this.dice = new Dice(seed);
        this.length = length;
        this.edges = edges;
        this.changes = new Changes(dice, edges);
        this.isolations = new Isolations(seed, pullEdges);
        this.ofObjects = dice.deck(objectDraws());
        this.ofPlacement = dice.deck(placementDraws());
        this.onEdges = dice.deck(edgeDraws());
        this.victims = dice.deck(List.of(DROVER, HUB, AN_EDGE));
    }

    /** So many moves, and then those that bring everything back for a last checkpoint. */
    static List<Move> of(long seed, int steps, List<String> edges, List<String> pullEdges) {
        Script script = new Script(seed, steps, edges, pullEdges);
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

    private void open() {
        for (int count = 0; count < 18; count++) {
            changes.create().ifPresent(moves::add);
        }
        moves.add(changes.createBroadPolicy());
        changes.createPolicy().ifPresent(moves::add);
        checkpoint();
    }

    /** Some rounds leave placement nearly alone, since only there can the model pin most copies down. */
    private void round() {
        int size = dice.between(15, 60);
        int placementOdds = dice.pick(List.of(3, 6, 25));
        int outageAt = dice.between(0, size / 2);
        for (int step = 0; step < size && !isFull(); step++) {
            moves.addAll(isolations.step(isWatched()));
            if (step == outageAt || dice.oneIn(45)) {
                stop();
            } else if (!down.isEmpty() && dice.oneIn(8)) {
                start(dice.pick(down));
            } else if (isWatched() && dice.oneIn(7)) {
                moves.add(new Move.Yield(dice.pick(List.of(1, 1, 2, 5, 20, 1000))));
            } else if (down.contains(HUB) || dice.oneIn(4)) {
                onEdges.get().draw().ifPresent(moves::add);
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
        moves.addAll(isolations.endAll());
        checkpoint();
        if (!isFull() && dice.oneIn(6)) {
            moves.add(new Move.IdleRestart());
        }
        if (!isFull() && dice.oneIn(5)) {
            changes.renamePolicy(true).map(Move.IdleRename::new).ifPresent(moves::add);
        }
    }

    private void checkpoint() {
        moves.add(new Move.Checkpoint());
        changes.settled();
    }

    private void stop() {
        String victim = dice.oneIn(4) ? DROVER : victims.get();
        String name = victim.equals(AN_EDGE) ? dice.pick(edges) : victim;
        if (down.add(name)) {
            moves.add(new Move.Stop(name));
        }
    }

    private void start(String name) {
        if (edges.contains(name) && isWatched() && edgeOutages++ % 2 == 0) {
            moves.add(new Move.Miss(name));
        }
        down.remove(name);
        moves.add(new Move.Start(name));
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

    private List<Draw> edgeDraws() {
        List<Ref> names = Items.names();
        List<Ref> gadgets = names.stream().filter(Sort.GADGET::is).toList();
        List<Ref> plantable = names.stream()
                .filter(ref -> !Sort.of(ref).hasController() && !ref.namespace().equals(Items.TIDY))
                .toList();
        List<Ref> namespaces = Items.NAMESPACES.stream().map(Ref::ofNamespace).toList();
        List<Draw> draws = new ArrayList<>();
        draws.addAll(Collections.nCopies(6, () -> meddle(Meddling.DRIFT, onTheHub(names))));
        draws.addAll(Collections.nCopies(5, () -> meddle(Meddling.DELETE, onTheHub(names))));
        draws.addAll(Collections.nCopies(2, () -> meddle(Meddling.DELETE, plantable)));
        draws.addAll(Collections.nCopies(2, () -> meddle(Meddling.ADD_A_NOTE, onTheHub(names))));
        draws.addAll(Collections.nCopies(2, () -> meddle(Meddling.REPORT_READY, onTheHub(gadgets))));
        draws.addAll(Collections.nCopies(2, () -> meddle(Meddling.PLANT, plantable)));
        draws.add(() -> meddle(Meddling.REPORT_UNREADY, onTheHub(gadgets)));
        draws.add(() -> meddle(Meddling.PLANT_ANOTHER_HUBS, plantable));
        draws.add(() -> meddle(Meddling.PLANT_A_CHILD, onTheHub(plantable)));
        draws.add(() -> meddle(Meddling.SWAP_FOR_A_STRANGER, onTheHub(plantable)));
        draws.add(() -> meddle(Meddling.DELETE, namespaces));
        return draws;
    }

    /** Those that some policy selects, and that are thus likely to have copies. */
    private List<Ref> onTheHub(List<Ref> refs) {
        World world = changes.world();
        return world.policies().values().stream()
                .flatMap(policy -> world.selectedBy(policy).stream())
                .map(Item::ref)
                .filter(refs::contains)
                .toList();
    }

    private Optional<Move> meddle(Meddling how, List<Ref> refs) {
        List<String> up = edges.stream().filter(edge -> !down.contains(edge)).toList();
        return up.isEmpty() || refs.isEmpty()
                ? Optional.empty()
                : Optional.of(new Move.Meddle(how, dice.pick(up), dice.pick(refs)));
    }
}
