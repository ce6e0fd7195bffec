package dev.drover.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.Markup;
import dev.drover.model.ObjectKey;
import dev.drover.model.Originals;
import dev.drover.model.Reason;
import dev.drover.status.Conditions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Upsync: keeps on the hub a mirror of each PersistentVolume that an invited edge offers. */
record Mirrors(FleetState fleet, Inventory inventory) {
    /** The hub adds it, and would keep it for as long as the mirror says Bound. */
    private static final String PROTECTION = "kubernetes.io/pv-protection";

    private static final String SINCE = "lastPhaseTransitionTime";

    /** A volume has no phase Unknown. Pending is the one that says it is not available. */
    private static final Document UNKNOWN_STATUS = Document.of(Json.object()
            .put("phase", "Pending")
            .put("reason", Reason.UNREACHABLE.word())
            .put("message", "Drover cannot see the volume on its edge; see Upsynced on the SyncTarget"));

    /** The annotation outlasts a hub edit that takes the label off. What kcp had mirrored has only the label. */
    static boolean isMirror(HubObject object) {
        for (Map.Entry<String, String> label : object.labels().entrySet()) {
            if (label.getKey().startsWith(Names.STATE) && label.getValue().equals(Names.UPSYNC)) {
                return true;
            }
        }
        return isDrovers(object);
    }

    static boolean isDrovers(HubObject object) {
        return !origin(object).isEmpty();
    }

    private static String origin(HubObject object) {
        return object.key().is(Kind.VOLUME) && object.content().text().contains(Names.MIRROR_OF)
                ? Marks.annotation(object.content().tree(), Names.MIRROR_OF)
                : "";
    }

    private static boolean isOf(SyncTarget target, HubObject object) {
        String origin = origin(object);
        return origin.isEmpty()
                ? Names.UPSYNC.equals(
                        object.labels().get(Names.STATE + target.address().key()))
                : origin.startsWith(target.name() + "/");
    }

    /** What a target's edge shows, if that is what the target now asks for. */
    Optional<Originals> shownBy(SyncTarget target) {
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
    List<ObjectKey> conflicts(SyncTarget target, Originals shown) {
        return shown.objects().keySet().stream()
                .filter(key -> fleet.hub()
                        .get(key)
                        .filter(other -> !isOf(target, other))
                        .isPresent())
                .filter(key -> original(target, shown, key).isPresent())
                .sorted()
                .toList();
    }

    /** The edge has filtered by the first of the two labels. */
    private static Optional<ObjectNode> original(SyncTarget target, Originals shown, ObjectKey key) {
        return Optional.ofNullable(shown.objects().get(key))
                .map(Document::tree)
                .filter(volume -> Marks.label(volume, Names.ON_TARGET)
                        .equals(target.address().key()));
    }

    /** The next write to the hub's volume with this key. */
    Amendment amend(ObjectKey key) {
        HubView hub = fleet.hub();
        HubObject mirror = hub.get(key).orElse(null);
        if (mirror == null ? showing(key).findAny().isEmpty() : !isMirror(mirror)) {
            return new Amendment.None();
        }
        if (!hub.isSettled() || !hub.isKnown(Kind.VOLUME)) {
            return new Amendment.Wait();
        }
        if (mirror == null) {
            return create(key);
        }
        Optional<SyncTarget> target = owner(mirror);
        if (target.isEmpty() && !isDrovers(mirror)) {
            return new Amendment.None();
        }
        List<ObjectKey> concerned =
                target.stream().map(each -> Kinds.target(each.name())).toList();
        if (mirror.isDeleting()) {
            Markup markup = new Markup(mirror);
            markup.dropFinalizers(PROTECTION::equals);
            return markup.amendment(concerned);
        }
        return target.map(each -> follow(mirror, each, concerned)).orElse(new Amendment.Delete(mirror, concerned));
    }

    /** Empty if its SyncTarget has gone, or no longer asks for mirrors. */
    private Optional<SyncTarget> owner(HubObject mirror) {
        String origin = origin(mirror);
        Stream<SyncTarget> candidates = origin.isEmpty()
                ? inventory.targets(fleet.hub()).filter(target -> isOf(target, mirror))
                : inventory.target(origin.replaceFirst("/.*", ""), fleet.hub()).stream();
        return candidates.filter(target -> target.interest().isPresent()).findFirst();
    }

    private Amendment create(ObjectKey key) {
        return showing(key)
                .flatMap(edge -> inventory.target(edge, fleet.hub()).stream())
                .flatMap(target -> shownBy(target)
                        .flatMap(shown -> original(target, shown, key))
                        .<Amendment>map(original -> new Amendment.Create(
                                key, Document.of(image(target, original)), List.of(Kinds.target(target.name()))))
                        .stream())
                .findFirst()
                .orElse(new Amendment.None());
    }

    private Amendment follow(HubObject mirror, SyncTarget target, List<ObjectKey> concerned) {
        Optional<Originals> shown = shownBy(target);
        if (isOutOfSight(target, shown)) {
            return amendStatus(mirror, UNKNOWN_STATUS.tree(), concerned);
        }
        ObjectNode original =
                shown.flatMap(each -> original(target, each, mirror.key())).orElse(null);
        if (original == null) {
            return shown.filter(Originals::isComplete).isPresent()
                    ? new Amendment.Delete(mirror, concerned)
                    : new Amendment.None();
        }
        ObjectNode image = image(target, original);
        if (cannotBecome(mirror, image)) {
            return new Amendment.Delete(mirror, concerned);
        }
        Amendment patch = Amendment.Patch.toward(
                image, List.of("/metadata/labels", "/metadata/annotations", "/spec"), mirror, concerned);
        if (patch instanceof Amendment.Write) {
            return patch;
        }
        return amendStatus(mirror, original.withObjectProperty("status"), concerned);
    }

    /** After a start, an edge that was Ready gets time to list its volumes, so that no mirror is written needlessly. */
    private boolean isOutOfSight(SyncTarget target, Optional<Originals> shown) {
        return shown.filter(Originals::isComplete).isEmpty()
                && (shown.flatMap(Originals::failure).isPresent()
                        || fleet.hub().edge(target.name()).map(Edge::isPull).orElse(true)
                        || !Conditions.isTrue(TargetRecord.readiness(target, fleet.hub())));
    }

    private static Amendment amendStatus(HubObject mirror, ObjectNode status, List<ObjectKey> concerned) {
        // An older edge has no such time, and the hub would put its own back.
        Optional.ofNullable(mirror.status().tree().get(SINCE)).ifPresent(time -> status.putIfAbsent(SINCE, time));
        return Amendment.Status.unlessStored(mirror, Document.of(status), concerned);
    }

    /** A volume's source cannot be changed, nor can its node affinity once it has one. */
    private static boolean cannotBecome(HubObject mirror, ObjectNode image) {
        JsonNode affinity = mirror.content().tree().at("/spec/nodeAffinity");
        return (isDrovers(mirror) && !origin(mirror).equals(Marks.annotation(image, Names.MIRROR_OF)))
                || (!affinity.isMissingNode() && !affinity.equals(image.at("/spec/nodeAffinity")));
    }

    private static ObjectNode image(SyncTarget target, ObjectNode original) {
        ObjectNode image = original.deepCopy().retain("apiVersion", "kind", "metadata", "spec");
        ObjectNode metadata = image.withObjectProperty("metadata").retain("name", "labels");
        metadata.withObjectProperty("labels").remove(Names.ON_TARGET);
        metadata.putObject("annotations")
                .put(
                        Names.MIRROR_OF,
                        target.name() + "/" + original.at("/metadata/uid").asText());
        return image;
    }
}
