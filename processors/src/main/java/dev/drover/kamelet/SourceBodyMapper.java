package dev.drover.kamelet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.HubQueries;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What a source gives a user's route for a key, as the store has it now. */
public final class SourceBodyMapper {
    /** The map of an object that has gone only names it. It is the route's own to change. */
    public record Body(Map<String, Object> map, boolean isDeleted, boolean isReady, boolean isUnreachable) {
        public Body(Map<String, Object> map, boolean isDeleted, boolean isReady) {
            this(map, isDeleted, isReady, false);
        }
    }

    private SourceBodyMapper() {}

    /** The body of a message that names no object, as at the end of a list. */
    public static Body empty() {
        return new Body(new LinkedHashMap<>(), false, false);
    }

    public static Body ofHub(HubQueries hub, ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            String version = hub.catalog()
                    .find(key.kind())
                    .map(ApiResource::preferredVersion)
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
    public static Optional<Body> ofEdge(EdgeSourceCache cache, CopyKey key) {
        return cache.edgeStates()
                .get(key.edge())
                .watched(key.object().kind())
                .map(EdgeState.Watched::version)
                .map(version -> {
                    ObjectNode object = named(key.object(), version);
                    ObservedCopy observed =
                            cache.copies().get(key).map(CopyState::seen).orElse(null);
                    if (observed == null) {
                        return new Body(Json.toMap(object), true, false);
                    }
                    if (cache.edgeStates()
                            .get(key.edge())
                            .isOutOfSight(key.object().kind())) {
                        return unreachable(key, version);
                    }
                    object.withObjectProperty("metadata")
                            .put("uid", observed.shape().uid());
                    object.set("status", observed.condition().status().tree());
                    return new Body(
                            Json.toMap(object), false, observed.condition().waitsFor() == null);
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
