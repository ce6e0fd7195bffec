package dev.drover.push;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.EdgeConfigurationException;
import dev.drover.edge.EdgeConnection;
import dev.drover.edge.EdgeConnections;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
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

/**
 * One look at one edge, for a command: the steps of the edges route, without the ledger's write and with no second
 * try. Each call waits for its answers. An edge that fails one is down from then on.
 */
public final class EdgeSnapshotReader {
    private static final Duration ANSWER = Duration.ofSeconds(10);
    private static final Duration LISTING = Duration.ofMinutes(1);

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final EdgeConnections connections;
    private final EdgeConnection connection;
    private final EdgeWriter calls;
    private final Map<String, RequestOutcome> namespaces = new ConcurrentHashMap<>();

    /** What the edge really serves. The store's catalog may come to have the kinds of CRDs that are on their way. */
    private ApiDiscovery served = ApiDiscovery.EMPTY;

    public EdgeSnapshotReader(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            EdgeConnections connections,
            String edge) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.connections = connections;
        this.connection = connections.open(edge);
        this.calls = new PushWriter(hub, edgeStates, restoreGuard, connections);
    }

    /** Learns which cluster the edge is, and what it serves. The function gives a Secret's data, if there is one. */
    public void connect(Function<ObjectKey, Optional<Map<String, String>>> secrets) {
        attempt(() -> {
            ObjectKey secret = hub.edge(connection.name()).orElseThrow().secret();
            connection.connect(secret, secrets.apply(secret).orElse(null));
            connection.books().read(connection.server(), ANSWER).join();
            connection.discover().join();
            connection.searchForCopies().join();
            served = state().catalog();
        });
    }

    /** Lists the edge's copies. Only once every edge is connected can it be told whether this one is a duplicate. */
    public void list() {
        attempt(() -> {
            connection.loadLedger().join();
            listKinds();
            edgeStates.markConnected(connection.name());
        });
    }

    private void listKinds() {
        Map<Kind, Ledger.Entry> kinds = connection.books().kinds();
        CompletableFuture<Void> listed = new CompletableFuture<>();
        Runnable check = () -> {
            if (kinds.keySet().stream().allMatch(this::isListed)) {
                listed.complete(null);
            }
        };
        Consumer<ChangeEvent> subscriber = event -> {
            if (event instanceof ChangeEvent.OfEdgeKind kind
                    && kind.key().edge().equals(connection.name())) {
                check.run();
            }
        };
        EdgeWatches watches = new EdgeWatches(
                hub, copies, edgeStates, jobRuns, restoreGuard, connection.name(), connections.commons());
        edgeStates.changes().subscribe(subscriber);
        try {
            watches.follow(connection.server(), served, kinds);
            check.run();
            listed.orTimeout(LISTING.toSeconds(), TimeUnit.SECONDS).join();
        } finally {
            watches.stopAll();
            edgeStates.changes().unsubscribe(subscriber);
        }
    }

    private boolean isListed(Kind kind) {
        return state().watched(kind).filter(each -> !each.listing().isPending()).isPresent();
    }

    /** If the edge has lost its ledger, takes from the hub which Jobs may have run. The policies must have chosen. */
    public void presumeLostJobs() {
        connection.books().jobs().presumeLost();
    }

    /** Reads the object that has a copy's name. That takes no request where its kind or Namespace is missing. */
    public RequestOutcome inspect(ObjectKey key) {
        if (served.find(key.kind()).isEmpty() || (key.isNamespaced() && lacksNamespace(key))) {
            return new RequestOutcome.Absent();
        }
        return read(key, new Action.Inspect());
    }

    private boolean lacksNamespace(ObjectKey key) {
        return namespaces.computeIfAbsent(key.namespace(), name -> inspect(ObjectKey.ofNamespace(name)))
                instanceof RequestOutcome.Absent;
    }

    public RequestOutcome survey(ObjectKey container) {
        return read(container, new Action.Survey());
    }

    /** Makes a call that changes nothing. */
    public RequestOutcome read(ObjectKey key, Action.Call call) {
        RequestOutcome outcome =
                calls.perform(new CopyKey(connection.name(), key), call, ANSWER).join();
        if (outcome instanceof RequestOutcome.Unanswered unanswered) {
            lose(new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    ProblemReason.UNREACHABLE.word(),
                    unanswered.problem().message()));
        }
        return outcome;
    }

    private void attempt(Runnable step) {
        try {
            if (!state().health().is(EdgeHealth.State.DOWN)) {
                step.run();
            }
        } catch (EdgeConfigurationException e) {
            lose(e.health());
        } catch (CompletionException | DroverException e) {
            lose(new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    ProblemReason.UNREACHABLE.word(),
                    MessageText.oneLine(ClientExceptions.describe(e))));
        }
    }

    private void lose(EdgeHealth health) {
        edgeStates.markLost(connection.name(), health);
    }

    private EdgeState state() {
        return edgeStates.get(connection.name());
    }
}
