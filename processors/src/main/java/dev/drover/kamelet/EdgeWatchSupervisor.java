package dev.drover.kamelet;

import static dev.drover.core.MessageText.oneLine;
import static java.util.stream.Collectors.toMap;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.edge.EdgeConnection;
import dev.drover.edge.EdgeConnections;
import dev.drover.edge.watch.EdgeCacheWriter;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps watches on one owner's objects of some kinds on every push edge, for one {@code edge-source} in a user's route.
 * The kamelets' timer thread starts each check, and the client's threads finish it.
 */
final class EdgeWatchSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(EdgeWatchSupervisor.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(5);

    private final HubConnection hub;
    private final HubQueries hubCache;
    private final EdgeConnections connections;
    private final EdgeCacheWriter cache;
    private final KindFilter kinds;
    private final Ticker ticker;

    @GuardedBy("this")
    private final Map<String, WatchedEdge> edges = new HashMap<>();

    EdgeWatchSupervisor(
            HubConnection hub,
            HubQueries hubCache,
            EdgeConnections connections,
            EdgeCacheWriter cache,
            KindFilter kinds,
            Ticker ticker) {
        this.hub = hub;
        this.hubCache = hubCache;
        this.connections = connections;
        this.cache = cache;
        this.kinds = kinds;
        this.ticker = ticker;
    }

    synchronized void reconcile() {
        List.copyOf(edges.keySet()).stream()
                .filter(name -> hubCache.edge(name).isEmpty())
                .forEach(this::forget);
        for (EdgeClusterSpec spec : hubCache.edges()) {
            edges.computeIfAbsent(spec.name(), WatchedEdge::new).probe(spec);
        }
    }

    /** Nothing has happened to the objects on the edge, so they are emitted as unreachable, and not as deleted. */
    private synchronized void forget(String edge) {
        Optional.ofNullable(edges.remove(edge)).ifPresent(WatchedEdge::close);
        connections.forget(edge);
        cache.edgeStates().forget(edge);
        cache.copies().on(edge, (key, copy) -> true).toList().forEach(cache.copies()::forget);
    }

    synchronized void close() {
        edges.values().forEach(WatchedEdge::close);
    }

    private final class WatchedEdge {
        private final String name;
        private final EdgeWatches watches;

        @GuardedBy("this")
        private String loggedProblem = "";

        @GuardedBy("this")
        private long probedAt = ticker.nanos() - PROBE_INTERVAL.toNanos();

        @GuardedBy("this")
        private boolean isProbing;

        @GuardedBy("this")
        private boolean isClosed;

        WatchedEdge(String name) {
            this.name = name;
            this.watches = new EdgeWatches(cache, name);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every result.
        synchronized void probe(EdgeClusterSpec spec) {
            if (isProbing || isClosed || !ticker.hasPassed(PROBE_INTERVAL, probedAt)) {
                return;
            }
            isProbing = true;
            probedAt = ticker.nanos();
            EdgeConnection connection = connections.open(name);
            connection
                    .session(spec, hub, TIMEOUT)
                    .thenCompose(session -> session.server().clusterUid(TIMEOUT).thenRun(() -> syncWatches(session)))
                    .whenComplete((done, failure) -> endProbe(spec, connection, failure));
        }

        private synchronized void syncWatches(EdgeConnection.Session session) {
            if (isClosed) {
                return;
            }
            Map<Kind, Ledger.Entry> served = session.discovery().resources().values().stream()
                    .filter(resource ->
                            kinds.admits(resource.kind()) && resource.verbs().contains("watch"))
                    .collect(toMap(ApiResource::kind, each -> new Ledger.Entry(each.preferredVersion(), false)));
            cache.copies()
                    .on(name, (key, copy) -> copy.observed() == null)
                    .toList()
                    .forEach(cache.copies()::forgetIfAbsent);
            watches.sync(session.server(), session.discovery(), served);
            cache.edgeStates().markConnected(name);
            logOnce(served.keySet().stream()
                    .flatMap(kind -> watches.syncState(kind).map(CacheSyncState::problem).stream())
                    .map(Problem::message)
                    .sorted()
                    .findFirst()
                    .or(() -> kinds.missingFrom(served.keySet()).stream()
                            .findFirst()
                            .map(kind -> "it has no kind " + kind))
                    .orElse(""));
        }

        private synchronized void endProbe(
                EdgeClusterSpec spec, EdgeConnection connection, @Nullable Throwable failure) {
            if (failure != null && !isClosed) {
                String cause = ClientExceptions.describe(failure);
                watches.stopAll();
                connection.invalidateSession();
                logOnce(cause);
                cache.edgeStates().failListings(name, CacheSyncState.failed(ProblemReason.UNREACHABLE, cause));
                if (!spec.hasAgent()) { // A pull edge is never dialled, so it does not count as lost.
                    EdgeHealth lost = new EdgeHealth(EdgeHealth.State.DOWN, ProblemReason.UNREACHABLE.text(), cause);
                    cache.edgeStates().markLost(name, lost);
                }
            }
            isProbing = false;
        }

        @GuardedBy("this")
        private void logOnce(String problem) {
            if (!problem.isEmpty() && !problem.equals(loggedProblem)) {
                LOG.warn("edge-source misses changes on {} for now: {}", name, oneLine(problem));
            }
            loggedProblem = problem;
        }

        synchronized void close() {
            isClosed = true;
            watches.stopAll();
        }
    }
}
