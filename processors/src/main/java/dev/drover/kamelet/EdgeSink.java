package dev.drover.kamelet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.edge.EdgeConnection;
import dev.drover.edge.EdgeConnection.Session;
import dev.drover.edge.EdgeConnections;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.push.ApplyBody;
import dev.drover.push.EdgeRequests;
import dev.drover.report.rules.Conditions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/**
 * Implements {@code edge-sink} for users' routes: applies an object to a push edge, or removes it. Any route's thread
 * may call it and waits for the answer, so no thread of the pipeline does.
 */
public final class EdgeSink {
    private static final String EDGE_API = Kind.EDGE.apiVersion("v1alpha1");
    private static final String NO_EDGE = "the hub has no EdgeCluster of that name";

    private final HubConnection hub;
    private final EdgeConnections connections;
    private final Function<String, Optional<String>> freezeReason;
    private final List<SentCopies> sentCopies = new CopyOnWriteArrayList<>();

    /** The function tells why an enclosing pipeline may not write to an edge; it is empty if nothing forbids that. */
    EdgeSink(HubConnection hub, EdgeConnections connections, Function<String, Optional<String>> freezeReason) {
        this.hub = hub;
        this.connections = connections;
        this.freezeReason = freezeReason;
    }

    /** Records in {@code sent} every later request to apply an object, whether or not the edge answers. */
    void recordIn(SentCopies sent) {
        sentCopies.add(sent);
    }

    public SinkResult put(String edge, RouteOwnerId owner, SinkObject sinkObject, Duration timeout) {
        return send(new CopyKey(edge, sinkObject.key()), owner, sinkObject, sinkObject.desiredState(owner), timeout);
    }

    public SinkResult remove(String edge, RouteOwnerId owner, SinkObject sinkObject, Duration timeout) {
        return send(new CopyKey(edge, sinkObject.key()), owner, sinkObject, new DesiredState.Remove(false), timeout);
    }

    private SinkResult send(
            CopyKey key, RouteOwnerId owner, SinkObject sinkObject, DesiredState desired, Duration timeout) {
        if (key.object().namespace().equals(Ownership.SYSTEM_NAMESPACE)
                || key.object().equals(ObjectKey.ofNamespace(Ownership.SYSTEM_NAMESPACE))) {
            throw new SinkException(key, ProblemReason.REJECTED, Ownership.SYSTEM_NAMESPACE + " is Drover's own");
        }
        HubObject edgeCluster = readEdgeCluster(key, timeout);
        EdgeClusterSpec edge = EdgeClusterSpec.of(edgeCluster);
        if (desired instanceof DesiredState.Put && !edge.hasAgent()) {
            sentCopies.forEach(sent -> sent.add(owner, key, sinkObject.version()));
        } else {
            sentCopies.forEach(sent -> sent.remove(owner, key));
        }
        holdCause(edge, edgeCluster).ifPresent(cause -> {
            throw new SinkException(key, ProblemReason.HELD, cause);
        });
        EdgeConnection connection = connections.open(edge.name());
        try {
            Session session = connection.session(edge, hub, timeout).join();
            if (!sinkObject.isServedBy(session.discovery())) { // The kind's CRD may be newer.
                connection.invalidateSession();
                session = connection.session(edge, hub, timeout).join();
            }
            EdgeRequests requests = new EdgeRequests(session.server(), owner.id(), 0, timeout, ApplyBody::of);
            return new BlockingApplier(requests, session.discovery(), owner, key.edge(), sinkObject).run(desired);
        } catch (CompletionException e) {
            throw SinkException.ofCode(key, ClientExceptions.code(e), ClientExceptions.describe(e));
        } catch (SinkException e) {
            if (e.reason() == ProblemReason.UNREACHABLE) { // The edge's credentials may have been replaced.
                connection.invalidateSession();
            }
            throw e;
        }
    }

    /** The EdgeCluster is read for each message, so that a suspension counts at once. */
    private HubObject readEdgeCluster(CopyKey key, Duration timeout) {
        if (!ApiPaths.isSegment(key.edge())) {
            throw new SinkException(key, ProblemReason.UNREACHABLE, NO_EDGE);
        }
        ApiRequest read = ApiRequest.get(ApiPaths.object(EDGE_API, "edgeclusters", "", key.edge()));
        ApiResponse response = hub.server().send(read.withTimeout(timeout)).join();
        if (response.isNotFound()
                || (response.isOk() && !ObjectKey.of(response.json()).equals(ObjectKey.ofEdge(key.edge())))) {
            connections.forget(key.edge());
            throw new SinkException(key, ProblemReason.UNREACHABLE, NO_EDGE);
        }
        if (!response.isOk()) {
            throw SinkException.ofCode(key, response.code(), "its EdgeCluster cannot be read: " + response.message());
        }
        return HubObject.of(response.orThrow());
    }

    private Optional<String> holdCause(EdgeClusterSpec edge, HubObject edgeCluster) {
        JsonNode status = edgeCluster.status().tree();
        if (edge.isSuspended()) {
            return Optional.of("the edge is suspended");
        }
        JsonNode ready = Conditions.find(status, "Ready");
        JsonNode behind = Conditions.find(status, "HubBehind");
        if (ready.path("reason").asText().equals("Duplicate")) {
            return Optional.of(ready.path("message").asText());
        }
        return Conditions.isTrue(behind)
                ? Optional.of(behind.path("message").asText())
                : freezeReason.apply(edge.name());
    }
}
