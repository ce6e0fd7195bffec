package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Run;
import dev.drover.store.Copy;
import dev.drover.store.Event;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps one edge's ledger: who serves the edge, the kinds that may have copies there, and the Jobs that have run. */
final class Bookkeeper {
    private final Store store;
    private final String edge;
    private final Sponsor sponsor;
    private volatile Ledger ledger;
    private String cluster = "";

    /** So that they are noted again if someone deletes the ledger. */
    private final Map<Kind, Ledger.Entry> everNoted = new HashMap<>();

    Bookkeeper(Store store, Sponsor sponsor, String edge) {
        this.sponsor = sponsor;
        this.store = store;
        this.edge = edge;
        this.ledger = Ledger.blank(ledgerName(store.hubId()));
    }

    static String ledgerName(String hubId) {
        return "ledger-" + hubId;
    }

    /** Says whether it has changed since it was last read or written. */
    CompletableFuture<Boolean> read(ApiServer server, Duration timeout) {
        return Ledger.read(server, ledger.name(), timeout).thenApply(read -> {
            boolean hasChanged = !read.resourceVersion().equals(ledger.resourceVersion());
            ledger = read;
            return hasChanged;
        });
    }

    /** What ran on one cluster, and what it carried, says nothing of the next to go by the same name. */
    void belongTo(String identity) {
        if (!cluster.equals(identity)) {
            cluster = identity;
            store.runs().forget(edge);
            store.counter().forget(edge);
        }
    }

    String servedBy() {
        return ledger.edgeCluster();
    }

    Map<Kind, Ledger.Entry> kinds() {
        return ledger.with(edge, everNoted).with(edge, ledger.kinds()).kinds();
    }

    /** Brings the ledger up to date, with these further kinds; or removes it, as the last step of an unjoin. */
    CompletableFuture<Void> write(ApiServer server, Map<Kind, Ledger.Entry> added) {
        everNoted.putAll(ledger.kinds());
        Map<ObjectKey, Run> noted = RunNotes.read(ledger);
        store.runs().load(edge, noted);
        Optional<Edge> leaving = store.hub().edge(edge).filter(Edge::isLeaving);
        boolean isEmptied = leaving.filter(store::isCounted).isPresent()
                && store.edges().get(edge).isOpen()
                && store.copies().count(edge) == 0;
        store.edges().update(edge, state -> state.left(isEmptied && !ledger.exists()));
        Optional<Ledger> signed = sponsor.sign(ledger);
        if (signed.isEmpty() || store.freeze(edge).isPresent() || (leaving.isPresent() && !ledger.exists())) {
            return CompletableFuture.completedFuture(null);
        }
        if (isEmptied) {
            return ledger.delete(server).thenAccept(blank -> {
                ledger = blank;
                store.edges().update(edge, state -> state.left(true));
            });
        }
        Map<ObjectKey, Run> runs = store.runs().retain(edge, liveRuns());
        Ledger next = RunNotes.with(signed.get().with(edge, kinds()).with(edge, added), runs, noted.keySet());
        return (next.equals(ledger) ? CompletableFuture.completedFuture(ledger) : next.write(server))
                .whenComplete((stored, failure) -> {
                    if (failure == null) {
                        ledger = stored;
                    }
                    announce(runs.size(), failure);
                })
                .thenRun(() -> everNoted.putAll(ledger.kinds()));
    }

    /** A run goes with its hub Job, once its copy has gone too. Only complete listings can show that. */
    private BiPredicate<ObjectKey, Run> liveRuns() {
        if (!store.edges().get(edge).isOpen()) {
            return (job, run) -> true;
        }
        Predicate<String> isOnHub = sponsor.liveJobs();
        return (job, run) -> isOnHub.test(run.uid())
                || store.copies().get(new CopyKey(edge, job)).map(Copy::seen).isPresent();
    }

    /** Wakes the Jobs whose intent is now in the ledger, and leaves word for those whose intent is not. */
    private void announce(int runs, @Nullable Throwable failure) {
        Problem obstacle = null;
        if (failure != null && Failures.code(failure) != 409) {
            obstacle = new Problem(
                    Failures.code(failure) == 403 ? Reason.FORBIDDEN : Reason.HELD,
                    "the edge's ledger cannot be written: " + Failures.describe(failure));
        } else if (runs > RunNotes.MOST) {
            obstacle = new Problem(
                    Reason.HELD,
                    "the edge's ledger has room for " + RunNotes.MOST + " Jobs; delete finished Jobs on the hub");
        }
        store.runs()
                .noted(edge, RunNotes.read(ledger), obstacle)
                .forEach(job -> store.edgeFeed().publish(new Event.OfCopy(Event.Type.CHANGED, job)));
    }
}
