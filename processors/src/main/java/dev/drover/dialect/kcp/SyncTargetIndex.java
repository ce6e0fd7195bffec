package dev.drover.dialect.kcp;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HubView;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds a hub's SyncTargets and Locations. Every Placement asks after each change to the fleet, so each is read only
 * once. One that is being deleted counts as gone.
 */
final class SyncTargetIndex {
    private final Cache<HubObject, SyncTarget> targets = IdentityCaches.create();
    private final Cache<HubObject, Location> locations = IdentityCaches.create();

    Optional<SyncTarget> target(String name, HubView hub) {
        return live(KcpKinds.target(name), hub).map(object -> targets.get(object, same -> SyncTarget.of(object, hub)));
    }

    Optional<Location> location(String name, HubView hub) {
        return live(new ObjectKey(KcpKinds.LOCATION, "", name), hub)
                .map(object -> locations.get(object, same -> Location.of(object, hub)));
    }

    /** By name. */
    Stream<SyncTarget> targets(HubView hub) {
        return hub.keys(KcpKinds.SYNC_TARGET).stream().sorted().flatMap(key -> target(key.name(), hub).stream());
    }

    /** By name. */
    Stream<Location> locations(HubView hub) {
        return hub.keys(KcpKinds.LOCATION).stream().sorted().flatMap(key -> location(key.name(), hub).stream());
    }

    private static Optional<HubObject> live(ObjectKey key, HubView hub) {
        return hub.get(key).filter(object -> !object.isDeleting());
    }
}
