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
import dev.drover.kube.http.ApiPaths;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.render.rules.OwnershipStamper;
import dev.drover.render.rules.UnstampedCopy;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The object in the body of a message to a sink. */
public record SinkObject(ObjectKey key, String version, CanonicalJson object) {
    /** Twice what an API server takes. */
    private static final int LIMIT = 6 * 1024 * 1024;

    private static final SyncOptions TERMS = new SyncOptions(false, DeletionPolicy.DELETE, false, false);

    public static SinkObject of(@Nullable Object body) {
        if (!(body instanceof Map<?, ?> map)) {
            String actual = body == null ? "empty" : "a " + body.getClass().getSimpleName();
            throw new SinkException(
                    "The body", ProblemReason.REJECTED, "it is " + actual + ", and must be a map; unmarshal it first");
        }
        ObjectNode object = Json.fromMap(map);
        for (String field : List.of("apiVersion", "kind", "metadata.name")) {
            JsonNode value = object.at("/" + field.replace('.', '/'));
            if (!value.isTextual() || value.asText().isBlank()) {
                throw new SinkException("The body", ProblemReason.REJECTED, "it needs text in " + field);
            }
        }
        ObjectKey key = ObjectKey.of(object);
        CanonicalJson document = CanonicalJson.of(object);
        if (!ApiPaths.isSegment(key.name()) || !ApiPaths.isSegment(key.namespace())) {
            throw new SinkException(
                    "The body", ProblemReason.REJECTED, "a name or namespace cannot be '.' or '..', nor hold '/'");
        }
        if (document.text().length() > LIMIT) {
            throw new SinkException("The body", ProblemReason.REJECTED, "it is larger than 6 MiB");
        }
        String apiVersion = object.path("apiVersion").asText();
        return new SinkObject(key, Kind.versionIn(apiVersion), document);
    }

    static SinkObject ofNamespace(String name) {
        return of(Map.of("apiVersion", "v1", "kind", Kind.NAMESPACE.name(), "metadata", Map.of("name", name)));
    }

    boolean isServedBy(ApiDiscovery discovery) {
        return discovery.serves(key.kind(), version);
    }

    /** How a server serves it. The subject is what an error calls it. */
    ApiResource resourceIn(ApiDiscovery discovery, Object subject) {
        ApiResource resource = discovery
                .find(key.kind())
                .filter(found -> isServedBy(discovery))
                .orElseThrow(() -> new SinkException(
                        subject,
                        ProblemReason.KIND_MISSING,
                        "the server does not serve " + key.kind().name() + " in "
                                + key.kind().apiVersion(version)));
        if (resource.isNamespaced() != key.isNamespaced()) {
            throw new SinkException(
                    subject,
                    ProblemReason.REJECTED,
                    resource.isNamespaced() ? "it needs a metadata.namespace" : "its kind takes no metadata.namespace");
        }
        return resource;
    }

    /** An object that was read from a server loses what that server gave it. One written by hand travels whole. */
    DesiredState.Put order(RouteOwnerId owner) {
        String uid = object.tree().at("/metadata/uid").asText();
        ObjectNode copy = uid.isEmpty() ? object.tree() : ObjectSanitizer.clean(object, key);
        DesiredState.Origin origin = DesiredState.Origin.of(uid, List.of(), copy);
        DesiredState.Put put = OwnershipStamper.seal(
                new UnstampedCopy(key, key, origin, version, TERMS, false, CanonicalJson.of(copy)), copy, owner.id());
        // The route may have written zeros, which a server does not store.
        return new DesiredState.Put(put.body(), put.hash(), put.terms(), origin, version, false, false);
    }
}
