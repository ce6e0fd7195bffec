package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.StartedJob;
import dev.drover.edge.HubFacts;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.ledger.Ledger;
import dev.drover.pull.cache.MailboxCache;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.cache.MailboxClient;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.MailboxWrite;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The hub's mailboxes as a map. What is written reaches the pipeline as a watch would bring it. */
public final class MemoryMailboxes implements MailboxClient, MailboxCacheSync, HubFacts {
    private static final Pattern PATH = Pattern.compile("/namespaces/([^/]+)/(\\w+)/?([^/?]*)(/status)?");

    /** Drover's writes, as in {@code PATCH drover-edge-p copies-1}. */
    public final List<String> writes = new CopyOnWriteArrayList<>();

    public final MailboxCache cache = new MailboxCache(System::nanoTime, edge -> true);

    /** Gives the refusal of a request, or null. */
    public volatile Function<ApiRequest, ApiResponse> refusals = request -> null;

    private final Map<ObjectKey, ObjectNode> objects = new HashMap<>();
    private final long began = System.nanoTime();
    private int version;

    @Override
    public CompletableFuture<ApiResponse> write(String edge, MailboxWrite write) {
        return send(write.request(edge));
    }

    public synchronized CompletableFuture<ApiResponse> send(ApiRequest request) {
        ApiResponse refusal = refusals.apply(request);
        if (refusal != null) {
            return CompletableFuture.completedFuture(refusal);
        }
        Matcher path = PATH.matcher(request.path());
        assertThat(path.find()).as("%s is about a mailbox", request).isTrue();
        JsonNode body = Json.parse(request.body());
        Kind kind = Stream.of(MailboxNames.WORKS, MailboxNames.INDEXES, MailboxNames.LEASES)
                .filter(resource -> resource.plural().equals(path.group(2)))
                .findFirst()
                .orElseThrow()
                .kind();
        ObjectKey key =
                new ObjectKey(kind, path.group(1), body.at("/metadata/name").asText(path.group(3)));
        if (path.group(4) == null && !kind.equals(MailboxNames.LEASES.kind())) {
            writes.add(request.method() + " " + key.namespace() + " " + key.name());
        }
        if (request.method().equals("DELETE")) {
            delete(key);
            return CompletableFuture.completedFuture(new ApiResponse(200, "{}"));
        }
        if (path.group(4) != null && !objects.containsKey(key)) { // The work was deleted after the agent read it.
            return CompletableFuture.completedFuture(new ApiResponse(404, "{}"));
        }
        return CompletableFuture.completedFuture(new ApiResponse(200, Json.write(store(key, body))));
    }

    /** The body is a whole object, a patch of the spec, or one of the status. */
    private ObjectNode store(ObjectKey key, JsonNode body) {
        ObjectNode object = body.has("metadata") ? (ObjectNode) body : objects.get(key);
        ObjectNode metadata = object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
        if (body.has("status")) {
            object.set("status", body.path("status"));
        } else {
            metadata.put("generation", version);
            object.set("spec", body.isArray() ? body.at("/0/value") : body.path("spec"));
        }
        objects.put(key, object);
        cache.onUpsert(key, object.deepCopy(), true);
        return object;
    }

    public synchronized void delete(ObjectKey key) {
        objects.remove(key);
        cache.onDelete(key);
    }

    /** Changes a work's spec as someone on the hub would. */
    public synchronized void edit(ObjectKey key, Consumer<JsonNode> change) {
        change.accept(objects.get(key).path("spec"));
        store(key, objects.get(key));
    }

    @Override
    public OptionalLong syncedSince() {
        return OptionalLong.of(began);
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.empty();
    }

    @Override
    public String identity() {
        return "the-hub";
    }

    @Override
    public OptionalLong reachedSince() {
        return syncedSince();
    }

    @Override
    public MatchResult hasEdge(String name) {
        return MatchResult.UNKNOWN;
    }

    @Override
    public Optional<List<StartedJob>> startedJobs(String edge) {
        return Optional.of(List.of());
    }

    @Override
    public Predicate<String> isJobOnHub() {
        return uid -> true;
    }

    @Override
    public Optional<Ledger> markOwnership(Ledger ledger) {
        return Optional.of(ledger);
    }
}
