package dev.drover.gateway.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.HubAccess;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ClientExceptions;
import dev.drover.state.HubQueries;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the gateway's address in its ConfigMap on the hub, and writes only when that differs. It tells from the cached
 * resourceVersion alone whether the ConfigMap has changed. One timer calls it, and one request is under way at a time.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class AddressPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(AddressPublisher.class);

    private record Published(GatewayAddress address, String resourceVersion) {}

    private final HubAccess hub;
    private final AtomicBoolean isPublishing = new AtomicBoolean();
    private volatile Optional<Published> published = Optional.empty();
    private volatile boolean hasWarned;

    AddressPublisher(HubAccess hub) {
        this.hub = hub;
    }

    CompletableFuture<Void> publish(GatewayAddress address) {
        return hub.send(ApiRequest.get(GatewayAddress.PATH))
                .thenCompose(found -> GatewayAddress.read(
                                        found.ifFound().orElse(Json.object()).path("data"))
                                .equals(Optional.of(address))
                        ? completedFuture(found)
                        : hub.send(ApiRequest.apply(GatewayAddress.PATH, address.toConfigMap())))
                .thenAccept(stored -> {
                    String version =
                            stored.orThrow().at("/metadata/resourceVersion").asText();
                    published = Optional.of(new Published(address, version));
                });
    }

    /** Publishes again if the address has changed, or the cache shows that the ConfigMap has. */
    void republishIfChanged(GatewayAddress address, HubQueries cache) {
        String cached =
                cache.get(GatewayAddress.KEY).map(HubObject::resourceVersion).orElse("");
        boolean isCacheCurrent = cache.syncState(Kind.CONFIG_MAP).isComplete();
        boolean isUnchanged = published
                .filter(last -> last.address().equals(address))
                .filter(last -> !isCacheCurrent || last.resourceVersion().equals(cached))
                .isPresent();
        if (isUnchanged || !hub.isReached().getAsBoolean() || !isPublishing.compareAndSet(false, true)) {
            return;
        }
        publish(address).whenComplete((done, failure) -> {
            if (failure != null && !hasWarned) {
                String cause = MessageText.oneLine(ClientExceptions.describe(failure));
                LOG.warn("Cannot publish the gateway's address, and will try again: {}", cause);
            }
            hasWarned = failure != null;
            isPublishing.set(false);
        });
    }
}
