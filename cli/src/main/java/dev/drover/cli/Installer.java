package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.sandbox.Waiting;
import java.time.Duration;

/** The steps of {@code install}. */
record Installer(Connection hub) {
    /** No object has this version, so an apply that names it can only create. */
    static final String NO_VERSION = "1";

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Says whether that has created the object. */
    boolean apply(JsonNode object) {
        Reply reply = send(object);
        require(reply);
        return reply.code() == 201;
    }

    /** Leaves one that exists as it is. It is an apply, since only that right can be limited by name. */
    void create(JsonNode object) {
        ObjectNode first = object.deepCopy();
        first.withObjectProperty("metadata").put("resourceVersion", NO_VERSION);
        Reply reply = send(first);
        if (!reply.isConflict()) {
            require(reply);
        }
    }

    Reply send(JsonNode object) {
        return hub.send(Request.apply(Manifests.path(object), object));
    }

    void require(Reply applied) {
        JsonNode object = hub.require(applied);
        if (object.path("metadata").has("deletionTimestamp")) {
            throw new DroverException(object.path("kind").asText() + " "
                    + object.at("/metadata/name").asText() + " is being deleted; install again when it is gone");
        }
    }

    void awaitServed(String api, String plural) {
        if (!Waiting.until(PATIENCE, () -> isServed(api, plural))) {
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
