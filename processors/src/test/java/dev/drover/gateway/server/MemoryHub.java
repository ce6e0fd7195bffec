package dev.drover.gateway.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.gateway.access.HubAccess;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Answers the gateway's requests to the hub: it gets and applies objects by name, and lets a test answer the rest. */
public final class MemoryHub {
    public final List<ApiRequest> requests = new CopyOnWriteArrayList<>();
    public volatile boolean isReached = true;

    /** Outranks the stored objects, unless it gives null. */
    public volatile Function<ApiRequest, CompletableFuture<ApiResponse>> answers = request -> null;

    private final Map<String, ObjectNode> objects = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();

    public HubAccess access() {
        return new HubAccess(this::send, () -> isReached);
    }

    /** Returns the object as it is stored. */
    public ObjectNode put(ObjectNode object) {
        ObjectNode stored = object.deepCopy();
        stored.withObjectProperty("metadata").put("resourceVersion", Long.toString(version.incrementAndGet()));
        objects.put(pathEnd(ObjectKey.of(stored)), stored);
        return stored.deepCopy();
    }

    public Optional<ObjectNode> get(ObjectKey key) {
        return Optional.ofNullable(objects.get(pathEnd(key))).map(ObjectNode::deepCopy);
    }

    public void remove(ObjectKey key) {
        objects.remove(pathEnd(key));
    }

    public long writes() {
        return requests.stream().filter(request -> !request.isRead()).count();
    }

    private static String pathEnd(ObjectKey key) {
        return key.kind().name().toLowerCase(Locale.ROOT) + "s/" + key.name();
    }

    private CompletableFuture<ApiResponse> send(ApiRequest request) {
        requests.add(request);
        CompletableFuture<ApiResponse> scripted = answers.apply(request);
        if (scripted != null) {
            return scripted;
        }
        if (!request.isRead()) {
            return completedFuture(new ApiResponse(200, Json.write(put((ObjectNode) Json.parse(request.body())))));
        }
        String end = request.path().replaceFirst(".*/([^/]+/[^/]+)$", "$1");
        ObjectNode absent = Json.object();
        absent.putObject("details").put("name", end.substring(end.indexOf('/') + 1));
        ObjectNode found = objects.get(end);
        return completedFuture(new ApiResponse(found == null ? 404 : 200, Json.write(found == null ? absent : found)));
    }
}
