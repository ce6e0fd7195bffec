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
import dev.drover.core.copy.RemovalMode;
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
import dev.drover.state.EdgeStateQueries;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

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

    /** Collects an owner's later requests to apply objects of these kinds, whether or not the edge answers. */
    ExpectedCopies trackSentCopies(RouteOwnerId owner, KindFilter kinds, EdgeStateQueries edges) {
        SentCopies sent = new SentCopies(owner, kinds, edges);
        sentCopies.add(sent);
        return sent;
    }

    public SinkResult send(
            String edgeName, RouteOwnerId owner, SinkObject sinkObject, boolean isRemoval, Duration timeout) {
        CopyKey key = new CopyKey(edgeName, sinkObject.key());
        DesiredState desired =
                isRemoval ? new DesiredState.Remove(RemovalMode.AS_RECORDED) : sinkObject.desiredState(owner);
        if (key.object().namespace().equals(Ownership.SYSTEM_NAMESPACE)
                || key.object().equals(ObjectKey.ofNamespace(Ownership.SYSTEM_NAMESPACE))) {
            throw new SinkException(key, ProblemReason.REJECTED, Ownership.SYSTEM_NAMESPACE + " is Drover's own");
        }
        HubObject edgeCluster = readEdgeCluster(key, timeout);
        EdgeClusterSpec edge = EdgeClusterSpec.of(edgeCluster);
        if (!isRemoval && !edge.hasAgent()) {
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
            EdgeRequests requests =
                    new EdgeRequests(session.server(), owner.id(), 0, Optional.empty(), timeout, ApplyBody::of);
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
        if (Conditions.reason(ready).equals("Duplicate")) {
            return Optional.of(Conditions.message(ready));
        }
        return Conditions.isTrue(behind) ? Optional.of(Conditions.message(behind)) : freezeReason.apply(edge.name());
    }

    /**
     * Remembers what the sink was asked to put, under one owner, on edges that have yet to answer a list request. The
     * sinks' route threads write it, and one {@code edge-source} reads it.
     */
    private static final class SentCopies implements ExpectedCopies {
        private final RouteOwnerId owner;
        private final KindFilter kinds;
        private final EdgeStateQueries edges;
        private final Map<CopyKey, String> versions = new ConcurrentHashMap<>();

        SentCopies(RouteOwnerId owner, KindFilter kinds, EdgeStateQueries edges) {
            this.owner = owner;
            this.kinds = kinds;
            this.edges = edges;
        }

        void add(RouteOwnerId sender, CopyKey copy, String version) {
            Kind kind = copy.object().kind();
            if (sender.equals(owner) && kinds.admits(kind) && edges.hasNeverListed(copy.edge(), kind)) {
                versions.put(copy, version);
            }
        }

        void remove(RouteOwnerId sender, CopyKey copy) {
            if (sender.equals(owner)) {
                versions.remove(copy);
            }
        }

        @Override
        public Stream<Entry> on(String edge) {
            return versions.entrySet().stream()
                    .filter(sent -> sent.getKey().edge().equals(edge))
                    .map(sent -> new Entry(sent.getKey(), sent.getValue()));
        }
    }
}
