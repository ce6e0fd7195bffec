package dev.drover.edge;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.edge.watch.EdgeLocalWatch;
import dev.drover.edge.watch.EdgeWatches;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.state.ChangeEvent;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Probes one edge, and keeps its discovery, watches and health in {@link EdgeStateIndex} up to date. The steps of
 * probe.yaml call it, and the {@code edges} queue runs one exchange for an edge at a time. Deliveries call {@link
 * #requestKind}, {@link #rediscoverUnlessServed}, {@link #invalidateDiscovery} and the accessors from their own
 * threads.
 */
public final class EdgeReconciler {
    /** A kubeconfig Secret, and its revision in the hub's cache. That is empty if Drover may not watch Secrets. */
    record SecretRevision(ObjectKey key, Optional<String> revision) {}

    private final String edge;
    private final EdgeConnection connection;
    private final EdgeLedger ledger;
    private final EdgeWatches watches;
    private final EdgeLocalWatch localWatch;
    private final EdgeHealthTracker healthTracker;
    private final EdgeStateIndex edgeStates;
    private final HubFacts hubFacts;

    private @Nullable SecretRevision secretInUse;
    private volatile boolean isDiscoveryStale = true;

    public EdgeReconciler(
            EdgeConnection connection,
            EdgeLedger ledger,
            EdgeWatches watches,
            EdgeLocalWatch localWatch,
            EdgeHealthTracker healthTracker,
            EdgeStateIndex edgeStates,
            HubFacts hubFacts) {
        this.edge = connection.edge();
        this.connection = connection;
        this.ledger = ledger;
        this.watches = watches;
        this.localWatch = localWatch;
        this.healthTracker = healthTracker;
        this.edgeStates = edgeStates;
        this.hubFacts = hubFacts;
    }

    public EdgeConnection connection() {
        return connection;
    }

    public EdgeLedger ledger() {
        return ledger;
    }

    public EdgeWatches watches() {
        return watches;
    }

    /** Where Drover may not watch Secrets, only a failed probe suggests that the Secret has changed. */
    boolean mustRead(SecretRevision secret) {
        boolean isFailing = !state().isConnected() && hubFacts.reachedSince().isPresent();
        return !connection.hasClient()
                || !secret.equals(secretInUse)
                || (isFailing && secret.revision().isEmpty());
    }

    /** Takes the credentials from the Secret's data, which is null if the Secret does not exist. */
    void connect(SecretRevision secret, @Nullable Map<String, String> data) {
        connection.useSecret(secret.key(), data, this::markDisconnected);
        secretInUse = secret;
    }

    /** Connects for a command, which reads the Secret only once. */
    public void connect(EdgeClusterSpec spec, @Nullable Map<String, String> secretData) {
        connection.setLabels(spec.labels());
        connect(new SecretRevision(spec.secret(), Optional.empty()), secretData);
    }

    /** Reads the ledger, which shows that the server, its storage and the credentials all work. */
    CompletableFuture<Void> probe() {
        CompletableFuture<Void> read =
                ledger.read(healthTracker.timeout()).thenAccept(hasChanged -> isDiscoveryStale |= hasChanged);
        boolean isCheckDue = healthTracker.countProbe();
        isDiscoveryStale |= isCheckDue && ledger.hasSearchFailures();
        return isCheckDue ? read.thenCompose(done -> checkVersion()) : read;
    }

    /** Notices the upgrade of a control plane with several servers, which fails no probe and breaks no watch. */
    private CompletableFuture<Void> checkVersion() {
        return readVersion().thenAccept(response -> {
            isDiscoveryStale |= response.isOk()
                    && !response.json().path("gitVersion").asText().equals(state().version());
        });
    }

    private CompletableFuture<ApiResponse> readVersion() {
        return connection.server().get("/version", healthTracker.timeout());
    }

    public void invalidateDiscovery() {
        isDiscoveryStale = true;
    }

    boolean isDiscoveryDue() {
        ApiDiscovery discovery = state().discovery();
        return isDiscoveryStale
                || !state().isConnected()
                || watches.isAnyBroken()
                || ledger.kinds().keySet().stream().map(Kind::group).anyMatch(discovery.failedGroups()::contains)
                || ledger.pendingKinds().isAnyUnserved(discovery);
    }

    /**
     * Reads the cluster's identity, its version and the kinds that it serves. Returns the kinds that copies are waiting
     * for and whose discovery has changed.
     */
    public CompletableFuture<List<ChangeEvent.EdgeKind>> discover() {
        isDiscoveryStale = false;
        CompletableFuture<ApiResponse> version = readVersion();
        CompletableFuture<ApiDiscovery> discovered =
                connection.discover(connection.server(), healthTracker.timeout(), ledger::resetIfOtherCluster);
        return discovered.thenCombine(version, (discovery, response) -> {
            ApiDiscovery before = state().discovery();
            String gitVersion = response.orThrow().path("gitVersion").asText();
            edgeStates.recordDiscovery(edge, discovery, gitVersion);
            return ledger.pendingKinds().current().keySet().stream()
                    .filter(kind -> !before.find(kind).equals(discovery.find(kind)))
                    .map(kind -> new ChangeEvent.EdgeKind(edge, kind))
                    .toList();
        });
    }

    /** Makes the next probe run discovery if the last discovery lacks a kind, which the edge may have gained since. */
    void rediscoverUnlessServed(Kind kind, String version) {
        if (!state().discovery().serves(kind, version)) {
            invalidateDiscovery();
        }
    }

    /** Asks for a kind to be added to the ledger and watched. Returns whether the next probe has new work to do. */
    boolean requestKind(Kind kind, Ledger.Entry entry) {
        Predicate<EdgeState.Watched> isWorking = watch ->
                watch.version().equals(entry.version()) && watch.syncState().problem() == null;
        boolean isWatched = state().discovery().serves(kind, entry.version())
                && state().watched(kind).filter(isWorking).isPresent();
        return !isWatched && ledger.pendingKinds().add(kind, entry);
    }

    /** Watches each kind in the ledger. The edge is Ready once each kind has been listed, or has failed to be. */
    void syncWatches() {
        // Counted only at this last step: an edge that answers the probe and fails a later step is of no use.
        healthTracker.recordSuccess();
        Map<Kind, Ledger.Entry> recorded = ledger.kinds();
        watches.sync(connection.server(), state().discovery(), recorded);
        // A kind that never got into the ledger has no copy on the edge, and matters only while a copy waits for it.
        Set<Kind> pending = ledger.pendingKinds().current().keySet();
        edgeStates.retainKinds(edge, kind -> recorded.containsKey(kind) || pending.contains(kind));
        edgeStates.markWatching(edge, ledger.unsearchedKinds());
    }

    void syncLocalWatch() {
        localWatch.sync(connection.server(), state().discovery());
    }

    /** Stops the watches, which would not notice a frozen server, and updates the edge's health. */
    void recordProbeFailure(Throwable failure) {
        Throwable cause = ClientExceptions.unwrap(failure);
        int code = ClientExceptions.code(cause);
        if (code == 429 && state().isConnected() && !watches.isAnyBroken() && healthTracker.tolerateThrottling()) {
            invalidateDiscovery();
            return; // The watches work, and a new list would add to the edge's load.
        }
        markDisconnected();
        String reason =
                switch (code) {
                    case 401 -> "Unauthorized";
                    case 403 -> "Forbidden";
                    default -> "Unreachable";
                };
        EdgeHealth health = cause instanceof EdgeConfigurationException misconfigured
                ? misconfigured.health()
                : healthTracker.afterFailure(
                        state().health(), reason, ClientExceptions.describe(cause), hubFacts.reachedSince());
        edgeStates.recordHealth(edge, health);
        edgeStates.discountHubOutage(edge, hubFacts.reachedSince());
    }

    Duration nextProbeDelay() {
        return healthTracker.nextProbeDelay(state().health());
    }

    /** Stops the watches, and fails the removals that wait for the ledger. The client stays open. */
    void markDisconnected() {
        edgeStates.markDisconnected(edge);
        ledger.epochRequests().fail(new DroverException("the edge does not answer"));
        watches.stopAll();
        localWatch.stop();
    }

    private EdgeState state() {
        return edgeStates.get(edge);
    }
}
