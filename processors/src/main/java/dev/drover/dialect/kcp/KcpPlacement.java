package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.LabelSelectorList;
import dev.drover.spi.HubView;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A kcp Placement as a {@link Policy}: it sends whole Namespaces to one SyncTarget, with default sync options. */
record KcpPlacement(ObjectKey key, LabelSelectorList locations, LabelSelectorList namespaces, SyncTargetIndex index)
        implements Policy {
    private static final SyncOptions OPTIONS = new SyncOptions(false, DeletionPolicy.DELETE, false, false);
    private static final String SYSTEM_NAMESPACE = "kcp-system";

    /** In kcp these kinds granted rights only on the hub, so they must not start to grant rights on an edge. */
    private static final Set<Kind> RBAC_KINDS =
            Set.of(new Kind("rbac.authorization.k8s.io", "Role"), new Kind("rbac.authorization.k8s.io", "RoleBinding"));

    static KcpPlacement of(HubObject object, SyncTargetIndex index) {
        JsonNode spec = object.at("/spec");
        LabelSelectorList locations = LabelSelectorList.of(spec.path("locationSelectors"), "spec.locationSelectors");
        LabelSelectorList namespaces =
                LabelSelectorList.ofOne(spec.path("namespaceSelector"), "spec.namespaceSelector");
        return new KcpPlacement(object.key(), locations, namespaces, index);
    }

    @Override
    public MatchResult selects(SelectionCandidate candidate) {
        if (!mightSelect(candidate.resource(), candidate.key())) {
            return MatchResult.NO;
        }
        Map<String, String> labels = candidate.namespaceLabels();
        MatchResult isOpen = candidate.isOpenToAdmin(false); // A Placement has no way to name a namespace.
        if (labels == null) {
            return isOpen.and(namespaces.takesAnything() ? MatchResult.YES : MatchResult.UNKNOWN);
        }
        return isOpen.and(namespaces.any(labels));
    }

    @Override
    public boolean mightSelect(ApiResource resource) {
        return resource.kind().equals(Kind.NAMESPACE)
                || (resource.isNamespaced() && !RBAC_KINDS.contains(resource.kind()));
    }

    @Override
    public boolean mightSelect(ApiResource resource, ObjectKey object) {
        String namespace = object.ownNamespace();
        return mightSelect(resource) && !namespace.equals(SYSTEM_NAMESPACE) && !BuiltInExclusions.isGuarded(namespace);
    }

    @Override
    public boolean sendsNamespaces() {
        return true;
    }

    @Override
    public PlacementDecision choose(SchedulingContext scheduling) {
        return new SyncTargetScheduler(key, locations, index, scheduling).choose();
    }

    @Override
    public SkipReason whySkipped(SelectionCandidate candidate) {
        ObjectKey object = candidate.key();
        if (!mightSelect(candidate.resource())) {
            String sends = object.isNamespaced() ? "no Role or RoleBinding" : "only Namespaces and what is in them";
            return new SkipReason("kind", "a Placement sends " + sends + "; use a Propagation");
        }
        String message = mightSelect(candidate.resource(), object)
                ? "the labels of the Namespace do not match"
                : "a Placement never selects " + object.ownNamespace();
        return new SkipReason("namespaceSelector", message);
    }

    @Override
    public SkipReason whySkipped(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return new SyncTargetScheduler(key, locations, index, scheduling).whySkipped(edge);
    }

    @Override
    public SyncOptions syncOptions() {
        return OPTIONS;
    }

    @Override
    public Optional<String> specError() {
        return Stream.concat(locations.errors().stream(), namespaces.errors().stream())
                .findFirst();
    }

    /** Before the Placement has decided, its changes are unknown only on its saved edge, so no other copy waits. */
    @Override
    public Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context) {
        ObjectKey source = candidate.key();
        return context.filter(each ->
                        each.decision() instanceof PlacementDecision.Chosen || !isSavedEdge(each.edge(), each.hub()))
                .map(each -> SelectedTarget.of(each.decision()).target().stream()
                        .filter(target -> target.name().equals(each.edge().name()))
                        .map(target -> KcpRenderer.change(target, source))
                        .toList());
    }

    private boolean isSavedEdge(EdgeClusterSpec edge, HubView hub) {
        return hub.get(key).stream()
                .anyMatch(object -> PlacementDecision.savedIn(object).contains(edge.name()));
    }
}
