package dev.drover.monitor.history;

import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.TimelineEvent.EventType;
import dev.drover.monitor.rules.TimelineEvent.Topic;
import dev.drover.placement.PlacementIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts the creation, the edits and the deletion of the hub objects that policies select into the timeline. Any thread
 * may mark an object as changed, and the queue {@code census} records.
 */
public final class ObjectHistory {
    private record Seen(String revision, List<ObjectKey> policies) {}

    private final PlacementIndex placements;
    private final Timeline timeline;
    private final long startedAt;
    private final Set<ObjectKey> changed = ConcurrentHashMap.newKeySet();
    private final Map<ObjectKey, Seen> objects = new HashMap<>();

    public ObjectHistory(PlacementIndex placements, Timeline timeline, long startedAt) {
        this.placements = placements;
        this.timeline = timeline;
        this.startedAt = startedAt;
    }

    public void markChanged(ObjectKey object) {
        changed.add(object);
    }

    /** Compares each marked object with that of the last call. */
    public void record(long now) {
        for (ObjectKey key : List.copyOf(changed)) {
            changed.remove(key);
            Seen before = objects.remove(key);
            HubObject object = placements.hub().get(key).orElse(null);
            if (object != null) {
                record(object, before, now);
            } else if (before != null) {
                add(EventType.DELETED, key, before.policies(), now);
            }
        }
    }

    private void record(HubObject object, @Nullable Seen before, long now) {
        ObjectKey key = object.key();
        List<ObjectKey> policies = placements.policyMatches().policiesSelecting(key);
        if (before != null && !before.revision().equals(object.revision())) {
            add(EventType.EDITED, key, policies.isEmpty() ? before.policies() : policies, now);
        } else if (before == null && !policies.isEmpty()) {
            long created = object.created().toEpochMilli();
            if (created > startedAt) {
                add(EventType.CREATED, key, policies, Math.min(created, now));
            }
        }

        if (!policies.isEmpty()) {
            objects.put(key, new Seen(object.revision(), policies));
        }
    }

    private void add(EventType type, ObjectKey object, List<ObjectKey> policies, long time) {
        timeline.add(new Topic(type, "", policies), object.toString(), "", Since.exactly(time), "");
    }
}
