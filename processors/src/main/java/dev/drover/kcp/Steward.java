package dev.drover.kcp;

import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bean {@code kcp}: from a key that has changed to those that follow from it, and to their next write. */
public final class Steward {
    /** All about a Placement that bears on its objects' marks. */
    private record Basis(Policy placement, Choice choice) {}

    private final FleetState fleet;
    private final HubView hub;
    private final Inventory inventory;
    private final Mirrors mirrors;
    private final Map<ObjectKey, Basis> bases = new ConcurrentHashMap<>();

    Steward(FleetState fleet, Inventory inventory) {
        this.fleet = fleet;
        this.hub = fleet.hub();
        this.inventory = inventory;
        this.mirrors = new Mirrors(fleet, inventory);
    }

    /** The SyncTarget of an edge, whether or not the hub has it. */
    public ObjectKey targetOf(String edge) {
        return Kinds.target(edge);
    }

    public List<ObjectKey> locations() {
        return hub.keys(Kinds.LOCATION);
    }

    /** How soon to look whether an {@code evictAfter} has come. Null if none is ahead. */
    public @Nullable Duration nextEviction() {
        Instant now = Instant.now();
        return inventory
                .targets(hub)
                .flatMap(target -> target.evictAfter().stream())
                .filter(time -> !now.isAfter(time))
                .min(Comparator.naturalOrder())
                .map(time -> Ticker.nextLook(now, time))
                .orElse(null);
    }

    /** Whether a key is that of a Placement which has been edited, or has chosen otherwise, since it was last asked. */
    public boolean hasMoved(ObjectKey key) {
        if (!key.is(Kinds.PLACEMENT)) {
            return false;
        }
        Policy placement = hub.policies().get(key);
        Basis now = placement == null ? null : new Basis(placement, fleet.choice(placement));
        Basis before = now == null ? bases.remove(key) : bases.put(key, now);
        return now == null || !now.equals(before);
    }

    /** An object itself, if it is due for a write, and the SyncTargets that offer a volume of its name. */
    public List<ObjectKey> following(ObjectKey key) {
        Stream<ObjectKey> targets = key.is(Kind.VOLUME) ? mirrors.showing(key).map(Kinds::target) : Stream.empty();
        return Stream.concat(Stream.of(key).filter(this::isDue), targets).toList();
    }

    /** Those whose marks are not as they should be, or may not be. */
    public List<ObjectKey> mismarked() {
        return hub.keys().filter(key -> !(marks(key) instanceof Amendment.None)).toList();
    }

    /** Those whose mirrors are not, likewise. */
    public List<ObjectKey> volumes() {
        Stream<ObjectKey> shown = fleet.originals().values().stream().flatMap(each -> each.objects().keySet().stream());
        return Stream.concat(hub.keys(Kind.VOLUME).stream(), shown)
                .distinct()
                .filter(this::isDue)
                .toList();
    }

    private boolean isDue(ObjectKey key) {
        return !(amend(key) instanceof Amendment.None);
    }

    /** The next write to any object of the hub. */
    public Amendment amend(ObjectKey key) {
        Amendment marks = marks(key);
        if (!(marks instanceof Amendment.None)) {
            return marks;
        }
        if (key.is(Kind.VOLUME)) {
            return mirrors.amend(key);
        }
        Optional<HubObject> own =
                hub.get(key).filter(object -> Kinds.ALL.stream().anyMatch(each -> key.is(each.kind())));
        if (own.isPresent() && !hub.isSettled()) {
            return new Amendment.Wait();
        }
        return own.flatMap(object -> record(object, Instant.now())).orElse(new Amendment.None());
    }

    private Amendment marks(ObjectKey key) {
        return hub.get(key).map(object -> StateMarks.amend(object, fleet)).orElse(new Amendment.None());
    }

    private Optional<Amendment> record(HubObject object, Instant now) {
        ObjectKey key = object.key();
        if (key.is(Kinds.TARGET)) {
            return inventory
                    .target(key.name(), hub)
                    .map(target -> new TargetRecord(fleet, mirrors).amend(object, target, now));
        }
        if (key.is(Kinds.LOCATION)) {
            return inventory
                    .location(key.name(), hub)
                    .map(location -> LocationRecord.amend(object, location, inventory, hub, now));
        }
        return Optional.of(
                key.is(Kinds.BINDING)
                        ? BindingRecord.amend(object, now)
                        : new PlacementRecord(object, fleet, inventory).amend());
    }
}
