package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.copy.CopyRequest;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectContext;
import dev.drover.spi.DialectKind;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** BindingPolicies, and the kinds around them. */
public final class KubeStellarDialect implements Dialect {
    private final KubeStellarRenderer renderer = new KubeStellarRenderer();
    private final StatusCollectorCache collectors = new StatusCollectorCache();

    @Override
    public String name() {
        return "kubestellar";
    }

    @Override
    public List<DialectKind> kinds() {
        return KubeStellarKinds.ALL;
    }

    @Override
    public Set<Kind> consultedKinds() {
        return Set.of(Kind.CONFIG_MAP);
    }

    @Override
    public Policy policy(HubObject object) {
        return new BindingPolicy(object, renderer);
    }

    @Override
    public boolean excludes(HubObject object) {
        String namespace = object.key().home();
        return namespace.equals(KubeStellarKinds.PROPERTIES) || namespace.equals(KubeStellarKinds.REPORTS);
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
    public void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> claims) {
        claims.forEach(
                request -> request.changes().forEach(change -> KubeStellarRenderer.apply(copy, source, change.tree())));
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, DialectContext fleet, Instant now) {
        return BindingPolicyStatus.of(policy, summary, fleet, collectors, now);
    }

    @Override
    public Optional<Object> bean(DialectContext fleet) {
        return Optional.of(new KubeStellarBean(fleet, renderer, collectors));
    }
}
