package dev.drover.monitor;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.ListedProblems;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.StoredStatusVerifier;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.PolicyCountsCache;
import dev.drover.status.rules.EdgeClusterStatus;
import dev.drover.status.rules.TopProblems;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Answers the fleet page's queries from the caches. Only the page's thread calls it, and it holds no lock. */
public final class FleetQueryService implements FleetQueries {
    private record ParsedStatus(HubObject object, JsonNode status) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final PolicyCountsCache policyCounts;
    private final Map<ObjectKey, PolicyGridCache> grids = new HashMap<>();
    private final Map<ObjectKey, ParsedStatus> statuses = new HashMap<>();

    public FleetQueryService(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            ReportBuilder reports,
            PreviousPolicies previousPolicies) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reports = reports;
        this.policyCounts = new PolicyCountsCache(hub, placements, copies, edgeStates, reports, previousPolicies);
    }

    @Override
    public FleetSnapshot snapshot() {
        Map<ObjectKey, Policy> policies = hub.policies();
        grids.keySet().retainAll(policies.keySet());
        statuses.keySet().retainAll(policies.keySet());
        Stream<EdgeClusterSpec> edges = hub.edges().stream().sorted(Comparator.comparing(EdgeClusterSpec::name));
        return new FleetSnapshot(
                edges.map(this::row).toList(),
                policies.values().stream().map(this::column).toList());
    }

    private FleetSnapshot.Row row(EdgeClusterSpec edge) {
        EdgeClusterStatus facts = reports.of(edge);
        JsonNode status = edge.isDraining() ? statusOf(ObjectKey.ofEdge(edge.name())) : Json.object();
        int leftovers = (int) leftovers(edge.name()).count();
        return new FleetSnapshot.Row(
                edge.name(), edge.labels(), facts.versions().kubernetes(), EdgeFlags.of(facts, status), leftovers);
    }

    /** The problems of an edge's unwanted copies. An edge that does not answer keeps all that it was last seen with. */
    private Stream<ProblemEntry> leftovers(String edge) {
        EdgeHealth health = edgeStates.get(edge).health();
        BiPredicate<ObjectKey, CopyState> isLeftover = (key, copy) -> copy.observed() != null
                && (!copy.isWanted() || isUnneededNamespace(edge, key, copy))
                && copy.problem() == null;
        boolean isLost = health.is(EdgeHealth.State.DOWN) || health.is(EdgeHealth.State.SILENT);
        Stream<CopyKey> unreached = isLost ? copies.on(edge, isLeftover) : Stream.empty();
        Problem problem =
                new Problem(ProblemReason.UNREACHABLE, "it stays until the edge answers: " + health.message());
        return Stream.concat(reports.leftovers(edge).stream(), unreached.map(copy -> new ProblemEntry(copy, problem)));
    }

    /** A Namespace that was wanted only for its contents gets no new verdict until those have gone. */
    private boolean isUnneededNamespace(String edge, ObjectKey key, CopyState copy) {
        CopyState.Rendering last = copy.rendering();
        return key.is(Kind.NAMESPACE)
                && last != null
                && last.put().origin().policies().isEmpty()
                && !copies.anyOn(edge, (object, inside) -> object.namespace().equals(key.name()) && inside.isWanted());
    }

    private FleetSnapshot.Column column(Policy policy) {
        JsonNode status = statusOf(policy.key());
        Map<String, Map<String, Integer>> counts = gridOf(policy).count();
        StoredStatusVerifier verifier =
                new StoredStatusVerifier(counts, policyCounts.toleratedEdges(policy, placements.decision(policy)));
        return new FleetSnapshot.Column(
                policy.key(),
                hub.dialects().nameOf(policy.key()),
                policy.syncOptions().isSuspended(),
                verifier.conditions(hub.dialects().translate(policy.key().kind(), status)),
                RolloutReport.read(status),
                counts);
    }

    private PolicyGridCache gridOf(Policy policy) {
        PlacementDecision decision = placements.decision(policy);
        grids.computeIfPresent(policy.key(), (same, last) -> last.isFor(policy, decision) ? last : null);
        return grids.computeIfAbsent(policy.key(), same -> new PolicyGridCache(reports, policy, decision));
    }

    /** An object's stored status, or an empty one while that describes an earlier spec. */
    @SuppressWarnings("ReferenceEquality")
    private JsonNode statusOf(ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            return Json.object();
        }
        statuses.computeIfPresent(key, (same, last) -> last.object() == object ? last : null);
        JsonNode status = statuses.computeIfAbsent(
                        key, same -> new ParsedStatus(object, object.status().tree()))
                .status();
        return status.path("observedGeneration").asLong() == object.generation() ? status : Json.object();
    }

    @Override
    public ProblemSample problems(ObjectKey key, String edge) {
        Policy policy = hub.policies().get(key);
        return policy == null ? ProblemSample.NONE : ProblemSample.of(problems(policy, edge));
    }

    private Stream<ProblemEntry> problems(Policy policy, String edge) {
        return withWorstPods(gridOf(policy).problems(edge), policy);
    }

    private Stream<ProblemEntry> withWorstPods(Stream<ProblemEntry> problems, Policy policy) {
        JsonNode status = statusOf(policy.key());
        return problems.map(entry -> ListedProblems.withWorstPod(entry, status));
    }

    /** Adds the problems that only the stored status has, such as a cycle of policies or a refused status write. */
    @Override
    public ProblemSample problemsOfPolicy(ObjectKey key) {
        Policy policy = hub.policies().get(key);
        if (policy == null) { // The key comes from a request, which may read only a policy's status.
            return ProblemSample.NONE;
        }
        PolicyGridCache grid = gridOf(policy);
        List<ProblemEntry> onlyListed = new ArrayList<>(TopProblems.readFrom(statusOf(key)));
        Stream<ProblemEntry> ofCopies = Stream.concat(
                grid.edges().stream().flatMap(grid::problems),
                policyCounts.leftovers(policy, placements.decision(policy)));
        ProblemSample counted = ProblemSample.of(withWorstPods(ofCopies, policy)
                .peek(entry -> onlyListed.removeIf(listed ->
                        listed.edge().equals(entry.edge()) && listed.object().equals(entry.object()))));
        Stream<ProblemEntry> first = Stream.concat(counted.first().stream(), onlyListed.stream());
        return new ProblemSample(first.sorted().toList(), counted.total() + onlyListed.size());
    }

    @Override
    public ProblemSample problemsOnEdge(String edge) {
        Stream<ProblemEntry> ofPolicies = hub.policies().values().stream().flatMap(policy -> problems(policy, edge));
        return ProblemSample.of(Stream.concat(ofPolicies, leftovers(edge)).distinct());
    }
}
