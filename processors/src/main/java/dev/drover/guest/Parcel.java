package dev.drover.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.model.Catalog;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Terms;
import dev.drover.render.Cleaner;
import dev.drover.render.Draft;
import dev.drover.render.Sealer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The object in the body of a message to a sink. */
public record Parcel(ObjectKey key, String version, Document object) {
    /** Twice what an API server takes. */
    private static final int LIMIT = 6 * 1024 * 1024;

    private static final Terms TERMS = new Terms(false, Removal.DELETE, false, false);

    public static Parcel of(@Nullable Object body) {
        if (!(body instanceof Map<?, ?> map)) {
            String actual = body == null ? "empty" : "a " + body.getClass().getSimpleName();
            throw new Refusal(
                    "The body", Reason.REJECTED, "it is " + actual + ", and must be a map; unmarshal it first");
        }
        ObjectNode object = Json.fromMap(map);
        for (String field : List.of("apiVersion", "kind", "metadata.name")) {
            JsonNode value = object.at("/" + field.replace('.', '/'));
            if (!value.isTextual() || value.asText().isBlank()) {
                throw new Refusal("The body", Reason.REJECTED, "it needs text in " + field);
            }
        }
        ObjectKey key = ObjectKey.of(object);
        Document document = Document.of(object);
        if (!ApiPaths.isSegment(key.name()) || !ApiPaths.isSegment(key.namespace())) {
            throw new Refusal("The body", Reason.REJECTED, "a name or namespace cannot be '.' or '..', nor hold '/'");
        }
        if (document.text().length() > LIMIT) {
            throw new Refusal("The body", Reason.REJECTED, "it is larger than 6 MiB");
        }
        String apiVersion = object.path("apiVersion").asText();
        return new Parcel(key, Kind.versionIn(apiVersion), document);
    }

    static Parcel ofNamespace(String name) {
        return of(Map.of("apiVersion", "v1", "kind", Kind.NAMESPACE.name(), "metadata", Map.of("name", name)));
    }

    boolean isServedBy(Catalog catalog) {
        return catalog.serves(key.kind(), version);
    }

    /** How a server serves it. The subject is what an error calls it. */
    Resource resourceIn(Catalog catalog, Object subject) {
        Resource resource = catalog.find(key.kind())
                .filter(found -> isServedBy(catalog))
                .orElseThrow(() -> new Refusal(
                        subject,
                        Reason.KIND_MISSING,
                        "the server does not serve " + key.kind().name() + " in "
                                + key.kind().apiVersion(version)));
        if (resource.isNamespaced() != key.isNamespaced()) {
            throw new Refusal(
                    subject,
                    Reason.REJECTED,
                    resource.isNamespaced() ? "it needs a metadata.namespace" : "its kind takes no metadata.namespace");
        }
        return resource;
    }

    /** An object that was read from a server loses what that server gave it. One written by hand travels whole. */
    Order.Put order(Owner owner) {
        String uid = object.tree().at("/metadata/uid").asText();
        ObjectNode copy = uid.isEmpty() ? object.tree() : Cleaner.clean(object, key);
        Order.Origin origin = Order.Origin.of(uid, List.of(), copy);
        Order.Put put =
                Sealer.seal(new Draft(key, key, origin, version, TERMS, false, Document.of(copy)), copy, owner.id());
        // The route may have written zeros, which a server does not store.
        return new Order.Put(put.body(), put.hash(), put.terms(), origin, version, false, false);
    }
}
