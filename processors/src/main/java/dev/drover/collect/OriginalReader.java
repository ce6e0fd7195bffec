package dev.drover.collect;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.collect.rules.CollectDemand;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.Original;
import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.ListPageReader;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Reads one original from its edge, past the watch. The read is a streamed list by name: it holds one object of bounded
 * size whatever the edge sends, and only a complete list shows an absence, which a proxy's 404 does not.
 */
record OriginalReader(CollectContext context) {
    /** These limits let a slow link carry the largest object, and soon free the place of a dead one. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(10);

    private static final Duration MAX_TRANSFER = Duration.ofMinutes(2);

    /** Fails unless the edge has given a complete answer. The result never completes on an event loop. */
    CompletableFuture<Original> read(MirrorKey key, CollectDemand demand) {
        return CompletableFuture.completedFuture(key)
                .thenCompose(this::find)
                .whenCompleteAsync((found, failure) -> {}, context.executor())
                .thenApply(found -> found.map(object -> Original.of(key, object, demand, context.format()))
                        .orElseGet(Original.Unwanted::new));
    }

    private CompletableFuture<Optional<ObjectNode>> find(MirrorKey key) {
        ObjectKey original = key.original();
        ApiResource resource = context.resourceOf(original.kind());
        String version = resource.preferredVersion();
        String path = ApiPaths.collection(resource, version, original.namespace()) + "?fieldSelector="
                + ApiPaths.escape("metadata.name=" + original.name());
        AtomicReference<ObjectNode> found = new AtomicReference<>();
        ListPageReader page = new ListPageReader(item -> {
            if (ObjectKey.of(KubeClient.withTypeMeta(item, resource, version)).equals(original)) {
                found.set(item);
            }
        });
        return context.readers().of(key.edge()).stream(ApiRequest.get(path).withTimeout(MAX_SILENCE), page)
                .completeOnTimeout(ApiResponse.noResponse(new TimeoutException()), MAX_TRANSFER.toSeconds(), SECONDS)
                .thenApply(response -> {
                    if (!response.isOk()) {
                        throw new RequestFailedException(response);
                    }
                    if (!page.metadata().path("continue").asText().isEmpty()) {
                        throw new DroverException("the edge's list is incomplete");
                    }
                    return Optional.ofNullable(found.get());
                });
    }
}
