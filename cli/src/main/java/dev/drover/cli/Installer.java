package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.sandbox.Waiting;
import java.time.Duration;

/** The steps of {@code install}. */
record Installer(Connection hub) {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    void apply(JsonNode object) {
        require(send(object));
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
