package dev.drover.edge;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.Catalog;
import dev.drover.model.DroverException;
import dev.drover.model.Edge;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.UnsearchedKinds;
import dev.drover.store.EdgeState;
import dev.drover.store.Event;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The connection to one edge. The edges route takes it through its steps, one exchange at a time. */
public final class Link {
    private final Links links;
    private final Store store;
    private final String name;
    private final Pulse pulse;
    private final KindNeeds needs;
    private final EdgeWatches watches;
    private final OriginalWatch originals;
    private final Credentials credentials;
    private final Bookkeeper books;
    private volatile String identity = "";
    private volatile boolean isCatalogStale = true;

    Link(Links links, Store store, String name, Pulse pulse, EdgeWatches watches) {
        this.links = links;
        this.store = store;
        this.name = name;
        this.pulse = pulse;
        this.needs = new KindNeeds(store.ticker());
        this.watches = watches;
        this.originals = new OriginalWatch(store, name);
        this.credentials = links.credentials(name, this::hangUp);
        this.books = new Bookkeeper(store, links.sponsor(), name);
    }

    public String name() {
        return name;
    }

    /** The Secret with the edge's kubeconfig, if that has not been read or may have changed. */
    public Optional<ObjectKey> secretToRead() {
        boolean isSuspect =
                !state().isConnected() && links.sponsor().reachedSince().isPresent();
        return store.hub().edge(name).map(Edge::secret).filter(secret -> credentials.mustRead(secret, isSuspect));
    }

    /** Takes the kubeconfig from a Secret's data, which is null if there is no such Secret. Dials nothing. */
    public void connect(ObjectKey secret, @Nullable Map<String, String> data) {
        credentials.use(secret, data);
    }

    /** Takes a client that an agent has made for its own edge. */
    public void connect(ApiServer server) {
        credentials.use(server);
    }

    /** The EdgeCluster that the edge's ledger names; empty if it has none. */
    public String servedBy() {
        return books.servedBy();
    }

    /** Reads the ledger, which shows that the server, its storage and the credentials all work. */
    public CompletableFuture<Void> probe() {
        CompletableFuture<Void> ledger =
                books.read(server(), pulse.timeout()).thenAccept(hasChanged -> isCatalogStale |= hasChanged);
        boolean isCheckDue = pulse.countProbe();
        isCatalogStale |= isCheckDue && books.hasSearchFailures();
        return isCheckDue ? ledger.thenCompose(read -> checkVersion()) : ledger;
    }

    /** A control plane of several servers is upgraded without a failed probe or a broken watch. */
    private CompletableFuture<Void> checkVersion() {
        return server().send(Request.get("/version").within(pulse.timeout())).thenAccept(reply -> {
            isCatalogStale |=
                    reply.isOk() && !reply.json().path("gitVersion").asText().equals(state().version());
        });
    }

    public boolean isDiscoveryDue() {
        Catalog catalog = state().catalog();
        return isCatalogStale
                || !state().isConnected()
                || watches.isAnyBroken()
                || books.kinds().keySet().stream()
                        .anyMatch(kind -> catalog.failedGroups().contains(kind.group()))
                || needs.current().entrySet().stream().anyMatch(need -> !isServed(need, catalog));
    }

    /** Learns which cluster this is, its version, and what it serves. */
    public CompletableFuture<Void> discover() {
        isCatalogStale = false;
        ApiServer server = server();
        CompletableFuture<Reply> version = server.send(Request.get("/version").within(pulse.timeout()));
        return server.identity(pulse.timeout())
                .thenAccept(uid -> {
                    identity = uid;
                    books.belongTo(uid);
                })
                .thenCompose(known -> Discovery.whole(server))
                .thenAcceptBoth(version, (catalog, reply) -> {
                    Catalog before = state().catalog();
                    String gitVersion = reply.orThrow().path("gitVersion").asText();
                    store.edges()
                            .update(name, state -> state.with(links.commons().share(catalog), gitVersion));
                    needs.current().keySet().stream()
                            .filter(kind -> !before.find(kind).equals(catalog.find(kind)))
                            .forEach(kind ->
                                    store.edgeFeed().publish(new Event.OfEdgeKind(new Event.EdgeKind(name, kind))));
                });
    }

    /** Finds the kinds that have copies, where the edge has no ledger to name them. It follows a discovery. */
    public CompletableFuture<Void> searchForCopies() {
        return books.searchForCopies(server(), state().catalog());
    }

    /** Takes the ledger's count and its runs of Jobs into the store, unless the edge is another EdgeCluster's. */
    public CompletableFuture<Void> loadLedger() {
        links.refuseDuplicate(this, books.servedBy());
        return books.load(server());
    }

    /** Ends once the ledger has this count of the hub's. The next {@link #writeLedger} sees to that. */
    CompletableFuture<Void> awaitCountInLedger(long count) {
        return books.countRequests().await(count);
    }

    /** Whether the ledger has lost its runs of Jobs, and waits for the hub to say which may have run. */
    public boolean hasLostJobs() {
        return books.jobs().areLost();
    }

    Bookkeeper books() {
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

    private static boolean isServed(Map.Entry<Kind, Ledger.Entry> need, Catalog catalog) {
        return catalog.serves(need.getKey(), need.getValue().version());
    }

    /** Watches each kind in the ledger. The edge is Ready once each has been listed, or has failed to be. */
    public void watch() {
        pulse.reached(); // Only now: an edge that answers the probe and fails a later step is of no use.
        Map<Kind, Ledger.Entry> noted = books.kinds();
        watches.follow(server(), state().catalog(), noted);
        // A kind that never got into the ledger has no copy there, and matters only while it is needed.
        Set<Kind> needed = needs.current().keySet();
        store.edges().update(name, state -> state.retaining(kind -> noted.containsKey(kind) || needed.contains(kind)));
        UnsearchedKinds unsearched = books.unsearchedKinds();
        store.edges().update(name, state -> {
            boolean isListing = state.kinds().values().stream()
                    .anyMatch(kind -> kind.listing().isPending());
            // A group in which the search has found copies counts as unsearched until those have been listed.
            return (isListing ? state : state.with(Health.READY).with(unsearched)).connected(true);
        });
    }

    /** Watches the objects of the edge's own that a dialect asks to be shown, if one does. */
    public void watchOriginals() {
        originals.follow(server(), state().catalog());
    }

    /** Stops the watches, which would not notice a frozen server, and judges the edge's health. */
    public void lose(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (Failures.code(cause) == 429
                && state().isConnected()
                && !watches.isAnyBroken()
                && pulse.isMerelyThrottled()) {
            doubtCatalog();
            return; // Its watches work, and a new listing would add to its load.
        }
        pause();
        String reason =
                switch (Failures.code(cause)) {
                    case 401 -> "Unauthorized";
                    case 403 -> "Forbidden";
                    default -> "Unreachable";
                };
        Health health = cause instanceof Unusable unusable
                ? unusable.health()
                : pulse.afterFailure(
                        state().health(),
                        reason,
                        Failures.describe(cause),
                        links.sponsor().reachedSince());
        store.edges().update(name, state -> state.with(health));
        store.edges().discount(name, links.sponsor().reachedSince());
    }

    public Duration nextProbe() {
        return pulse.nextProbe(state().health());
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

    void doubtCatalog() {
        isCatalogStale = true;
    }

    /** The UID of the edge's kube-system Namespace; empty before it has been read. */
    public String identity() {
        return identity;
    }

    ApiServer server() {
        return credentials.server();
    }

    private EdgeState state() {
        return store.edges().get(name);
    }

    private void pause() {
        store.edges().update(name, state -> state.connected(false));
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
        credentials.close();
    }
}
