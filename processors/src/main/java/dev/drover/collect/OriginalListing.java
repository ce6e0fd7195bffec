package dev.drover.collect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.MirrorLimits;
import dev.drover.collect.rules.WatchScope;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.LabelSyntax;
import dev.drover.core.ObjectKey;
import dev.drover.kube.watch.ListWatch;
import dev.drover.spi.CollectRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the names and versions of the originals that one watch shows, up to a fixed number and without any data. The
 * watch writes it, one call at a time, and any thread may read it.
 */
final class OriginalListing implements ListWatch.Listener {
    /** More than an edge may mirror, so that those which are left out can be named. */
    static final int CAPACITY = MirrorLimits.PER_EDGE + 28;

    /**
     * What a watch shows of one object. Two sightings are equal only if the object has not changed between them.
     *
     * @param rules the rules that match the object; none if the watch does not show it
     */
    record Sighting(String version, Set<CollectRule> rules) {}

    private static final class BoundedSightings {
        final Map<ObjectKey, Sighting> byKey = new ConcurrentHashMap<>();
        volatile boolean hasOverflowed;
    }

    private final String edge;
    private final WatchScope scope;
    private final Predicate<MirrorKey> hasMirror;
    private final Runnable onChange;
    private final BoundedSightings nameable = new BoundedSightings();

    /** Held apart, so that objects whose mirror can have no name take no room from the others. */
    private final BoundedSightings unnameable = new BoundedSightings();

    /** Changes with each deletion, so that an object which came and went between two looks is seen to have changed. */
    private volatile Sighting absence = newAbsence();

    private volatile boolean isSynced;
    private volatile @Nullable Throwable failure;

    OriginalListing(String edge, WatchScope scope, Predicate<MirrorKey> hasMirror, Runnable onChange) {
        this.edge = edge;
        this.scope = scope;
        this.hasMirror = hasMirror;
        this.onChange = onChange;
    }

    private static Sighting newAbsence() {
        return new Sighting("absent-" + ThreadLocalRandom.current().nextLong(), Set.of());
    }

    @Override
    public void onUpsert(ObjectKey key, ObjectNode object) {
        Set<CollectRule> rules = scope.rulesMatching(object);
        if (rules.isEmpty() || !LabelSyntax.isDomain(key.name())) {
            onDelete(key);
            return;
        }
        BoundedSightings sightings = sightingsFor(key);
        boolean hasRoom = sightings.byKey.size() < CAPACITY || sightings.byKey.containsKey(key);
        if (hasRoom || hasMirror.test(new MirrorKey(edge, key))) {
            sightings.byKey.put(key, new Sighting(versionOf(object.path("metadata")), rules));
            onChange.run();
        } else {
            sightings.hasOverflowed = true;
        }
    }

    /** A hash, since the edge chooses how long the two fields are. */
    private static String versionOf(JsonNode metadata) {
        return new CanonicalJson(Json.text(metadata, "uid") + "/" + Json.text(metadata, "resourceVersion")).hash();
    }

    @Override
    public void onDelete(ObjectKey key) {
        if (sightingsFor(key).byKey.containsKey(key) || hasMirror.test(new MirrorKey(edge, key))) {
            absence = newAbsence();
            sightingsFor(key).byKey.remove(key);
            onChange.run();
        }
    }

    @Override
    public void onSynced(Set<ObjectKey> keys) {
        isSynced = true;
        onChange.run();
    }

    @Override
    public void onFailure(Throwable cause) {
        failure = cause;
        onChange.run();
    }

    private BoundedSightings sightingsFor(ObjectKey key) {
        return new MirrorKey(edge, key).hasValidName() ? nameable : unnameable;
    }

    boolean isSynced() {
        return isSynced;
    }

    Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    /** Whether originals were left out for which there is room by now. Only a new list can show them. */
    boolean hasRoomForOverflow() {
        return Stream.of(nameable, unnameable)
                .anyMatch(each -> each.hasOverflowed && each.byKey.size() <= MirrorLimits.PER_EDGE);
    }

    Sighting sightingOf(ObjectKey original) {
        Sighting seen = sightingsFor(original).byKey.get(original);
        return seen == null ? absence : seen;
    }

    Stream<ObjectKey> originals() {
        return Stream.of(nameable, unnameable).flatMap(each -> List.copyOf(each.byKey.keySet()).stream());
    }
}
