package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.placement.rules.EdgeChooser;
import dev.drover.placement.rules.EdgeSelectionSpec;
import dev.drover.placement.rules.LabelSelectorList;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.MetadataPatch;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SelectionCandidate;
import dev.drover.spi.SkipReason;
import dev.drover.spi.StatusReturnMode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A KubeStellar BindingPolicy as a {@link Policy}, or a Placement, which is the same kind as of January 2024. Any
 * thread may call it. Its only state is a volatile cache of the parsed Binding.
 */
final class BindingPolicy implements Policy {
    private static final SyncOptions OPTIONS = new SyncOptions(true, DeletionPolicy.DELETE, false, false);
    private static final SyncOptions CREATE_ONLY = new SyncOptions(true, DeletionPolicy.DELETE, true, false);

    private static final Set<String> UPSTREAM_FINALIZERS =
            Set.of("bindingpolicy.kubestellar.io/kscontroller", "placement.kubestellar.io/kscontroller");

    /**
     * The edges and objects that a Binding on the hub lists. While its policy has an invalid selector, this is the only
     * record of which shared copies the policy wanted, since no copy is rewritten just to name one more policy.
     */
    record StoredBinding(String revision, Set<String> edges, Set<List<String>> objects) {
        private static final StoredBinding NONE = new StoredBinding("", Set.of(), Set.of());
        private static final List<String> IDENTITY = List.of("group", "resource", "namespace", "name");

        static StoredBinding of(HubObject binding) {
            JsonNode spec = binding.at("/spec");
            Stream<JsonNode> entries = spec.path("workload").valueStream().flatMap(JsonNode::valueStream);
            Set<List<String>> objects = entries.map(StoredBinding::identityIn).collect(Collectors.toUnmodifiableSet());
            Set<String> edges = Set.copyOf(spec.path("destinations").findValuesAsText("clusterId"));
            return new StoredBinding(binding.revision(), edges, objects);
        }

        private static List<String> identityIn(JsonNode entry) {
            return IDENTITY.stream().map(field -> Json.text(entry, field)).toList();
        }

        boolean contains(SelectionCandidate candidate) {
            ObjectKey key = candidate.key();
            String plural = candidate.resource().plural();
            return objects.contains(List.of(key.kind().group(), plural, key.namespace(), key.name()));
        }
    }

    private final ObjectKey key;
    private final LabelSelectorList clusters;
    private final List<DownsyncClause> clauses;
    private final boolean takesFirstEdge;
    private final DownsyncModulation allModulations;
    private final List<String> errors;
    private final KubeStellarRenderer renderer;
    private volatile StoredBinding lastBinding = StoredBinding.NONE;

    BindingPolicy(HubObject object, KubeStellarRenderer renderer) {
        JsonNode spec = object.at("/spec");
        boolean wantsSingleton = spec.path(DownsyncModulation.SINGLETON).asBoolean();
        DownsyncModulation general = new DownsyncModulation(false, wantsSingleton, false, List.of());
        JsonNode downsync = spec.path("downsync");
        this.key = object.key();
        this.clusters = LabelSelectorList.of(spec.path("clusterSelectors"), "spec.clusterSelectors");
        this.clauses = IntStream.range(0, downsync.size())
                .mapToObj(index -> DownsyncClause.of(downsync.path(index), index, general))
                .toList();
        this.takesFirstEdge = wantsSingleton && key.is(KubeStellarKinds.PLACEMENT);
        this.allModulations = DownsyncModulation.merge(clauses.stream().map(DownsyncClause::modulation));
        this.errors = Stream.concat(clusters.errors().stream(), clauses.stream().flatMap(DownsyncClause::errors))
                .toList();
        this.renderer = renderer;
    }

    static Stream<BindingPolicy> among(Collection<Policy> policies) {
        return policies.stream().filter(BindingPolicy.class::isInstance).map(BindingPolicy.class::cast);
    }

    static Optional<BindingPolicy> find(HubView hub, ObjectKey key) {
        return hub.policies().get(key) instanceof BindingPolicy policy ? Optional.of(policy) : Optional.empty();
    }

    /** A policy that was exported from KubeStellar has its controller's finalizer, which nothing else would remove. */
    static HubWrite removeUpstreamFinalizers(HubObject policy) {
        Predicate<String> isDue = finalizer -> policy.isDeleting() && UPSTREAM_FINALIZERS.contains(finalizer);
        return new MetadataPatch(policy).dropFinalizers(isDue).toWrite(List.of(policy.key()));
    }

    @Override
    public ObjectKey key() {
        return key;
    }

    @Override
    public MatchResult selects(SelectionCandidate candidate) {
        MatchResult match = MatchResult.NO;
        for (DownsyncClause clause : clauses) {
            match = match.or(clause.test(candidate));
        }
        Kind kind = candidate.resource().kind();
        return match != MatchResult.NO && DownsyncClause.isNeverSent(kind) ? MatchResult.NO : match;
    }

    @Override
    public boolean mightSelect(ApiResource resource) {
        return !DownsyncClause.isNeverSent(resource.kind())
                && clauses.stream().anyMatch(each -> each.mightMatch(resource));
    }

    @Override
    public boolean mightSelect(ApiResource resource, ObjectKey object) {
        return mightSelect(resource)
                && clauses.stream().anyMatch(each -> each.mightMatch(resource) && each.mightMatch(object));
    }

    /** Merges what the clauses ask for an object. An unknown match counts, since no modulation destroys anything. */
    DownsyncModulation modulation(SelectionCandidate candidate) {
        DownsyncModulation sum = DownsyncModulation.NONE;
        for (DownsyncClause clause : clauses) {
            if (!clause.modulation().equals(DownsyncModulation.NONE) && clause.test(candidate) != MatchResult.NO) {
                sum = sum.or(clause.modulation());
            }
        }
        return sum;
    }

    /** The modulations of all clauses, merged. */
    DownsyncModulation allModulations() {
        return allModulations;
    }

    /** A BindingPolicy ORs its cluster selectors. A Placement ANDs them, so an empty list means every cluster. */
    MatchResult selectsCluster(Map<String, String> labels) {
        return key.is(KubeStellarKinds.PLACEMENT) ? clusters.every(labels) : clusters.any(labels);
    }

    @Override
    public PlacementDecision choose(SchedulingContext scheduling) {
        PlacementDecision decision = EdgeChooser.choose(scheduling, selectionSpec(scheduling), key.name());
        if (decision instanceof PlacementDecision.Failed) {
            return new PlacementDecision.Failed(clusters.errors().get(0));
        }
        Set<String> firstEdge = decision.edges().stream().limit(1).collect(Collectors.toSet());
        boolean isSingleton = takesFirstEdge && decision instanceof PlacementDecision.Chosen;
        return isSingleton ? new PlacementDecision.Chosen(firstEdge) : decision;
    }

    private EdgeSelectionSpec selectionSpec(SchedulingContext scheduling) {
        return EdgeSelectionSpec.all(edge -> selectsCluster(ClusterProperties.labels(edge, scheduling.hub())));
    }

    @Override
    public SkipReason whySkipped(SelectionCandidate candidate) {
        if (DownsyncClause.isNeverSent(candidate.resource().kind())) {
            return new SkipReason("downsync", "KubeStellar sends no object of its kind");
        }
        List<String> fields = clauses.stream()
                .map(clause -> clause.field() + "." + clause.mismatch(candidate))
                .toList();
        String named = fields.isEmpty() ? "downsync" : MessageText.firstFew(fields);
        return new SkipReason(named, "no clause matches the object");
    }

    @Override
    public SkipReason whySkipped(SchedulingContext scheduling, EdgeClusterSpec edge) {
        if (selectionSpec(scheduling).selector().apply(edge) != MatchResult.YES) {
            return new SkipReason("clusterSelectors", "the labels of the edge and its ManagedCluster do not match");
        }
        return EdgeChooser.whyUnschedulable(scheduling, edge)
                .orElse(new SkipReason(DownsyncModulation.SINGLETON, "only the first edge by name is chosen"));
    }

    @Override
    public SyncOptions syncOptions() {
        return OPTIONS;
    }

    @Override
    public SyncOptions syncOptions(SelectionCandidate candidate) {
        return allModulations.isCreateOnly() && modulation(candidate).isCreateOnly() ? CREATE_ONLY : OPTIONS;
    }

    @Override
    public StatusReturnMode statusReturnMode(SelectionCandidate candidate) {
        return modulation(candidate).returnMode();
    }

    @Override
    public Optional<String> specError() {
        return errors.stream().findFirst();
    }

    @Override
    public boolean wantedBefore(SelectionCandidate candidate, String edge, HubView hub) {
        StoredBinding binding = storedBinding(hub);
        return binding.edges().contains(edge) && binding.contains(candidate);
    }

    /** What the policy's Binding on the hub lists. A Placement has no Binding. */
    StoredBinding storedBinding(HubView hub) {
        Optional<HubObject> binding = hub.get(BindingBuilder.keyOf(key)).filter(any -> key.is(KubeStellarKinds.POLICY));
        StoredBinding last = lastBinding;
        if (!last.revision().equals(binding.map(HubObject::revision).orElse(""))) {
            last = binding.map(StoredBinding::of).orElse(StoredBinding.NONE);
            lastBinding = last;
        }
        return last;
    }

    /** One line for each invalid selector of the policy. */
    List<String> errors() {
        return errors;
    }

    @Override
    public Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context) {
        return renderer.changes(candidate, context);
    }
}
