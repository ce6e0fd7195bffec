package dev.drover.dialect.kcp;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HubView;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks up the hub's SyncTargets and Locations, and omits those that are being deleted. Every Placement reads them
 * after each change to the fleet, so each version is parsed only once. Thread-safe.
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

    /** All SyncTargets, sorted by name. */
    Stream<SyncTarget> targets(HubView hub) {
        return hub.keys(KcpKinds.SYNC_TARGET).stream().sorted().flatMap(key -> target(key.name(), hub).stream());
    }

    /** All Locations, sorted by name. */
    Stream<Location> locations(HubView hub) {
        return hub.keys(KcpKinds.LOCATION).stream().sorted().flatMap(key -> location(key.name(), hub).stream());
    }

    private static Optional<HubObject> live(ObjectKey key, HubView hub) {
        return hub.get(key).filter(object -> !object.isDeleting());
    }
}
