package dev.drover.edge;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.drover.core.Kind;
import dev.drover.core.Ticker;
import dev.drover.core.UnsearchedKinds;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.Ledger;
import dev.drover.state.EdgeState;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Reads, caches and saves the ledger ConfigMap of one edge. The ledger records which EdgeCluster serves the edge, the
 * kinds that may have copies there, the hub's epoch, and the Jobs that have run. Only the edge's own exchange on the
 * {@code edges} queue changes it; {@link #servedBy} and {@link #awaitEpoch} are for any thread.
 */
public final class EdgeLedger {
    private final EdgeConnection connection;
    private final String hubId;
    private final RestoreGuard restoreGuard;
    private final JobRunRecorder jobs;
    private final PendingKinds pendingKinds;
    private final LedgerEpochRequests epochRequests = new LedgerEpochRequests();
    private final CopySearchBacklog backlog = new CopySearchBacklog();

    /** Every kind that was in the ledger or found by a search, to be written again if someone deletes the ledger. */
    private final Map<Kind, Ledger.Entry> knownKinds = new HashMap<>();

    private volatile Ledger stored;
    private String clusterIdentity = "";

    /** Whether a ledger or a search has told which kinds have copies, except for those in the backlog. */
    private boolean areKindsKnown;

    public EdgeLedger(
            EdgeConnection connection, String hubId, RestoreGuard restoreGuard, JobRunRecorder jobs, Ticker ticker) {
        this.connection = connection;
        this.hubId = hubId;
        this.restoreGuard = restoreGuard;
        this.jobs = jobs;
        this.pendingKinds = new PendingKinds(ticker);
        this.stored = Ledger.blank("ledger-" + hubId);
    }

    /** The result says whether the ledger has changed since it was last read or written. */
    public CompletableFuture<Boolean> read(Duration timeout) {
        return Ledger.read(connection.server(), stored.name(), timeout).thenApply(read -> {
            boolean hasChanged = !read.resourceVersion().equals(stored.resourceVersion());
            stored = read;
            return hasChanged;
        });
    }

    /** The Jobs and epochs of one cluster say nothing about the next cluster that has the same EdgeCluster name. */
    void resetIfOtherCluster(String identity) {
        if (!clusterIdentity.equals(identity)) {
            clusterIdentity = identity;
            areKindsKnown = false;
            jobs.reset();
            restoreGuard.forget(connection.edge());
        }
    }

    public Ledger stored() {
        return stored;
    }

    /** The EdgeCluster that the ledger names; empty if there is no ledger. */
    public String servedBy() {
        return stored.edgeCluster();
    }

    public Map<Kind, Ledger.Entry> kinds() {
        Map<Kind, Ledger.Entry> kinds = new HashMap<>(knownKinds);
        kinds.putAll(stored.kinds());
        return kinds;
    }

    public JobRunRecorder jobs() {
        return jobs;
    }

    PendingKinds pendingKinds() {
        return pendingKinds;
    }

    LedgerEpochRequests epochRequests() {
        return epochRequests;
    }

    /** Completes once the ledger has this epoch of the hub or a later one. The next probe writes it. */
    public CompletableFuture<Void> awaitEpoch(long epoch) {
        return epochRequests.await(epoch);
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
    public CompletableFuture<Void> searchForCopies(EdgeState state) {
        if (!areKindsKnown && stored.exists()) {
            areKindsKnown = true;
            backlog.load(stored);
        }
        boolean isFirst = !areKindsKnown;
        Set<String> groups = backlog.groups(!state.isConnected());
        if (!isFirst && groups.isEmpty()) {
            return completedFuture(null);
        }
        Predicate<String> isDue = group -> isFirst || groups.contains(group);
        KubeClient server = connection.server();
        return CopySearch.run(server, hubId, state.discovery(), isDue).thenAccept(result -> {
            knownKinds.putAll(result.kinds());
            backlog.record(isDue, result);
            areKindsKnown = true;
            if (isFirst && !result.kinds().isEmpty()) {
                jobs.markLost();
            }
        });
    }

    /** Passes the ledger's epoch to the {@link RestoreGuard}, and its Job runs to their index. */
    public CompletableFuture<Void> load() {
        knownKinds.putAll(stored.kinds());
        restoreGuard.recordObserved(connection.edge(), EdgeLedgerCodec.epoch(stored));
        return jobs.load(connection.server(), stored);
    }

    /** The given ledger, naming this EdgeCluster, with the search's backlog and all known and new kinds. */
    Ledger withKinds(Ledger base, Map<Kind, Ledger.Entry> newKinds) {
        return backlog.saveIn(base.withKinds(connection.edge(), kinds()).withKinds(connection.edge(), newKinds));
    }

    /** Writes the ledger if it differs. Each write has the hub's epoch, and a waiting removal forces a write. */
    CompletableFuture<Void> save(Ledger next) {
        Ledger withEpoch = next.equals(stored) && !epochRequests.isAnyWaiting()
                ? next
                : EdgeLedgerCodec.withEpoch(next, restoreGuard.value());
        return (withEpoch.equals(stored) ? completedFuture(stored) : withEpoch.write(connection.server()))
                .thenAccept(this::cache);
    }

    CompletableFuture<Void> delete() {
        return stored.delete(connection.server()).thenAccept(this::cache);
    }

    private void cache(Ledger written) {
        stored = written;
        knownKinds.putAll(written.kinds());
        epochRequests.setRecordedEpoch(EdgeLedgerCodec.epoch(written));
    }
}
