package dev.drover.push;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.Action.Need;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.RequestOutcome.PrerequisiteMissing;
import dev.drover.edge.EdgeReconciler;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.kube.http.KubeClient;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeState.Watched;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Sends the requests of deliver.yaml to each edge's own API server. Deliveries call it from any thread. */
public final class PushWriter implements EdgeWriter {
    /** Edges take their copies in much the same order, so only the latest bodies are worth keeping. */
    private static final int BODY_CHARACTERS = 4 << 20;

    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final RestoreGuard restoreGuard;
    private final EdgeReconcilers reconcilers;
    private final ImpersonationCheck impersonation = new ImpersonationCheck();
    private final EdgeSchemaReader schemas = new EdgeSchemaReader();
    private final Cache<DesiredState.Put, ApplyBody> bodies = Caffeine.newBuilder()
            .weakKeys()
            .maximumWeight(BODY_CHARACTERS)
            .<DesiredState.Put, ApplyBody>weigher((put, body) -> body.rest().length())
            .executor(Runnable::run)
            .build();

    public PushWriter(
            HubQueries hub, EdgeStateQueries edgeStates, RestoreGuard restoreGuard, EdgeReconcilers reconcilers) {
        this.hub = hub;
        this.edgeStates = edgeStates;
        this.restoreGuard = restoreGuard;
        this.reconcilers = reconcilers;
    }

    @Override
    public CompletableFuture<RequestOutcome> perform(
            CopyKey copy, Action.Call call, Optional<String> user, Duration timeout) {
        ObjectKey key = copy.object();
        EdgeState state = edgeStates.get(copy.edge());
        EdgeReconciler reconciler = reconcilers.find(copy.edge()).orElse(null);
        ApiResource resource = state.discovery().find(key.kind()).orElse(null);
        if (reconciler == null || resource == null || !state.isConnected()) {
            return completedFuture(new RequestOutcome.Stale());
        }
        if (call instanceof Action.ReadSchema read) {
            return schemas.read(reconciler.connection().server(), key.kind(), read, timeout);
        }
        String version = state.watched(key.kind()).map(Watched::version).orElseGet(resource::preferredVersion);
        KubeClient server = reconciler.connection().server();
        EdgeRequests requests = new EdgeRequests(server, hub.id(), restoreGuard.value(), user, timeout, this::body);
        Supplier<CompletableFuture<RequestOutcome>> send = () -> requests.perform(resource, version, key, call);
        return user.map(team -> impersonation
                        .refusal(server, team, timeout)
                        .thenCompose(refusal ->
                                refusal.map(CompletableFuture::completedFuture).orElseGet(send)))
                .orElseGet(send)
                .thenApply(outcome -> {
                    if (outcome instanceof PrerequisiteMissing missing && missing.need() == Need.KIND) {
                        reconciler.invalidateDiscovery();
                    }
                    return outcome;
                });
    }

    @Override
    public CompletableFuture<Void> awaitCounterInLedger(String edge) {
        return reconcilers
                .find(edge)
                .map(reconciler -> reconciler.ledger().awaitEpoch(restoreGuard.value()))
                .orElseGet(() -> failedFuture(new DroverException("the edge is not connected")));
    }

    private ApplyBody body(DesiredState.Put put, long epoch) {
        ApplyBody body = bodies.getIfPresent(put);
        if (body == null || body.epoch() != epoch) {
            body = ApplyBody.of(put, epoch);
            bodies.put(put, body);
        }
        return body;
    }
}
