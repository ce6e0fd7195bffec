package dev.drover.gateway.access;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/**
 * Checks agents' tokens against the hub's cache. A refusal makes an agent stop repairing its edge, so the hub itself
 * must confirm each one. Any thread may call it, and no call blocks.
 */
public final class AgentAuthenticator {
    public enum Verdict {
        ACCEPTED,
        REFUSED,
        /** The token cannot be checked now, or the cache does not show it yet. */
        UNKNOWN
    }

    /** How many refusals are confirmed at once, so that strangers cannot load the hub through the gateway. */
    public static final int MAX_LIVE_READS = 4;

    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final HubQueries cache;
    private final HubAccess hub;
    private final Semaphore liveReads = new Semaphore(MAX_LIVE_READS);

    public AgentAuthenticator(HubQueries cache, HubAccess hub) {
        this.cache = cache;
        this.hub = hub;
    }

    /** Whether the hub answers, and the cache has all of its EdgeClusters and Secrets. */
    public boolean canCheck() {
        return hub.isReached().getAsBoolean()
                && cache.syncState(Kind.EDGE).isComplete()
                && cache.syncState(Kind.SECRET).isComplete();
    }

    /** The result never fails. */
    public CompletableFuture<Verdict> check(String edge, String tokenHash) {
        if (!canCheck()) {
            return completedFuture(Verdict.UNKNOWN);
        }
        if (isAcceptedInCache(edge, tokenHash)) {
            return completedFuture(Verdict.ACCEPTED);
        }
        if (!liveReads.tryAcquire()) {
            return completedFuture(Verdict.UNKNOWN);
        }
        return isAcceptedOnHub(edge, tokenHash).handle((isAccepted, failure) -> {
            liveReads.release();
            return failure == null && !isAccepted ? Verdict.REFUSED : Verdict.UNKNOWN;
        });
    }

    public boolean isAcceptedInCache(String edge, String tokenHash) {
        return GatewayAccount.accepts(
                cached(ObjectKey.ofEdge(edge)), cached(new GatewayAccount(edge).key()), tokenHash);
    }

    private JsonNode cached(ObjectKey key) {
        return cache.get(key).<JsonNode>map(object -> object.content().tree()).orElse(MissingNode.getInstance());
    }

    private CompletableFuture<Boolean> isAcceptedOnHub(String edge, String tokenHash) {
        GatewayAccount account = new GatewayAccount(edge);
        ApiRequest edgeCluster = ApiRequest.get(ApiPaths.object("drover.dev/v1alpha1", "edgeclusters", "", edge));
        return read(edgeCluster, ObjectKey.ofEdge(edge))
                .thenCompose(found -> read(ApiRequest.get(account.path()).forMetadata(), account.key())
                        .thenApply(secret -> GatewayAccount.accepts(found, secret, tokenHash)));
    }

    /** Fails unless the hub returns the object, or says that this very object does not exist. */
    private CompletableFuture<JsonNode> read(ApiRequest request, ObjectKey key) {
        return hub.send(request.withTimeout(TIMEOUT))
                .thenApply(response -> response.isAbsent(key) ? MissingNode.getInstance() : response.orThrow());
    }
}
