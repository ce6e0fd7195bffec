package dev.drover.itest.convergence;

import dev.drover.itest.Ref;
import dev.drover.itest.convergence.Move.Meddling;
import dev.drover.itest.convergence.Script.Draw;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Draws what happens on the edges without Drover. A draw is empty if it has nothing to act on. */
final class EdgeMoves {
    private static final List<Ref> JOBS =
            Items.names().stream().filter(Sort.JOB::is).toList();

    private final Dice dice;
    private final Changes changes;
    private final Supplier<List<String>> runningEdges;
    private final Supplier<Draw> deck;

    EdgeMoves(Dice dice, Changes changes, Supplier<List<String>> runningEdges) {
        this.dice = dice;
        this.changes = changes;
        this.runningEdges = runningEdges;
        this.deck = dice.deck(draws());
    }

    Optional<? extends Move> draw() {
        return deck.get().draw();
    }

    /** Deletes every Job that has ended on the edge. */
    List<Move.Meddle> expireJobs(String edge) {
        return onTheHub(JOBS).stream()
                .distinct()
                .map(job -> new Move.Meddle(Meddling.EXPIRE_AN_ENDED_JOB, edge, job))
                .toList();
    }

    private List<Draw> draws() {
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
        draws.addAll(Collections.nCopies(4, () -> endJob(JobEnd.COMPLETE)));
        draws.add(() -> endJob(JobEnd.FAILED));
        draws.addAll(Collections.nCopies(3, () -> meddle(Meddling.EXPIRE_AN_ENDED_JOB, onTheHub(JOBS))));
        draws.add(() -> runningEdges.get().isEmpty() || dice.oneIn(2)
                ? Optional.empty()
                : Optional.of(new Move.LoseLedger(dice.pick(runningEdges.get()))));
        return draws;
    }

    /** On every edge as often as on one, since a hub Job is Complete only when all its copies are. */
    private Optional<Move> endJob(JobEnd end) {
        List<Ref> jobs = onTheHub(JOBS);
        List<String> up = runningEdges.get();
        return up.isEmpty() || jobs.isEmpty()
                ? Optional.empty()
                : Optional.of(new Move.EndJob(end, dice.pick(jobs), dice.oneIn(2) ? up : List.of(dice.pick(up))));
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
        List<String> up = runningEdges.get();
        return up.isEmpty() || refs.isEmpty()
                ? Optional.empty()
                : Optional.of(new Move.Meddle(how, dice.pick(up), dice.pick(refs)));
    }
}
