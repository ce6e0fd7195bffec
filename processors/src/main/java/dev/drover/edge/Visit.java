package dev.drover.edge;

import dev.drover.kube.Failures;
import dev.drover.kube.Ledger;
import dev.drover.model.Catalog;
import dev.drover.model.CopyKey;
import dev.drover.model.DroverException;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Reason;
import dev.drover.model.Text;
import dev.drover.plan.Action;
import dev.drover.plan.Outcome;
import dev.drover.store.EdgeState;
import dev.drover.store.Event;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One look at one edge, for a command: the steps of the edges route, without the ledger's write and with no second
 * try. Each call waits for its answers. An edge that fails one is down from then on.
 */
public final class Visit {
    private static final Duration ANSWER = Duration.ofSeconds(10);
    private static final Duration LISTING = Duration.ofMinutes(1);

    private final Store store;
    private final Links links;
    private final Link link;
    private final EdgeWriter calls;
    private final Map<String, Outcome> namespaces = new ConcurrentHashMap<>();

    /** What the edge really serves. The store's catalog may come to have the kinds of CRDs that are on their way. */
    private Catalog served = Catalog.EMPTY;

    public Visit(Store store, Links links, String edge) {
        this.store = store;
        this.links = links;
        this.link = links.open(edge);
        this.calls = new PushWriter(store, links);
    }

    /** Learns which cluster the edge is, and what it serves. The function gives a Secret's data, if there is one. */
    public void connect(Function<ObjectKey, Optional<Map<String, String>>> secrets) {
        attempt(() -> {
            ObjectKey secret = store.hub().edge(link.name()).orElseThrow().secret();
            link.connect(secret, secrets.apply(secret).orElse(null));
            link.books().read(link.server(), ANSWER).join();
            link.discover().join();
            link.searchForCopies().join();
            served = state().catalog();
        });
    }

    /** Lists the edge's copies. Only once every edge is connected can it be told whether this one is a duplicate. */
    public void list() {
        attempt(() -> {
            link.loadLedger().join();
            listKinds();
            store.edges().update(link.name(), state -> state.connected(true).with(Health.READY));
        });
    }

    private void listKinds() {
        Map<Kind, Ledger.Entry> kinds = link.books().kinds();
        CompletableFuture<Void> listed = new CompletableFuture<>();
        Runnable check = () -> {
            if (kinds.keySet().stream().allMatch(this::isListed)) {
                listed.complete(null);
            }
        };
        Consumer<Event> subscriber = event -> {
            if (event instanceof Event.OfEdgeKind kind && kind.key().edge().equals(link.name())) {
                check.run();
            }
        };
        EdgeWatches watches = new EdgeWatches(store, link.name(), links.commons());
        store.edgeFeed().subscribe(subscriber);
        try {
            watches.follow(link.server(), served, kinds);
            check.run();
            listed.orTimeout(LISTING.toSeconds(), TimeUnit.SECONDS).join();
        } finally {
            watches.stopAll();
            store.edgeFeed().unsubscribe(subscriber);
        }
    }

    private boolean isListed(Kind kind) {
        return state().watched(kind).filter(each -> !each.listing().isPending()).isPresent();
    }

    /** If the edge has lost its ledger, takes from the hub which Jobs may have run. The policies must have chosen. */
    public void presumeLostJobs() {
        link.books().jobs().presumeLost();
    }

    /** Reads the object that has a copy's name. That takes no request where its kind or Namespace is missing. */
    public Outcome inspect(ObjectKey key) {
        if (served.find(key.kind()).isEmpty() || (key.isNamespaced() && lacksNamespace(key))) {
            return new Outcome.Absent();
        }
        return read(key, new Action.Inspect());
    }

    private boolean lacksNamespace(ObjectKey key) {
        return namespaces.computeIfAbsent(key.namespace(), name -> inspect(ObjectKey.ofNamespace(name)))
                instanceof Outcome.Absent;
    }

    public Outcome survey(ObjectKey container) {
        return read(container, new Action.Survey());
    }

    /** Makes a call that changes nothing. */
    public Outcome read(ObjectKey key, Action.Call call) {
        Outcome outcome =
                calls.perform(new CopyKey(link.name(), key), call, ANSWER).join();
        if (outcome instanceof Outcome.Unanswered unanswered) {
            lose(new Health(
                    Health.State.DOWN,
                    Reason.UNREACHABLE.word(),
                    unanswered.problem().message()));
        }
        return outcome;
    }

    private void attempt(Runnable step) {
        try {
            if (!state().health().is(Health.State.DOWN)) {
                step.run();
            }
        } catch (Unusable e) {
            lose(e.health());
        } catch (CompletionException | DroverException e) {
            lose(new Health(Health.State.DOWN, Reason.UNREACHABLE.word(), Text.oneLine(Failures.describe(e))));
        }
    }

    private void lose(Health health) {
        store.edges().update(link.name(), state -> state.connected(false).with(health));
    }

    private EdgeState state() {
        return store.edges().get(link.name());
    }
}
