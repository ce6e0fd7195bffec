package dev.drover.preview;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.TransportType;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.PlannerInputBuilder;
import dev.drover.delivery.PodReader;
import dev.drover.edge.EdgeConnections;
import dev.drover.hub.HubApiServices;
import dev.drover.hub.HubConnection;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.hub.HubSnapshotReader;
import dev.drover.hub.LiveHubReader;
import dev.drover.kube.api.DiscoveryClient;
import dev.drover.kube.http.KubeClient;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.VerdictResolver;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.push.EdgeSnapshotReader;
import dev.drover.push.PushPodReader;
import dev.drover.report.ReportBuilder;
import dev.drover.report.rules.PodDiagnosis;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.spi.PlacementDecision;
import dev.drover.state.BrakeState;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubCache;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One reading of the hub and all its edges into a store, with a user's manifests laid over the hub's objects. */
public final class FleetSnapshotLoader {
    /** So many copies that are not ready have their pods read. */
    private static final int MOST_PODS = 50;

    /** Another view of the core group's Events. */
    private static final Kind NEW_EVENT = new Kind("events.k8s.io", "Event");

    /** Starts the pipeline's steps on the store, with these for its ways to the hub. */
    public interface Starter {
        PreviewSteps start(HubReader reader, HubLedger ledger);
    }

    private final HubCache hubCache;
    private final PlacementIndex placements;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final JobRunIndex jobRuns;
    private final RestoreGuard restoreGuard;
    private final BrakeState brakeState;
    private final ReportBuilder reports;
    private final VerdictResolver verdicts;
    private final BrakeGate brakeGate;
    private final DeletionConfirmationGate confirmationGate;
    private final PlannerInputBuilder plannerInputs;
    private final DeliveryRecorder deliveryRecorder;
    private final HubConnection hub;
    private final EdgeConnections connections;
    private final Map<TransportType, AgentSnapshotReader> agents;
    private final ApiDiscovery served;
    private final HubSnapshotReader snapshot;
    private HubOverlay overlay;

    /** The hub and the links are for reading only. */
    public FleetSnapshotLoader(
            HubCache hubCache,
            PlacementIndex placements,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            JobRunIndex jobRuns,
            RestoreGuard restoreGuard,
            BrakeState brakeState,
            ReportBuilder reports,
            VerdictResolver verdicts,
            BrakeGate brakeGate,
            DeletionConfirmationGate confirmationGate,
            PlannerInputBuilder plannerInputs,
            DeliveryRecorder deliveryRecorder,
            HubConnection hub,
            EdgeConnections connections,
            Map<TransportType, AgentSnapshotReader> agents) {
        this.hubCache = hubCache;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.restoreGuard = restoreGuard;
        this.brakeState = brakeState;
        this.reports = reports;
        this.verdicts = verdicts;
        this.brakeGate = brakeGate;
        this.confirmationGate = confirmationGate;
        this.plannerInputs = plannerInputs;
        this.deliveryRecorder = deliveryRecorder;
        this.hub = hub;
        this.connections = connections;
        this.agents = agents;
        this.served = DiscoveryClient.of(hub.server()).join();
        this.snapshot = new HubSnapshotReader(hubCache, restoreGuard, hub);
        this.overlay = new HubOverlay(served, Map.of(), List.of());
    }

    /** The server is the hub, and gets a dry run of each manifest that may change something. */
    public void stage(List<InputManifest> manifests, String defaultNamespace, KubeClient server) {
        overlay = new HubOverlayBuilder(server, served, defaultNamespace).build(manifests);
    }

    /** Whether an edge has an EdgeCluster, or would have. */
    public boolean hasEdge(String name) {
        return find(ObjectKey.ofEdge(name)).isPresent();
    }

    /** What a word may mean: a kind as rules spell it, with or without {@code .group}. */
    public List<Kind> kindsCalled(String word) {
        Kind spelled = Kind.parse(word);
        return served.resources().values().stream()
                .filter(resource -> resource.isCalled(spelled.name()))
                .map(ApiResource::kind)
                .filter(kind -> spelled.group().isEmpty() || kind.group().equalsIgnoreCase(spelled.group()))
                .filter(kind -> !kind.equals(NEW_EVENT) || !spelled.group().isEmpty())
                .sorted(Comparator.comparing(Kind::group))
                .toList();
    }

    /** The key of an object of a served kind. The namespace counts only if the kind has one. */
    public ObjectKey key(Kind kind, String namespace, String name) {
        return new ObjectKey(kind, served.find(kind).orElseThrow().isNamespaced() ? namespace : "", name);
    }

    /** Reads one object of the hub, of whatever kind. */
    public Optional<HubObject> find(ObjectKey key) {
        return Optional.ofNullable(overlay.objects().get(key))
                .or(() -> served.find(key.kind())
                        .flatMap(resource -> hub.server()
                                .find(resource, resource.preferredVersion(), key)
                                .join())
                        .map(HubObject::of));
    }

    /** The edges are read first, so that a copy that arrives meanwhile cannot seem to have no hub object. */
    public PlanResult forecast(Starter starter) {
        snapshot.serve(overlay.discovery());
        list(Kind.EDGE::equals);
        Map<String, EdgeSnapshotReader> visits = hubCache.edges().stream()
                .filter(edge -> !edge.hasAgent())
                .collect(Collectors.toMap(
                        EdgeClusterSpec::name,
                        edge -> new EdgeSnapshotReader(
                                hubCache, copies, edgeStates, jobRuns, restoreGuard, connections, edge.name())));
        ParallelTasks.each(visits.values(), ParallelTasks.PER_FLEET, visit -> visit.connect(this::secretData));
        ParallelTasks.each(visits.values(), ParallelTasks.PER_FLEET, EdgeSnapshotReader::list);
        agents.values().forEach(AgentSnapshotReader::read);
        list(kind -> !kind.equals(Kind.EDGE));
        HubLedger ledger = snapshot.ledger();
        HubProblems known = new HubProblems(hubCache);
        try (PreviewSteps steps = starter.start(overlay.over(new LiveHubReader(hub, hubCache)), ledger)) {
            List<CopyPlan> prospects = new PlanSimulator(
                            hubCache,
                            placements,
                            copies,
                            edgeStates,
                            restoreGuard,
                            brakeState,
                            reports,
                            verdicts,
                            brakeGate,
                            confirmationGate,
                            steps,
                            new DryRunApplier(
                                    hubCache, copies, edgeStates, plannerInputs, deliveryRecorder, visits, agents),
                            ledger)
                    .run().stream()
                            .map(each -> overlay.objects().containsKey(each.source()) ? each : known.addTo(each))
                            .sorted(Comparator.comparing(
                                            (CopyPlan each) -> each.copy().edge())
                                    .thenComparing(each -> each.copy().object()))
                            .toList();
            return new PlanResult(
                    prospects,
                    doubts(),
                    Stream.of(overlay.caveats().stream(), otherId(ledger).stream(), policyWarnings())
                            .flatMap(lines -> lines)
                            .toList());
        }
    }

    private void list(Predicate<Kind> test) {
        List<ApiResource> resources = hubCache.catalog().resources().values().stream()
                .filter(resource -> test.test(resource.kind()))
                .toList();
        ParallelTasks.each(resources, ParallelTasks.PER_SERVER, resource -> {
            if (served.serves(resource.kind(), resource.preferredVersion())) {
                snapshot.list(resource);
            } else {
                // Its CRD is one of the manifests. The hub has none of its objects, or has them in an older version.
                served.find(resource.kind())
                        .ifPresentOrElse(
                                snapshot::list, () -> hubCache.setListing(resource.kind(), CacheSyncState.COMPLETE));
            }
        });
        overlay.objects().values().stream()
                .filter(object -> test.test(object.key().kind())
                        && !BuiltInExclusions.excludes(object.key().kind()))
                .forEach(hubCache::put);
    }

    private Stream<String> policyWarnings() {
        return hubCache.policies().values().stream()
                .flatMap(policy ->
                        policy.warning(overlay.discovery()).map(words -> policy.key() + ": " + words).stream());
    }

    /** Under an id that Drover does not run with, every copy looks like another hub's. */
    private Optional<String> otherId(HubLedger ledger) {
        List<String> ids = hubCache.keys(new Kind("", "ConfigMap")).stream()
                .filter(key -> key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                        && key.name().startsWith(HubLedger.PREFIX))
                .map(key -> key.name().substring(HubLedger.PREFIX.length()))
                .sorted()
                .toList();
        return ledger.current().exists() || ids.isEmpty()
                ? Optional.empty()
                : Optional.of("This is for the hub id " + hubCache.id() + ", and Drover has run here as "
                        + MessageText.few(ids) + "; see --set drover.hub.id");
    }

    private Optional<Map<String, String>> secretData(ObjectKey secret) {
        return find(secret).map(object -> Json.stringMap(object.content().tree().path("data")));
    }

    private List<PlanResult.Doubt> doubts() {
        List<PlanResult.Doubt> doubts = new ArrayList<>();
        for (ApiResource resource : hubCache.catalog().resources().values()) {
            Problem problem = hubCache.listing(resource.kind()).problem();
            if (problem != null && hubCache.policies().values().stream().anyMatch(each -> each.mightSelect(resource))) {
                doubts.add(new PlanResult.Doubt("", problem.message()));
            }
        }
        HubApiServices.groupsInDoubt(hub.server(), hubCache, served)
                .exceptionally(unreadable -> served.failedGroups())
                .join()
                .forEach(group ->
                        doubts.add(new PlanResult.Doubt("", "the hub's API group " + group + " is unavailable")));
        hubCache.policies().values().forEach(policy -> {
            Optional<String> mistake = placements.choice(policy) instanceof PlacementDecision.Failed failed
                    ? Optional.of(failed.reason())
                    : policy.mistake();
            mistake.ifPresent(
                    why -> doubts.add(new PlanResult.Doubt("", policy.key() + " cannot be evaluated: " + why, false)));
        });
        for (EdgeClusterSpec edge : hubCache.edges()) {
            EdgeState state = edgeStates.get(edge.name());
            if (!state.isOpen()) {
                doubts.add(new PlanResult.Doubt(edge.name(), state.health().message()));
            } else {
                state.listingProblems()
                        .values()
                        .forEach(problem -> doubts.add(new PlanResult.Doubt(edge.name(), problem.message())));
            }
        }
        doubts.sort(Comparator.comparing(PlanResult.Doubt::edge).thenComparing(PlanResult.Doubt::cause));
        return doubts;
    }

    /** What the policies' rules match and Drover never sends, in lines of text. It follows the forecast. */
    public List<String> unsent() {
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        for (Kind kind : UnsentObjects.UNWATCHED_KINDS) {
            served.find(kind)
                    .filter(resource ->
                            hubCache.policies().values().stream().anyMatch(each -> each.mightSelect(resource)))
                    // A user who may not list such a kind still gets the plan, which its objects are no part of.
                    .map(resource -> hub.server()
                            .list(resource, "")
                            .exceptionally(refused -> List.of())
                            .join())
                    .ifPresent(listed ->
                            listed.stream().map(HubObject::of).forEach(object -> objects.put(object.key(), object)));
        }
        hubCache.keys().forEach(key -> hubCache.get(key).ifPresent(object -> objects.put(key, object)));
        objects.putAll(overlay.objects());
        return new UnsentObjects(hubCache, placements, overlay.discovery()).describe(objects.values().stream());
    }

    /** Tells where an object goes, by the choices that the forecast was made with. */
    public PlacementExplanation explain(ObjectKey key, PlanResult plan) {
        return new PlacementExplainer(
                        hubCache,
                        placements,
                        copies,
                        edgeStates,
                        jobRuns,
                        key,
                        hubCache.get(key).or(() -> find(key)))
                .explain(withPods(plan.of(key)));
    }

    /** Adds to the first copies that are not ready why their worst pod waits or last exited. */
    public List<CopyPlan> withPods(List<CopyPlan> prospects) {
        PodReader direct = new PushPodReader(edgeStates, connections);
        PodReader pods = key -> Optional.ofNullable(agents.get(hubCache.transport(key.edge())))
                .map(AgentSnapshotReader::pods)
                .orElse(direct)
                .trouble(key);
        Map<CopyKey, CompletableFuture<Optional<String>>> reads = prospects.stream()
                .filter(each -> each.state().equals(ProblemReason.NOT_READY.word()))
                .map(CopyPlan::copy)
                .filter(copy -> PodDiagnosis.concerns(copy.object().kind()))
                .limit(MOST_PODS)
                .collect(Collectors.toMap(copy -> copy, pods::trouble));
        return prospects.stream()
                .map(each -> Optional.ofNullable(reads.get(each.copy()))
                        .flatMap(CompletableFuture::join)
                        .filter(words -> !words.isEmpty())
                        .map(words -> each.withProblem(
                                new Problem(ProblemReason.NOT_READY, each.message() + "; worst pod: " + words)))
                        .orElse(each))
                .toList();
    }
}
