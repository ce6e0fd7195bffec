package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.AgentAccount.Token;
import dev.drover.core.Ownership;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.util.Optional;

/** Manages a gateway agent's token, in its Secret on the hub. Replacing or deleting the Secret revokes the token. */
public record GatewayAccountClient(BlockingKubeClient hub, GatewayAccount account) {
    public GatewayAccountClient(BlockingKubeClient hub, String edge) {
        this(hub, new GatewayAccount(edge));
    }

    public void requireNoUnmanagedObject() {
        if (hub.find(account.path()).filter(found -> !isOwn(found)).isPresent()) {
            throw AgentAccount.unmanaged(account.key());
        }
    }

    /** Returns the stored token, or stores a new one if that one is to be rotated or cannot work any more. */
    public Token token(String edgeUid, boolean rotate) {
        Optional<ObjectNode> found = hub.find(account.path());
        Optional<String> stored = found.flatMap(secret -> GatewayAccount.tokenIn(secret, edgeUid));
        if (stored.isPresent() && !rotate) {
            return new Token(stored.get(), false);
        }
        String token = AgentToken.generate();
        ObjectNode secret = account.secret(edgeUid, token);
        ApiResponse response;
        if (stored.isPresent()) {
            // One conditional write, so that the old token works until the new one does, and no rotation is lost.
            secret.withObjectProperty("metadata")
                    .set("resourceVersion", found.orElseThrow().at("/metadata/resourceVersion"));
            response = hub.send(ApiRequest.mergePatch(account.path(), secret));
        } else {
            // The garbage collector may be about to delete the Secret of an earlier EdgeCluster, so it is not reused.
            found.ifPresent(stale -> hub.delete(account.path()));
            String secrets = ApiPaths.collection("v1", "secrets", Ownership.SYSTEM_NAMESPACE);
            response = hub.send(ApiRequest.create(secrets, secret));
        }
        if (!response.isOk()) {
            throw hub.failure(response, secret);
        }
        return new Token(token, found.isPresent());
    }

    public void revoke() {
        if (hub.find(account.path()).filter(this::isOwn).isPresent()) {
            hub.delete(account.path());
        }
    }

    private boolean isOwn(JsonNode secret) {
        return AgentAccount.ownerUid(secret, account.edge()).isPresent();
    }
}
