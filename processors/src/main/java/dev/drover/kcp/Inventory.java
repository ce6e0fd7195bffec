package dev.drover.kcp;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.ObjectKey;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a hub's SyncTargets and Locations. Every Placement asks after each change to the fleet, so each is read only
 * once. One that is being deleted counts as gone.
 */
final class Inventory {
    private final Cache<HubObject, SyncTarget> targets =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();
    private final Cache<HubObject, Location> locations =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    Optional<SyncTarget> target(String name, HubView hub) {
        return live(Kinds.target(name), hub).map(object -> targets.get(object, same -> SyncTarget.of(object, hub)));
    }

    Optional<Location> location(String name, HubView hub) {
        return live(new ObjectKey(Kinds.LOCATION, "", name), hub)
                .map(object -> locations.get(object, same -> Location.of(object, hub)));
    }

    /** By name. */
    Stream<SyncTarget> targets(HubView hub) {
        return hub.keys(Kinds.TARGET).stream()
                .map(ObjectKey::name)
                .sorted()
                .flatMap(name -> target(name, hub).stream());
    }

    /** By name. */
    Stream<Location> locations(HubView hub) {
        return hub.keys(Kinds.LOCATION).stream()
                .map(ObjectKey::name)
                .sorted()
                .flatMap(name -> location(name, hub).stream());
    }

    private static Optional<HubObject> live(ObjectKey key, HubView hub) {
        return hub.get(key).filter(object -> !object.isDeleting());
    }
}
