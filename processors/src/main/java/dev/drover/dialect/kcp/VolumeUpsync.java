package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Upsync: keeps on the hub a mirror of each PersistentVolume that an invited edge offers. */
record VolumeUpsync(DialectContext fleet, HubView hub, SyncTargetIndex inventory) {
    /** The hub adds it, and would keep it for as long as the mirror says Bound. */
    private static final String PROTECTION = "kubernetes.io/pv-protection";

    private static final String SINCE = "lastPhaseTransitionTime";

    /** A volume has no phase Unknown. Pending is the one that says it is not available. */
    private static final CanonicalJson UNKNOWN_STATUS = CanonicalJson.of(Json.object()
            .put("phase", "Pending")
            .put("reason", ProblemReason.UNREACHABLE.word())
            .put("message", "Drover cannot see the volume on its edge; see Upsynced on the SyncTarget"));

    /** The annotation outlasts a hub edit that takes the label off. What kcp had mirrored has only the label. */
    static boolean isMirror(HubObject object) {
        for (Map.Entry<String, String> label : object.labels().entrySet()) {
            if (label.getKey().startsWith(KcpLabels.STATE) && label.getValue().equals(KcpLabels.UPSYNC)) {
                return true;
            }
        }
        return isDrovers(object);
    }

    static boolean isDrovers(HubObject object) {
        return !origin(object).isEmpty();
    }

    private static String origin(HubObject object) {
        return object.key().is(Kind.VOLUME) && object.content().text().contains(KcpLabels.MIRROR_OF)
                ? object.annotation(KcpLabels.MIRROR_OF)
                : "";
    }

    private static boolean isOf(SyncTarget target, HubObject object) {
        String origin = origin(object);
        return origin.isEmpty()
                ? KcpLabels.UPSYNC.equals(object.labels().get(KcpLabels.STATE + target.key()))
                : origin.startsWith(target.name() + "/");
    }

    /** What a target's edge shows, if that is what the target now asks for. */
    Optional<EdgeLocalObjects> shownBy(SyncTarget target) {
        return Optional.ofNullable(fleet.originals().get(target.name()))
                .filter(shown -> target.interest().equals(Optional.of(shown.interest())));
    }

    /** The edges that show a volume of this name, sorted. */
    Stream<String> showing(ObjectKey volume) {
        return fleet.originals().entrySet().stream()
                .filter(shown -> shown.getValue().objects().containsKey(volume))
                .map(Map.Entry::getKey)
                .sorted();
    }

    /** The hub's objects that have the name of a volume which a target offers, and are not its mirrors. */
    List<ObjectKey> conflicts(SyncTarget target, EdgeLocalObjects shown) {
        return shown.objects().keySet().stream()
                .filter(key ->
                        hub.get(key).filter(other -> !isOf(target, other)).isPresent())
                .filter(key -> original(target, shown, key).isPresent())
                .sorted()
                .toList();
    }

    /** The edge has filtered by the first of the two labels. */
    private static Optional<ObjectNode> original(SyncTarget target, EdgeLocalObjects shown, ObjectKey key) {
        return Optional.ofNullable(shown.objects().get(key))
                .map(CanonicalJson::tree)
                .filter(volume -> Ownership.label(volume, KcpLabels.ON_TARGET).equals(target.key()));
    }

    /** The next write to the hub's volume with this key. */
    HubWrite amend(ObjectKey key) {
        HubObject mirror = hub.get(key).orElse(null);
        if (mirror == null ? showing(key).findAny().isEmpty() : !isMirror(mirror)) {
            return new HubWrite.None();
        }
        if (!hub.isSettled() || !hub.isKnown(Kind.VOLUME)) {
            return new HubWrite.Wait();
        }
        if (mirror == null) {
            return create(key);
        }
        Optional<SyncTarget> target = owner(mirror);
        if (target.isEmpty() && !isDrovers(mirror)) {
            return new HubWrite.None();
        }
        List<ObjectKey> concerned =
                target.stream().map(each -> KcpKinds.target(each.name())).toList();
        if (mirror.isDeleting()) {
            return new MetadataPatch(mirror).dropFinalizers(PROTECTION::equals).amendment(concerned);
        }
        return target.map(each -> follow(mirror, each, concerned)).orElse(new HubWrite.Delete(mirror, concerned));
    }

    /** Empty if its SyncTarget has gone, or no longer asks for mirrors. */
    private Optional<SyncTarget> owner(HubObject mirror) {
        String origin = origin(mirror);
        Stream<SyncTarget> candidates = origin.isEmpty()
                ? inventory.targets(hub).filter(target -> isOf(target, mirror))
                : inventory.target(origin.replaceFirst("/.*", ""), hub).stream();
        return candidates.filter(target -> target.interest().isPresent()).findFirst();
    }

    private HubWrite create(ObjectKey key) {
        for (String edge : showing(key).toList()) {
            Optional<ObjectNode> mirror = inventory
                    .target(edge, hub)
                    .flatMap(target -> shownBy(target)
                            .flatMap(shown -> original(target, shown, key))
                            .map(volume -> image(target, volume)));
            if (mirror.isPresent()) {
                return new HubWrite.Create(key, CanonicalJson.of(mirror.get()), List.of(KcpKinds.target(edge)));
            }
        }
        return new HubWrite.None();
    }

    private HubWrite follow(HubObject mirror, SyncTarget target, List<ObjectKey> concerned) {
        Optional<EdgeLocalObjects> shown = shownBy(target);
        if (isOutOfSight(target, shown)) {
            return amendStatus(mirror, UNKNOWN_STATUS.tree(), concerned);
        }
        ObjectNode original =
                shown.flatMap(each -> original(target, each, mirror.key())).orElse(null);
        if (original == null) {
            return shown.filter(EdgeLocalObjects::isComplete).isPresent()
                    ? new HubWrite.Delete(mirror, concerned)
                    : new HubWrite.None();
        }
        ObjectNode image = image(target, original);
        if (cannotBecome(mirror, image)) {
            return new HubWrite.Delete(mirror, concerned);
        }
        HubWrite patch = HubWrite.Patch.toward(
                image, List.of("/metadata/labels", "/metadata/annotations", "/spec"), mirror, concerned);
        if (patch instanceof HubWrite.Write) {
            return patch;
        }
        return amendStatus(mirror, original.withObjectProperty("status"), concerned);
    }

    /** After a start, an edge that was Ready gets time to list its volumes, so that no mirror is written needlessly. */
    private boolean isOutOfSight(SyncTarget target, Optional<EdgeLocalObjects> shown) {
        return shown.filter(EdgeLocalObjects::isComplete).isEmpty()
                && (shown.flatMap(EdgeLocalObjects::failure).isPresent()
                        || hub.edge(target.name()).map(EdgeClusterSpec::isPull).orElse(true)
                        || !Conditions.isTrue(SyncTargetStatus.readiness(target, hub)));
    }

    private static HubWrite amendStatus(HubObject mirror, ObjectNode status, List<ObjectKey> concerned) {
        // An older edge has no such time, and the hub would put its own back.
        Optional.ofNullable(mirror.status().tree().get(SINCE)).ifPresent(time -> status.putIfAbsent(SINCE, time));
        return HubWrite.Status.unlessStored(mirror, CanonicalJson.of(status), concerned);
    }

    /** A volume's source cannot be changed, nor can its node affinity once it has one. */
    private static boolean cannotBecome(HubObject mirror, ObjectNode image) {
        JsonNode affinity = mirror.at("/spec/nodeAffinity");
        return (isDrovers(mirror) && !origin(mirror).equals(Ownership.annotation(image, KcpLabels.MIRROR_OF)))
                || (!affinity.isMissingNode() && !affinity.equals(image.at("/spec/nodeAffinity")));
    }

    private static ObjectNode image(SyncTarget target, ObjectNode original) {
        ObjectNode image = original.deepCopy().retain("apiVersion", "kind", "metadata", "spec");
        ObjectNode metadata = image.withObjectProperty("metadata").retain("name", "labels");
        metadata.withObjectProperty("labels").remove(KcpLabels.ON_TARGET);
        metadata.putObject("annotations")
                .put(
                        KcpLabels.MIRROR_OF,
                        target.name() + "/" + original.at("/metadata/uid").asText());
        return image;
    }
}
