package dev.drover.edge;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.edge.watch.EdgeLocalWatch;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The connection to one edge. The edges route takes it through its steps, one exchange at a time. */
public final class EdgeConnection {
    private final EdgeConnections connections;
    private final HubQueries hub;
    private final EdgeStateIndex edgeStates;
    private final String name;
    private final EdgeHealthTracker healthTracker;
    private final PendingWatches needs;
    private final EdgeWatches watches;
    private final EdgeLocalWatch originals;
    private final EdgeClientProvider clientProvider;
    private final EdgeLedger books;
    private volatile String identity = "";
    private volatile boolean isCatalogStale = true;

    EdgeConnection(
            EdgeConnections connections,
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            EdgeLocalCache edgeLocalCache,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            Ticker ticker,
            String name,
            EdgeHealthTracker healthTracker,
            EdgeWatches watches) {
        this.connections = connections;
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.name = name;
        this.healthTracker = healthTracker;
        this.needs = new PendingWatches(ticker);
        this.watches = watches;
        this.originals = new EdgeLocalWatch(hub, edgeLocalCache, name);
        this.clientProvider = connections.credentials(name, this::hangUp);
        this.books = new EdgeLedger(
                hub, placements, copies, edgeStates, jobRuns, restoreGuard, writeFreeze, connections.sponsor(), name);
    }

    public String name() {
        return name;
    }

    /** The Secret with the edge's kubeconfig, if that has not been read or may have changed. */
    public Optional<ObjectKey> secretToRead() {
        boolean isSuspect =
                !state().isConnected() && connections.sponsor().reachedSince().isPresent();
        return hub.edge(name).map(EdgeClusterSpec::secret).filter(secret -> clientProvider.mustRead(secret, isSuspect));
    }

    /** Takes the kubeconfig from a Secret's data, which is null if there is no such Secret. Dials nothing. */
    public void connect(ObjectKey secret, @Nullable Map<String, String> data) {
        clientProvider.use(secret, data);
    }

    /** Takes a client that an agent has made for its own edge. */
    public void connect(KubeClient server) {
        clientProvider.use(server);
    }

    /** The EdgeCluster that the edge's ledger names; empty if it has none. */
    public String servedBy() {
        return books.servedBy();
    }

    /** Reads the ledger, which shows that the server, its storage and the credentials all work. */
    public CompletableFuture<Void> probe() {
        CompletableFuture<Void> ledger =
                books.read(server(), healthTracker.timeout()).thenAccept(hasChanged -> isCatalogStale |= hasChanged);
        boolean isCheckDue = healthTracker.countProbe();
        isCatalogStale |= isCheckDue && books.hasSearchFailures();
        return isCheckDue ? ledger.thenCompose(read -> checkVersion()) : ledger;
    }

    /** A control plane of several servers is upgraded without a failed probe or a broken watch. */
    private CompletableFuture<Void> checkVersion() {
        return server().send(ApiRequest.get("/version").within(healthTracker.timeout()))
                .thenAccept(response -> {
                    isCatalogStale |= response.isOk()
                            && !response.json().path("gitVersion").asText().equals(state().version());
                });
    }

    public boolean isDiscoveryDue() {
        ApiDiscovery discovery = state().catalog();
        return isCatalogStale
                || !state().isConnected()
                || watches.isAnyBroken()
                || books.kinds().keySet().stream()
                        .anyMatch(kind -> discovery.failedGroups().contains(kind.group()))
                || needs.current().entrySet().stream().anyMatch(need -> !isServed(need, discovery));
    }

    /** Learns which cluster this is, its version, and what it serves. */
    public CompletableFuture<Void> discover() {
        isCatalogStale = false;
        KubeClient server = server();
        CompletableFuture<ApiResponse> version =
                server.send(ApiRequest.get("/version").within(healthTracker.timeout()));
        return server.identity(healthTracker.timeout())
                .thenAccept(uid -> {
                    identity = uid;
                    books.belongTo(uid);
                })
                .thenCompose(known -> DiscoveryClient.whole(server))
                .thenAcceptBoth(version, (discovery, response) -> {
                    ApiDiscovery before = state().catalog();
                    String gitVersion = response.orThrow().path("gitVersion").asText();
                    edgeStates.recordDiscovery(name, connections.commons().share(discovery), gitVersion);
                    needs.current().keySet().stream()
                            .filter(kind -> !before.find(kind).equals(discovery.find(kind)))
                            .forEach(kind -> edgeStates
                                    .changes()
                                    .publish(new ChangeEvent.OfEdgeKind(new ChangeEvent.EdgeKind(name, kind))));
                });
    }

    /** Finds the kinds that have copies, where the edge has no ledger to name them. It follows a discovery. */
    public CompletableFuture<Void> searchForCopies() {
        return books.searchForCopies(server(), state().catalog());
    }

    /** Takes the ledger's count and its runs of Jobs into the store, unless the edge is another EdgeCluster's. */
    public CompletableFuture<Void> loadLedger() {
        connections.refuseDuplicate(this, books.servedBy());
        return books.load(server());
    }

    /** Ends once the ledger has this count of the hub's. The next {@link #writeLedger} sees to that. */
    public CompletableFuture<Void> awaitCountInLedger(long count) {
        return books.countRequests().await(count);
    }

    /** Whether the ledger has lost its runs of Jobs, and waits for the hub to say which may have run. */
    public boolean hasLostJobs() {
        return books.jobs().areLost();
    }

    public EdgeLedger books() {
        return books;
    }

    /** Claims the ledger for this EdgeCluster, and notes in it each kind and each Job that is waiting for that. */
    public CompletableFuture<Void> writeLedger() {
        Map<Kind, Ledger.Entry> added = needs.current().entrySet().stream()
                .filter(need -> isServed(need, state().catalog()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return books.write(server(), added).handle((done, failure) -> {
            if (failure == null) {
                added.forEach(needs::met);
            } else if (books.servedBy().equals(name)) {
                added.forEach((kind, entry) -> watches.refuse(kind, entry, failure));
            } else {
                throw new CompletionException(failure);
            }
            return null;
        });
    }

    private static boolean isServed(Map.Entry<Kind, Ledger.Entry> need, ApiDiscovery discovery) {
        return discovery.serves(need.getKey(), need.getValue().version());
    }

    /** Watches each kind in the ledger. The edge is Ready once each has been listed, or has failed to be. */
    public void watch() {
        healthTracker.reached(); // Only now: an edge that answers the probe and fails a later step is of no use.
        Map<Kind, Ledger.Entry> noted = books.kinds();
        watches.follow(server(), state().catalog(), noted);
        // A kind that never got into the ledger has no copy there, and matters only while it is needed.
        Set<Kind> needed = needs.current().keySet();
        edgeStates.retainKinds(name, kind -> noted.containsKey(kind) || needed.contains(kind));
        edgeStates.markWatching(name, books.unsearchedKinds());
    }

    /** Watches the objects of the edge's own that a dialect asks to be shown, if one does. */
    public void watchOriginals() {
        originals.follow(server(), state().catalog());
    }

    /** Stops the watches, which would not notice a frozen server, and judges the edge's health. */
    public void lose(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (ClientExceptions.code(cause) == 429
                && state().isConnected()
                && !watches.isAnyBroken()
                && healthTracker.isMerelyThrottled()) {
            doubtCatalog();
            return; // Its watches work, and a new listing would add to its load.
        }
        pause();
        String reason =
                switch (ClientExceptions.code(cause)) {
                    case 401 -> "Unauthorized";
                    case 403 -> "Forbidden";
                    default -> "Unreachable";
                };
        EdgeHealth health = cause instanceof EdgeConfigurationException unusable
                ? unusable.health()
                : healthTracker.afterFailure(
                        state().health(),
                        reason,
                        ClientExceptions.describe(cause),
                        connections.sponsor().reachedSince());
        edgeStates.recordHealth(name, health);
        edgeStates.discount(name, connections.sponsor().reachedSince());
    }

    public Duration nextProbe() {
        return healthTracker.nextProbe(state().health());
    }

    /** Asks for a kind to be noted and watched. Says whether the edges route has anything new to do for that. */
    boolean need(Kind kind, Ledger.Entry entry) {
        boolean isInHand = state().catalog().serves(kind, entry.version())
                && state().watched(kind)
                        .filter(watched -> watched.version().equals(entry.version())
                                && watched.listing().problem() == null)
                        .isPresent();
        return !isInHand && needs.add(kind, entry);
    }

    public void doubtCatalog() {
        isCatalogStale = true;
    }

    /** The UID of the edge's kube-system Namespace; empty before it has been read. */
    public String identity() {
        return identity;
    }

    public KubeClient server() {
        return clientProvider.server();
    }

    private EdgeState state() {
        return edgeStates.get(name);
    }

    private void pause() {
        edgeStates.markDisconnected(name);
        books.countRequests().fail(new DroverException("the edge does not answer"));
        watches.stopAll();
        originals.stop();
    }

    /** The next connection may be to another cluster. */
    private void hangUp() {
        pause();
        identity = "";
    }

    void disconnect() {
        clientProvider.close();
    }
}
