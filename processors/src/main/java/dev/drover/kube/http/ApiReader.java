package dev.drover.kube.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Reads from one API server, by HTTP or over an agent's connection. Any thread may call it, and no call blocks. A
 * result may complete on an event loop.
 */
public interface ApiReader {
    /** Sends a request. The result never fails: a missing response is an {@link ApiResponse} with the code 0. */
    CompletableFuture<ApiResponse> send(ApiRequest request);

    /**
     * Sends a read whose response goes to the reader as it arrives, if its status is 200. The result never fails, and
     * ends the request if the caller completes it.
     */
    CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader);

    WatchStallMonitor stallMonitor();

    /** Names the server in a log. */
    String address();

    /** Sends a GET. As with {@link #send}, the result never fails. */
    default CompletableFuture<ApiResponse> get(String path, Duration timeout) {
        return send(ApiRequest.get(path).withTimeout(timeout));
    }

    /** Every object in a collection, read consistently and in pages. Fails unless the list is complete. */
    default CompletableFuture<List<ObjectNode>> list(ApiResource resource, String namespace) {
        return new PagedList(this, resource, resource.preferredVersion(), namespace, "").read();
    }

    default CompletableFuture<List<ObjectNode>> listLabelled(ApiResource resource, String namespace, String selector) {
        String query = ApiPaths.selectors(selector, "");
        return new PagedList(this, resource, resource.preferredVersion(), namespace, query).read();
    }

    /**
     * Finds one object by a list with a field selector. A get would do, but the right to get every resource is also the
     * right to run commands in pods, through {@code nodes/proxy}.
     */
    default CompletableFuture<Optional<ObjectNode>> find(ApiResource resource, String version, ObjectKey key) {
        String selector = "metadata.name=" + key.name().replaceAll("[\\\\,=]", "\\\\$0");
        Predicate<ObjectNode> isWanted = object -> ObjectKey.of(object).equals(key);
        return new PagedList(this, resource, version, key.namespace(), ApiPaths.selectors("", selector))
                .read()
                .thenApply(found -> found.stream().filter(isWanted).findFirst());
    }
}
