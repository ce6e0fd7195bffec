package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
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
public final class KcpBean {
    /** All about a Placement that bears on its objects' marks. */
    private record Basis(Policy placement, PlacementDecision choice) {}

    private final DialectContext fleet;
    private final HubView hub;
    private final SyncTargetIndex index;
    private final VolumeUpsync upsync;
    private final Map<ObjectKey, Basis> bases = new ConcurrentHashMap<>();

    KcpBean(DialectContext fleet, SyncTargetIndex index) {
        this.fleet = fleet;
        this.hub = fleet.hub();
        this.index = index;
        this.upsync = new VolumeUpsync(fleet, hub, index);
    }

    /** The SyncTarget of an edge, whether or not the hub has it. */
    public ObjectKey targetOf(String edge) {
        return KcpKinds.target(edge);
    }

    public List<ObjectKey> locations() {
        return hub.keys(KcpKinds.LOCATION);
    }

    /** How soon to look whether an {@code evictAfter} has come. Null if none is ahead. */
    public @Nullable Duration nextEviction() {
        Instant now = Instant.now();
        return index.targets(hub)
                .flatMap(target -> target.evictAfter().stream())
                .filter(time -> !now.isAfter(time))
                .min(Comparator.naturalOrder())
                .map(time -> Ticker.nextLook(now, time))
                .orElse(null);
    }

    /** Whether a key is that of a Placement which has been edited, or has chosen otherwise, since it was last asked. */
    public boolean hasMoved(ObjectKey key) {
        if (!key.is(KcpKinds.PLACEMENT)) {
            return false;
        }
        Policy placement = hub.policies().get(key);
        Basis now = placement == null ? null : new Basis(placement, fleet.choice(placement));
        Basis before = now == null ? bases.remove(key) : bases.put(key, now);
        return now == null || !now.equals(before);
    }

    /** An object itself, if it is due for a write, and the SyncTargets that offer a volume of its name. */
    public List<ObjectKey> following(ObjectKey key) {
        Stream<ObjectKey> targets = key.is(Kind.VOLUME) ? upsync.showing(key).map(KcpKinds::target) : Stream.empty();
        return Stream.concat(Stream.of(key).filter(this::isDue), targets).toList();
    }

    /** Those whose marks are not as they should be, or may not be. */
    public List<ObjectKey> mismarked() {
        return hub.keys().filter(key -> !(marks(key) instanceof HubWrite.None)).toList();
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
        return !(amend(key) instanceof HubWrite.None);
    }

    /** The next write to any object of the hub. */
    public HubWrite amend(ObjectKey key) {
        HubWrite marks = marks(key);
        if (!(marks instanceof HubWrite.None)) {
            return marks;
        }
        if (key.is(Kind.VOLUME)) {
            return upsync.amend(key);
        }
        Optional<HubObject> own =
                hub.get(key).filter(object -> KcpKinds.ALL.stream().anyMatch(each -> key.is(each.kind())));
        if (own.isPresent() && !hub.isSettled()) {
            return new HubWrite.Wait();
        }
        return own.flatMap(object -> record(object, Instant.now())).orElse(new HubWrite.None());
    }

    private HubWrite marks(ObjectKey key) {
        return hub.get(key).map(object -> StateLabels.amend(object, fleet)).orElse(new HubWrite.None());
    }

    private Optional<HubWrite> record(HubObject object, Instant now) {
        ObjectKey key = object.key();
        if (key.is(KcpKinds.TARGET)) {
            return index.target(key.name(), hub)
                    .map(target -> new SyncTargetStatus(fleet, upsync).amend(object, target, now));
        }
        if (key.is(KcpKinds.LOCATION)) {
            return index.location(key.name(), hub).map(location -> location.amend(object, index, hub, now));
        }
        return Optional.of(
                key.is(KcpKinds.BINDING)
                        ? markBound(object, now)
                        : new KcpPlacementStatus(object, fleet, index).amend());
    }

    /** An APIBinding binds nothing on a hub. Its status says Bound all the same, since scripts wait for that. */
    private static HubWrite markBound(HubObject binding, Instant now) {
        MetadataPatch patch = new MetadataPatch(binding).dropFinalizers(KcpLabels.BINDING_FINALIZER::equals);
        if (patch.amendment(List.of()) instanceof HubWrite.Write write) {
            return write;
        }
        ObjectNode status = Json.object().put("phase", "Bound");
        Stream.of("Ready", "InitialBindingCompleted")
                .map(type -> Conditions.of(type, true, "Inert", "a hub serves its own kinds, so nothing is bound"))
                .map(condition -> Conditions.dated(condition, binding.status().tree(), now))
                .forEach(status.putArray("conditions")::add);
        return HubWrite.Status.unlessStored(binding, CanonicalJson.of(status), List.of());
    }
}
