package dev.drover.forecast;

import dev.drover.edge.Links;
import dev.drover.edge.PodReader;
import dev.drover.edge.PushPodReader;
import dev.drover.edge.Visit;
import dev.drover.hub.FreshReads;
import dev.drover.hub.Hub;
import dev.drover.hub.HubApiServices;
import dev.drover.hub.HubLedger;
import dev.drover.hub.HubReader;
import dev.drover.hub.HubSnapshot;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Discovery;
import dev.drover.model.Catalog;
import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.Text;
import dev.drover.placement.Exclusions;
import dev.drover.status.PodTrouble;
import dev.drover.store.EdgeState;
import dev.drover.store.Listing;
import dev.drover.store.Store;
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
public final class Reading {
    /** So many copies that are not ready have their pods read. */
    private static final int MOST_PODS = 50;

    /** Another view of the core group's Events. */
    private static final Kind NEW_EVENT = new Kind("events.k8s.io", "Event");

    /** Starts the pipeline's steps on the store, with these for its ways to the hub. */
    public interface Starter {
        Steps start(HubReader reader, HubLedger ledger);
    }

    private final Store store;
    private final Hub hub;
    private final Links links;
    private final MailboxVisit mailboxes;
    private final Catalog served;
    private final HubSnapshot snapshot;
    private Staged staged;

    /** The hub and the links are for reading only. */
    public Reading(Store store, Hub hub, Links links, MailboxVisit mailboxes) {
        this.store = store;
        this.hub = hub;
        this.links = links;
        this.mailboxes = mailboxes;
        this.served = Discovery.of(hub.server()).join();
        this.snapshot = new HubSnapshot(store, hub);
        this.staged = new Staged(served, Map.of(), List.of());
    }

    /** The server is the hub, and gets a dry run of each manifest that may change something. */
    public void stage(List<Manifest> manifests, String defaultNamespace, ApiServer server) {
        staged = new Staging(server, served, defaultNamespace).stage(manifests);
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
                .map(Resource::kind)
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
        return Optional.ofNullable(staged.objects().get(key))
                .or(() -> served.find(key.kind())
                        .flatMap(resource -> hub.server()
                                .find(resource, resource.preferredVersion(), key)
                                .join())
                        .map(HubObject::of));
    }

    /** The edges are read first, so that a copy that arrives meanwhile cannot seem to have no hub object. */
    public Forecast forecast(Starter starter) {
        snapshot.serve(staged.catalog());
        list(Kind.EDGE::equals);
        Map<String, Visit> visits = store.hub().edges().stream()
                .filter(edge -> !edge.isPull())
                .collect(Collectors.toMap(Edge::name, edge -> new Visit(store, links, edge.name())));
        Crew.each(visits.values(), Crew.MANY, visit -> visit.connect(this::secretData));
        Crew.each(visits.values(), Crew.MANY, Visit::list);
        mailboxes.read();
        list(kind -> !kind.equals(Kind.EDGE));
        HubLedger ledger = snapshot.ledger();
        HubProblems known = new HubProblems(store.hub());
        try (Steps steps = starter.start(staged.over(new FreshReads(hub, store.hub())), ledger)) {
            List<Prospect> prospects = new Forecaster(
                            store, steps, new Walker(store, visits, mailboxes.mailroom()), ledger)
                    .run().stream()
                            .map(each -> staged.objects().containsKey(each.source()) ? each : known.addTo(each))
                            .sorted(Comparator.comparing(
                                            (Prospect each) -> each.copy().edge())
                                    .thenComparing(each -> each.copy().object()))
                            .toList();
            return new Forecast(
                    prospects,
                    doubts(),
                    Stream.of(staged.caveats().stream(), otherId(ledger).stream(), policyWarnings())
                            .flatMap(lines -> lines)
                            .toList());
        }
    }

    private void list(Predicate<Kind> test) {
        List<Resource> resources = store.hub().catalog().resources().values().stream()
                .filter(resource -> test.test(resource.kind()))
                .toList();
        Crew.each(resources, Crew.FEW, resource -> {
            if (served.serves(resource.kind(), resource.preferredVersion())) {
                snapshot.list(resource);
            } else {
                // Its CRD is one of the manifests. The hub has none of its objects, or has them in an older version.
                served.find(resource.kind())
                        .ifPresentOrElse(
                                snapshot::list, () -> store.hub().setListing(resource.kind(), Listing.COMPLETE));
            }
        });
        staged.objects().values().stream()
                .filter(object -> test.test(object.key().kind())
                        && !Exclusions.excludes(object.key().kind()))
                .forEach(store.hub()::put);
    }

    private Stream<String> policyWarnings() {
        return store.hub().policies().values().stream()
                .flatMap(policy -> policy.warning(staged.catalog()).map(words -> policy.key() + ": " + words).stream());
    }

    /** Under an id that Drover does not run with, every copy looks like another hub's. */
    private Optional<String> otherId(HubLedger ledger) {
        List<String> ids = store.hub().keys(new Kind("", "ConfigMap")).stream()
                .filter(key -> key.namespace().equals(Marks.SYSTEM_NAMESPACE)
                        && key.name().startsWith(HubLedger.PREFIX))
                .map(key -> key.name().substring(HubLedger.PREFIX.length()))
                .sorted()
                .toList();
        return ledger.current().exists() || ids.isEmpty()
                ? Optional.empty()
                : Optional.of("This is for the hub id " + store.hubId() + ", and Drover has run here as "
                        + Text.few(ids) + "; see --set drover.hub.id");
    }

    private Optional<Map<String, String>> secretData(ObjectKey secret) {
        return find(secret).map(object -> Json.stringMap(object.content().tree().path("data")));
    }

    private List<Forecast.Doubt> doubts() {
        List<Forecast.Doubt> doubts = new ArrayList<>();
        for (Resource resource : store.hub().catalog().resources().values()) {
            Problem problem = store.hub().listing(resource.kind()).problem();
            if (problem != null
                    && store.hub().policies().values().stream().anyMatch(each -> each.mightSelect(resource))) {
                doubts.add(new Forecast.Doubt("", problem.message()));
            }
        }
        HubApiServices.groupsInDoubt(hub.server(), store.hub(), served)
                .exceptionally(unreadable -> served.failedGroups())
                .join()
                .forEach(group ->
                        doubts.add(new Forecast.Doubt("", "the hub's API group " + group + " is unavailable")));
        store.hub().policies().values().forEach(policy -> {
            Optional<String> mistake = store.demand().choice(policy) instanceof Choice.Failed failed
                    ? Optional.of(failed.reason())
                    : policy.mistake();
            mistake.ifPresent(
                    why -> doubts.add(new Forecast.Doubt("", policy.key() + " cannot be evaluated: " + why, false)));
        });
        for (Edge edge : store.hub().edges()) {
            EdgeState state = store.edges().get(edge.name());
            if (!state.isOpen()) {
                doubts.add(new Forecast.Doubt(edge.name(), state.health().message()));
            } else {
                state.listingProblems()
                        .values()
                        .forEach(problem -> doubts.add(new Forecast.Doubt(edge.name(), problem.message())));
            }
        }
        doubts.sort(Comparator.comparing(Forecast.Doubt::edge).thenComparing(Forecast.Doubt::cause));
        return doubts;
    }

    /** What the policies' rules match and Drover never sends, in lines of text. It follows the forecast. */
    public List<String> unsent() {
        Map<ObjectKey, HubObject> objects = new HashMap<>();
        for (Kind kind : UnsentObjects.UNWATCHED_KINDS) {
            served.find(kind)
                    .filter(resource ->
                            store.hub().policies().values().stream().anyMatch(each -> each.mightSelect(resource)))
                    // A user who may not list such a kind still gets the plan, which its objects are no part of.
                    .map(resource -> hub.server()
                            .list(resource, "")
                            .exceptionally(refused -> List.of())
                            .join())
                    .ifPresent(listed ->
                            listed.stream().map(HubObject::of).forEach(object -> objects.put(object.key(), object)));
        }
        store.hub().keys().forEach(key -> store.hub().get(key).ifPresent(object -> objects.put(key, object)));
        objects.putAll(staged.objects());
        return new UnsentObjects(store, staged.catalog()).describe(objects.values().stream());
    }

    /** Tells where an object goes, by the choices that the forecast was made with. */
    public Explanation explain(ObjectKey key, Forecast forecast) {
        return new Explainer(store, key, store.hub().get(key).or(() -> find(key))).explain(withPods(forecast.of(key)));
    }

    /** Adds to the first copies that are not ready why their worst pod waits or last exited. */
    public List<Prospect> withPods(List<Prospect> prospects) {
        PodReader pods = mailboxes.mailroom().pods(new PushPodReader(store, links));
        Map<CopyKey, CompletableFuture<Optional<String>>> reads = prospects.stream()
                .filter(each -> each.state().equals(Reason.NOT_READY.word()))
                .map(Prospect::copy)
                .filter(copy -> PodTrouble.concerns(copy.object().kind()))
                .limit(MOST_PODS)
                .collect(Collectors.toMap(copy -> copy, pods::trouble));
        return prospects.stream()
                .map(each -> Optional.ofNullable(reads.get(each.copy()))
                        .flatMap(CompletableFuture::join)
                        .filter(words -> !words.isEmpty())
                        .map(words ->
                                each.with(new Problem(Reason.NOT_READY, each.message() + "; worst pod: " + words)))
                        .orElse(each))
                .toList();
    }
}
