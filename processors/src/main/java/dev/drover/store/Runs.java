package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The Jobs that have been created on each edge, or are about to be: what its ledger says, and what it is to say. */
public final class Runs {
    public enum Stage {
        /** The intent has yet to reach the ledger. */
        ASKED,
        /** The ledger has it, and no request to create the Job can have landed. */
        NOTED,
        /** The edge refused to create it, so the intent is to leave the ledger. */
        REVOKED,
        /** It may have been created. */
        SPENT
    }

    private record Entry(Run run, Stage stage) {}

    private final Map<String, Map<ObjectKey, Entry>> edges = new HashMap<>();
    private final Map<String, Problem> obstacles = new HashMap<>();

    public synchronized Optional<Run> spent(CopyKey job) {
        return find(job).filter(entry -> entry.stage() == Stage.SPENT).map(Entry::run);
    }

    public synchronized boolean isAt(Stage stage, CopyKey job, String uid) {
        return find(job)
                .filter(entry -> entry.stage() == stage && entry.run().uid().equals(uid))
                .isPresent();
    }

    /** Asks for the intent to be noted, and says what has kept the ledger from taking the last ones. */
    synchronized Optional<Problem> ask(CopyKey job, String uid) {
        if (!isAt(Stage.NOTED, job, uid) && !isAt(Stage.SPENT, job, uid)) {
            on(job.edge()).put(job.object(), new Entry(new Run(uid, Document.EMPTY), Stage.ASKED));
        }
        return Optional.ofNullable(obstacles.get(job.edge()));
    }

    /** Takes back an intent that no request has acted on. */
    synchronized void revoke(CopyKey job) {
        find(job)
                .filter(entry -> entry.stage() != Stage.SPENT)
                .ifPresent(entry -> on(job.edge()).put(job.object(), new Entry(entry.run(), Stage.REVOKED)));
    }

    /** Records that a Job is, or may be, on the edge. An end that is known is not forgotten. */
    public synchronized void spend(CopyKey job, Run run) {
        Run known = spent(job)
                .filter(each -> each.uid().equals(run.uid()) && each.hasEnded())
                .orElse(run);
        on(job.edge()).put(job.object(), new Entry(known, Stage.SPENT));
    }

    /** Takes in what an edge's ledger says of Jobs that nothing is known about. */
    public synchronized void load(String edge, Map<ObjectKey, Run> ledger) {
        ledger.forEach((job, run) -> on(edge).putIfAbsent(job, new Entry(run, Stage.SPENT)));
    }

    /** Drops the runs that are over and done with, and returns all that the ledger is to hold. */
    public synchronized Map<ObjectKey, Run> retain(String edge, BiPredicate<ObjectKey, Run> isLive) {
        Map<ObjectKey, Run> runs = new TreeMap<>();
        on(edge).entrySet()
                .removeIf(each -> !isLive.test(each.getKey(), each.getValue().run()));
        on(edge).forEach((job, entry) -> {
            if (entry.stage() != Stage.REVOKED) {
                runs.put(job, entry.run());
            }
        });
        return runs;
    }

    /** Records what the ledger now holds, and why it lacks the rest. Returns the Jobs that may be created. */
    public synchronized List<CopyKey> noted(String edge, Map<ObjectKey, Run> ledger, @Nullable Problem obstacle) {
        obstacles.compute(edge, (same, old) -> obstacle);
        List<CopyKey> cleared = ledger.keySet().stream()
                .map(job -> new CopyKey(edge, job))
                .filter(job -> isAt(
                        Stage.ASKED,
                        job,
                        Objects.requireNonNull(ledger.get(job.object())).uid()))
                .toList();
        cleared.forEach(
                job -> on(edge).computeIfPresent(job.object(), (same, entry) -> new Entry(entry.run(), Stage.NOTED)));
        return cleared;
    }

    public synchronized void forget(String edge) {
        edges.remove(edge);
        obstacles.remove(edge);
    }

    private Optional<Entry> find(CopyKey job) {
        return Optional.ofNullable(edges.getOrDefault(job.edge(), Map.of()).get(job.object()));
    }

    private Map<ObjectKey, Entry> on(String edge) {
        return edges.computeIfAbsent(edge, same -> new HashMap<>());
    }
}
