package dev.drover.pull.gateway;

import dev.drover.camel.queue.WorkQueue;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * The bean {@code gatewayBacklog}: holds the copies on gateway edges that are due to be reconciled, by edge, and the
 * hub objects whose status those copies may have changed. The queue {@code gateway} has one key for an edge, however
 * many of its copies are due. Any thread may call it.
 */
public final class GatewayBacklog {

    private static final Duration BULK_DELAY = Duration.ofMillis(50);

    /** Bulk work arrives object by object, so it waits about as long as a policy takes to place its objects. */
    private static final Duration BULK_DELAY_PER_EDGE = Duration.ofNanos(200_000);

    /** Above this many, a set that names most of an edge's copies gives way to {@link #ALL}. */
    private static final int MAX_NAMED = 32;

    private static final Set<ObjectKey> ALL = Collections.unmodifiableSet(new HashSet<>());

    private final HubQueries hub;
    private final CopyQueries copies;
    private final Map<String, Set<ObjectKey>> due = new ConcurrentHashMap<>();
    private final Set<ObjectKey> changedObjects = ConcurrentHashMap.newKeySet();
    private volatile Optional<WorkQueue> edgeQueue = Optional.empty();

    public GatewayBacklog(HubQueries hub, CopyQueries copies) {
        this.hub = hub;
        this.copies = copies;
    }

    /** Call it before the routes start. */
    public void queueEdgesOn(WorkQueue queue) {
        edgeQueue = Optional.of(queue);
    }

    /** Takes the copies that are on gateway edges as bulk work, and returns the others. */
    public List<CopyKey> takeBulk(List<CopyKey> keys) {
        Duration delay = BULK_DELAY.plus(BULK_DELAY_PER_EDGE.multipliedBy(Math.min(keys.size(), hub.edgeCount())));
        return take(keys, (edge, wasDue) -> {
            if (!wasDue) {
                edgeQueue.orElseThrow().addAfter(edge, delay);
            }
        });
    }

    /** Takes the copies that are on gateway edges ahead of bulk work, and returns the others. */
    public List<CopyKey> takeUrgent(List<CopyKey> keys) {
        return take(keys, (edge, wasDue) -> wake(edge));
    }

    private List<CopyKey> take(List<CopyKey> keys, BiConsumer<String, Boolean> queue) {
        List<CopyKey> others = new ArrayList<>();
        for (CopyKey key : keys) {
            if (hub.transport(key.edge()) == TransportType.GATEWAY) {
                queue.accept(key.edge(), !add(key));
            } else {
                others.add(key);
            }
        }
        return others;
    }

    /** Returns whether the copy is the first of its edge that is due. The caller queues the edge. */
    @SuppressWarnings("ReferenceEquality")
    boolean add(CopyKey key) {
        boolean[] isFirst = new boolean[1];
        due.compute(key.edge(), (edge, objects) -> {
            isFirst[0] = objects == null;
            Set<ObjectKey> next = objects == null ? new HashSet<>(2) : objects;
            if (next == ALL) {
                return ALL;
            }
            next.add(key.object());
            return next.size() > MAX_NAMED && next.size() > copies.count(edge) / 2 ? ALL : next;
        });
        return isFirst[0];
    }

    void addAll(String edge) {
        due.put(edge, ALL);
    }

    /** Queues an edge ahead of bulk work. */
    void wake(String edge) {
        edgeQueue.orElseThrow().add(edge, true);
    }

    /** Removes the copies that are due on an edge, and returns them. */
    @SuppressWarnings("ReferenceEquality")
    List<CopyKey> drain(String edge) {
        Set<ObjectKey> objects = due.remove(edge);
        if (objects == null) {
            return List.of();
        }
        List<CopyKey> keys = new ArrayList<>();
        if (objects == ALL) {
            copies.forEach(edge, (key, copy) -> keys.add(key));
        } else {
            objects.forEach(object -> keys.add(new CopyKey(edge, object)));
        }
        return keys;
    }

    void markChanged(ObjectKey source) {
        if (!changedObjects.contains(source)) {
            changedObjects.add(source);
        }
    }

    public boolean hasChangedObjects() {
        return !changedObjects.isEmpty();
    }

    /** Removes the hub objects whose copies have changed, and returns them. */
    public List<ObjectKey> drainChangedObjects() {
        List<ObjectKey> objects = List.copyOf(changedObjects);
        objects.forEach(changedObjects::remove);
        return objects;
    }
}
