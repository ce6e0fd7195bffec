package dev.drover.guest;

import dev.drover.edge.Commons;
import dev.drover.edge.EdgeWatches;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.model.Edge;
import dev.drover.model.Health;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.Text;
import dev.drover.store.EdgeState;
import dev.drover.store.HubStore;
import dev.drover.store.Listing;
import dev.drover.store.Store;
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
final class EdgeLookout implements Lookout {
    private static final Logger LOG = LoggerFactory.getLogger(EdgeLookout.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private final HubStore hub;
    private final Store store;
    private final KindFilter kinds;
    private final Outposts outposts;
    private final Commons commons = new Commons();
    private final Map<String, Post> posts = new HashMap<>();

    EdgeLookout(HubStore hub, Store store, KindFilter kinds, Outposts outposts) {
        this.hub = hub;
        this.store = store;
        this.kinds = kinds;
        this.outposts = outposts;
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
        outposts.forget(edge);
        store.edges().forget(edge);
        store.copies()
                .on(edge, (key, copy) -> true)
                .toList()
                .forEach(key -> store.copies().forgetIf(key, copy -> true));
    }

    @Override
    public synchronized void close() {
        posts.values().forEach(Post::close);
    }

    private final class Post {
        private final String name;
        private final EdgeWatches watches;
        private @Nullable ApiServer server;
        private String trouble = "";
        private boolean isPull;
        private long visitedAt = store.ticker().nanos() - PAUSE.toNanos();
        private boolean isBusy;
        private boolean isClosed;

        Post(String name) {
            this.name = name;
            this.watches = new EdgeWatches(store, name, commons);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The last stage takes every result.
        synchronized void visit(HubObject edgeCluster) {
            if (isBusy || isClosed || !store.ticker().hasPassed(PAUSE, visitedAt)) {
                return;
            }
            isBusy = true;
            visitedAt = store.ticker().nanos();
            isPull = Edge.of(edgeCluster).isPull();
            Outpost outpost = outposts.of(edgeCluster);
            outpost.contact(Edge.of(edgeCluster), TIMEOUT)
                    .thenCompose(contact -> contact.server().identity(TIMEOUT).thenRun(() -> follow(contact)))
                    .whenComplete((done, failure) -> end(outpost, failure));
        }

        private synchronized void follow(Outpost.Contact contact) {
            if (!contact.server().equals(server)) {
                watches.stopAll();
                server = contact.server();
            }
            Map<Kind, Ledger.Entry> served = contact.catalog().resources().values().stream()
                    .filter(resource ->
                            kinds.admits(resource.kind()) && resource.verbs().contains("watch"))
                    .collect(
                            Collectors.toMap(Resource::kind, each -> new Ledger.Entry(each.preferredVersion(), false)));
            if (!isClosed) {
                store.copies()
                        .on(name, (key, copy) -> copy.seen() == null)
                        .toList()
                        .forEach(key -> store.copies().forgetIf(key, copy -> copy.seen() == null));
                watches.follow(contact.server(), contact.catalog(), served);
                store.edges().update(name, state -> state.with(Health.READY).connected(true));
                report(served.keySet().stream()
                        .flatMap(kind -> store.edges().get(name).watched(kind).stream())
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

        private synchronized void end(Outpost outpost, @Nullable Throwable failure) {
            if (failure != null && !isClosed) {
                watches.stopAll();
                outpost.doubt();
                report(Failures.describe(failure));
                failListings(Listing.failed(Reason.UNREACHABLE, Failures.describe(failure)));
                if (!isPull) { // A pull edge is never dialled, so it does not count as lost.
                    Health lost = new Health(Health.State.DOWN, Reason.UNREACHABLE.word(), Failures.describe(failure));
                    store.edges().update(name, state -> state.with(lost).connected(false));
                }
            }
            isBusy = false;
        }

        /** Each kind then counts as out of sight until the edge has listed it again. */
        private void failListings(Listing failure) {
            store.edges().update(name, state -> {
                Map<Kind, EdgeState.Watched> failed = new HashMap<>(state.kinds());
                failed.replaceAll((kind, last) -> new EdgeState.Watched(last.version(), last.isCustom(), failure));
                return state.with(failed);
            });
        }

        private void report(String cause) {
            if (!cause.isEmpty() && !cause.equals(trouble)) {
                LOG.warn("edge-source misses changes on {} for now: {}", name, Text.oneLine(cause));
            }
            trouble = cause;
        }

        synchronized void close() {
            isClosed = true;
            watches.stopAll();
        }
    }
}
