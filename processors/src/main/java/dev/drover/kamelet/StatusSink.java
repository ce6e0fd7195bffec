package dev.drover.kamelet;

import static dev.drover.core.ProblemReason.REJECTED;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.spi.DialectSet;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;

/**
 * Implements {@code status-sink} for users' routes: replaces the status of a hub object, on the route's own thread. The
 * pipeline does not write a status that a route writes.
 */
public final class StatusSink {
    /** Before it names a field that it cannot read, a server quotes the whole object, which may be a Secret. */
    private static final Pattern QUOTED_OBJECT = Pattern.compile("(?s)^.*?patch: Invalid value: \".*\\}\": ");

    private final KubeClient hub;
    private final DialectSet dialects;
    private volatile ApiDiscovery discovery = ApiDiscovery.EMPTY;

    StatusSink(KubeClient hub, DialectSet dialects) {
        this.hub = hub;
        this.dialects = dialects;
    }

    public SinkResult write(RouteOwnerId owner, SinkObject sinkObject, Duration timeout) {
        String target = MessageText.oneLine("The status of " + sinkObject.key());
        JsonNode status = sinkObject.object().tree().path("status");
        if (!status.isObject()) {
            throw new SinkException(target, REJECTED, "the body needs a map in status");
        }
        if (dialects.reportingKinds().contains(sinkObject.key().kind())) {
            throw new SinkException(target, REJECTED, "it is Drover's own, and holds decisions that it has made");
        }
        if (!sinkObject.isServedBy(discovery)) {
            try {
                discovery = DiscoveryClient.of(hub).join();
            } catch (CompletionException e) {
                throw SinkException.ofCode(target, ClientExceptions.code(e), ClientExceptions.describe(e));
            }
        }
        ApiResource resource = sinkObject.resourceIn(discovery, target);
        String path = ApiPaths.object(resource, sinkObject.version(), sinkObject.key())
                + (resource.hasStatus() ? "/status" : "");
        ArrayNode patch = Json.array();
        patch.addObject().put("op", "add").put("path", "/status").set("value", status);
        ApiRequest request = ApiRequest.jsonPatch(path, patch).withFieldManager(owner.id());
        ApiResponse response =
                hub.send(request.withStrictValidation().withTimeout(timeout)).join();
        if (response.isOutage() || response.code() == 403) {
            throw SinkException.ofCode(target, response.code(), response.message());
        }
        if (!response.isOk()) {
            String cause = QUOTED_OBJECT.matcher(response.message()).replaceFirst("");
            throw new SinkException(target, REJECTED, cause);
        }
        return SinkResult.UPDATED;
    }
}
