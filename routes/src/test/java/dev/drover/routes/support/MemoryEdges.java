package dev.drover.routes.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.app.HubWiring;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.EdgeWriter;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.watch.EdgeEventHandler;
import dev.drover.ledger.Ledger;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Edges that are a map, always connected and fully listed. They record each write that they are sent. A copy whose
 * colour is {@code broken} is not ready.
 */
public final class MemoryEdges implements EdgeWriter {
    /** As in {@code Create ConfigMap shop/settings on a}, followed by {@code as USER} for a team. */
    public final List<String> writes = new CopyOnWriteArrayList<>();

    /** An edge that is in here gives this answer to every call, and does nothing. */
    public final Map<String, CompletableFuture<RequestOutcome>> faults = new ConcurrentHashMap<>();

    /** The edge of each call that met a fault. */
    public final List<String> faulted = new CopyOnWriteArrayList<>();

    /** The hub's count in each edge's ledger. */
    public final Map<String, Long> ledgerCounts = new ConcurrentHashMap<>();

    /** The kinds for which the edges refuse every request that impersonates a team. */
    public final Set<Kind> forbiddenToTeams = ConcurrentHashMap.newKeySet();

    public volatile boolean refusesLedgerWrites;

    private final HubWiring wiring;
    private final Map<CopyKey, ObjectNode> objects = new HashMap<>();
    private int version;

    MemoryEdges(HubWiring wiring) {
        this.wiring = wiring;
    }

    public void connect(String edge) {
        wiring.edgeStates.recordDiscovery(edge, MemoryHub.CATALOG, "v1");
        wiring.edgeStates.markConnected(edge);
        MemoryHub.CATALOG
                .resources()
                .keySet()
                .forEach(kind -> intake(edge, kind).onSynced(Set.of()));
    }

    public EdgeEventHandler intake(String edge, Kind kind) {
        return new EdgeEventHandler(wiring.newEdgeCacheWriter(), edge, kind, new Ledger.Entry("v1", false));
    }

    /** A missing node if the edge has no such object. */
    public synchronized JsonNode get(String edge, String id) {
        ObjectNode object = objects.get(new CopyKey(edge, MemoryHub.key(id)));
        return object == null ? MissingNode.getInstance() : object.deepCopy();
    }

    /** Changes an object as someone on the edge would. */
    public synchronized void edit(String edge, String id, Consumer<ObjectNode> change) {
        CopyKey key = new CopyKey(edge, MemoryHub.key(id));
        change.accept(objects.get(key));
        announce(key);
    }

    /** Deletes objects as someone on the edge would, all before Drover reconciles any. */
    public synchronized void delete(String edge, String... ids) {
        List<CopyKey> keys =
                Stream.of(ids).map(id -> new CopyKey(edge, MemoryHub.key(id))).toList();
        keys.forEach(objects::remove);
        keys.forEach(key -> intake(edge, key.object().kind()).onDelete(key.object()));
    }

    /** Adds an object as if it had been there since before the start. */
    public synchronized void plant(String edge, ObjectNode object) {
        apply(new CopyKey(edge, ObjectKey.of(object)), object);
    }

    @Override
    public synchronized CompletableFuture<RequestOutcome> perform(
            CopyKey key, Action.Call call, Optional<String> user, Duration timeout) {
        if (user.isPresent() && forbiddenToTeams.contains(key.object().kind())) {
            Problem forbidden = new Problem(ProblemReason.FORBIDDEN, user.get() + " may not");
            return CompletableFuture.completedFuture(new RequestOutcome.Refused(forbidden, List.of()));
        }
        CompletableFuture<RequestOutcome> fault = faults.get(key.edge());
        if (fault == null) {
            return CompletableFuture.completedFuture(perform(key, call, user));
        }
        faulted.add(key.edge());
        return fault;
    }

    @Override
    public CompletableFuture<Void> awaitCounterInLedger(String edge) {
        if (refusesLedgerWrites) {
            return CompletableFuture.failedFuture(new DroverException("the edge said no"));
        }
        ledgerCounts.put(edge, wiring.restoreGuard.value());
        return CompletableFuture.completedFuture(null);
    }

    private RequestOutcome perform(CopyKey key, Action.Call call, Optional<String> user) {
        if (call instanceof Action.Get) {
            return objects.containsKey(key)
                    ? new RequestOutcome.Found(CanonicalJson.of(objects.get(key)))
                    : new RequestOutcome.Absent();
        }
        if (call instanceof Action.ListContents) {
            return new RequestOutcome.ContentsListed(List.of());
        }
        writes.add(call.getClass().getSimpleName() + " " + key
                + user.map(" as "::concat).orElse(""));
        if (call instanceof Action.Create create) {
            apply(key, create.put().stamped(wiring.restoreGuard.value()));
        } else if (call instanceof Action.Update update) {
            apply(key, update.put().stamped(wiring.restoreGuard.value()));
        } else if (call instanceof Action.PatchAnnotations mark) {
            ((ObjectNode) objects.get(key).at("/metadata/annotations"))
                    .setAll(mark.put().bookkeepingAnnotations(wiring.restoreGuard.value()));
            announce(key);
        } else {
            objects.remove(key);
            intake(key.edge(), key.object().kind()).onDelete(key.object());
            return new RequestOutcome.Written(0);
        }
        return new RequestOutcome.Written(version);
    }

    private void apply(CopyKey key, ObjectNode body) {
        ObjectNode entry = MemoryHub.yaml("{manager: drover, operation: Apply}").set("fieldsV1", fieldsOf(body));
        body.withObjectProperty("metadata")
                .put("uid", key.toString())
                .putArray("managedFields")
                .add(entry);
        if (body.at("/data/colour").asText().equals("broken")) {
            body.set("status", MemoryHub.yaml("conditions: [{type: Ready, status: 'False'}]"));
        }
        objects.put(key, body);
        announce(key);
    }

    static ObjectNode fieldsOf(JsonNode value) {
        ObjectNode fields = Json.object();
        value.properties().forEach(field -> fields.set("f:" + field.getKey(), fieldsOf(field.getValue())));
        return fields;
    }

    private void announce(CopyKey key) {
        objects.get(key).withObjectProperty("metadata").put("resourceVersion", String.valueOf(++version));
        intake(key.edge(), key.object().kind())
                .onUpsert(key.object(), objects.get(key).deepCopy());
    }
}
