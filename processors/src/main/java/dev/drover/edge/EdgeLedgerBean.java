package dev.drover.edge;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HeaderCases;
import dev.drover.core.Kind;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code edgeLedger}: the steps of edge-ledger.yaml, which write or delete an edge's ledger and Job pages. */
public record EdgeLedgerBean(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        EdgeStateIndex edgeStates,
        WriteFreeze writeFreeze,
        EdgeReconcilers reconcilers) {

    @HeaderCases("DroverLedgerAction")
    public enum LedgerAction {
        WRITE,
        /** The last step of an unjoin. */
        DELETE,
        /** Writes are frozen, another process serves the edge, or the unjoin is over. */
        SKIP
    }

    /** The message body of the steps: {@code next} is the ledger to save, with the pending {@code newKinds} added. */
    public record LedgerPlan(
            LedgerAction action, EdgeReconciler reconciler, Map<Kind, Ledger.Entry> newKinds, Ledger next) {
        EdgeLedger ledger() {
            return reconciler.ledger();
        }

        KubeClient server() {
            return reconciler.connection().server();
        }
    }

    /** Returns the Jobs to requeue. */
    public List<CopyKey> rebuildLostJobRuns(@Header(Headers.EDGE) String edge) {
        return reconcilers.open(edge).ledger().jobs().rebuildLostRuns();
    }

    /** Decides what becomes of the ledger. Also records whether an unjoin has ended. */
    public void begin(@Header(Headers.EDGE) String edge, Message message) {
        EdgeReconciler reconciler = reconcilers.open(edge);
        EdgeLedger ledger = reconciler.ledger();
        Ledger stored = ledger.stored();
        Map<Kind, Ledger.Entry> newKinds =
                ledger.pendingKinds().servedBy(edgeStates.get(edge).discovery());
        Optional<EdgeClusterSpec> leaving = hub.edge(edge).filter(EdgeClusterSpec::isUnjoining);
        boolean holdsNoCopy = copies.count(edge) == 0;
        boolean isCounted = leaving.isPresent() && placements.isDrainCounted(leaving.get(), edgeStates.get(edge));
        boolean isDrained = isCounted && edgeStates.get(edge).isOpen() && holdsNoCopy;
        edgeStates.recordLeft(edge, isDrained && !stored.exists());
        Optional<Ledger> owned = reconcilers.hubFacts().markOwnership(stored);

        boolean isUnjoined = leaving.isPresent() && holdsNoCopy && !stored.exists();
        LedgerAction action = isDrained ? LedgerAction.DELETE : LedgerAction.WRITE;
        if (owned.isEmpty() || writeFreeze.reason(edge).isPresent() || isUnjoined) {
            action = LedgerAction.SKIP;
        }
        Headers.setCase(message, action);
        Ledger next = ledger.withKinds(owned.orElse(stored), newKinds);
        message.setBody(new LedgerPlan(action, reconciler, newKinds, next));
    }

    public CompletableFuture<Void> stampJobIntents(LedgerPlan plan) {
        return plan.ledger().jobs().stampIntents(plan.server());
    }

    /** Returns the plan with the first page of Job runs, and the number of further pages, in its ledger. */
    public LedgerPlan paginateJobRuns(LedgerPlan plan) {
        Ledger next = plan.ledger().jobs().paginate(plan.next());
        return new LedgerPlan(plan.action(), plan.reconciler(), plan.newKinds(), next);
    }

    public CompletableFuture<Void> createJobPages(LedgerPlan plan) {
        return plan.ledger().jobs().createPages(plan.server());
    }

    public CompletableFuture<Void> save(LedgerPlan plan) {
        return plan.ledger().save(plan.next());
    }

    public CompletableFuture<Void> saveJobPages(LedgerPlan plan) {
        return plan.ledger().jobs().savePages(plan.server());
    }

    /** Returns the Jobs that may now be created. */
    public List<CopyKey> confirmJobIntents(LedgerPlan plan) {
        return plan.ledger().jobs().confirmIntents(plan.ledger().stored());
    }

    public CompletableFuture<Void> deleteJobPages(LedgerPlan plan) {
        return plan.ledger().jobs().deletePages(plan.server());
    }

    public CompletableFuture<Void> delete(@Header(Headers.EDGE) String edge, LedgerPlan plan) {
        return plan.ledger().delete().thenRun(() -> edgeStates.recordLeft(edge, true));
    }

    /** A deletion or release waits for the hub's epoch to be in the ledger, which a skipped write leaves undone. */
    public void failWaitingRemovals(@Header(Headers.EDGE) String edge, LedgerPlan plan) {
        String reason = writeFreeze.reason(edge).orElse("this process does not serve the edge now");
        plan.ledger().epochRequests().fail(new DroverException(reason));
    }

    public void clearPendingKinds(LedgerPlan plan) {
        plan.newKinds().forEach(plan.ledger().pendingKinds()::remove);
    }

    /**
     * Tells the Jobs, removals and kinds that wait for the ledger why it was not written. If the stored ledger names
     * this EdgeCluster, the edge can go on with the kinds that it has. Otherwise this step fails the probe.
     */
    public void recordFailure(
            @Header(Headers.EDGE) String edge,
            LedgerPlan plan,
            @ExchangeProperty(Exchange.EXCEPTION_CAUGHT) Exception failure)
            throws Exception {
        if (plan.action() == LedgerAction.WRITE) {
            plan.ledger().jobs().recordWriteFailure(failure);
            if (ClientExceptions.code(failure) != 409) {
                plan.ledger().epochRequests().fail(failure);
            }
        }
        if (!plan.ledger().servedBy().equals(edge)) {
            throw failure;
        }
        EdgeWatches watches = plan.reconciler().watches();
        plan.newKinds().forEach((kind, entry) -> watches.recordLedgerFailure(kind, entry, failure));
    }
}
