package dev.drover.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Choice;
import dev.drover.model.Claim;
import dev.drover.model.Dialect;
import dev.drover.model.DialectKind;
import dev.drover.model.Document;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Originals;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Placements, and the Locations and SyncTargets that they choose among. */
public final class KcpDialect implements Dialect {
    private final Inventory inventory = new Inventory();

    @Override
    public String name() {
        return "kcp";
    }

    @Override
    public List<DialectKind> kinds() {
        return Kinds.ALL;
    }

    @Override
    public Policy policy(HubObject object) {
        return KcpPlacement.of(object, inventory);
    }

    /** With its group, since KubeStellar has a Placement too. */
    @Override
    public String nameOf(ObjectKey policy) {
        return policy.kind() + "/" + policy.name();
    }

    @Override
    public boolean excludes(HubObject object) {
        return Mirrors.isMirror(object);
    }

    @Override
    public void unmark(ObjectNode copy) {
        Tailoring.unmark(copy);
    }

    @Override
    public boolean hasMarks(HubObject object) {
        return StateMarks.areOn(object) || Mirrors.isDrovers(object);
    }

    @Override
    public boolean writesStatusOf(HubObject object) {
        return object.key().is(Kind.VOLUME) && Mirrors.isMirror(object);
    }

    @Override
    public Optional<Originals.Interest> interest(String edge, HubView hub) {
        return inventory.target(edge, hub).flatMap(SyncTarget::interest);
    }

    @Override
    public boolean drains(String edge, HubView hub, Instant now) {
        return inventory
                .target(edge, hub)
                .flatMap(SyncTarget::evictAfter)
                .filter(now::isAfter)
                .isPresent();
    }

    /** Placements that share a copy share its target too, whose spec-diff must be applied only once. */
    @Override
    public void render(ObjectNode copy, Document source, List<Claim> claims) {
        claims.get(0).changes().forEach(change -> Tailoring.apply(copy, source, change.tree()));
    }

    @Override
    public ObjectNode choiceAsStatus(Choice choice) {
        return Dialect.super
                .choiceAsStatus(choice)
                .set("selectedLocation", Seat.of(choice).selectedLocation());
    }

    /** Even a choice of nothing is saved, since that ends the say of an exported annotation. */
    @Override
    public boolean isSaved(HubObject policy, Choice choice) {
        return policy.status()
                .tree()
                .retain("clusters", "selectedLocation")
                .equals(choiceAsStatus(choice).removeNulls());
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, FleetState fleet, Instant now) {
        return new PlacementRecord(policy, fleet, inventory).status(summary, now);
    }

    @Override
    public JsonNode translate(JsonNode status) {
        return PlacementRecord.translate(status);
    }

    @Override
    public Optional<Object> bean(FleetState fleet) {
        return Optional.of(new Steward(fleet, inventory));
    }
}
