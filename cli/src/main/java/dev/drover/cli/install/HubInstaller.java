package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.DroverException;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;

/** Applies manifests to the hub for {@code drover install}, and waits until their CRDs are served. */
public record HubInstaller(BlockingKubeClient hub) {
    /** No object has this version, so an apply that names it can only create. */
    static final String NO_VERSION = "1";

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** Applies the object, and returns whether that created it. */
    public boolean apply(JsonNode object) {
        ApiResponse response = send(object);
        require(response);
        return response.code() == 201;
    }

    /** Creates the object unless it exists. This is an apply, since RBAC cannot limit a create by name. */
    void create(JsonNode object) {
        ObjectNode first = object.deepCopy();
        first.withObjectProperty("metadata").put("resourceVersion", NO_VERSION);
        ApiResponse response = send(first);
        if (!response.isConflict()) {
            require(response);
        }
    }

    ApiResponse send(JsonNode object) {
        return hub.send(ApiRequest.apply(BundledManifests.path(object), object));
    }

    void require(ApiResponse applied) {
        JsonNode object = hub.require(applied);
        if (object.path("metadata").has("deletionTimestamp")) {
            throw new DroverException(object.path("kind").asText() + " "
                    + object.at("/metadata/name").asText() + " is being deleted; install again when it is gone");
        }
    }

    public void awaitServed(String api, String plural) {
        if (!ConditionWaiter.until(TIMEOUT, () -> isServed(api, plural))) {
            throw new DroverException("the hub does not serve " + plural + " in " + api + "; `kubectl describe crd "
                    + plural + "." + api.substring(0, api.indexOf('/')) + "` says why");
        }
    }

    /** Discovery is the last to learn of a kind, and kubectl cannot use one before that. */
    boolean isServed(String api, String plural) {
        return hub.find("/apis/" + api)
                .filter(group -> group.findValuesAsText("name").contains(plural))
                .isPresent();
    }
}
