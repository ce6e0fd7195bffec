package dev.drover.itest.convergence.generator;

import dev.drover.itest.convergence.generator.StepGenerator.StepSource;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.model.TestStep.EdgeActionType;
import dev.drover.itest.support.ObjectRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Generates the changes that others than Drover make on the edges. It yields no step if it has no target. */
final class EdgeChangeGenerator {
    private static final List<ObjectRef> JOBS =
            ObjectGenerator.names().stream().filter(TestKind.JOB::is).toList();

    private final SeededRandom random;
    private final HubChangeGenerator changes;
    private final Supplier<List<String>> runningEdges;
    private final Supplier<StepSource> shuffledCycle;

    EdgeChangeGenerator(SeededRandom random, HubChangeGenerator changes, Supplier<List<String>> runningEdges) {
        this.random = random;
        this.changes = changes;
        this.runningEdges = runningEdges;
        this.shuffledCycle = random.shuffledCycle(sources());
    }

    Optional<? extends TestStep> generate() {
        return shuffledCycle.get().generate();
    }

    /** Deletes every Job that has ended on the edge. */
    List<TestStep.EdgeAction> expireJobs(String edge) {
        return onTheHub(JOBS).stream()
                .distinct()
                .map(job -> new TestStep.EdgeAction(EdgeActionType.EXPIRE_AN_ENDED_JOB, edge, job))
                .toList();
    }

    private List<StepSource> sources() {
        List<ObjectRef> names = ObjectGenerator.names();
        List<ObjectRef> gadgets = names.stream().filter(TestKind.GADGET::is).toList();
        List<ObjectRef> unmanagedCandidates = names.stream()
                .filter(ref -> !TestKind.of(ref).hasController()
                        && !ref.namespace().equals(ObjectGenerator.DELETABLE_NAMESPACE))
                .toList();
        List<ObjectRef> namespaces =
                ObjectGenerator.NAMESPACES.stream().map(ObjectRef::ofNamespace).toList();
        List<StepSource> sources = new ArrayList<>();
        sources.addAll(Collections.nCopies(6, () -> edgeAction(EdgeActionType.DRIFT, onTheHub(names))));
        sources.addAll(Collections.nCopies(5, () -> edgeAction(EdgeActionType.DELETE, onTheHub(names))));
        sources.addAll(Collections.nCopies(2, () -> edgeAction(EdgeActionType.DELETE, unmanagedCandidates)));
        sources.addAll(Collections.nCopies(2, () -> edgeAction(EdgeActionType.ADD_A_NOTE, onTheHub(names))));
        sources.addAll(Collections.nCopies(2, () -> edgeAction(EdgeActionType.REPORT_READY, onTheHub(gadgets))));
        sources.addAll(Collections.nCopies(2, () -> edgeAction(EdgeActionType.CREATE_UNMANAGED, unmanagedCandidates)));
        sources.add(() -> edgeAction(EdgeActionType.REPORT_UNREADY, onTheHub(gadgets)));
        sources.add(() -> edgeAction(EdgeActionType.CREATE_OTHER_HUBS_COPY, unmanagedCandidates));
        sources.add(() -> edgeAction(EdgeActionType.CREATE_CHILD, onTheHub(unmanagedCandidates)));
        sources.add(() -> edgeAction(EdgeActionType.REPLACE_WITH_UNMANAGED, onTheHub(unmanagedCandidates)));
        sources.add(() -> edgeAction(EdgeActionType.DELETE, namespaces));
        sources.addAll(Collections.nCopies(4, () -> endJob(JobResult.COMPLETE)));
        sources.add(() -> endJob(JobResult.FAILED));
        sources.addAll(Collections.nCopies(3, () -> edgeAction(EdgeActionType.EXPIRE_AN_ENDED_JOB, onTheHub(JOBS))));
        sources.add(() -> runningEdges.get().isEmpty() || random.oneIn(2)
                ? Optional.empty()
                : Optional.of(new TestStep.LoseLedger(random.pick(runningEdges.get()))));
        return sources;
    }

    /** Ends a Job on every edge as often as on one, since a hub Job is Complete only when all its copies are. */
    private Optional<TestStep> endJob(JobResult end) {
        List<ObjectRef> jobs = onTheHub(JOBS);
        List<String> up = runningEdges.get();
        return up.isEmpty() || jobs.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new TestStep.EndJob(end, random.pick(jobs), random.oneIn(2) ? up : List.of(random.pick(up))));
    }

    /** Keeps the objects that some policy selects, and that are thus likely to have copies. */
    private List<ObjectRef> onTheHub(List<ObjectRef> refs) {
        HubModel model = changes.model();
        return model.policies().values().stream()
                .flatMap(policy -> model.selectedBy(policy).stream())
                .map(ModelObject::ref)
                .filter(refs::contains)
                .toList();
    }

    private Optional<TestStep> edgeAction(EdgeActionType how, List<ObjectRef> refs) {
        List<String> up = runningEdges.get();
        return up.isEmpty() || refs.isEmpty()
                ? Optional.empty()
                : Optional.of(new TestStep.EdgeAction(how, random.pick(up), random.pick(refs)));
    }
}
