package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.Kind;
import dev.drover.core.ProblemReason;
import dev.drover.core.fields.FieldSchema;
import dev.drover.delivery.fields.UnknownFields;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.ResponseClassifier;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Reads from an edge's OpenAPI documents which fields of a copy the edge does not know. The index of the documents is
 * small and has each one's hash, so a document is fetched only when it has changed. Deliveries call it from any thread,
 * and those that ask together share a request.
 */
final class EdgeSchemaReader {
    private static final String INDEX = "/openapi/v3";
    private static final Duration CACHE_LIFETIME = Duration.ofSeconds(10);
    private static final int MOST_DOCUMENTS = 16;

    private record Address(KubeClient server, String path) {}

    private final AsyncCache<Address, JsonNode> indexes = shortLivedCache().buildAsync();
    private final AsyncCache<Address, JsonNode> documents =
            shortLivedCache().maximumSize(MOST_DOCUMENTS).buildAsync();

    private static Caffeine<Object, Object> shortLivedCache() {
        return Caffeine.newBuilder().expireAfterWrite(CACHE_LIFETIME).executor(Runnable::run);
    }

    CompletableFuture<RequestOutcome> read(KubeClient server, Kind kind, Action.ReadSchema call, Duration timeout) {
        String root = ApiPaths.groupVersion(kind.apiVersion(call.put().version()));
        return fetch(indexes, new Address(server, INDEX), timeout).thenCompose(index -> {
            JsonNode entry = index.path("paths").path(root.substring(1));
            String url = entry.path("serverRelativeURL").asText();
            String hash = url.substring(url.indexOf('=') + 1);
            if (hash.isEmpty() || hash.equals(call.known().schemaId())) {
                return CompletableFuture.completedFuture(unchanged(kind, call));
            }
            // Of several servers behind one address, only one that has this very document answers for its hash.
            Address address = new Address(server, INDEX + root + "?hash=" + ApiPaths.escape(hash));
            return fetch(documents, address, timeout).thenApply(document -> {
                FieldSchema schema = FieldSchema.of(document, kind);
                return schema.equals(FieldSchema.NONE)
                        ? unchanged(kind, call)
                        : new RequestOutcome.SchemaRead(UnknownFields.of(call.put(), schema, hash));
            });
        });
    }

    /** A server that has just started publishes its custom kinds a little later, so the last result stands. */
    private static RequestOutcome unchanged(Kind kind, Action.ReadSchema call) {
        String message = "the edge does not know all the fields of the copy, and its schema for " + kind
                + " cannot be read from " + INDEX;
        return call.known().equals(UnknownFields.NONE)
                ? ResponseClassifier.refused(ProblemReason.REJECTED, message)
                : new RequestOutcome.SchemaRead(call.known());
    }

    /** Gives a missing node where the edge does not answer with the document. */
    private static CompletableFuture<JsonNode> fetch(
            AsyncCache<Address, JsonNode> cache, Address address, Duration timeout) {
        return cache.get(
                address,
                (same, executor) -> address.server()
                        .get(address.path(), timeout)
                        .thenApply(response -> response.isOk() ? response.json() : MissingNode.getInstance()));
    }
}
