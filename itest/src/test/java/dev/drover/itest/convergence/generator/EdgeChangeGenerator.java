package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.generator.StepGenerator.Draw;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.Meddling;
import dev.drover.itest.support.ObjectRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Draws what happens on the edges without Drover. A draw is empty if it has nothing to act on. */
final class EdgeChangeGenerator {
    private static final List<ObjectRef> JOBS =
            ObjectGenerator.names().stream().filter(TestKind.JOB::is).toList();

    private final SeededRandom dice;
    private final HubChangeGenerator changes;
    private final Supplier<List<String>> runningEdges;
    private final Supplier<Draw> deck;

    EdgeChangeGenerator(SeededRandom dice, HubChangeGenerator changes, Supplier<List<String>> runningEdges) {
        this.dice = dice;
        this.changes = changes;
        this.runningEdges = runningEdges;
        this.deck = dice.deck(draws());
    }

    Optional<? extends TestStep> draw() {
        return deck.get().draw();
    }

    /** Deletes every Job that has ended on the edge. */
    List<TestStep.Meddle> expireJobs(String edge) {
        return onTheHub(JOBS).stream()
                .distinct()
                .map(job -> new TestStep.Meddle(Meddling.EXPIRE_AN_ENDED_JOB, edge, job))
                .toList();
    }

    private List<Draw> draws() {
        List<ObjectRef> names = ObjectGenerator.names();
        List<ObjectRef> gadgets = names.stream().filter(TestKind.GADGET::is).toList();
        List<ObjectRef> plantable = names.stream()
                .filter(ref ->
                        !TestKind.of(ref).hasController() && !ref.namespace().equals(ObjectGenerator.TIDY))
                .toList();
        List<ObjectRef> namespaces =
                ObjectGenerator.NAMESPACES.stream().map(ObjectRef::ofNamespace).toList();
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
        draws.addAll(Collections.nCopies(4, () -> endJob(JobResult.COMPLETE)));
        draws.add(() -> endJob(JobResult.FAILED));
        draws.addAll(Collections.nCopies(3, () -> meddle(Meddling.EXPIRE_AN_ENDED_JOB, onTheHub(JOBS))));
        draws.add(() -> runningEdges.get().isEmpty() || dice.oneIn(2)
                ? Optional.empty()
                : Optional.of(new TestStep.LoseLedger(dice.pick(runningEdges.get()))));
        return draws;
    }

    /** On every edge as often as on one, since a hub Job is Complete only when all its copies are. */
    private Optional<TestStep> endJob(JobResult end) {
        List<ObjectRef> jobs = onTheHub(JOBS);
        List<String> up = runningEdges.get();
        return up.isEmpty() || jobs.isEmpty()
                ? Optional.empty()
                : Optional.of(new TestStep.EndJob(end, dice.pick(jobs), dice.oneIn(2) ? up : List.of(dice.pick(up))));
    }

    /** Those that some policy selects, and that are thus likely to have copies. */
    private List<ObjectRef> onTheHub(List<ObjectRef> refs) {
        HubModel world = changes.world();
        return world.policies().values().stream()
                .flatMap(policy -> world.selectedBy(policy).stream())
                .map(ModelObject::ref)
                .filter(refs::contains)
                .toList();
    }

    private Optional<TestStep> meddle(Meddling how, List<ObjectRef> refs) {
        List<String> up = runningEdges.get();
        return up.isEmpty() || refs.isEmpty()
                ? Optional.empty()
                : Optional.of(new TestStep.Meddle(how, dice.pick(up), dice.pick(refs)));
    }
}
