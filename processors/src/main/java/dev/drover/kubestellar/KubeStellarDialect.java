package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Claim;
import dev.drover.model.Dialect;
import dev.drover.model.DialectKind;
import dev.drover.model.Document;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** BindingPolicies, and the kinds around them. */
public final class KubeStellarDialect implements Dialect {
    private final Shaping shaping = new Shaping();
    private final KnownCollectors collectors = new KnownCollectors();

    @Override
    public String name() {
        return "kubestellar";
    }

    @Override
    public List<DialectKind> kinds() {
        return Kinds.ALL;
    }

    @Override
    public Set<Kind> consultedKinds() {
        return Set.of(Kinds.CONFIG_MAP);
    }

    @Override
    public Policy policy(HubObject object) {
        return new BindingPolicy(object, shaping);
    }

    @Override
    public boolean excludes(HubObject object) {
        String namespace = object.key().home();
        return namespace.equals(Kinds.PROPERTIES) || namespace.equals(Kinds.REPORTS);
    }

    @Override
    public void unmark(ObjectNode copy) {
        StatusLabels.takeOff(copy);
    }

    @Override
    public boolean hasMarkedStatus(HubObject object) {
        return StatusLabels.areOn(object);
    }

    @Override
    public void render(ObjectNode copy, Document source, List<Claim> claims) {
        claims.forEach(claim -> claim.changes().forEach(change -> Shaping.apply(copy, source, change.tree())));
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, FleetState fleet, Instant now) {
        return BindingPolicyStatus.of(policy, summary, fleet, collectors, now);
    }

    @Override
    public Optional<Object> bean(FleetState fleet) {
        return Optional.of(new Scribe(fleet, shaping, collectors));
    }
}
