package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.copy.CopyRequest;
import dev.drover.spi.DialectContext;
import dev.drover.spi.DialectHooks;
import dev.drover.spi.DialectKind;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.OptionalDialect;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import java.time.Instant;
import java.util.List;

/** The dialect of KubeStellar's API: BindingPolicies, with their Bindings, transforms, templates and status return. */
public final class KubeStellarDialect
        implements OptionalDialect, DialectHooks.StatusReturn, DialectHooks.RenderSources {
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
    public boolean rendersFrom(Kind kind) {
        return kind.equals(Kind.CONFIG_MAP);
    }

    @Override
    public Policy policy(HubObject object) {
        return new BindingPolicy(object, renderer);
    }

    @Override
    public boolean excludes(HubObject object) {
        String namespace = object.key().ownNamespace();
        return namespace.equals(KubeStellarKinds.PROPERTIES) || namespace.equals(KubeStellarKinds.REPORTS);
    }

    @Override
    public void removeMarkers(ObjectNode copy) {
        MetadataPatch.removeMarkers(copy, "labels", StatusLabels.ALL::contains);
    }

    @Override
    public boolean hasMarkers(HubObject object) {
        return StatusLabels.areOn(object);
    }

    @Override
    public boolean hasReturnedStatus(HubObject object) {
        return StatusLabels.areOn(object);
    }

    @Override
    public void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> requests) {
        requests.forEach(request ->
                request.overrides().forEach(change -> KubeStellarRenderer.apply(copy, source, change.tree())));
    }

    @Override
    public ObjectNode status(HubObject policy, PolicySummary summary, DialectContext context, Instant now) {
        return BindingPolicyStatus.of(policy, summary, context, collectors, now);
    }

    @Override
    public Object bean(DialectContext context) {
        return new KubeStellarBean(context, renderer, collectors);
    }
}
