package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.StartedJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records which Jobs have been created on each edge, or are about to be, so that no Job runs twice. It holds what each
 * edge's ledger says and what it is to say. Delivery and the edges' ledgers call it from any thread, under its lock.
 */
public final class JobRunIndex {
    public enum Stage {
        /** The intent to create the Job has yet to reach the ledger. */
        REQUESTED,
        /** The ledger has the intent, and no request to create the Job can have landed. */
        RECORDED,
        /** No request to create the Job has landed or is under way, so the intent is to leave the ledger. */
        REVOKED,
        /** The Job may have been created. */
        STARTED
    }

    private record Entry(JobRun run, Stage stage) {}

    @GuardedBy("this")
    private final Map<String, Map<ObjectKey, Entry>> edges = new HashMap<>();

    @GuardedBy("this")
    private final Map<String, Problem> ledgerProblems = new HashMap<>();

    public synchronized Optional<JobRun> startedRun(CopyKey job) {
        return find(job).filter(entry -> entry.stage() == Stage.STARTED).map(Entry::run);
    }

    public synchronized boolean isAt(Stage stage, CopyKey job, String uid) {
        Entry entry = find(job).orElse(null);
        return entry != null && entry.stage() == stage && entry.run().uid().equals(uid);
    }

    /** Asks for an intent to be recorded. Returns what kept the ledger from taking the last intents, if anything. */
    public synchronized Optional<Problem> requestIntent(CopyKey job, String uid) {
        if (Stream.of(Stage.REQUESTED, Stage.RECORDED, Stage.STARTED).noneMatch(stage -> isAt(stage, job, uid))) {
            on(job.edge()).put(job.object(), new Entry(new JobRun(uid, CanonicalJson.EMPTY), Stage.REQUESTED));
        }
        return Optional.ofNullable(ledgerProblems.get(job.edge()));
    }

    /** Takes back an intent that no request has acted on. */
    public synchronized void revoke(CopyKey job) {
        find(job)
                .filter(entry -> entry.stage() != Stage.STARTED)
                .ifPresent(entry -> on(job.edge()).put(job.object(), new Entry(entry.run(), Stage.REVOKED)));
    }

    /** Records that a request to create a Job got no answer. The intent keeps its version, by which to find out. */
    public synchronized void recordUnansweredCreate(CopyKey job) {
        on(job.edge()).computeIfPresent(job.object(), (same, entry) -> new Entry(entry.run(), Stage.STARTED));
    }

    /** Takes back an intent whose request is known not to have landed, unless the Job has been seen meanwhile. */
    public synchronized void revokeUnlanded(CopyKey job) {
        startedRun(job)
                .filter(JobRun::isIntent)
                .ifPresent(run -> on(job.edge()).put(job.object(), new Entry(run, Stage.REVOKED)));
    }

    public synchronized boolean isAnyRequested(String edge) {
        return on(edge).values().stream().anyMatch(entry -> entry.stage() == Stage.REQUESTED);
    }

    /** Gives each waiting intent the resource version of the edge's list of Jobs, which the ledger requires. */
    public synchronized void dateIntents(String edge, String version) {
        on(edge).replaceAll((job, entry) -> entry.stage() == Stage.REQUESTED
                ? new Entry(new JobRun(entry.run().uid(), CanonicalJson.EMPTY, version), Stage.REQUESTED)
                : entry);
    }

    /** Assumes that these Jobs have run on an edge that has lost its records. Returns those not known to have run. */
    public synchronized List<CopyKey> assumeStarted(String edge, List<StartedJob> jobs) {
        List<StartedJob> unknown = jobs.stream()
                .filter(job -> startedRun(new CopyKey(edge, job.key())).isEmpty())
                .toList();
        unknown.forEach(job -> on(edge).put(job.key(), new Entry(job.asRun(), Stage.STARTED)));
        return unknown.stream().map(job -> new CopyKey(edge, job.key())).toList();
    }

    /** Records that a Job is, or may be, on the edge. An end that is known is not forgotten. */
    public synchronized void recordRun(CopyKey job, JobRun run) {
        JobRun known = startedRun(job)
                .filter(each -> each.uid().equals(run.uid()) && each.hasEnded())
                .orElse(run);
        on(job.edge()).put(job.object(), new Entry(known, Stage.STARTED));
    }

    /** Loads from an edge's ledger the runs of the Jobs that have no entry yet. */
    public synchronized void load(String edge, Map<ObjectKey, JobRun> ledger) {
        ledger.forEach((job, run) -> on(edge).putIfAbsent(job, new Entry(run, Stage.STARTED)));
    }

    /** Drops the runs that are over and done with, and returns all that the ledger is to hold. */
    public synchronized Map<ObjectKey, JobRun> retain(String edge, BiPredicate<ObjectKey, JobRun> isLive) {
        Map<ObjectKey, JobRun> runs = new TreeMap<>();
        on(edge).entrySet()
                .removeIf(each -> !isLive.test(each.getKey(), each.getValue().run()));
        on(edge).forEach((job, entry) -> {
            if (entry.stage() == Stage.REQUESTED ? entry.run().isIntent() : entry.stage() != Stage.REVOKED) {
                runs.put(job, entry.run());
            }
        });
        return runs;
    }

    /** Records what the ledger now holds, and why it lacks the rest. Returns the Jobs that may be created. */
    public synchronized List<CopyKey> recordLedger(
            String edge, Map<ObjectKey, JobRun> ledger, @Nullable Problem problem) {
        ledgerProblems.compute(edge, (same, old) -> problem);
        List<CopyKey> cleared = on(edge).entrySet().stream()
                .filter(job -> job.getValue().stage() == Stage.REQUESTED
                        && job.getValue().run().isIntent()
                        && job.getValue().run().equals(ledger.get(job.getKey())))
                .map(job -> new CopyKey(edge, job.getKey()))
                .toList();
        cleared.forEach(job ->
                on(edge).computeIfPresent(job.object(), (same, entry) -> new Entry(entry.run(), Stage.RECORDED)));
        return cleared;
    }

    public synchronized void forget(String edge) {
        edges.remove(edge);
        ledgerProblems.remove(edge);
    }

    @GuardedBy("this")
    private Optional<Entry> find(CopyKey job) {
        return Optional.ofNullable(edges.getOrDefault(job.edge(), Map.of()).get(job.object()));
    }

    @GuardedBy("this")
    private Map<ObjectKey, Entry> on(String edge) {
        return edges.computeIfAbsent(edge, same -> new HashMap<>());
    }
}
