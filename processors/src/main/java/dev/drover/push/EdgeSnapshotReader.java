package dev.drover.push;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.EdgeConfigurationException;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.state.CacheSyncState;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads one push edge once into the caches, for a command that only reads. It takes the steps of probe.yaml, without
 * the write of the ledger and without retries: an edge that fails a step is down from then on. Each call blocks.
 */
public final class EdgeSnapshotReader {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration LIST_TIMEOUT = Duration.ofMinutes(1);

    private final String edge;
    private final HubQueries hub;
    private final EdgeStateIndex edgeStates;
    private final EdgeReconcilers reconcilers;
    private final EdgeReconciler reconciler;
    private final EdgeWriter writer;
    private final Map<String, RequestOutcome> namespaces = new ConcurrentHashMap<>();

    /** What the edge really serves. A plan adds the kinds of CRDs that are on their way to the cached discovery. */
    private ApiDiscovery served = ApiDiscovery.EMPTY;

    public EdgeSnapshotReader(
            HubQueries hub,
            EdgeStateIndex edgeStates,
            RestoreGuard restoreGuard,
            EdgeReconcilers reconcilers,
            String edge) {
        this.edge = edge;
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.reconcilers = reconcilers;
        this.reconciler = reconcilers.open(edge);
        this.writer = new PushWriter(hub, edgeStates, restoreGuard, reconcilers);
    }

    /** Reads the edge's ledger, identity and discovery. The function gives a Secret's data, if the Secret exists. */
    public void connect(Function<ObjectKey, Optional<Map<String, String>>> secrets) {
        unlessDown(() -> {
            EdgeClusterSpec spec = hub.edge(edge).orElseThrow();
            reconciler.connect(spec, secrets.apply(spec.secret()).orElse(null));
            reconciler.ledger().read(REQUEST_TIMEOUT).join();
            reconciler.discover().join();
            reconciler.ledger().searchForCopies(edgeStates.get(edge)).join();
            served = edgeStates.get(edge).discovery();
        });
    }

    /** Lists the edge's copies. Call it once every edge is connected, since only then can a duplicate be told. */
    public void list() {
        unlessDown(() -> {
            reconcilers.refuseDuplicate(edge);
            reconciler.ledger().load().join();
            listKinds(reconciler.watches(), reconciler.ledger().kinds());
            edgeStates.markConnected(edge);
        });
    }

    private void listKinds(EdgeWatches watches, Map<Kind, Ledger.Entry> kinds) {
        CompletableFuture<Void> listed = new CompletableFuture<>();
        Predicate<Kind> isPending =
                kind -> watches.syncState(kind).orElse(CacheSyncState.PENDING).isPending();
        Runnable check = () -> {
            if (kinds.keySet().stream().noneMatch(isPending)) {
                listed.complete(null);
            }
        };
        Consumer<ChangeEvent> subscriber = event -> {
            if (event instanceof ChangeEvent.OfEdgeKind kind
                    && kind.key().edge().equals(edge)) {
                check.run();
            }
        };
        edgeStates.changes().subscribe(subscriber);
        try {
            watches.sync(reconciler.connection().server(), served, kinds);
            check.run();
            listed.orTimeout(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        } finally {
            watches.stopAll();
            edgeStates.changes().unsubscribe(subscriber);
        }
    }

    /** If the edge has lost its ledger, takes from the hub which Jobs may have run. Placement must be complete. */
    public void rebuildLostJobRuns() {
        reconciler.ledger().jobs().rebuildLostRuns();
    }

    /** Reads the object that has a copy's name. No request is sent if the edge lacks its kind or Namespace. */
    public RequestOutcome inspect(ObjectKey key) {
        if (served.find(key.kind()).isEmpty() || (key.isNamespaced() && lacksNamespace(key))) {
            return new RequestOutcome.Absent();
        }
        return read(key, new Action.Get());
    }

    private boolean lacksNamespace(ObjectKey key) {
        return namespaces.computeIfAbsent(key.namespace(), name -> inspect(ObjectKey.ofNamespace(name)))
                instanceof RequestOutcome.Absent;
    }

    public RequestOutcome listContents(ObjectKey container) {
        return read(container, new Action.ListContents());
    }

    /** Sends a request that changes nothing. */
    public RequestOutcome read(ObjectKey key, Action.Call call) {
        RequestOutcome outcome = writer.perform(new CopyKey(edge, key), call, Optional.empty(), REQUEST_TIMEOUT)
                .join();
        if (outcome instanceof RequestOutcome.NoResponse unanswered) {
            edgeStates.markLost(edge, unreachable(unanswered.problem().message()));
        }
        return outcome;
    }

    private void unlessDown(Runnable step) {
        try {
            if (!edgeStates.isDown(edge)) {
                step.run();
            }
        } catch (EdgeConfigurationException e) {
            edgeStates.markLost(edge, e.health());
        } catch (CompletionException | DroverException e) {
            edgeStates.markLost(edge, unreachable(MessageText.oneLine(ClientExceptions.describe(e))));
        }
    }

    private static EdgeHealth unreachable(String message) {
        return new EdgeHealth(EdgeHealth.State.DOWN, ProblemReason.UNREACHABLE.text(), message);
    }
}
