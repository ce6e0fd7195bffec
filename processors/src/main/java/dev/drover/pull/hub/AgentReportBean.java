package dev.drover.pull.hub;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.EdgeHealth.State;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.edge.HubFacts;
import dev.drover.kube.ClientExceptions;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.camel.Header;
import org.jspecify.annotations.Nullable;

/** The bean {@code agentReports}: imports a pull edge's reports, and derives its health from its agent's Lease. */
public record AgentReportBean(
        PullTransport transport,
        HubQueries hub,
        EdgeStateIndex edgeStates,
        WriteFreeze writeFreeze,
        HubFacts hubFacts,
        MailboxCache mailboxes,
        MailboxCacheSync cacheSync) {
    private static final Duration UNLOADED_RETRY = Duration.ofSeconds(1);

    /** Returns the copies to requeue. */
    public List<CopyKey> importReports(@Header(Headers.EDGE) String edge) {
        return transport.withEdge(edge, parts -> {
            ObservedAgentLease lease = mailboxes.lease(edge).orElse(null);
            EdgeHealth before = edgeStates.get(edge).health();
            Throwable failure = cacheSync.failure().orElse(null);
            EdgeHealth health = failure != null && Set.of(403, 404).contains(ClientExceptions.code(failure))
                    ? listFailure(failure)
                    : parts.health().evaluate(before, lease, reportedHealth(lease), readableSince(parts));
            List<CopyKey> toRequeue =
                    isReadable(parts) ? parts.importer().importReports(mailboxes.of(edge), lease) : List.of();
            if (parts.desired().isLoaded || !health.is(State.READY)) {
                edgeStates.recordAgentHealth(edge, health);
            }
            edgeStates.discountHubOutage(edge, cacheSync.syncedSince());
            return toRequeue;
        });
    }

    /** Imports from a single list, for a preview. An edge whose status says that Drover has lost it stays lost. */
    public void importOnce(String edge, Instant now) {
        Optional<EdgeHealth> lost = hub.get(ObjectKey.ofEdge(edge))
                .map(object -> Conditions.find(object.status().tree(), "Ready"))
                .filter(ListingFailure::meansOutage)
                .map(ready -> new EdgeHealth(State.DOWN, Conditions.reason(ready), Conditions.message(ready)));
        EdgeHealth health = cacheSync
                .failure()
                .map(AgentReportBean::listFailure)
                .orElseGet(() -> transport.withEdge(edge, parts -> {
                    ObservedAgentLease lease = mailboxes.lease(edge).orElse(null);
                    parts.importer().importOnce(mailboxes.of(edge), lease);
                    return lost.orElseGet(() -> parts.health().evaluateOnce(lease, reportedHealth(lease), now));
                }));
        edgeStates.recordAgentHealth(edge, health);
    }

    /** The delay after which the edge's health must be checked again, even without an event. */
    public Duration nextCheck(@Header(Headers.EDGE) String edge) {
        return transport.withEdge(edge, parts -> {
            EdgeHealth health = edgeStates.get(edge).health();
            return parts.desired().isLoaded ? parts.health().nextCheck(health) : UNLOADED_RETRY;
        });
    }

    private OptionalLong readableSince(PullTransport.EdgeParts parts) {
        return isReadable(parts) ? cacheSync.syncedSince() : OptionalLong.empty();
    }

    private boolean isReadable(PullTransport.EdgeParts parts) {
        return cacheSync.syncedSince().isPresent() && (parts.desired().isLoaded || hub.hasSynced());
    }

    private static EdgeHealth listFailure(Throwable cause) {
        String message = ClientExceptions.code(cause) == 404
                ? "the hub lacks the CRDs of pull mode; run `drover install`"
                : MessageText.oneLine("the hub's mailboxes cannot be listed: " + ClientExceptions.describe(cause));
        return new EdgeHealth(State.DOWN, "NoMailbox", message);
    }

    private EdgeHealth reportedHealth(@Nullable ObservedAgentLease lease) {
        return AgentHealthTracker.reported(lease == null ? null : lease.heartbeat(), hub.id(), writeFreeze, hubFacts);
    }
}
