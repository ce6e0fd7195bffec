package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Objection;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Selectors;
import dev.drover.model.Site;
import dev.drover.model.StatusWish;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.model.Text;
import dev.drover.placement.EdgeChooser;
import dev.drover.placement.Quota;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A BindingPolicy as behaviour; or a Placement, which is its form of January 2024. */
final class BindingPolicy implements Policy {
    private static final Terms TERMS = new Terms(true, Removal.DELETE, false, false);
    private static final Terms CREATE_ONLY = new Terms(true, Removal.DELETE, true, false);

    private record Reading(String revision, Listed listed) {}

    private final ObjectKey key;
    private final Selectors clusters;
    private final List<Clause> clauses;
    private final boolean takesFirstEdge;
    private final Modulation utmost;
    private final List<String> faults;
    private final Shaping shaping;
    private volatile Reading reading = new Reading("", Listed.of(Document.EMPTY));

    BindingPolicy(HubObject object, Shaping shaping) {
        JsonNode spec = object.content().tree().path("spec");
        boolean wantsSingleton = spec.path(Modulation.SINGLETON).asBoolean();
        Modulation general = new Modulation(false, wantsSingleton, false, List.of());
        JsonNode downsync = spec.path("downsync");
        this.key = object.key();
        this.clusters = Selectors.of(spec.path("clusterSelectors"), "spec.clusterSelectors");
        this.clauses = IntStream.range(0, downsync.size())
                .mapToObj(index -> Clause.of(downsync.path(index), index, general))
                .toList();
        this.takesFirstEdge = wantsSingleton && key.is(Kinds.PLACEMENT);
        this.utmost = clauses.stream().map(Clause::modulation).reduce(Modulation.NONE, Modulation::or);
        this.faults = Stream.concat(clusters.faults().stream(), clauses.stream().flatMap(Clause::faults))
                .toList();
        this.shaping = shaping;
    }

    /** Those of some policies that are of this dialect. */
    static Stream<BindingPolicy> among(Collection<Policy> policies) {
        return policies.stream().filter(BindingPolicy.class::isInstance).map(BindingPolicy.class::cast);
    }

    static Optional<BindingPolicy> find(HubView hub, ObjectKey key) {
        return hub.policies().get(key) instanceof BindingPolicy policy ? Optional.of(policy) : Optional.empty();
    }

    @Override
    public ObjectKey key() {
        return key;
    }

    @Override
    public Match selects(Subject subject) {
        Match match = Match.NO;
        for (Clause clause : clauses) {
            match = match.or(clause.test(subject));
        }
        return match == Match.NO || Clause.isNeverSent(subject.resource().kind()) ? Match.NO : match;
    }

    @Override
    public boolean mightSelect(Resource resource) {
        return !Clause.isNeverSent(resource.kind()) && clauses.stream().anyMatch(each -> each.admits(resource));
    }

    @Override
    public boolean mightSelect(Resource resource, ObjectKey object) {
        return mightSelect(resource) && clauses.stream().anyMatch(each -> each.admits(resource) && each.admits(object));
    }

    /** What its clauses ask for an object. One that cannot tell counts, since none of these asks destroys anything. */
    Modulation modulation(Subject subject) {
        Modulation sum = Modulation.NONE;
        for (Clause clause : clauses) {
            if (!clause.modulation().equals(Modulation.NONE) && clause.test(subject) != Match.NO) {
                sum = sum.or(clause.modulation());
            }
        }
        return sum;
    }

    /** All that it asks for one object or another. */
    Modulation utmost() {
        return utmost;
    }

    /** Whether it selects a cluster with these labels. A Placement ANDed its selectors, so none meant every cluster. */
    Match selectsCluster(Map<String, String> labels) {
        return key.is(Kinds.PLACEMENT) ? clusters.every(labels) : clusters.any(labels);
    }

    @Override
    public Choice choose(Fleet fleet) {
        Choice choice = EdgeChooser.choose(fleet, quota(fleet), key.name());
        if (choice instanceof Choice.Failed) {
            return new Choice.Failed(clusters.faults().get(0));
        }
        return takesFirstEdge && choice instanceof Choice.Chosen
                ? new Choice.Chosen(choice.edges().stream().limit(1).collect(Collectors.toSet()))
                : choice;
    }

    private Quota quota(Fleet fleet) {
        return Quota.all(edge -> selectsCluster(Inventory.labels(edge, fleet.hub())));
    }

    @Override
    public Objection objection(Subject subject) {
        if (Clause.isNeverSent(subject.resource().kind())) {
            return new Objection("downsync", "KubeStellar sends no object of its kind");
        }
        return new Objection(
                clauses.isEmpty()
                        ? "downsync"
                        : Text.few(clauses.stream()
                                .map(clause -> clause.field() + "." + clause.mismatch(subject))
                                .toList()),
                "no clause matches the object");
    }

    @Override
    public Objection objection(Fleet fleet, Edge edge) {
        if (quota(fleet).selector().apply(edge) != Match.YES) {
            return new Objection("clusterSelectors", "the labels of the edge and its ManagedCluster do not match");
        }
        return EdgeChooser.closure(fleet, edge)
                .orElse(new Objection(Modulation.SINGLETON, "only the first edge by name is chosen"));
    }

    @Override
    public Terms terms() {
        return TERMS;
    }

    @Override
    public Terms terms(Subject subject) {
        return utmost.isCreateOnly() && modulation(subject).isCreateOnly() ? CREATE_ONLY : TERMS;
    }

    @Override
    public StatusWish statusWish(Subject subject) {
        return modulation(subject).statusWish();
    }

    @Override
    public Optional<String> mistake() {
        return faults.stream().findFirst();
    }

    @Override
    public boolean hasWanted(Subject subject, String edge, HubView hub) {
        Listed listed = listed(hub);
        return listed.edges().contains(edge) && listed.has(subject);
    }

    /** What its Binding lists now. A Placement has none. */
    Listed listed(HubView hub) {
        Optional<HubObject> binding = hub.get(Binding.keyOf(key)).filter(any -> key.is(Kinds.POLICY));
        String revision = binding.map(HubObject::revision).orElse("");
        Reading last = reading;
        if (!last.revision().equals(revision)) {
            last = new Reading(
                    revision, Listed.of(binding.map(HubObject::content).orElse(Document.EMPTY)));
            reading = last;
        }
        return last.listed();
    }

    /** One line for each of its selectors that is invalid. */
    List<String> faults() {
        return faults;
    }

    @Override
    public Optional<List<Document>> changes(Subject subject, Optional<Site> site) {
        return shaping.changes(subject, site);
    }
}
