package dev.drover.edge;

import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.MatchResult;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.ledger.Ledger;
import dev.drover.placement.PlacementIndex;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The link to each edge that has an EdgeCluster. */
public final class EdgeConnections implements AutoCloseable {
    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final EdgeLocalCache edgeLocalCache;
    private final RestoreGuard restoreGuard;
    private final WriteFreeze writeFreeze;
    private final Ticker ticker;
    private final HubFacts hubFacts;
    private final KubeClientFactory clients;
    private final Map<String, CredentialCommand> commands;
    private final Duration unreachableAfter;
    private final Map<String, EdgeConnection> links = new ConcurrentHashMap<>();
    private final ValueInterner interner = new ValueInterner();

    public EdgeConnections(
            HubQueries hub,
            PlacementIndex placements,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            EdgeLocalCache edgeLocalCache,
            RestoreGuard restoreGuard,
            WriteFreeze writeFreeze,
            Ticker ticker,
            HubFacts hubFacts,
            KubeClientFactory clients,
            Map<String, CredentialCommand> commands,
            Duration unreachableAfter) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.edgeLocalCache = edgeLocalCache;
        this.restoreGuard = restoreGuard;
        this.writeFreeze = writeFreeze;
        this.ticker = ticker;
        this.hubFacts = hubFacts;
        this.clients = clients;
        this.commands = commands;
        this.unreachableAfter = unreachableAfter;
    }

    public EdgeConnection open(String edge) {
        return links.computeIfAbsent(
                edge,
                name -> new EdgeConnection(
                        this,
                        hub,
                        placements,
                        copies,
                        edgeStates,
                        jobRuns,
                        edgeLocalCache,
                        restoreGuard,
                        writeFreeze,
                        ticker,
                        name,
                        new EdgeHealthTracker(ticker, unreachableAfter),
                        new EdgeWatches(hub, copies, edgeStates, jobRuns, restoreGuard, name, interner)));
    }

    /** Ends the link to an edge, and says whether there was one. It touches nothing on the edge. */
    public boolean forget(String edge) {
        Optional<EdgeConnection> link = Optional.ofNullable(links.remove(edge));
        link.ifPresent(EdgeConnection::disconnect);
        return link.isPresent();
    }

    /** Asks for the kind of a copy to be noted and watched, and says whether that is a new request. */
    public boolean need(CopyKey copy, DesiredState.Put put) {
        return find(copy.edge())
                .filter(connection ->
                        connection.need(copy.object().kind(), new Ledger.Entry(put.version(), put.isCustom())))
                .isPresent();
    }

    public Optional<EdgeConnection> find(String edge) {
        return Optional.ofNullable(links.get(edge));
    }

    /** Two names for one cluster would each withdraw what the other delivers. */
    void refuseDuplicate(EdgeConnection connection, String servedBy) {
        if (connection.identity().equals(hubFacts.identity())) {
            throw new EdgeConfigurationException("Duplicate", "its kubeconfig points at the hub itself");
        }
        if (servedBy.isEmpty() || servedBy.equals(connection.name())) {
            return;
        }
        MatchResult other = hubFacts.hasEdge(servedBy);
        boolean hasMoved = find(servedBy)
                .map(EdgeConnection::identity)
                .filter(theirs -> !theirs.isEmpty() && !theirs.equals(connection.identity()))
                .isPresent();
        if (other == MatchResult.YES && !hasMoved) {
            throw new EdgeConfigurationException(
                    "Duplicate", "EdgeCluster " + servedBy + " already serves this cluster");
        }
        if (other == MatchResult.UNKNOWN) {
            throw new DroverException("the ledger names another EdgeCluster, and the hub's are not all listed yet");
        }
    }

    public ValueInterner commons() {
        return interner;
    }

    HubFacts sponsor() {
        return hubFacts;
    }

    EdgeClientProvider credentials(String edge, Runnable beforeClosing) {
        return new EdgeClientProvider(edge, clients, commands, hub, beforeClosing);
    }

    @Override
    public void close() {
        links.values().forEach(EdgeConnection::disconnect);
    }
}
