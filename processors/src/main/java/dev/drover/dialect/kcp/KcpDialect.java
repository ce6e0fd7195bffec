package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import dev.drover.spi.DialectContext;
import dev.drover.spi.DialectHooks;
import dev.drover.spi.DialectKind;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.spi.HubView;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.OptionalDialect;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The dialect of kcp's transparent multi-cluster API, whose Placements choose among Locations and SyncTargets. */
public final class KcpDialect
        implements OptionalDialect, DialectHooks.Upsync, DialectHooks.Drain, DialectHooks.StatusTranslation {
    private final SyncTargetIndex index = new SyncTargetIndex();

    @Override
    public String name() {
        return "kcp";
    }

    @Override
    public List<DialectKind> kinds() {
        return KcpKinds.ALL;
    }

    @Override
    public Policy policy(HubObject object) {
        return KcpPlacement.of(object, index);
    }

    /** The name includes the API group, since KubeStellar has a Placement kind too. */
    @Override
    public String nameOf(ObjectKey policy) {
        return policy.kind() + "/" + policy.name();
    }

    @Override
    public boolean excludes(HubObject object) {
        return VolumeUpsync.isMirror(object);
    }

    @Override
    public void removeMarkers(ObjectNode copy) {
        MetadataPatch.removeMarkers(copy, "labels", label -> label.startsWith(KcpLabels.STATE));
        MetadataPatch.removeMarkers(copy, "annotations", KcpLabels::isHubOnly);
    }

    @Override
    public boolean hasMarkers(HubObject object) {
        return StateLabels.areOn(object) || VolumeUpsync.isCreatedByDrover(object);
    }

    @Override
    public boolean isMirror(HubObject object) {
        return object.key().is(Kind.VOLUME) && VolumeUpsync.isMirror(object);
    }

    @Override
    public Optional<EdgeLocalObjects.Selector> edgeLocalSelector(String edge, HubView hub) {
        return index.target(edge, hub).flatMap(SyncTarget::upsyncSelector);
    }

    @Override
    public boolean isDraining(String edge, HubView hub, Instant now) {
        Optional<Instant> evictAfter = index.target(edge, hub).flatMap(SyncTarget::evictAfter);
        return evictAfter.filter(now::isAfter).isPresent();
    }

    /** Placements that share a copy share its target too, whose spec-diff must be applied only once. */
    @Override
    public void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> requests) {
        requests.get(0).overrides().forEach(change -> KcpRenderer.apply(copy, source, change.tree()));
    }

    @Override
    public ObjectNode decisionAsStatus(PlacementDecision decision) {
        ObjectNode status = OptionalDialect.super.decisionAsStatus(decision);
        return status.set("selectedLocation", SelectedTarget.of(decision).selectedLocation());
    }

    /** Even a decision for no edge is saved, so that the annotation of an exported Placement stops counting. */
    @Override
    public boolean isSaved(HubObject policy, PlacementDecision decision) {
        ObjectNode saved = policy.status().tree().retain("clusters", "selectedLocation");
        return saved.equals(decisionAsStatus(decision).removeNulls());
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, DialectContext context, Instant now) {
        return new KcpPlacementStatus(policy, context, index).status(summary, now);
    }

    @Override
    public JsonNode translate(JsonNode status) {
        return KcpPlacementStatus.translate(status);
    }

    @Override
    public Object bean(DialectContext context) {
        return new KcpBean(context, index);
    }
}
