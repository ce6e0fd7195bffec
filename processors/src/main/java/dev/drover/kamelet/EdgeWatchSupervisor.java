package dev.drover.kamelet;

import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one owner's objects of some kinds, on every edge, in a store. */
final class EdgeWatchSupervisor implements WatchSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(EdgeWatchSupervisor.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final HubQueries hub;
    private final HubQueries hubCache;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final Ticker ticker;
    private final KindFilter kinds;
    private final KameletEdgeConnections connections;
    private final ValueInterner interner = new ValueInterner();
    private final Map<String, Post> posts = new HashMap<>();

    EdgeWatchSupervisor(
            HubQueries hub,
            HubQueries hubCache,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            Ticker ticker,
            KindFilter kinds,
            KameletEdgeConnections connections) {
        this.hub = hub;
        this.hubCache = hubCache;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.ticker = ticker;
        this.kinds = kinds;
        this.connections = connections;
    }

    @Override
    public synchronized void look() {
        List.copyOf(posts.keySet()).stream()
                .filter(name -> hub.edge(name).isEmpty())
                .forEach(this::forget);
        for (ObjectKey key : hub.keys(Kind.EDGE)) {
            hub.get(key)
                    .ifPresent(
                            edge -> posts.computeIfAbsent(key.name(), Post::new).visit(edge));
        }
    }

    /** Nothing has happened to the objects there, so they are emitted as unreachable, and not as deleted. */
    private void forget(String edge) {
        Optional.ofNullable(posts.remove(edge)).ifPresent(Post::close);
        connections.forget(edge);
        edgeStates.forget(edge);
        copies.on(edge, (key, copy) -> true).toList().forEach(copies::forget);
    }

    @Override
    public synchronized void close() {
        posts.values().forEach(Post::close);
    }

    private final class Post {
        private final String name;
        private final EdgeWatches watches;
        private @Nullable KubeClient server;
        private String trouble = "";
        private boolean hasAgent;
        private long visitedAt = ticker.nanos() - PAUSE.toNanos();
        private boolean isBusy;
        private boolean isClosed;

        Post(String name) {
            this.name = name;
            this.watches = new EdgeWatches(hubCache, copies, edgeStates, jobRuns, restoreGuard, name, interner);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every result.
        synchronized void visit(HubObject edgeCluster) {
            if (isBusy || isClosed || !ticker.hasPassed(PAUSE, visitedAt)) {
                return;
            }
            isBusy = true;
            visitedAt = ticker.nanos();
            hasAgent = EdgeClusterSpec.of(edgeCluster).hasAgent();
            KameletEdgeConnection connection = connections.of(edgeCluster);
            connection
                    .contact(EdgeClusterSpec.of(edgeCluster), TIMEOUT)
                    .thenCompose(contact -> contact.server().identity(TIMEOUT).thenRun(() -> follow(contact)))
                    .whenComplete((done, failure) -> end(connection, failure));
        }

        private synchronized void follow(KameletEdgeConnection.Contact contact) {
            if (!contact.server().equals(server)) {
                watches.stopAll();
                server = contact.server();
            }
            Map<Kind, Ledger.Entry> served = contact.catalog().resources().values().stream()
                    .filter(resource ->
                            kinds.admits(resource.kind()) && resource.verbs().contains("watch"))
                    .collect(Collectors.toMap(
                            ApiResource::kind, each -> new Ledger.Entry(each.preferredVersion(), false)));
            if (!isClosed) {
                copies.on(name, (key, copy) -> copy.seen() == null).toList().forEach(copies::forgetIfAbsent);
                watches.follow(contact.server(), contact.catalog(), served);
                edgeStates.markConnected(name);
                report(served.keySet().stream()
                        .flatMap(kind -> edgeStates.get(name).watched(kind).stream())
                        .map(EdgeState.Watched::listing)
                        .flatMap(listing -> Optional.ofNullable(listing.problem()).stream())
                        .map(Problem::message)
                        .sorted()
                        .findFirst()
                        .or(() -> kinds.missingFrom(served.keySet()).stream()
                                .findFirst()
                                .map(word -> "it has no kind " + word))
                        .orElse(""));
            }
        }

        private synchronized void end(KameletEdgeConnection connection, @Nullable Throwable failure) {
            if (failure != null && !isClosed) {
                watches.stopAll();
                connection.doubt();
                report(ClientExceptions.describe(failure));
                failListings(CacheSyncState.failed(ProblemReason.UNREACHABLE, ClientExceptions.describe(failure)));
                if (!hasAgent) { // A pull edge is never dialled, so it does not count as lost.
                    EdgeHealth lost = new EdgeHealth(
                            EdgeHealth.State.DOWN,
                            ProblemReason.UNREACHABLE.word(),
                            ClientExceptions.describe(failure));
                    edgeStates.markLost(name, lost);
                }
            }
            isBusy = false;
        }

        /** Each kind then counts as out of sight until the edge has listed it again. */
        private void failListings(CacheSyncState failure) {
            edgeStates.failListings(name, failure);
        }

        private void report(String cause) {
            if (!cause.isEmpty() && !cause.equals(trouble)) {
                LOG.warn("edge-source misses changes on {} for now: {}", name, MessageText.oneLine(cause));
            }
            trouble = cause;
        }

        synchronized void close() {
            isClosed = true;
            watches.stopAll();
        }
    }
}
