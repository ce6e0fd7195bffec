package dev.drover.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Objection;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Selectors;
import dev.drover.model.Site;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.placement.Exclusions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A Placement, as behaviour: whole Namespaces go to one SyncTarget, on the terms that a Propagation has by default. */
record KcpPlacement(ObjectKey key, Selectors locations, Selectors namespaces, Inventory inventory) implements Policy {
    private static final Terms TERMS = new Terms(false, Removal.DELETE, false, false);
    private static final String SYSTEM = "kcp-system";

    /** They granted rights on the hub, and must not start to grant them on an edge. */
    private static final Set<Kind> GRANTS =
            Set.of(new Kind("rbac.authorization.k8s.io", "Role"), new Kind("rbac.authorization.k8s.io", "RoleBinding"));

    static KcpPlacement of(HubObject object, Inventory inventory) {
        JsonNode spec = object.content().tree().path("spec");
        return new KcpPlacement(
                object.key(),
                Selectors.of(spec.path("locationSelectors"), "spec.locationSelectors"),
                Selectors.ofOne(spec.path("namespaceSelector"), "spec.namespaceSelector"),
                inventory);
    }

    @Override
    public Match selects(Subject subject) {
        if (!mightSelect(subject.resource(), subject.object().key())) {
            return Match.NO;
        }
        Map<String, String> labels = subject.namespaceLabels();
        if (labels == null) {
            return namespaces.takesAnything() ? Match.YES : Match.UNKNOWN;
        }
        return namespaces.any(labels);
    }

    @Override
    public boolean mightSelect(Resource resource) {
        return resource.kind().equals(Kind.NAMESPACE) || (resource.isNamespaced() && !GRANTS.contains(resource.kind()));
    }

    @Override
    public boolean mightSelect(Resource resource, ObjectKey object) {
        return mightSelect(resource) && !object.home().equals(SYSTEM) && !Exclusions.isGuarded(object.home());
    }

    @Override
    public boolean sendsNamespaces() {
        return true;
    }

    @Override
    public Choice choose(Fleet fleet) {
        return new Scheduler(key, locations, inventory, fleet).choose();
    }

    @Override
    public Objection objection(Subject subject) {
        ObjectKey object = subject.object().key();
        if (!mightSelect(subject.resource())) {
            return new Objection(
                    "kind",
                    object.isNamespaced()
                            ? "a Placement sends no Role or RoleBinding; use a Propagation"
                            : "a Placement sends only Namespaces and what is in them; use a Propagation");
        }
        return new Objection(
                "namespaceSelector",
                mightSelect(subject.resource(), object)
                        ? "the labels of the Namespace do not match"
                        : "a Placement never selects " + object.home());
    }

    @Override
    public Objection objection(Fleet fleet, Edge edge) {
        return new Scheduler(key, locations, inventory, fleet).objection(edge);
    }

    @Override
    public Terms terms() {
        return TERMS;
    }

    @Override
    public Optional<String> mistake() {
        return Stream.concat(locations.faults().stream(), namespaces.faults().stream())
                .findFirst();
    }

    /** Until it has chosen, it cannot tell about the edge that it had, and keeps no other policy's copy waiting. */
    @Override
    public Optional<List<Document>> changes(Subject subject, Optional<Site> site) {
        return site.filter(each -> each.choice() instanceof Choice.Chosen || !had(each.edge(), each.hub()))
                .map(each -> Seat.of(each.choice()).target().stream()
                        .filter(target -> target.name().equals(each.edge().name()))
                        .map(target -> Tailoring.change(target, subject.object().key()))
                        .toList());
    }

    private boolean had(Edge edge, HubView hub) {
        return hub.get(key)
                .filter(object ->
                        Json.strings(object.status().tree().path("clusters")).contains(edge.name()))
                .isPresent();
    }
}
