package dev.drover.edge;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.UnsearchedKinds;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.EdgeLedgerEpochCodec;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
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
public final class EdgeLedger {
    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateIndex edgeStates;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final String edge;
    private final HubFacts hubFacts;
    private final JobRunRecorder jobs;
    private final LedgerEpochRequests countRequests = new LedgerEpochRequests();
    private final CopySearchBacklog backlog = new CopySearchBacklog();
    private volatile Ledger ledger;
    private String cluster = "";

    /** So that they are noted again if someone deletes the ledger. */
    private final Map<Kind, Ledger.Entry> everNoted = new HashMap<>();

    /** Whether the kinds with copies are known, from a ledger or a search, but for the backlog. */
    private boolean areKindsKnown;

    EdgeLedger(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            HubFacts hubFacts,
            String edge) {
        this.hubFacts = hubFacts;
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.restoreGuard = restoreGuard;
        this.writeFreeze = writeFreeze;
        this.edge = edge;
        this.jobs = new JobRunRecorder(hub, copies, edgeStates, jobRuns, restoreGuard, hubFacts, edge);
        this.ledger = Ledger.blank("ledger-" + hub.id());
    }

    /** Says whether it has changed since it was last read or written. */
    public CompletableFuture<Boolean> read(KubeClient server, Duration timeout) {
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
            restoreGuard.forget(edge);
        }
    }

    String servedBy() {
        return ledger.edgeCluster();
    }

    public Map<Kind, Ledger.Entry> kinds() {
        return ledger.with(edge, everNoted).with(edge, ledger.kinds()).kinds();
    }

    public JobRunRecorder jobs() {
        return jobs;
    }

    LedgerEpochRequests countRequests() {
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
    CompletableFuture<Void> searchForCopies(KubeClient server, ApiDiscovery discovery) {
        if (!areKindsKnown && ledger.exists()) {
            areKindsKnown = true;
            backlog.load(ledger);
        }
        boolean isFirst = !areKindsKnown;
        Set<String> groups = backlog.groups(!edgeStates.get(edge).isConnected());
        if (!isFirst && groups.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Predicate<String> isDue = group -> isFirst || groups.contains(group);
        return CopySearch.run(server, hub.id(), discovery, isDue).thenAccept(result -> {
            everNoted.putAll(result.kinds());
            backlog.record(isDue, result);
            areKindsKnown = true;
            if (isFirst && !result.kinds().isEmpty()) {
                jobs.lose();
            }
        });
    }

    /** Puts the ledger's count and its runs of Jobs into the store. */
    CompletableFuture<Void> load(KubeClient server) {
        everNoted.putAll(ledger.kinds());
        restoreGuard.saw(edge, EdgeLedgerEpochCodec.read(ledger));
        return jobs.load(server, ledger);
    }

    /** Brings the ledger up to date, with these further kinds; or removes it, as the last step of an unjoin. */
    CompletableFuture<Void> write(KubeClient server, Map<Kind, Ledger.Entry> added) {
        Optional<EdgeClusterSpec> leaving = hub.edge(edge).filter(EdgeClusterSpec::isLeaving);
        boolean holdsNoCopy = copies.count(edge) == 0;
        boolean isEmptied = leaving.filter(spec -> placements.isDrainCounted(spec, edgeStates.get(edge)))
                        .isPresent()
                && edgeStates.get(edge).isOpen()
                && holdsNoCopy;
        edgeStates.recordLeft(edge, isEmptied && !ledger.exists());
        Optional<Ledger> signed = hubFacts.sign(ledger);
        Optional<String> freeze = writeFreeze.reason(edge);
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
                        edgeStates.recordLeft(edge, true);
                    });
        }
        Ledger withKinds = backlog.saveIn(signed.get().with(edge, kinds()).with(edge, added));
        return jobs.write(server, withKinds, next -> save(server, next)).whenComplete((done, failure) -> {
            if (failure != null && ClientExceptions.code(failure) != 409) {
                countRequests.fail(failure);
            }
        });
    }

    /** Each write of the ledger includes the hub's count. The count alone is written only if a removal waits. */
    private CompletableFuture<Ledger> save(KubeClient server, Ledger next) {
        Ledger counted = next.equals(ledger) && !countRequests.isAnyWaiting()
                ? next
                : EdgeLedgerEpochCodec.with(next, restoreGuard.value());
        return (counted.equals(ledger) ? CompletableFuture.completedFuture(ledger) : counted.write(server))
                .thenApply(stored -> {
                    ledger = stored;
                    everNoted.putAll(stored.kinds());
                    countRequests.recorded(EdgeLedgerEpochCodec.read(stored));
                    return stored;
                });
    }
}
