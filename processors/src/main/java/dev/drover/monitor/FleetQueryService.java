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
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.history.StoredTimes;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.ListedProblems;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.StoredStatusVerifier;
import dev.drover.monitor.rules.SuggestedCommands;
import dev.drover.monitor.rules.TimelineEvent;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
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
    private final HistoryBean history;
    private final CopyLister lister;
    private final ObjectSearch search;
    private final Map<ObjectKey, PolicyGridCache> grids = new HashMap<>();
    private final Map<ObjectKey, ParsedStatus> statuses = new HashMap<>();

    public FleetQueryService(ReportBuilder reports, PreviousPolicies previousPolicies, HistoryBean history) {
        this.hub = reports.hub();
        this.placements = reports.placements();
        this.copies = reports.copies();
        this.edgeStates = reports.edgeStates();
        this.history = history;
        this.lister = new CopyLister(reports, history);
        this.search = new ObjectSearch(reports, history.copies.images);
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
        Map<String, Since> since = new HashMap<>(history.edges.flagsOf(edge.name()));
        StoredTimes.trueSince(status, EdgeFlags.DRAINED)
                .ifPresent(time -> since.put(EdgeFlags.DRAINED, Since.exactly(time)));
        if (leftovers > 0) {
            copies.on(edge.name(), (key, copy) -> copy.isUnwanted() && copy.observed() != null)
                    .flatMap(copy -> history.since(copy, State.UNWANTED).stream())
                    .reduce(Since::earlier)
                    .ifPresent(first -> since.put(EdgeFlags.LEFTOVER, first));
        }
        return new FleetSnapshot.Row(
                edge.name(),
                edge.labels(),
                facts.versions().kubernetes(),
                EdgeFlags.of(facts, status),
                leftovers,
                since);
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
        PolicyGridCache.Cells cells = gridOf(policy).count(history);
        Optional<RolloutReport> rollout = RolloutReport.read(status);
        StoredStatusVerifier verifier = new StoredStatusVerifier(
                cells.counts(), policyCounts.toleratedEdges(policy, placements.decision(policy)));
        return new FleetSnapshot.Column(
                policy.key(),
                hub.dialects().nameOf(policy.key()),
                policy.syncOptions().isSuspended(),
                verifier.conditions(hub.dialects().translate(policy.key().kind(), status)),
                rollout,
                cells.counts(),
                new FleetSnapshot.Times(
                        cells.since(),
                        rollout.flatMap(report -> history.policies.since(policy.key(), report)),
                        history.policies.suspendedSince(policy.key())));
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

    @Override
    public ProblemContext contextOf(ProblemEntry entry) {
        CopyKey copy = copyOf(entry).orElse(null);
        if (copy == null) {
            return new ProblemContext(Optional.empty(), SuggestedCommands.forEdge(entry.edge()));
        }
        State state = copies.matches(copy, CopyState::isUnwanted)
                ? State.UNWANTED
                : State.of(entry.problem().reason());
        return new ProblemContext(
                history.since(copy, state),
                SuggestedCommands.forCopy(copy, copies.sourceOf(copy), entry.problem(), hub.transport(entry.edge())));
    }

    /** A problem names its object as {@code Kind namespace/name}, without the kind's group. */
    private Optional<CopyKey> copyOf(ProblemEntry entry) {
        String[] parts = entry.object().split(" ", 2);
        String path = parts[parts.length - 1];
        int slash = path.indexOf('/');
        return hub.discovery().resources().keySet().stream()
                .filter(kind -> kind.name().equals(parts[0]))
                .map(kind -> new ObjectKey(kind, path.substring(0, Math.max(0, slash)), path.substring(slash + 1)))
                .map(object -> new CopyKey(entry.edge(), object))
                .filter(copy -> copies.get(copy).isPresent())
                .findFirst();
    }

    @Override
    public ListPage<ListedCopy> copiesOn(String edge, Optional<ObjectKey> key, int offset) {
        if (key.isEmpty()) {
            return lister.onEdge(edge, offset);
        }
        Policy policy = hub.policies().get(key.get());
        return lister.of(policy == null ? Stream.empty() : gridOf(policy).reportsOn(edge), offset);
    }

    @Override
    public Map<ObjectKey, Since> readySince(String edge) {
        Map<ObjectKey, Since> times = new HashMap<>();
        hub.policies()
                .forEach((key, policy) ->
                        lister.readySince(gridOf(policy).reportsOn(edge)).ifPresent(since -> times.put(key, since)));
        return times;
    }

    @Override
    public ListPage<ListedCopy> copiesOf(ObjectKey object, String image, int offset) {
        return lister.ofObject(object, image, offset);
    }

    @Override
    public ListPage<FoundObject> search(String text, int offset) {
        return search.find(text, offset);
    }

    @Override
    public ListPage<TimelineEvent> timeline(Optional<ObjectKey> policy, String edge, int offset) {
        Set<ObjectKey> onEdge = hub.policies().values().stream()
                .filter(each -> placements.decision(each).edges().contains(edge))
                .map(Policy::key)
                .collect(Collectors.toSet());
        TimelineEvent.Scope scope = new TimelineEvent.Scope(policy.stream().toList(), edge, onEdge);
        return history.timeline.read(scope, history.policies.storedRevisions(), offset);
    }
}
