package dev.drover.routes.support;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.drover.app.HubWiring;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.hub.HubEventHandler;
import dev.drover.hub.HubReader;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.HubWrite;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A hub that is a map. What is put into it reaches the store as a watch would bring it. */
public final class MemoryHub implements HubReader, StatusWriter {
    private static final List<String> KINDS = List.of(
            "Namespace",
            "ConfigMap",
            "Secret",
            "PersistentVolume",
            "Deployment.apps",
            "Propagation.drover.dev",
            "Job.batch",
            "StatefulSet.apps",
            "Role.rbac.authorization.k8s.io",
            "RoleBinding.rbac.authorization.k8s.io",
            "EdgeCluster.drover.dev");

    public static final ApiDiscovery CATALOG = new ApiDiscovery(
            KINDS.stream().map(Kind::parse).collect(Collectors.toMap(kind -> kind, MemoryHub::resource)), Set.of());

    public final Set<Kind> ledger = ConcurrentHashMap.newKeySet();
    public final AtomicInteger freshReads = new AtomicInteger();
    public final AtomicInteger refusedWrites = new AtomicInteger();
    public final List<JsonNode> events = new CopyOnWriteArrayList<>();
    public final Queue<Outcome> eventVerdicts = new ConcurrentLinkedQueue<>();

    /** An Event in a namespace that is in here gets this answer, and is not stored. */
    public final Map<String, CompletableFuture<Result>> eventFaults = new ConcurrentHashMap<>();

    /** The id of the object of each amendment that was made. */
    public final List<String> amended = new CopyOnWriteArrayList<>();

    /** Amendments of these kinds are forbidden. */
    public final Set<String> refusedKinds = ConcurrentHashMap.newKeySet();

    /** A fresh read ends when this does. */
    public volatile CompletableFuture<Void> answer = CompletableFuture.completedFuture(null);

    /** The objects of each read of content, which ends when {@link #contentAnswer} does. */
    public final List<Set<ObjectKey>> contentReads = new CopyOnWriteArrayList<>();

    public volatile CompletableFuture<Void> contentAnswer = CompletableFuture.completedFuture(null);

    public volatile CompletableFuture<HubCache> lastRead = new CompletableFuture<>();
    public volatile boolean refusesWrites;

    private final HubWiring wiring;
    private final ApiDiscovery discovery;
    private final Map<ObjectKey, ObjectNode> objects = new HashMap<>();
    private int version;

    MemoryHub(HubWiring wiring) {
        this.wiring = wiring;
        Map<Kind, ApiResource> resources = new HashMap<>(CATALOG.resources());
        wiring.hubCache.dialects().all().stream()
                .flatMap(dialect -> dialect.kinds().stream())
                .forEach(each -> resources.put(each.kind(), resource(each.kind())));
        this.discovery = new ApiDiscovery(resources, Set.of());
        wiring.hubCache.setDiscovery(discovery);
        wiring.hubCache.setServedKinds(discovery);
        resources.keySet().forEach(kind -> wiring.hubCache.setListing(kind, CacheSyncState.COMPLETE));
    }

    public static ApiResource resource(Kind kind) {
        boolean isNamespaced = Set.of(
                        "ConfigMap",
                        "Secret",
                        "Deployment",
                        "Job",
                        "CombinedStatus",
                        "RolloutRequest",
                        "Role",
                        "RoleBinding",
                        "TeamPropagation",
                        "StatefulSet")
                .contains(kind.name());
        return new ApiResource(
                kind,
                kind.name().toLowerCase(Locale.ROOT) + "s",
                List.of(),
                isNamespaced,
                List.of("v1"),
                Set.of(),
                !kind.group().isEmpty() || kind.equals(Kind.VOLUME));
    }

    public static ObjectKey key(String id) {
        return ObjectKey.parse(id).orElseThrow();
    }

    public static ObjectNode yaml(String text) {
        try {
            return (ObjectNode) new YAMLMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates or replaces an object, given its id and the YAML of its other fields. */
    public synchronized void put(String id, String fields) {
        putUnseen(id, fields);
        announce(key(id));
    }

    /** Likewise, but a status that it has stays, as on a server. */
    public synchronized void edit(String id, String fields) {
        ObjectNode object = yaml(fields);
        put(id, (status(id).isObject() ? object.set("status", status(id)) : object).toString());
    }

    /** Like {@link #put}, but as if the watch were behind. */
    public synchronized void putUnseen(String id, String fields) {
        ObjectKey key = key(id);
        ObjectNode object = yaml(fields)
                .put("apiVersion", key.kind().apiVersion("v1"))
                .put("kind", key.kind().name());
        ObjectNode metadata = object.withObjectProperty("metadata").put("name", key.name());
        metadata.put("uid", metadata.path("uid").asText(id));
        metadata.put("generation", ++version).put("resourceVersion", String.valueOf(version));
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        objects.put(key, object);
    }

    /** Replaces an object's status as another field manager would. */
    public synchronized void writeStatusAs(String manager, String id, String status) {
        ObjectNode object = objects.get(key(id)).set("status", yaml(status));
        object.withObjectProperty("metadata")
                .put("resourceVersion", String.valueOf(++version))
                .putArray("managedFields")
                .add(yaml("{subresource: status, fieldsV1: {'f:status': {'f:any': {}}}}")
                        .put("manager", manager));
        announce(key(id));
    }

    public synchronized void delete(String id) {
        objects.remove(key(id));
        new HubEventHandler(wiring.hubCache, key(id).kind()).onDelete(key(id));
    }

    /** A missing node if there is no such object. */
    public synchronized JsonNode get(String id) {
        ObjectNode object = objects.get(key(id));
        return object == null ? MissingNode.getInstance() : object.deepCopy();
    }

    public synchronized JsonNode status(String id) {
        return get(id).path("status");
    }

    private void announce(ObjectKey key) {
        new HubEventHandler(wiring.hubCache, key.kind())
                .onUpsert(key, objects.get(key).deepCopy());
    }

    @Override
    public synchronized CompletableFuture<HubCache> snapshot(Collection<ObjectKey> keys) {
        HubCache fresh = new HubCache(wiring.hubCache.id(), wiring.hubCache.dialects());
        fresh.setDiscovery(discovery);
        objects.values().forEach(object -> fresh.put(HubObject.of(object.deepCopy())));
        discovery.resources().keySet().forEach(kind -> fresh.setListing(kind, CacheSyncState.COMPLETE));
        freshReads.incrementAndGet();
        lastRead = answer.thenApply(now -> fresh);
        return lastRead;
    }

    @Override
    public CompletableFuture<Void> readEach(Kind kind, Set<ObjectKey> keys, Consumer<HubObject> onEach) {
        contentReads.add(keys);
        return contentAnswer.thenRun(() -> keys.stream()
                .map(key -> get(key.id()))
                .filter(JsonNode::isObject)
                .forEach(object -> onEach.accept(HubObject.of((ObjectNode) object))));
    }

    @Override
    public CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release) {
        throw new UnsupportedOperationException("this hub serves no kind that Helm has placeholders in");
    }

    @Override
    public CompletableFuture<Boolean> eventMetadata(String label, Consumer<JsonNode> onEach) {
        events.stream()
                .map(event -> event.path("metadata"))
                .filter(metadata -> metadata.path("labels").has(label))
                .forEach(onEach);
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public CompletableFuture<CanonicalJson> inVersion(ObjectKey object, String other) {
        throw new UnsupportedOperationException("this hub serves one version of each kind");
    }

    @Override
    public synchronized CompletableFuture<Result> write(StatusWrite write, Duration timeout) {
        ObjectKey key = write.object().key();
        ObjectNode object = objects.get(key);
        if (refusesWrites) {
            refusedWrites.incrementAndGet();
            return CompletableFuture.completedFuture(new Result(Outcome.FAILED, "forbidden"));
        }
        if (object == null
                || !(write.isPartial()
                        || object.at("/metadata/resourceVersion")
                                .asText()
                                .equals(write.object().resourceVersion()))) {
            return CompletableFuture.completedFuture(new Result(Outcome.STALE, "changed"));
        }
        (write.isPartial() ? object.withObjectProperty("status") : object.putObject("status"))
                .<ObjectNode>setAll(write.status().tree())
                .removeNulls();
        ObjectNode metadata = object.withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
        metadata.putArray("managedFields").add(yaml("{manager: drover, fieldsV1: {'f:status': {'f:any': {}}}}"));
        announce(key);
        return CompletableFuture.completedFuture(new Result(Outcome.WRITTEN, String.valueOf(version)));
    }

    @Override
    public synchronized CompletableFuture<Result> writeObject(HubWrite.Write write, Duration timeout) {
        ObjectKey key = write.key();
        if (refusedKinds.contains(key.kind().name())) {
            return CompletableFuture.completedFuture(new Result(Outcome.FAILED, "forbidden"));
        }
        if (write instanceof HubWrite.Status status) {
            return write(new StatusWrite(status.object(), status.status(), false), timeout);
        }
        ObjectNode stored = objects.get(key);
        String seen = write instanceof HubWrite.Patch patch
                ? patch.object().resourceVersion()
                : write instanceof HubWrite.Delete delete ? delete.object().resourceVersion() : "";
        if (!seen.equals(
                stored == null ? "" : stored.at("/metadata/resourceVersion").asText())) {
            return CompletableFuture.completedFuture(new Result(Outcome.STALE, "changed"));
        }
        amended.add(key.id());
        if (write instanceof HubWrite.Create create) {
            put(key.id(), create.object().text());
        } else if (write instanceof HubWrite.Patch patch) {
            patch.parts().tree().forEachEntry((pointer, value) -> replace(stored, JsonPointer.compile(pointer), value));
            stored.withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
            announce(key);
        } else {
            delete(key.id());
        }
        return CompletableFuture.completedFuture(new Result(Outcome.WRITTEN, String.valueOf(version)));
    }

    private static void replace(ObjectNode object, JsonPointer part, JsonNode value) {
        object.withObject(part.head())
                .<ObjectNode>set(part.last().getMatchingProperty(), value)
                .removeNulls();
    }

    @Override
    public CompletableFuture<Result> createEvent(CanonicalJson event, Duration timeout) {
        CompletableFuture<Result> fault =
                eventFaults.get(event.tree().at("/metadata/namespace").asText());
        if (fault != null) {
            return fault;
        }
        Outcome verdict = Objects.requireNonNullElse(eventVerdicts.poll(), Outcome.WRITTEN);
        if (verdict == Outcome.WRITTEN) {
            events.add(event.tree());
        }
        return CompletableFuture.completedFuture(new Result(verdict, "as scripted"));
    }

    @Override
    public boolean isInLedger(Kind kind) {
        return ledger.contains(kind);
    }

    @Override
    public CompletableFuture<Void> addToLedger(Kind kind) {
        return CompletableFuture.runAsync(() -> ledger.add(kind));
    }
}
