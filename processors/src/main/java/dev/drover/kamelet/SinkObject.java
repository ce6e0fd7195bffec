package dev.drover.kamelet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import dev.drover.kube.ApiPaths;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.render.rules.OwnershipStamper;
import dev.drover.render.rules.UnstampedCopy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Kubernetes object in the body of a message to a sink, once it has been validated. */
public record SinkObject(ObjectKey key, String version, CanonicalJson object) {
    /** Twice the size that an API server accepts. */
    private static final int MAX_LENGTH = 6 * 1024 * 1024;

    private static final SyncOptions SYNC_OPTIONS = new SyncOptions(false, DeletionPolicy.DELETE, false, false);

    public static SinkObject of(@Nullable Object body) {
        if (!(body instanceof Map<?, ?> map)) {
            String actual = body == null ? "empty" : "a " + body.getClass().getSimpleName();
            throw invalidBody("it is " + actual + ", and must be a map; unmarshal it first");
        }
        ObjectNode object = Json.fromMap(map);
        for (String field : List.of("apiVersion", "kind", "metadata.name")) {
            JsonNode value = object.at("/" + field.replace('.', '/'));
            if (!value.isTextual() || value.asText().isBlank()) {
                throw invalidBody("it needs text in " + field);
            }
        }
        ObjectKey key = ObjectKey.of(object);
        CanonicalJson document = CanonicalJson.of(object);
        if (!ApiPaths.isSegment(key.name()) || !ApiPaths.isSegment(key.namespace())) {
            throw invalidBody("a name or namespace cannot be '.' or '..', nor hold '/'");
        }
        if (document.text().length() > MAX_LENGTH) {
            throw invalidBody("it is larger than 6 MiB");
        }
        return new SinkObject(key, Kind.versionIn(object.path("apiVersion").asText()), document);
    }

    private static SinkException invalidBody(String cause) {
        return new SinkException("The body", ProblemReason.REJECTED, cause);
    }

    static SinkObject ofNamespace(String name) {
        return of(Map.of("apiVersion", "v1", "kind", Kind.NAMESPACE.name(), "metadata", Map.of("name", name)));
    }

    boolean isServedBy(ApiDiscovery discovery) {
        return discovery.serves(key.kind(), version);
    }

    /** The resource under which a server serves the object. An error message starts with the target. */
    ApiResource resourceIn(ApiDiscovery discovery, Object target) {
        Kind kind = key.kind();
        if (!isServedBy(discovery)) {
            String cause = "the server does not serve " + kind.name() + " in " + kind.apiVersion(version);
            throw new SinkException(target, ProblemReason.KIND_MISSING, cause);
        }
        ApiResource resource = discovery.find(kind).orElseThrow();
        if (resource.isNamespaced() != key.isNamespaced()) {
            String cause =
                    key.isNamespaced() ? "its kind takes no metadata.namespace" : "it needs a metadata.namespace";
            throw new SinkException(target, ProblemReason.REJECTED, cause);
        }
        return resource;
    }

    /** The stamped copy to apply. Only an object that was read from a server loses the fields that servers set. */
    DesiredState.Put desiredState(RouteOwnerId owner) {
        String uid = object.tree().at("/metadata/uid").asText();
        ObjectNode copy = uid.isEmpty() ? object.tree() : ObjectSanitizer.sanitize(object, key);
        DesiredState.Origin origin = DesiredState.Origin.of(uid, List.of(), copy);
        UnstampedCopy plain = new UnstampedCopy(key, key, origin, version, SYNC_OPTIONS, false, CanonicalJson.of(copy));
        DesiredState.Put put = OwnershipStamper.stamp(plain, copy, owner.id());
        // The route may have written zeros, which a server does not store.
        return new DesiredState.Put(put.body(), put.hash(), put.options(), origin, version, false, false);
    }
}
