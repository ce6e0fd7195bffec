package dev.drover.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Resource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** One API server. Nothing here blocks or retries, and no answer is handled on an event loop. */
public final class ApiServer implements AutoCloseable {
    static final int PAGE = 500;

    private final KubernetesClient client;
    private final Executor executor;
    private final String address;

    ApiServer(KubernetesClient client, Executor executor) {
        this.client = client;
        this.executor = executor;
        this.address = client.getMasterUrl().toString().replaceAll("/+$", "");
    }

    public String address() {
        return address;
    }

    /** For Camel's own Kubernetes components, which must be given a client. */
    public KubernetesClient client() {
        return client;
    }

    /** Sends a request. The result never fails: no answer is a {@link Reply} too. */
    public CompletableFuture<Reply> send(Request request) {
        HttpClient http = client.getHttpClient();
        long millis = request.timeout().toMillis();
        HttpRequest.Builder builder = http.newHttpRequestBuilder()
                .uri(address + request.path())
                .header("Accept", request.accept())
                .timeout(millis, TimeUnit.MILLISECONDS);
        if (request.body() != null) {
            builder.method(request.method(), request.contentType(), request.body());
        }
        CompletableFuture<HttpResponse<byte[]>> response;
        try {
            response = http.sendAsync(builder.build(), byte[].class);
        } catch (RuntimeException closed) {
            response = CompletableFuture.failedFuture(closed);
        }
        // The client's own limit does not cover a handshake that hangs.
        return response.orTimeout(millis, TimeUnit.MILLISECONDS)
                .handleAsync((answer, failure) -> failure == null ? read(answer) : Reply.unanswered(failure), executor);
    }

    private static Reply read(HttpResponse<byte[]> answer) {
        return new Reply(answer.code(), new String(answer.body(), StandardCharsets.UTF_8));
    }

    /** Every object in a collection, read consistently and in pages. Fails unless the listing is complete. */
    public CompletableFuture<List<ObjectNode>> list(Resource resource, String namespace) {
        return page(
                resource, ApiPaths.collection(resource, resource.preferredVersion(), namespace), "", new ArrayList<>());
    }

    private CompletableFuture<List<ObjectNode>> page(
            Resource resource, String path, String from, List<ObjectNode> all) {
        return send(Request.get(path + "?limit=" + PAGE + "&continue=" + ApiPaths.escape(from)))
                .thenCompose(reply -> {
                    ObjectNode list = reply.orThrow();
                    if (!list.has("items")) {
                        throw new RequestFailed(reply);
                    }
                    for (JsonNode item : list.path("items")) {
                        all.add(typed((ObjectNode) item, resource, resource.preferredVersion()));
                    }
                    String next = list.at("/metadata/continue").asText();
                    return next.isEmpty() ? CompletableFuture.completedFuture(all) : page(resource, path, next, all);
                });
    }

    /** The items in a list of a built-in kind come without their type. */
    static ObjectNode typed(ObjectNode item, Resource resource, String version) {
        return item.put("apiVersion", resource.kind().apiVersion(version))
                .put("kind", resource.kind().name());
    }

    /** What tells this cluster from every other: the UID of its kube-system Namespace. */
    public CompletableFuture<String> identity(Duration timeout) {
        return send(Request.get(ApiPaths.namespace("kube-system")).within(timeout))
                .thenApply(reply -> reply.orThrow().at("/metadata/uid").asText());
    }

    @Override
    public void close() {
        client.close();
    }
}
