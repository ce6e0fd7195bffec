package dev.drover.guest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.CopyKey;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import dev.drover.model.Seen;
import dev.drover.store.Copy;
import dev.drover.store.EdgeState;
import dev.drover.store.Store;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What a source gives a user's route for a key, as the store has it now. */
public final class Bodies {
    /** The map of an object that has gone only names it. It is the route's own to change. */
    public record Body(Map<String, Object> map, boolean isDeleted, boolean isReady, boolean isUnreachable) {
        public Body(Map<String, Object> map, boolean isDeleted, boolean isReady) {
            this(map, isDeleted, isReady, false);
        }
    }

    private Bodies() {}

    public static Body ofHub(Store store, ObjectKey key) {
        HubObject object = store.hub().get(key).orElse(null);
        if (object == null) {
            String version = store.hub()
                    .catalog()
                    .find(key.kind())
                    .map(Resource::preferredVersion)
                    .orElse("v1");
            return new Body(Json.toMap(named(key, version)), true, false);
        }
        ObjectNode whole = object.content().tree();
        ObjectNode metadata = whole.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        if (object.generation() > 0) {
            metadata.put("generation", object.generation());
        }
        if (!object.status().isEmpty()) {
            whole.set("status", object.status().tree());
        }
        return new Body(key.is(Kind.SECRET) ? new Discreet(key, Json.toMap(whole)) : Json.toMap(whole), false, false);
    }

    /** The store has no more of a copy than this. Empty if its edge has been forgotten meanwhile. */
    public static Optional<Body> ofEdge(Store store, CopyKey key) {
        return store.edges()
                .get(key.edge())
                .watched(key.object().kind())
                .map(EdgeState.Watched::version)
                .map(version -> {
                    ObjectNode object = named(key.object(), version);
                    Seen seen = store.copies().get(key).map(Copy::seen).orElse(null);
                    if (seen == null) {
                        return new Body(Json.toMap(object), true, false);
                    }
                    if (store.edges().get(key.edge()).isOutOfSight(key.object().kind())) {
                        return unreachable(key, version);
                    }
                    object.withObjectProperty("metadata")
                            .put("uid", seen.shape().uid());
                    object.set("status", seen.condition().status().tree());
                    return new Body(Json.toMap(object), false, seen.condition().waitsFor() == null);
                });
    }

    /** A copy that Drover cannot see just now. Its status is empty, so a route that copies it claims no readiness. */
    public static Body unreachable(CopyKey key, String version) {
        ObjectNode object = named(key.object(), version);
        object.putObject("status");
        return new Body(Json.toMap(object), false, false, true);
    }

    private static ObjectNode named(ObjectKey key, String version) {
        ObjectNode object = Json.object()
                .put("apiVersion", key.kind().apiVersion(version))
                .put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    /** Camel writes a body into the log as text, for a {@code log} step and in some errors. */
    private static final class Discreet extends LinkedHashMap<String, Object> {
        private static final long serialVersionUID = 1L;

        private final String name;

        Discreet(ObjectKey key, Map<String, Object> secret) {
            super(secret);
            this.name = key.toString();
        }

        @Override
        public String toString() {
            return name + " (not shown)";
        }
    }
}
