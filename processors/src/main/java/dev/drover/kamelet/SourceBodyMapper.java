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

/** Builds the map that a source gives a user's route for a hub object or a copy, from what the cache holds now. */
public final class SourceBodyMapper {
    /** A map that the route may change. For a deleted object it holds only the kind and the name. */
    public record Body(Map<String, Object> map, boolean isDeleted, boolean isReady, boolean isUnreachable) {}

    private SourceBodyMapper() {}

    /** The body of a message that names no object, as at the end of a list. */
    public static Body empty() {
        return new Body(new LinkedHashMap<>(), false, false, false);
    }

    /** Empty while the cache has only the metadata of the object. */
    public static Optional<Body> ofHub(HubQueries hub, ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            Optional<ApiResource> resource = hub.discovery().find(key.kind());
            return Optional.of(
                    deleted(key, resource.map(ApiResource::preferredVersion).orElse("v1")));
        }
        if (!object.hasContent()) {
            return Optional.empty();
        }
        ObjectNode whole = object.content().tree();
        ObjectNode metadata = whole.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        if (object.generation() > 0) {
            metadata.put("generation", object.generation());
        }
        if (!object.status().isEmpty()) {
            whole.set("status", object.status().tree());
        }
        Map<String, Object> map = Json.toMap(whole);
        return Optional.of(new Body(key.is(Kind.SECRET) ? new RedactedSecret(key, map) : map, false, false, false));
    }

    /** The name, uid and status of a copy, since the cache holds no more. Empty if its edge has been forgotten. */
    public static Optional<Body> ofEdge(EdgeSourceCache cache, CopyKey key) {
        EdgeState edge = cache.edgeStates().get(key.edge());
        return edge.watched(key.object().kind()).map(watched -> ofCopy(cache, key, watched.version()));
    }

    private static Body ofCopy(EdgeSourceCache cache, CopyKey key, String version) {
        ObservedCopy observed = cache.copies().get(key).map(CopyState::observed).orElse(null);
        if (observed == null) {
            return deleted(key.object(), version);
        }
        if (cache.edgeStates().get(key.edge()).isUnobservable(key.object().kind())) {
            return unreachable(key, version);
        }
        ObjectNode object = identity(key.object(), version);
        object.withObjectProperty("metadata").put("uid", observed.spec().uid());
        object.set("status", observed.statusDigest().status().tree());
        return new Body(Json.toMap(object), false, observed.statusDigest().notReadyReason() == null, false);
    }

    /** A copy that Drover cannot see just now. Its status is empty, so a route that copies it claims no readiness. */
    public static Body unreachable(CopyKey key, String version) {
        ObjectNode object = identity(key.object(), version);
        object.putObject("status");
        return new Body(Json.toMap(object), false, false, true);
    }

    private static Body deleted(ObjectKey key, String version) {
        return new Body(Json.toMap(identity(key, version)), true, false, false);
    }

    private static ObjectNode identity(ObjectKey key, String version) {
        ObjectNode object = Json.object().put("apiVersion", key.kind().apiVersion(version));
        object.put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        return object;
    }

    /** A Secret that does not print its values. Camel logs a body as text, in a {@code log} step and in some errors. */
    private static final class RedactedSecret extends LinkedHashMap<String, Object> {
        private static final long serialVersionUID = 1L;

        private final String name;

        RedactedSecret(ObjectKey key, Map<String, Object> secret) {
            super(secret);
            this.name = key.toString();
        }

        @Override
        public String toString() {
            return name + " (not shown)";
        }
    }
}
