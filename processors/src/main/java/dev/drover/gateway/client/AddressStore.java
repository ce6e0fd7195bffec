package dev.drover.gateway.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.pull.agent.OfflineMailboxStore;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Stores an agent's {@link KnownAddresses} in a Secret on its edge. It is a stored format. The label's value is no
 * edge's name, so the mailbox's own sweep passes the Secret by; the Secret is erased together with the mailbox.
 *
 * @param origin a hash of the kubeconfig's address and token. What was stored under another kubeconfig is ignored
 */
record AddressStore(KubeClient server, String edge, String origin) {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final String KEY = "addresses";

    private String name() {
        return OfflineMailboxStore.gatewayAddressSecret(edge);
    }

    private String path() {
        return ApiPaths.object("v1", "secrets", Ownership.SYSTEM_NAMESPACE, name());
    }

    /** Empty if nothing is stored for this kubeconfig, or it is damaged. Fails if the edge does not answer. */
    CompletableFuture<Optional<KnownAddresses>> read() {
        return server.get(path(), TIMEOUT)
                .thenApply(response -> response.ifFound()
                        .map(secret -> Base64.getDecoder()
                                .decode(secret.at("/data/" + KEY).asText()))
                        .map(bytes -> Json.tryParse(new String(bytes, UTF_8)))
                        .filter(json -> Json.text(json, "origin").equals(origin))
                        .flatMap(KnownAddresses::read));
    }

    CompletableFuture<Void> write(KnownAddresses addresses) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        ObjectNode metadata =
                secret.putObject("metadata").put("name", name()).put("namespace", Ownership.SYSTEM_NAMESPACE);
        metadata.putObject("labels").put(OfflineMailboxStore.LABEL, name());
        secret.putObject("data")
                .put(KEY, Json.base64(Json.write(addresses.toJson().put("origin", origin))));
        ApiRequest apply = ApiRequest.apply(path(), secret).forMetadata();
        return server.send(apply)
                .thenCompose(response -> Ledger.retryWithSystemNamespace(server, apply, response))
                .thenAccept(ApiResponse::orThrow);
    }
}
