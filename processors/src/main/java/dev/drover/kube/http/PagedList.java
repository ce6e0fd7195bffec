package dev.drover.kube.http;

import static dev.drover.kube.ApiPaths.escape;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.RequestFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Reads all pages of one list into memory.
 *
 * @param query the selectors, each followed by {@code &}
 */
record PagedList(ApiReader server, ApiResource resource, String version, String namespace, String query) {
    /** A copy's damaged annotation may name an impossible namespace, which must not fail the reads beside it. */
    CompletableFuture<List<ObjectNode>> read() {
        return ApiPaths.isSegment(namespace) ? page("", new ArrayList<>()) : completedFuture(List.of());
    }

    private CompletableFuture<List<ObjectNode>> page(String from, List<ObjectNode> all) {
        String path = ApiPaths.collection(resource, version, namespace) + "?" + query;
        ApiRequest request = ApiRequest.get(path + "limit=" + KubeClient.PAGE_SIZE + "&continue=" + escape(from));
        return server.send(request).thenCompose(response -> {
            if (!response.isOk()) {
                throw new RequestFailedException(response);
            }
            ListPageReader items =
                    new ListPageReader(item -> all.add(KubeClient.withTypeMeta(item, resource, version)));
            items.onChunk(response.body().getBytes(UTF_8));
            String next = items.metadata().path("continue").asText();
            return next.isEmpty() ? completedFuture(all) : page(next, all);
        });
    }
}
