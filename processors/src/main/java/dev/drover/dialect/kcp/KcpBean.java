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

/**
 * The Camel bean {@code kcp}, which maps a changed key to the keys to requeue, and computes each key's next write to
 * the hub. The routes of {@code kcp.yaml} call it from many threads, with one exchange per key on each queue.
 */
public final class KcpBean {
    /** Everything about a Placement that determines the markers on its objects. */
    private record PlacementState(Policy placement, PlacementDecision decision) {}

    private final DialectContext context;
    private final HubView hub;
    private final SyncTargetIndex index;
    private final VolumeUpsync upsync;
    private final Map<ObjectKey, PlacementState> lastPlacements = new ConcurrentHashMap<>();

    KcpBean(DialectContext context, SyncTargetIndex index) {
        this.context = context;
        this.hub = context.hub();
        this.index = index;
        this.upsync = new VolumeUpsync(context, hub, index);
    }

    /** The key of an edge's SyncTarget, whether or not the hub has that SyncTarget. */
    public ObjectKey syncTargetOf(String edge) {
        return KcpKinds.target(edge);
    }

    public List<ObjectKey> locations() {
        return hub.keys(KcpKinds.LOCATION);
    }

    /** The delay before the next check for an {@code evictAfter} that has passed. Null if none lies ahead. */
    public @Nullable Duration untilNextEviction() {
        Instant now = Instant.now();
        return index.targets(hub)
                .flatMap(target -> target.evictAfter().stream())
                .filter(time -> !now.isAfter(time))
                .min(Comparator.naturalOrder())
                .map(time -> Ticker.delayUntil(now, time))
                .orElse(null);
    }

    /** Records a Placement's spec and decision, and tells whether they have changed. False for any other kind. */
    public boolean recordPlacementChange(ObjectKey key) {
        if (!key.is(KcpKinds.PLACEMENT)) {
            return false;
        }
        Policy placement = hub.policies().get(key);
        PlacementState now = placement == null ? null : new PlacementState(placement, context.decision(placement));
        PlacementState before = now == null ? lastPlacements.remove(key) : lastPlacements.put(key, now);
        return now == null || !now.equals(before);
    }

    /** The key itself if its object needs a write, and the SyncTargets whose edges offer a volume of that name. */
    public List<ObjectKey> keysToReconcile(ObjectKey key) {
        Stream<ObjectKey> targets =
                key.is(Kind.VOLUME) ? upsync.edgesOffering(key).map(KcpKinds::target) : Stream.empty();
        return Stream.concat(Stream.of(key).filter(this::needsWrite), targets).toList();
    }

    /** The hub objects whose state labels are wrong, or cannot be checked yet. */
    public List<ObjectKey> keysWithStaleMarkers() {
        return hub.keys()
                .filter(key -> !(nextMarkerWrite(key) instanceof HubWrite.None))
                .toList();
    }

    /** The PersistentVolumes whose mirrors are wrong, missing, or cannot be checked yet. */
    public List<ObjectKey> staleMirrors() {
        Stream<ObjectKey> offered =
                context.edgeLocalObjects().values().stream().flatMap(each -> each.objects().keySet().stream());
        Stream<ObjectKey> volumes = Stream.concat(hub.keys(Kind.VOLUME).stream(), offered);
        return volumes.distinct().filter(this::needsWrite).toList();
    }

    private boolean needsWrite(ObjectKey key) {
        return !(nextWrite(key) instanceof HubWrite.None);
    }

    /** The next write to a hub object of any kind. Markers come before a mirror's content and before status. */
    public HubWrite nextWrite(ObjectKey key) {
        HubWrite markerWrite = nextMarkerWrite(key);
        if (!(markerWrite instanceof HubWrite.None)) {
            return markerWrite;
        }
        if (key.is(Kind.VOLUME)) {
            return upsync.nextWrite(key);
        }
        Optional<HubObject> own =
                hub.get(key).filter(object -> KcpKinds.ALL.stream().anyMatch(each -> key.is(each.kind())));
        if (own.isPresent() && !hub.hasSynced()) {
            return new HubWrite.Wait();
        }
        return own.flatMap(object -> nextKcpKindWrite(object, Instant.now())).orElse(new HubWrite.None());
    }

    private HubWrite nextMarkerWrite(ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        return object == null ? new HubWrite.None() : StateLabels.nextWrite(object, context);
    }

    private Optional<HubWrite> nextKcpKindWrite(HubObject object, Instant now) {
        ObjectKey key = object.key();
        if (key.is(KcpKinds.SYNC_TARGET)) {
            return index.target(key.name(), hub)
                    .map(target -> new SyncTargetStatus(context, upsync).nextWrite(object, target, now));
        }
        if (key.is(KcpKinds.LOCATION)) {
            return index.location(key.name(), hub).map(location -> location.nextWrite(object, index, hub, now));
        }
        boolean isBinding = key.is(KcpKinds.API_BINDING);
        return Optional.of(
                isBinding ? markBound(object, now) : new KcpPlacementStatus(object, context, index).nextWrite());
    }

    /** An APIBinding binds nothing on a hub. Its status says Bound all the same, since scripts wait for that. */
    private static HubWrite markBound(HubObject binding, Instant now) {
        MetadataPatch patch = new MetadataPatch(binding).dropFinalizers(KcpLabels.BINDING_FINALIZER::equals);
        if (patch.toWrite(List.of()) instanceof HubWrite.Write write) {
            return write;
        }
        ObjectNode previous = binding.status().tree();
        ObjectNode status = Json.object().put("phase", "Bound");
        Stream.of("Ready", "InitialBindingCompleted")
                .map(type -> Conditions.of(type, true, "Inert", "a hub serves its own kinds, so nothing is bound"))
                .map(condition -> Conditions.withTransitionTime(condition, previous, now))
                .forEach(status.putArray("conditions")::add);
        return HubWrite.Status.unlessStored(binding, CanonicalJson.of(status), List.of());
    }
}
