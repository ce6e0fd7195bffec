package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.placement.rules.EdgeChooser;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.spi.HubView;
import dev.drover.spi.SkipReason;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A parsed kcp SyncTarget, which stands for the EdgeCluster of the same name.
 *
 * @param upsyncRequest the resource that its annotation asks to mirror on the hub; empty for none
 * @param specError an invalid field that leaves unknown where, or until when, its copies belong
 */
record SyncTarget(
        SyncTargetNaming naming,
        Map<String, String> labels,
        boolean isCordoned,
        Optional<Instant> evictAfter,
        String upsyncRequest,
        Optional<String> specError) {
    static final String VOLUMES = "persistentvolumes";
    private static final String ISOLATED = "isolated";

    static SyncTarget of(HubObject object, HubView hub) {
        JsonNode content = object.content().tree();
        String mode = Ownership.annotation(content, KcpLabels.NAMESPACE_MODE).strip();
        boolean isIsolated = mode.equalsIgnoreCase(ISOLATED);
        Optional<String> specError = isIsolated || mode.isEmpty()
                ? Optional.empty()
                : Optional.of("its annotation " + KcpLabels.NAMESPACE_MODE + " must be " + ISOLATED + ", or absent");
        Optional<Instant> evictAfter = Optional.empty();
        try {
            evictAfter = Optional.ofNullable(content.at("/spec/evictAfter").textValue())
                    .map(time -> OffsetDateTime.parse(time).toInstant());
        } catch (DateTimeParseException e) {
            specError = Optional.of("its evictAfter is no RFC 3339 time, such as 2027-01-31T18:00:00Z");
        }
        String cluster = KcpLabels.workspaceOf(content, hub);
        SyncTargetNaming naming = SyncTargetNaming.of(cluster, object.key().name(), object.uid(), isIsolated);
        boolean isCordoned = content.at("/spec/unschedulable").asBoolean();
        String upsync = Ownership.annotation(content, KcpLabels.UPSYNC_REQUEST);
        return new SyncTarget(naming, object.labels(), isCordoned, evictAfter, upsync.strip(), specError);
    }

    String name() {
        return naming.name();
    }

    /** The hash by which kcp's labels and annotations refer to the SyncTarget. */
    String key() {
        return naming.key();
    }

    /** Selects the edge's volumes that may be mirrored. Empty unless the SyncTarget asks for upsync. */
    Optional<EdgeLocalObjects.Selector> upsyncSelector() {
        return upsyncRequest.equalsIgnoreCase(VOLUMES)
                ? Optional.of(new EdgeLocalObjects.Selector(Kind.VOLUME, KcpLabels.STATE + key(), KcpLabels.UPSYNC))
                : Optional.empty();
    }

    /** Why Placements must leave the SyncTarget, if they must. */
    Optional<SkipReason> whyEvicted(HubView hub, Predicate<Instant> hasPassed) {
        EdgeClusterSpec edge = hub.edge(name()).orElse(null);
        if (edge == null) {
            return Optional.of(new SkipReason("SyncTarget", "it has no EdgeCluster of its name; use `drover join`"));
        }
        return EdgeChooser.whyEvicted(edge)
                .or(() -> evictAfter.filter(hasPassed).map(time -> new SkipReason("evictAfter", time + " has passed")));
    }

    /** Why no Placement may newly choose the SyncTarget, even while its edge is Ready. */
    Optional<SkipReason> whyUnschedulable(HubView hub, Predicate<Instant> hasPassed) {
        boolean isClosed = isCordoned
                || hub.edge(name()).filter(EdgeClusterSpec::isCordoned).isPresent();
        String cordon = isCordoned ? "the SyncTarget is cordoned" : "the edge is cordoned";
        return whyEvicted(hub, hasPassed)
                .or(() -> specError.map(what -> new SkipReason("SyncTarget", what)))
                .or(() -> isClosed ? Optional.of(new SkipReason("unschedulable", cordon)) : Optional.empty());
    }
}
