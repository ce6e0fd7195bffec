package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.DroverException;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.Optional;

/** Applies manifests to the hub for {@code drover install}, and waits until their CRDs are served. */
public record HubInstaller(BlockingKubeClient hub) {
    /** No object has this version, so an apply that names it can only create. */
    private static final String NO_VERSION = "1";

    private static final int MAX_ATTEMPTS = 10;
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

    /** The line to print for a CRD that was left alone. */
    static String leftAlone(String kind) {
        return "Left the " + kind + " CRD as it is, since something else manages it";
    }

    /** Applies another project's CRD, conditional on the version read. Returns false if something else manages it. */
    boolean installThirdPartyCrd(JsonNode definition) {
        ObjectNode wanted = definition.deepCopy();
        for (int attempt = 1; ; attempt++) {
            Optional<ObjectNode> found = hub.find(BundledManifests.path(wanted));
            if (found.isPresent() && !isOurs(found.get())) {
                return false;
            }

            String version = found.isEmpty()
                    ? NO_VERSION
                    : found.get().at("/metadata/resourceVersion").asText();
            wanted.withObjectProperty("metadata").put("resourceVersion", version);
            ApiResponse response = send(wanted);
            if (!response.isConflict() || attempt == MAX_ATTEMPTS) {
                require(response);
                return true;
            }
        }
    }

    /** Whoever replaces the schema becomes its field manager, even if Drover's label stays. */
    private static boolean isOurs(JsonNode definition) {
        return !Ownership.label(definition, Ownership.INSTALLED).isEmpty()
                && definition
                        .at("/metadata/managedFields")
                        .valueStream()
                        .filter(entry -> entry.path("manager").asText().equals(Ownership.MANAGER))
                        .anyMatch(entry -> entry.at("/fieldsV1/f:spec").has("f:versions"));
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
