package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.TestKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Records what is known of each run of a Job, across rounds. A Job is created at most once per edge and hub UID, and
 * its result counts after its copy has gone.
 */
public final class JobHistory {
    /** The image tells one hub Job from the next of its name. */
    private record Run(CopyId copyId, String image) {
        Run(CopyId copyId, JsonNode job) {
            this(copyId, job.at(TestKind.IMAGE).asText());
        }
    }

    private final Map<Run, String> copies = new HashMap<>();
    private final Set<Run> possible = new HashSet<>();

    /** The ends that the test has written on the edges. */
    private final Map<Run, Set<JobResult>> ends = new HashMap<>();

    /** The ends that Drover has shown at a checkpoint, and must therefore have in the edge's ledger. */
    private final Map<Run, JobResult> recorded = new HashMap<>();

    /** The runs for which the hub Job's own end may stand in, since their edge has lost its ledger. */
    private final Set<Run> withLostLedger = new HashSet<>();

    public static boolean areOneRun(JsonNode job, JsonNode other) {
        return job.at(TestKind.IMAGE).equals(other.at(TestKind.IMAGE));
    }

    /** Notes a copy, and says whether it is the first of its hub Job on that edge. */
    boolean isFirst(CopyId copyId, JsonNode copy) {
        return copies.computeIfAbsent(new Run(copyId, copy), run -> CopyMetadata.uid(copy))
                .equals(CopyMetadata.uid(copy));
    }

    /** Notes, as a round ends, that a copy may have come and gone unseen. */
    void mayHaveRun(CopyId copyId, ModelObject job) {
        possible.add(new Run(copyId, job.body()));
    }

    boolean mayHaveBeenCreated(CopyId copyId, ModelObject job) {
        Run run = new Run(copyId, job.body());
        return copies.containsKey(run) || possible.contains(run);
    }

    public void noteEnd(CopyId copyId, JsonNode copy, JobResult end) {
        ends.computeIfAbsent(new Run(copyId, copy), run -> EnumSet.noneOf(JobResult.class))
                .add(end);
    }

    boolean hasEnded(CopyId copyId, ModelObject job, JobResult end) {
        return ends.getOrDefault(new Run(copyId, job.body()), Set.of()).contains(end);
    }

    boolean mayCountAsComplete(CopyId copyId, ModelObject job) {
        return hasEnded(copyId, job, JobResult.COMPLETE) || withLostLedger.contains(new Run(copyId, job.body()));
    }

    void noteRecorded(CopyId copyId, ModelObject job, JobResult end) {
        recorded.put(new Run(copyId, job.body()), end);
    }

    /** Drover need no longer know how the run ended, and may take the hub Job's end for it. */
    void noteLostLedger(CopyId copyId, ModelObject job) {
        withLostLedger.add(new Run(copyId, job.body()));
        recorded.remove(new Run(copyId, job.body()));
    }

    /** Drover need no longer know of the run at all, so it may create the Job once more. */
    public void forgetRun(CopyId copyId, ModelObject job) {
        recorded.remove(new Run(copyId, job.body()));
        copies.remove(new Run(copyId, job.body()));
        mayHaveRun(copyId, job);
    }

    /**
     * Returns the results that Drover may show for a Job whose copy is missing. There are several if the copy went so
     * soon after its end that Drover may have missed the end. An empty result is a Job that has not run, or has
     * vanished.
     */
    List<Optional<JobResult>> possibleResults(CopyId copyId, ModelObject job) {
        Run run = new Run(copyId, job.body());
        if (recorded.containsKey(run)) {
            return List.of(Optional.of(recorded.get(run)));
        }
        List<Optional<JobResult>> results = new ArrayList<>(List.of(Optional.empty()));
        ends.forEach((other, itsEnds) -> {
            // The hub Job can have had the end of any of its runs.
            if (other.equals(run)
                    || (withLostLedger.contains(run) && other.image().equals(run.image()))) {
                itsEnds.forEach(end -> results.add(Optional.of(end)));
            }
        });
        return results.stream().distinct().toList();
    }
}
