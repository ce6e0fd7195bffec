package dev.drover.edge;

import static dev.drover.core.ProblemReason.HELD;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.StartedJob;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.JobRunCodec;
import dev.drover.ledger.JobRunPages;
import dev.drover.ledger.Ledger;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the Job runs in {@link JobRunIndex} and in one edge's ledger in sync, so that no Job runs twice. The edge's own
 * exchange calls it, in the order of edge-ledger.yaml. A command calls {@link #rebuildLostRuns} from several threads.
 */
public final class JobRunRecorder {
    /** The ledger's key which says that runs were lost, and that the hub has yet to say which Jobs may have run. */
    private static final String LOST = "jobsLost";

    private static final Problem AWAITS_HUB = new Problem(
            HELD, "the edge's ledger was lost, and the hub has yet to say whether this Job may have run there");

    private final String edge;
    private final JobRunPages pages;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final HubFacts hubFacts;

    /** The ledger's runs as text when they were last parsed, and the result. Most probes find them unchanged. */
    private String parsedText = "";

    private Map<ObjectKey, JobRun> parsedRuns = Map.of();
    private boolean isLoaded;
    private volatile boolean areRunsLost;

    /** The hub UIDs of deleted Jobs, whose runs are dropped once the hub's epoch covers {@link #deletedAtEdits}. */
    private Set<String> deletedJobs = Set.of();

    private long deletedAtEdits;

    /** Why the write under way cannot record the requested intents; null if it can. */
    private @Nullable Problem intentProblem;

    /** What the write under way puts on the pages after the ledger. */
    private List<Map<ObjectKey, JobRun>> nextPages = List.of();

    public JobRunRecorder(
            String edge,
            String hubId,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            HubFacts hubFacts) {
        this.edge = edge;
        this.pages = new JobRunPages(hubId);
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.hubFacts = hubFacts;
    }

    /** Forgets every run, because the edge's name has come to stand for another cluster. */
    void reset() {
        jobRuns.forget(edge);
        pages.invalidate();
        isLoaded = false;
        areRunsLost = false;
    }

    /** Records that the edge holds copies and has no ledger. No Job is created before {@link #rebuildLostRuns}. */
    void markLost() {
        areRunsLost = true;
    }

    public boolean areRunsLost() {
        return areRunsLost;
    }

    /** Puts the stored runs into the index. Runs that the edge loses after the first load are rewritten from there. */
    CompletableFuture<Void> load(KubeClient server, Ledger ledger) {
        return pages.read(server, ledger).thenRun(() -> {
            areRunsLost |=
                    !isLoaded && (pages.isAnyMissing() || !ledger.value(LOST).isEmpty());
            isLoaded = true;
            storedPages(ledger).forEach(page -> jobRuns.load(edge, page));
        });
    }

    /**
     * Replaces lost runs by what the hub shows, once the Jobs that are still on the edge have been listed. Returns the
     * Jobs to requeue.
     */
    public synchronized List<CopyKey> rebuildLostRuns() {
        Optional<List<StartedJob>> started =
                areRunsLost && edgeStates.get(edge).isOpen() ? hubFacts.startedJobs(edge) : Optional.empty();
        if (started.isEmpty()) {
            return List.of();
        }
        List<CopyKey> presumed = jobRuns.assumeStarted(edge, started.get());
        areRunsLost = false;
        return onlyTracked(presumed);
    }

    /** Gives each requested intent the present resource version of the edge's Jobs, for {@link JobCreationTracer}. */
    CompletableFuture<Void> stampIntents(KubeClient server) {
        intentProblem = areRunsLost ? AWAITS_HUB : null;
        if (intentProblem != null || !jobRuns.isAnyRequested(edge)) {
            return completedFuture(null);
        }
        return JobCreationTracer.currentResourceVersion(server)
                .thenAccept(version -> jobRuns.dateIntents(edge, version))
                .exceptionally(failure -> {
                    intentProblem = Ledger.writeProblem(failure);
                    return null;
                });
    }

    /** Spreads the runs over pages. Returns the ledger with the first page and the number of further pages. */
    Ledger paginate(Ledger ledger) {
        List<Map<ObjectKey, JobRun>> all = JobRunCodec.paginate(storedPages(ledger), pruneRuns());
        nextPages = all.subList(1, all.size());
        // A missing page is created after the ledger is written, and a crash between the two must not hide the loss.
        boolean isLost = areRunsLost || pages.isAnyMissing();
        Ledger next = JobRunPages.withPageCount(JobRunCodec.with(ledger, all.get(0)), nextPages.size())
                .withValue(LOST, isLost ? "true" : "");
        return nextPages.equals(pages.runs()) ? next : EdgeLedgerCodec.withEpoch(next, restoreGuard.value());
    }

    CompletableFuture<Void> createPages(KubeClient server) {
        return pages.createUpTo(server, nextPages.size());
    }

    CompletableFuture<Void> savePages(KubeClient server) {
        return pages.write(server, nextPages);
    }

    CompletableFuture<Void> deletePages(KubeClient server) {
        return pages.write(server, List.of());
    }

    /** Returns the Jobs whose intent has reached the ledger, and records in the index why the others' has not. */
    List<CopyKey> confirmIntents(Ledger saved) {
        Map<ObjectKey, JobRun> recorded = new HashMap<>();
        storedPages(saved).forEach(recorded::putAll);
        return onlyTracked(jobRuns.recordLedger(edge, recorded, intentProblem));
    }

    void recordWriteFailure(Throwable failure) {
        pages.invalidate();
        jobRuns.recordLedger(
                edge, Map.of(), ClientExceptions.code(failure) == 409 ? null : Ledger.writeProblem(failure));
    }

    private List<Map<ObjectKey, JobRun>> storedPages(Ledger ledger) {
        if (!ledger.value(JobRunCodec.KEY).equals(parsedText)) {
            parsedRuns = JobRunCodec.read(ledger);
            parsedText = ledger.value(JobRunCodec.KEY);
        }
        return Stream.concat(Stream.of(parsedRuns), pages.runs().stream()).toList();
    }

    /**
     * Drops each run whose hub Job and copy have both gone, which only complete lists can show, and returns the rest.
     * The drop waits for an epoch that covers the deletion, or a restored hub that has the Job would run it again.
     */
    private Map<ObjectKey, JobRun> pruneRuns() {
        if (!edgeStates.get(edge).isOpen()) {
            return jobRuns.retain(edge, (job, run) -> true);
        }
        Predicate<String> isOnHub = hubFacts.isJobOnHub();
        boolean isCovered = restoreGuard.covers(deletedAtEdits);
        Set<String> waiting = new HashSet<>();
        Map<ObjectKey, JobRun> runs = jobRuns.retain(edge, (job, run) -> {
            CopyKey copy = new CopyKey(edge, job);
            if (isOnHub.test(run.uid()) || copies.observed(copy).isPresent()) {
                return true;
            }
            if (isCovered && deletedJobs.contains(run.uid())) {
                return false;
            }
            waiting.add(run.uid());
            return true;
        });
        if (isCovered || deletedJobs.isEmpty()) {
            deletedJobs = waiting;
            deletedAtEdits = waiting.isEmpty() ? 0 : restoreGuard.requestRaise();
        }
        return runs;
    }

    private List<CopyKey> onlyTracked(List<CopyKey> jobs) {
        return jobs.stream().filter(job -> copies.get(job).isPresent()).toList();
    }
}
