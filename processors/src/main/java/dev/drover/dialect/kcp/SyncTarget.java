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
 * What a SyncTarget says.
 *
 * @param invitation what it asks to have mirrored; empty if nothing
 * @param mistake why it cannot be told where, or until when, its copies belong
 */
record SyncTarget(
        SyncTargetNaming address,
        Map<String, String> labels,
        boolean isCordoned,
        Optional<Instant> evictAfter,
        String invitation,
        Optional<String> mistake) {
    static final String VOLUMES = "persistentvolumes";
    private static final String ISOLATED = "isolated";

    static SyncTarget of(HubObject object, HubView hub) {
        JsonNode content = object.content().tree();
        String namespaces = Ownership.annotation(content, KcpLabels.NAMESPACES).strip();
        boolean isIsolated = namespaces.equalsIgnoreCase(ISOLATED);
        Optional<String> mistake = isIsolated || namespaces.isEmpty()
                ? Optional.empty()
                : Optional.of("its annotation " + KcpLabels.NAMESPACES + " must be " + ISOLATED + ", or absent");
        Optional<Instant> evictAfter = Optional.empty();
        try {
            evictAfter = Optional.ofNullable(content.at("/spec/evictAfter").textValue())
                    .map(time -> OffsetDateTime.parse(time).toInstant());
        } catch (DateTimeParseException e) {
            mistake = Optional.of("its evictAfter is no RFC 3339 time, such as 2027-01-31T18:00:00Z");
        }
        String cluster = KcpLabels.clusterOf(content, hub);
        return new SyncTarget(
                SyncTargetNaming.of(cluster, object.key().name(), object.uid(), isIsolated),
                object.labels(),
                content.at("/spec/unschedulable").asBoolean(),
                evictAfter,
                Ownership.annotation(content, KcpLabels.INVITATION).strip(),
                mistake);
    }

    String name() {
        return address.name();
    }

    /** The hash by which kcp's labels and annotations refer to the SyncTarget. */
    String key() {
        return address.key();
    }

    /** The volumes on its edge that may be mirrored. Empty if it has not asked for that. */
    Optional<EdgeLocalObjects.Interest> interest() {
        return invitation.equalsIgnoreCase(VOLUMES)
                ? Optional.of(new EdgeLocalObjects.Interest(Kind.VOLUME, KcpLabels.STATE + key(), KcpLabels.UPSYNC))
                : Optional.empty();
    }

    /** Why no Placement keeps it, if that is so. The test says whether a time has come. */
    Optional<SkipReason> eviction(HubView hub, Predicate<Instant> hasCome) {
        EdgeClusterSpec edge = hub.edge(name()).orElse(null);
        if (edge == null) {
            return Optional.of(new SkipReason("SyncTarget", "it has no EdgeCluster of its name; use `drover join`"));
        }
        return EdgeChooser.eviction(edge)
                .or(() -> evictAfter.filter(hasCome).map(time -> new SkipReason("evictAfter", time + " has passed")));
    }

    /** Why no Placement newly chooses it, even while it is Ready. */
    Optional<SkipReason> closure(HubView hub, Predicate<Instant> hasCome) {
        boolean isClosed = isCordoned
                || hub.edge(name()).filter(EdgeClusterSpec::isCordoned).isPresent();
        return eviction(hub, hasCome)
                .or(() -> mistake.map(what -> new SkipReason("SyncTarget", what)))
                .or(() -> Optional.of(new SkipReason(
                                "unschedulable", isCordoned ? "the SyncTarget is cordoned" : "the edge is cordoned"))
                        .filter(any -> isClosed));
    }
}
