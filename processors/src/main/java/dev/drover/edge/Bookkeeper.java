package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.model.Catalog;
import dev.drover.model.DroverException;
import dev.drover.model.Edge;
import dev.drover.model.Kind;
import dev.drover.model.UnsearchedKinds;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Keeps one edge's ledger: who serves the edge, the kinds that may have copies there, the hub's count, and the Jobs
 * that have run. Only the edge's own exchange reads and writes it.
 */
final class Bookkeeper {
    private final Store store;
    private final String edge;
    private final Sponsor sponsor;
    private final JobRecords jobs;
    private final CountRequests countRequests = new CountRequests();
    private final CopySearchBacklog backlog = new CopySearchBacklog();
    private volatile Ledger ledger;
    private String cluster = "";

    /** So that they are noted again if someone deletes the ledger. */
    private final Map<Kind, Ledger.Entry> everNoted = new HashMap<>();

    /** Whether the kinds with copies are known, from a ledger or a search, but for the backlog. */
    private boolean areKindsKnown;

    Bookkeeper(Store store, Sponsor sponsor, String edge) {
        this.sponsor = sponsor;
        this.store = store;
        this.edge = edge;
        this.jobs = new JobRecords(store, sponsor, edge);
        this.ledger = Ledger.blank("ledger-" + store.hubId());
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
            areKindsKnown = false;
            jobs.reset();
            store.counter().forget(edge);
        }
    }

    String servedBy() {
        return ledger.edgeCluster();
    }

    Map<Kind, Ledger.Entry> kinds() {
        return ledger.with(edge, everNoted).with(edge, ledger.kinds()).kinds();
    }

    JobRecords jobs() {
        return jobs;
    }

    CountRequests countRequests() {
        return countRequests;
    }

    boolean hasSearchFailures() {
        return backlog.hasFailures();
    }

    UnsearchedKinds unsearchedKinds() {
        return backlog.describe(kinds().keySet());
    }

    /**
     * Looks for copies in every kind if the edge has no ledger, and later in the API groups that failed then. Forbidden
     * kinds are tried again only on a new connection, so that narrow rights do not fill the edge's audit log.
     */
    CompletableFuture<Void> searchForCopies(ApiServer server, Catalog catalog) {
        if (!areKindsKnown && ledger.exists()) {
            areKindsKnown = true;
            backlog.load(ledger);
        }
        boolean isFirst = !areKindsKnown;
        Set<String> groups = backlog.groups(!store.edges().get(edge).isConnected());
        if (!isFirst && groups.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Predicate<String> isDue = group -> isFirst || groups.contains(group);
        return CopySearch.run(server, store.hubId(), catalog, isDue).thenAccept(result -> {
            everNoted.putAll(result.kinds());
            backlog.record(isDue, result);
            areKindsKnown = true;
            if (isFirst && !result.kinds().isEmpty()) {
                jobs.lose();
            }
        });
    }

    /** Puts the ledger's count and its runs of Jobs into the store. */
    CompletableFuture<Void> load(ApiServer server) {
        everNoted.putAll(ledger.kinds());
        store.counter().saw(edge, LedgerCount.read(ledger));
        return jobs.load(server, ledger);
    }

    /** Brings the ledger up to date, with these further kinds; or removes it, as the last step of an unjoin. */
    CompletableFuture<Void> write(ApiServer server, Map<Kind, Ledger.Entry> added) {
        Optional<Edge> leaving = store.hub().edge(edge).filter(Edge::isLeaving);
        boolean holdsNoCopy = store.copies().count(edge) == 0;
        boolean isEmptied = leaving.filter(store::isCounted).isPresent()
                && store.edges().get(edge).isOpen()
                && holdsNoCopy;
        store.edges().update(edge, state -> state.left(isEmptied && !ledger.exists()));
        Optional<Ledger> signed = sponsor.sign(ledger);
        Optional<String> freeze = store.freeze(edge);
        if (signed.isEmpty() || freeze.isPresent() || (leaving.isPresent() && holdsNoCopy && !ledger.exists())) {
            jobs.presumeLost();
            countRequests.fail(new DroverException(freeze.orElse("this process does not serve the edge now")));
            return CompletableFuture.completedFuture(null);
        }
        if (isEmptied) {
            return jobs.erase(server)
                    .thenCompose(erased -> ledger.delete(server))
                    .thenAccept(blank -> {
                        ledger = blank;
                        countRequests.recorded(0);
                        store.edges().update(edge, state -> state.left(true));
                    });
        }
        Ledger withKinds = backlog.saveIn(signed.get().with(edge, kinds()).with(edge, added));
        return jobs.write(server, withKinds, next -> save(server, next)).whenComplete((done, failure) -> {
            if (failure != null && Failures.code(failure) != 409) {
                countRequests.fail(failure);
            }
        });
    }

    /** Each write of the ledger includes the hub's count. The count alone is written only if a removal waits. */
    private CompletableFuture<Ledger> save(ApiServer server, Ledger next) {
        Ledger counted = next.equals(ledger) && !countRequests.isAnyWaiting()
                ? next
                : LedgerCount.with(next, store.counter().value());
        return (counted.equals(ledger) ? CompletableFuture.completedFuture(ledger) : counted.write(server))
                .thenApply(stored -> {
                    ledger = stored;
                    everNoted.putAll(stored.kinds());
                    countRequests.recorded(LedgerCount.read(stored));
                    return stored;
                });
    }
}
