package dev.drover.edge;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.JobRun;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.EdgeLedgerEpochCodec;
import dev.drover.ledger.JobRunCodec;
import dev.drover.ledger.JobRunPages;
import dev.drover.ledger.Ledger;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps the runs of Jobs in the store and in one edge's ledger in step. Only the edge's own exchange calls this. */
public final class JobRunRecorder {
    /** The ledger's note that records have been lost, and that the hub has yet to say which Jobs may have run. */
    private static final String LOST = "jobsLost";

    private static final Problem AWAITS_HUB = new Problem(
            ProblemReason.HELD,
            "the edge's ledger was lost, and the hub has yet to say whether this Job may have run there");

    private final CopyQueries copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final HubFacts hubFacts;
    private final String edge;
    private final JobRunPages pages;

    /** The ledger's note of runs as it was last parsed, and the runs in it. Most probes find it unchanged. */
    private String parsedNote = "";

    private Map<ObjectKey, JobRun> parsedRuns = Map.of();
    private boolean isLoaded;
    private volatile boolean areLost;

    /** The hub UIDs of deleted Jobs, whose records go once the hub's counter covers so many edits. */
    private Set<String> deleted = Set.of();

    private long deletedAtEdits;

    JobRunRecorder(
            HubQueries hub,
            CopyQueries copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            HubFacts hubFacts,
            String edge) {
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.hubFacts = hubFacts;
        this.edge = edge;
        this.pages = new JobRunPages(hub.id());
    }

    /** Forgets all that was known, since the edge is now another cluster. */
    void reset() {
        jobRuns.forget(edge);
        pages.doubt();
        isLoaded = false;
        areLost = false;
    }

    /** Notes that the edge holds copies and has no ledger. No Job is created before {@link #presumeLost}. */
    void lose() {
        areLost = true;
    }

    boolean areLost() {
        return areLost;
    }

    /** Puts the stored runs into the store. What is lost after the first time is written again from there. */
    CompletableFuture<Void> load(KubeClient server, Ledger ledger) {
        return pages.read(server, ledger).thenRun(() -> {
            areLost |= !isLoaded && (pages.isAnyMissing() || !ledger.note(LOST).isEmpty());
            isLoaded = true;
            stored(ledger).forEach(page -> jobRuns.load(edge, page));
        });
    }

    /** Replaces lost records by what the hub shows, once the Jobs that are still on the edge have been listed. */
    public synchronized void presumeLost() {
        if (areLost && edgeStates.get(edge).isOpen()) {
            hubFacts.startedJobs(edge).ifPresent(jobs -> {
                jobRuns.presume(edge, jobs).forEach(this::wake);
                areLost = false;
            });
        }
    }

    /**
     * Writes the runs that the store has now, and wakes the Jobs that may then be created.
     *
     * @param save writes the ledger if that is needed, and returns it as it is stored
     */
    CompletableFuture<Void> write(KubeClient server, Ledger ledger, Function<Ledger, CompletableFuture<Ledger>> save) {
        presumeLost();
        return dateIntents(server)
                .thenCompose(undated -> writePages(server, ledger, save).thenAccept(saved -> announce(saved, undated)))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        pages.doubt();
                        jobRuns.noted(
                                edge,
                                Map.of(),
                                ClientExceptions.code(failure) == 409 ? null : Ledger.unwritable(failure));
                    }
                });
    }

    /** The result says why the intents that are asked for cannot be noted yet; it is null if they can. */
    private CompletableFuture<@Nullable Problem> dateIntents(KubeClient server) {
        if (areLost || !jobRuns.isAnyAsked(edge)) {
            return CompletableFuture.completedFuture(areLost ? AWAITS_HUB : null);
        }
        return JobCreationTracer.presentVersion(server)
                .thenAccept(version -> jobRuns.dateIntents(edge, version))
                .handle((done, failure) -> failure == null ? null : Ledger.unwritable(failure));
    }

    /** The ledger goes first, since it takes the count that must cover each change of a record. */
    private CompletableFuture<Ledger> writePages(
            KubeClient server, Ledger ledger, Function<Ledger, CompletableFuture<Ledger>> save) {
        List<Map<ObjectKey, JobRun>> all = JobRunCodec.paginate(stored(ledger), liveRuns());
        List<Map<ObjectKey, JobRun>> further = all.subList(1, all.size());
        // A missing page is created after the ledger is written, and a crash between the two must not hide the loss.
        boolean isLossNoted = areLost || pages.isAnyMissing();
        Ledger next = JobRunPages.counting(JobRunCodec.with(ledger, all.get(0)), further.size())
                .withNote(LOST, isLossNoted ? "true" : "");
        Ledger counted = further.equals(pages.runs()) ? next : EdgeLedgerEpochCodec.with(next, restoreGuard.value());
        return pages.extend(server, further.size())
                .thenCompose(extended -> save.apply(counted))
                .thenCompose(saved -> pages.write(server, further).thenApply(written -> saved));
    }

    /** Deletes the further pages, as a step of an unjoin. */
    CompletableFuture<Void> erase(KubeClient server) {
        return pages.write(server, List.of());
    }

    private List<Map<ObjectKey, JobRun>> stored(Ledger ledger) {
        if (!ledger.note(JobRunCodec.KEY).equals(parsedNote)) {
            parsedRuns = JobRunCodec.read(ledger);
            parsedNote = ledger.note(JobRunCodec.KEY);
        }
        List<Map<ObjectKey, JobRun>> all = new ArrayList<>(List.of(parsedRuns));
        all.addAll(pages.runs());
        return all;
    }

    /**
     * A run goes with its hub Job, once its copy has gone too. Only complete listings can show that. It also waits
     * for a count that covers the deletion, or a restored hub that has the Job again would run it a second time.
     */
    private Map<ObjectKey, JobRun> liveRuns() {
        if (!edgeStates.get(edge).isOpen()) {
            return jobRuns.retain(edge, (job, run) -> true);
        }
        Predicate<String> isOnHub = hubFacts.liveJobs();
        boolean isCovered = restoreGuard.covers(deletedAtEdits);
        Set<String> waiting = new HashSet<>();
        Map<ObjectKey, JobRun> runs = jobRuns.retain(edge, (job, run) -> {
            if (isOnHub.test(run.uid())
                    || copies.get(new CopyKey(edge, job)).map(CopyState::seen).isPresent()) {
                return true;
            }
            if (isCovered && deleted.contains(run.uid())) {
                return false;
            }
            waiting.add(run.uid());
            return true;
        });
        if (isCovered || deleted.isEmpty()) {
            deleted = waiting;
            deletedAtEdits = waiting.isEmpty() ? 0 : restoreGuard.requestRaise();
        }
        return runs;
    }

    /** Wakes the Jobs whose intent is now in the ledger, and leaves word for those whose intent is not. */
    private void announce(Ledger saved, @Nullable Problem obstacle) {
        Map<ObjectKey, JobRun> noted = new HashMap<>();
        stored(saved).forEach(noted::putAll);
        jobRuns.noted(edge, noted, obstacle).forEach(this::wake);
    }

    private void wake(CopyKey job) {
        if (copies.get(job).isPresent()) {
            edgeStates.changes().publish(new ChangeEvent.OfCopy(ChangeEvent.Type.CHANGED, job));
        }
    }
}
