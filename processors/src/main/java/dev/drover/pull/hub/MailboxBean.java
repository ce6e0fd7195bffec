package dev.drover.pull.hub;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HeaderCases;
import dev.drover.core.Problem;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryBean;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxResources;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.MailboxWrite.Batch;
import dev.drover.pull.format.MailboxWrite.PutIndex;
import dev.drover.safety.SafeguardBean;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Body;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;

/** The bean {@code mailboxes}: the steps that write the desired state of a pull edge's copies to its mailbox. */
public record MailboxBean(
        PullTransport transport,
        PullDeliveryRecorder recorder,
        MailboxIndexBuilder indexBuilder,
        HubQueries hub,
        WriteFreeze writeFreeze,
        MailboxCache mailboxes,
        MailboxCacheSync cacheSync) {
    private static final String MUST_BACK_OFF = "DroverMustBackOff";

    @HeaderCases("DroverMailboxDue")
    private enum Due {
        NOTHING,
        WORKS,
        INDEX
    }

    /** Makes a batch's writes the body, and its delay a header. */
    public static void describe(Message message, Batch batch) {
        message.setBody(batch.writes());
        message.setHeader(Headers.DELAY, batch.requeueAfter());
    }

    /** Records the desired state in the body, and sets the same headers as a delivery to a push edge. */
    public void recordDesiredState(Exchange exchange) {
        Message message = exchange.getMessage();
        DeliveryBean.describe(message, recorder.record(Headers.copy(exchange), message.getBody(DesiredState.class)));
    }

    /** Makes the body the writes that are due, and sets {@code DroverMailboxDue}. */
    public void planWrites(@Header(Headers.EDGE) String edge, Exchange exchange) {
        Batch batch = plan(edge);
        describe(exchange.getMessage(), batch);
        boolean hasIndex = batch.writes().stream().anyMatch(PutIndex.class::isInstance);
        Headers.setCase(
                exchange.getMessage(), batch.writes().isEmpty() ? Due.NOTHING : hasIndex ? Due.INDEX : Due.WORKS);
        exchange.setProperty(MUST_BACK_OFF, new AtomicBoolean());
    }

    /** Nothing is written while the hub is behind the edge, or under {@code --observe}. */
    private Batch plan(String name) {
        EdgeClusterSpec edge = hub.edge(name)
                .filter(spec -> spec.transport() == TransportType.PULL)
                .orElse(null);
        if (edge == null
                || cacheSync.syncedSince().isEmpty()
                || writeFreeze.reason(name).isPresent()) {
            return Batch.NONE;
        }
        List<MailboxWrite> missing = MailboxResources.missing(name, hub);
        AgentHeartbeat heartbeat = heartbeat(name);
        boolean isAgentAhead = indexBuilder.isAgentAhead(heartbeat);
        return transport.withEdge(name, parts -> {
            if (!parts.desired().isLoaded || isAgentAhead) {
                return Batch.NONE;
            }
            return missing.isEmpty() ? parts.planner().plan(edge, mailboxes.of(name), heartbeat) : Batch.of(missing);
        });
    }

    /** The write, if one is needed, that makes the hub refuse the agent of a deleted EdgeCluster. */
    public List<MailboxWrite> planRevocation(@Header(Headers.EDGE) String edge) {
        return writeFreeze.isObserving() ? List.of() : MailboxResources.revocation(edge, hub);
    }

    private @Nullable AgentHeartbeat heartbeat(String edge) {
        return mailboxes.lease(edge).map(ObservedAgentLease::heartbeat).orElse(null);
    }

    /** Gives the index among these writes the hub's counter as it is after the raise. */
    public List<MailboxWrite> stampIndex(@Header(Headers.EDGE) String edge, @Body List<MailboxWrite> writes) {
        return writes.stream()
                .map(write -> write instanceof PutIndex put
                        ? new PutIndex(put.index().with(indexBuilder.count(heartbeat(edge))), put.exists())
                        : write)
                .toList();
    }

    /** Records the hub's response to a write, and returns the copies whose problem that changes. */
    public List<CopyKey> recordResponse(@Header(Headers.EDGE) String edge, Exchange exchange) {
        MailboxWrite write = exchange.getProperty(Headers.MAILBOX_WRITE, MailboxWrite.class);
        ApiResponse response = exchange.getMessage().getBody(ApiResponse.class);
        // The hub's watch takes a moment to show a Namespace or a RoleBinding that has been created.
        if (!response.isOk() || write instanceof MailboxWrite.CreateResource) {
            exchange.getProperty(MUST_BACK_OFF, AtomicBoolean.class).set(true);
        }
        return transport.withEdge(edge, parts -> parts.planner().recordResponse(write, response));
    }

    public boolean mustBackOff(Exchange exchange) {
        return exchange.getProperty(MUST_BACK_OFF, AtomicBoolean.class).get();
    }

    /** Returns the copies that are to show that the counter could not be raised. */
    public List<CopyKey> recordCounterFailure(@Header(Headers.EDGE) String edge, Exchange exchange) {
        Problem problem = SafeguardBean.unsaved(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
        return transport.withEdge(edge, parts -> parts.planner().setWriteProblem(problem));
    }

    /** Returns the copies that no longer wait for a write that failed. */
    public List<CopyKey> clearWriteProblem(@Header(Headers.EDGE) String edge) {
        return hub.transport(edge) == TransportType.PULL
                ? transport.withEdge(edge, parts -> parts.planner().setWriteProblem(null))
                : List.of();
    }
}
