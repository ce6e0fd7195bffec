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

/** Implements kcp's upsync: keeps a mirror on the hub of each labelled PersistentVolume of an edge that opts in. */
record VolumeUpsync(DialectContext context, HubView hub, SyncTargetIndex index) {
    /** The hub adds this finalizer, and would keep it for as long as the mirror says Bound. */
    private static final String PV_PROTECTION = "kubernetes.io/pv-protection";

    private static final String PHASE_TIME = "lastPhaseTransitionTime";

    /** A PersistentVolume has no phase Unknown, and Pending is the phase that says it is not available. */
    private static final CanonicalJson UNKNOWN_STATUS = CanonicalJson.of(Json.object()
            .put("phase", "Pending")
            .put("reason", ProblemReason.UNREACHABLE.text())
            .put("message", "Drover cannot see the volume on its edge; see Upsynced on the SyncTarget"));

    /** Drover's annotation identifies a mirror even if the label is removed. A mirror from kcp has only the label. */
    static boolean isMirror(HubObject object) {
        for (Map.Entry<String, String> label : object.labels().entrySet()) {
            if (label.getKey().startsWith(KcpLabels.STATE) && label.getValue().equals(KcpLabels.UPSYNC)) {
                return true;
            }
        }
        return isCreatedByDrover(object);
    }

    static boolean isCreatedByDrover(HubObject object) {
        return !origin(object).isEmpty();
    }

    private static String origin(HubObject object) {
        boolean mayBeMirror =
                object.key().is(Kind.VOLUME) && object.content().text().contains(KcpLabels.MIRROR_OF);
        return mayBeMirror ? object.annotation(KcpLabels.MIRROR_OF) : "";
    }

    private static boolean isMirrorOf(SyncTarget target, HubObject object) {
        String origin = origin(object);
        return origin.isEmpty()
                ? KcpLabels.UPSYNC.equals(object.labels().get(KcpLabels.STATE + target.key()))
                : origin.startsWith(target.name() + "/");
    }

    /** The cached volumes of a target's edge, if the watch uses the target's current selector. */
    Optional<EdgeLocalObjects> volumesOf(SyncTarget target) {
        return Optional.ofNullable(context.edgeLocalObjects().get(target.name()))
                .filter(local -> target.upsyncSelector().equals(Optional.of(local.selector())));
    }

    /** The edges that offer a volume of this name, sorted. */
    Stream<String> edgesOffering(ObjectKey volume) {
        return context.edgeLocalObjects().entrySet().stream()
                .filter(local -> local.getValue().objects().containsKey(volume))
                .map(Map.Entry::getKey)
                .sorted();
    }

    /** The hub's objects that have the name of a volume which a target offers, and are not its mirrors. */
    List<ObjectKey> conflicts(SyncTarget target, EdgeLocalObjects local) {
        return local.objects().keySet().stream()
                .filter(key -> hub.get(key).stream().anyMatch(other -> !isMirrorOf(target, other)))
                .filter(key -> edgeVolume(target, local, key).isPresent())
                .sorted()
                .toList();
    }

    /** The volume must have two labels. The watch selects by the state label, and this checks the target label. */
    private static Optional<ObjectNode> edgeVolume(SyncTarget target, EdgeLocalObjects local, ObjectKey key) {
        return Optional.ofNullable(local.objects().get(key))
                .map(CanonicalJson::tree)
                .filter(volume -> Ownership.label(volume, KcpLabels.ON_TARGET).equals(target.key()));
    }

    HubWrite nextWrite(ObjectKey key) {
        HubObject mirror = hub.get(key).orElse(null);
        if (mirror == null ? edgesOffering(key).findAny().isEmpty() : !isMirror(mirror)) {
            return new HubWrite.None();
        }
        if (!hub.hasSynced() || !hub.hasListed(Kind.VOLUME)) {
            return new HubWrite.Wait();
        }
        if (mirror == null) {
            return create(key);
        }
        Optional<SyncTarget> target = owner(mirror);
        if (target.isEmpty() && !isCreatedByDrover(mirror)) {
            return new HubWrite.None();
        }
        List<ObjectKey> onBehalfOf =
                target.stream().map(each -> KcpKinds.target(each.name())).toList();
        if (mirror.isDeleting()) {
            MetadataPatch patch = new MetadataPatch(mirror);
            return patch.dropFinalizers(PV_PROTECTION::equals).toWrite(onBehalfOf);
        }
        return target.map(each -> update(mirror, each, onBehalfOf)).orElse(new HubWrite.Delete(mirror, onBehalfOf));
    }

    /** The SyncTarget of a mirror. Empty if that has been deleted, or no longer asks for upsync. */
    private Optional<SyncTarget> owner(HubObject mirror) {
        String origin = origin(mirror);
        Stream<SyncTarget> candidates = origin.isEmpty()
                ? index.targets(hub).filter(target -> isMirrorOf(target, mirror))
                : index.target(origin.replaceFirst("/.*", ""), hub).stream();
        return candidates.filter(each -> each.upsyncSelector().isPresent()).findFirst();
    }

    private HubWrite create(ObjectKey key) {
        for (String edge : edgesOffering(key).toList()) {
            Optional<ObjectNode> mirror = index.target(edge, hub)
                    .flatMap(target -> volumesOf(target)
                            .flatMap(local -> edgeVolume(target, local, key))
                            .map(volume -> desiredMirror(target, volume)));
            if (mirror.isPresent()) {
                return new HubWrite.Create(key, CanonicalJson.of(mirror.get()), List.of(KcpKinds.target(edge)));
            }
        }
        return new HubWrite.None();
    }

    private HubWrite update(HubObject mirror, SyncTarget target, List<ObjectKey> onBehalfOf) {
        Optional<EdgeLocalObjects> local = volumesOf(target);
        if (isUnobservable(target, local)) {
            return writeStatus(mirror, UNKNOWN_STATUS.tree(), onBehalfOf);
        }
        ObjectNode volume =
                local.flatMap(each -> edgeVolume(target, each, mirror.key())).orElse(null);
        if (volume == null) {
            boolean isGone = local.filter(EdgeLocalObjects::isComplete).isPresent();
            return isGone ? new HubWrite.Delete(mirror, onBehalfOf) : new HubWrite.None();
        }
        ObjectNode desired = desiredMirror(target, volume);
        if (needsRecreate(mirror, desired)) {
            return new HubWrite.Delete(mirror, onBehalfOf);
        }
        List<String> parts = List.of("/metadata/labels", "/metadata/annotations", "/spec");
        HubWrite patch = HubWrite.Patch.toward(desired, parts, mirror, onBehalfOf);
        ObjectNode status = volume.withObjectProperty("status");
        return patch instanceof HubWrite.Write ? patch : writeStatus(mirror, status, onBehalfOf);
    }

    /** After a start, an edge that was Ready gets time to list its volumes, so that no mirror is written needlessly. */
    private boolean isUnobservable(SyncTarget target, Optional<EdgeLocalObjects> local) {
        return local.filter(EdgeLocalObjects::isComplete).isEmpty()
                && (local.flatMap(EdgeLocalObjects::failure).isPresent()
                        || hub.edge(target.name()).stream().allMatch(EdgeClusterSpec::hasAgent)
                        || !Conditions.isTrue(SyncTargetStatus.readiness(target, hub)));
    }

    private static HubWrite writeStatus(HubObject mirror, ObjectNode status, List<ObjectKey> onBehalfOf) {
        // An older edge does not set this time, and the hub would put its own back.
        Optional.ofNullable(mirror.status().tree().get(PHASE_TIME))
                .ifPresent(time -> status.putIfAbsent(PHASE_TIME, time));
        return HubWrite.Status.unlessStored(mirror, CanonicalJson.of(status), onBehalfOf);
    }

    /** A volume's source is immutable, and so is its node affinity once that is set. */
    private static boolean needsRecreate(HubObject mirror, ObjectNode desired) {
        JsonNode affinity = mirror.at("/spec/nodeAffinity");
        return (isCreatedByDrover(mirror) && !origin(mirror).equals(Ownership.annotation(desired, KcpLabels.MIRROR_OF)))
                || (!affinity.isMissingNode() && !affinity.equals(desired.at("/spec/nodeAffinity")));
    }

    private static ObjectNode desiredMirror(SyncTarget target, ObjectNode volume) {
        ObjectNode desired = volume.deepCopy().retain("apiVersion", "kind", "metadata", "spec");
        ObjectNode metadata = desired.withObjectProperty("metadata").retain("name", "labels");
        metadata.withObjectProperty("labels").remove(KcpLabels.ON_TARGET);
        String uid = volume.at("/metadata/uid").asText();
        metadata.putObject("annotations").put(KcpLabels.MIRROR_OF, target.name() + "/" + uid);
        return desired;
    }
}
