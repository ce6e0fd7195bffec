package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Computes the next write to a kcp SyncTarget: its key label, then the conditions of its edge and its mirrors. */
record SyncTargetStatus(DialectContext context, VolumeUpsync upsync) {
    private static final String UPSYNCED = "Upsynced";
    private static final String NOT_JOINED = "there is no EdgeCluster of this name; use `drover join`";

    /** The EdgeCluster's Ready condition. It is read from the hub, where a restart does not make it flap. */
    static JsonNode readiness(SyncTarget target, HubView hub) {
        Optional<CanonicalJson> status =
                hub.get(ObjectKey.ofEdge(target.name())).map(HubObject::status);
        return Conditions.find(status.orElse(CanonicalJson.EMPTY).tree(), "Ready");
    }

    HubWrite nextWrite(HubObject object, SyncTarget target, Instant now) {
        if (!target.key().equals(object.labels().get(KcpLabels.TARGET_KEY))) {
            MetadataPatch patch = new MetadataPatch(object);
            patch.labels().put(KcpLabels.TARGET_KEY, target.key());
            return patch.toWrite(List.of());
        }
        ObjectNode previous = object.status().tree();
        JsonNode ready = readiness(target, context.hub());
        boolean isReady = Conditions.isTrue(ready);
        String message = context.hub().edge(target.name()).isEmpty()
                ? NOT_JOINED
                : ready.path("message").asText("Drover has yet to reach the edge");
        ObjectNode status = previous.deepCopy();
        Stream<ObjectNode> health = Stream.of("Ready", "HeartbeatHealthy")
                .map(type -> Conditions.of(type, isReady, isReady ? "Connected" : "ErrorHeartbeat", message));
        Stream.concat(health, upsynced(target, isReady, message, previous).stream())
                .map(condition -> Conditions.withTransitionTime(condition, previous, now))
                .forEach(status.putArray("conditions")::add);
        return HubWrite.Status.unlessStored(object, CanonicalJson.of(status), List.of());
    }

    private Optional<ObjectNode> upsynced(SyncTarget target, boolean isReady, String readyMessage, JsonNode previous) {
        if (target.upsyncRequest().isEmpty()) {
            return Optional.empty();
        }
        if (target.upsyncSelector().isEmpty()) {
            return failing(
                    "Invalid", "the annotation " + KcpLabels.UPSYNC_REQUEST + " can only be " + SyncTarget.VOLUMES);
        }
        Optional<EdgeClusterSpec> edge = context.hub().edge(target.name());
        if (edge.filter(EdgeClusterSpec::hasAgent).isPresent()) {
            return failing("PullMode", "only a push edge's volumes can be mirrored");
        }
        if (!isReady) {
            return failing(ProblemReason.UNREACHABLE.text(), "its mirrors are kept as Pending: " + readyMessage);
        }
        EdgeLocalObjects local = upsync.volumesOf(target).orElse(null);
        String failure = local == null ? null : local.failure().orElse(null);
        if (failure != null) {
            return failing("ListFailed", "its mirrors are kept as Pending, since " + failure);
        }
        if (local == null || !local.isComplete()) { // The end of the list requeues this key.
            JsonNode last = Conditions.find(previous, UPSYNCED);
            return last instanceof ObjectNode condition ? Optional.of(condition.deepCopy()) : Optional.empty();
        }
        List<ObjectKey> conflicts = upsync.conflicts(target, local);
        if (!conflicts.isEmpty()) {
            String cause = "not mirrored, since the hub has another object of that name: ";
            return failing(ProblemReason.CONFLICT.text(), cause + MessageText.firstFew(conflicts));
        }
        List<String> rejections = context.rejections(KcpKinds.target(target.name()));
        return rejections.isEmpty()
                ? Optional.of(Conditions.of(UPSYNCED, true, UPSYNCED, "the edge's labelled volumes are mirrored"))
                : failing(ProblemReason.REJECTED.text(), MessageText.firstFew(rejections));
    }

    private static Optional<ObjectNode> failing(String reason, String message) {
        return Optional.of(Conditions.of(UPSYNCED, false, reason, message));
    }
}
