package dev.drover.pull.gateway;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryBean;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.pull.hub.PullDeliveryRecorder;
import dev.drover.safety.SafeguardBean;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.Collection;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** The bean {@code gateway}: the steps of gateway.yaml that import an agent's messages and send it its orders. */
public record GatewayBean(
        GatewayTransport transport,
        PullDeliveryRecorder recorder,
        SharedCopyReconciler sharedCopies,
        GatewayBacklog backlog,
        HubQueries hub,
        CopyIndex copies,
        EdgeStateQueries edgeStates) {

    /** Records the desired state in the body, and sets the same headers as a delivery to a push edge. */
    public void recordDesiredState(Exchange exchange) {
        Message message = exchange.getMessage();
        CopyKey key = Headers.copy(exchange);
        DeliveryBean.describe(message, recorder.record(key, message.getBody(DesiredState.class)));
        if (key.object().is(Kind.NAMESPACE)) { // The copies that waited for it go on together, and not one by one.
            for (CopyKey waiting : NamespaceFirstRule.unblockedBy(copies, key)) {
                copies.stopWaiting(waiting);
                backlog.add(waiting);
            }
        }
    }

    /** Returns whether the edge's health or the status of its EdgeCluster may have changed. */
    public boolean importMessages(@Header(Headers.EDGE) String edge) {
        return isServed(edge) && transport.withEdge(edge, GatewayEdge::receive);
    }

    private boolean isServed(String edge) {
        return hub.transport(edge) == TransportType.GATEWAY;
    }

    /**
     * Reconciles the edge's copies that are due and need no exchange of their own. After Drover starts, nothing is
     * known of those copies, so they stay due until the agent has reported or the edge counts as unreachable.
     */
    public SharedCopyReconciler.Result reconcileSharedCopies(@Header(Headers.EDGE) String edge) {
        if (isServed(edge) && edgeStates.get(edge).health().is(EdgeHealth.State.UNHEARD)) {
            return new SharedCopyReconciler.Result(List.of(), false, false);
        }
        List<CopyKey> due = backlog.drain(edge);
        return due.isEmpty() || !isServed(edge)
                ? new SharedCopyReconciler.Result(due, false, false)
                : transport.withEdge(edge, locked -> sharedCopies.reconcile(due, recorder));
    }

    public Collection<CopyKey> unsharedCopies(SharedCopyReconciler.Result result) {
        return result.unshared();
    }

    public boolean needsPermits(SharedCopyReconciler.Result result) {
        return result.needsPermits();
    }

    public boolean hasLeftovers(SharedCopyReconciler.Result result) {
        return result.hasLeftovers();
    }

    /** Makes the body the orders that are due, or null. The delay header says when to plan again without an event. */
    public void planOrders(@Header(Headers.EDGE) String edge, Message message) {
        GatewayEdge.Plan plan = hub.edge(edge)
                .filter(spec -> spec.transport() == TransportType.GATEWAY)
                .map(spec -> transport.withEdge(edge, state -> state.plan(spec)))
                .orElse(GatewayEdge.Plan.NONE);
        message.setBody(plan.batch());
        message.setHeader(Headers.DELAY, plan.requeueAfter());
    }

    /** Sends the orders in the body. Returns whether the edge has more to do. */
    public boolean sendOrders(@Header(Headers.EDGE) String edge, Message message) {
        OrderPlanner.Batch batch = message.getBody(OrderPlanner.Batch.class);
        return isServed(edge)
                && transport.withEdge(edge, state -> {
                    boolean hasMore = state.send(batch);
                    return setProblem(state, null) || hasMore;
                });
    }

    /** Has each copy show that the hub's counter could not be raised. */
    public void recordCounterFailure(@Header(Headers.EDGE) String edge, Exchange exchange) {
        Problem problem = SafeguardBean.unsaved(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
        if (isServed(edge) && transport.withEdge(edge, state -> setProblem(state, problem))) {
            backlog.wake(edge);
        }
    }

    private boolean setProblem(GatewayEdge edge, @Nullable Problem problem) {
        boolean hasChanged = edge.desired.setWriteProblem(problem);
        if (hasChanged) {
            backlog.addAll(edge.desired.edge);
        }
        return hasChanged;
    }
}
