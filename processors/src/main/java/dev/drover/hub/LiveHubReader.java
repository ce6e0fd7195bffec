package dev.drover.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a batch of objects from the hub's API server, bypassing the cache, with as few requests as it can. */
public record LiveHubReader(HubConnection hub, HubCache cache) implements HubReader {
    /** Up to this many objects of one kind are always read with a request each. */
    private static final int ALWAYS_READ_SINGLY = 16;

    /** More requests than this are not sent at once. */
    private static final int MOST_REQUESTS = 256;

    /** A request costs about as much as this many objects in a list. */
    private static final int REQUEST_COST = 4;

    @Override
    public CompletableFuture<HubCache> snapshot(Collection<ObjectKey> objects) {
        ApiDiscovery discovery = cache.discovery();
        HubCache fresh = new HubCache(cache.id(), cache.dialects());
        fresh.setDiscovery(discovery);
        fresh.setServedKinds(cache.servedKinds());
        Map<Kind, Set<ObjectKey>> wanted = new HashMap<>();
        Set<Kind> whole = new HashSet<>(cache.dialects().controlKinds());
        for (ObjectKey key : objects) {
            ApiResource resource = discovery.find(key.kind()).orElse(null);
            if (resource == null) {
                whole.add(Kind.CRD); // Only the CRDs can show that its kind is gone.
                continue;
            }
            if (resource.isNamespaced() != key.isNamespaced()) {
                whole.add(key.kind()); // Its CRD was made again with another scope, so no path leads to this key.
            }
            wanted.computeIfAbsent(key.kind(), kind -> new HashSet<>()).add(key);
            if (key.isNamespaced()) {
                wanted.computeIfAbsent(Kind.NAMESPACE, kind -> new HashSet<>())
                        .add(ObjectKey.ofNamespace(key.namespace()));
            }
        }
        Map<Kind, String> listed = new HashMap<>(dependentKinds(objects, fresh));
        if (!listed.isEmpty() && objects.stream().anyMatch(key -> key.is(Kind.CRD))) {
            whole.add(Kind.NAMESPACE); // Their labels can select a CRD's objects.
        }
        whole.forEach(kind -> listed.put(kind, ""));
        // No other team's policy can select these objects.
        List<String> namespaces =
                objects.stream().map(ObjectKey::ownNamespace).distinct().toList();
        listed.computeIfPresent(Kind.TEAM_PROPAGATION, (same, all) -> namespaces.size() == 1 ? namespaces.get(0) : all);
        listed.keySet().forEach(kind -> wanted.putIfAbsent(kind, Set.of()));
        Stream<CompletableFuture<Void>> reads = wanted.keySet().stream()
                .flatMap(kind -> discovery.find(kind).stream()
                        .map(resource -> fill(fresh, resource, wanted.getOrDefault(kind, Set.of()), listed.get(kind))));
        CompletableFuture<Void> dialects = InstalledDialects.hasNewDialect(hub.server(), cache.dialects())
                .thenAccept(hasMore -> {
                    if (hasMore) {
                        throw new DroverException("a dialect has just been installed");
                    }
                });
        return CompletableFuture.allOf(Stream.concat(reads, Stream.of(dialects)).toArray(CompletableFuture<?>[]::new))
                .thenCompose(done -> addHelmRecords(fresh))
                .thenCompose(done -> hub.verify(Duration.ofSeconds(10)))
                .handle((done, failure) -> {
                    if (failure != null) {
                        fresh.setListing(Kind.EDGE, unreadable(Kind.EDGE, failure));
                    }
                    return fresh;
                });
    }

    /** Reads the records of each release that a policy names, and that an object in another namespace names too. */
    private CompletableFuture<Void> addHelmRecords(HubCache fresh) {
        CompletableFuture<?>[] reads = fresh.policies().values().stream()
                .flatMap(policy -> policy.helmReleases().stream())
                .distinct()
                .filter(release -> !fresh.helmRecords().objectsOutside(release).isEmpty())
                .map(release -> helmRecords(release.namespace(), release.name())
                        .thenAccept(records -> records.forEach(record -> fresh.put(HubObject.of(record)))))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(reads).handle((done, failure) -> {
            if (reads.length > 0 && fresh.syncState(Kind.SECRET).isPending()) {
                fresh.setListing(
                        Kind.SECRET, failure == null ? CacheSyncState.COMPLETE : unreadable(Kind.SECRET, failure));
            }
            return null;
        });
    }

    /**
     * The kinds whose objects may depend on the given objects, each with the namespace to list, or "" for all. If the
     * cache shows no pod template in a custom kind, that is trusted, or each batch would list every such kind.
     */
    private Map<Kind, String> dependentKinds(Collection<ObjectKey> objects, HubCache fresh) {
        Map<Kind, String> dependents = new HashMap<>();
        if (cache.policiesWithDependencies().isEmpty()) {
            return dependents;
        }
        Set<Kind> referring = cache.dependencies().referringKinds();
        Set<ObjectKey> distinct = Set.copyOf(objects);
        for (ApiResource resource : cache.discovery().resources().values()) {
            Kind kind = resource.kind();
            if (cache.policiesWithDependencies().stream().noneMatch(policy -> policy.mightSelect(resource))) {
                continue;
            }
            Set<String> namespaces = distinct.stream()
                    .filter(key -> PodTemplateReferences.canDependOn(resource, key))
                    .map(ObjectKey::namespace)
                    .collect(Collectors.toCollection(HashSet::new));
            boolean mayRefer =
                    PodTemplateReferences.isWorkload(kind) || referring.contains(kind) || namespaces.contains("");
            if (mayRefer && !namespaces.isEmpty()) {
                distinct.stream().filter(key -> key.is(kind)).forEach(key -> namespaces.add(key.namespace()));
                dependents.put(
                        kind, namespaces.size() == 1 ? namespaces.iterator().next() : "");
            } else if (!namespaces.isEmpty()) {
                fresh.setListing(kind, cache.syncState(kind));
            }
        }
        return dependents;
    }

    /** Given a namespace, or "" for all, reads every object there. Given null, reads only the keys. */
    private CompletableFuture<Void> fill(
            HubCache fresh, ApiResource resource, Set<ObjectKey> keys, @Nullable String namespace) {
        Consumer<ObjectNode> keep = found -> {
            HubObject object = HubObject.of(found);
            // Of what may depend on the given objects, a verdict needs only whether a policy selects it.
            if (keys.contains(object.key())
                    || object.key().isContainer()
                    || cache.dialects().excludes(object)) {
                fresh.put(object);
            } else {
                fresh.putMetadata(object);
            }
        };
        return (namespace == null
                        ? read(resource, keys, fresh::put)
                        : hub.server().forEach(resource, namespace, keep))
                .thenAccept(done -> fresh.setListing(resource.kind(), CacheSyncState.COMPLETE))
                .exceptionally(failure -> {
                    fresh.setListing(resource.kind(), unreadable(resource.kind(), failure));
                    return null;
                });
    }

    private static CacheSyncState unreadable(Kind kind, Throwable failure) {
        String message = "a fresh read of " + kind + " on the hub failed: " + ClientExceptions.describe(failure);
        return CacheSyncState.failed(ProblemReason.HELD, message);
    }

    @Override
    public CompletableFuture<Void> readEach(Kind kind, Set<ObjectKey> keys, Consumer<HubObject> onEach) {
        return cache.discovery()
                .find(kind)
                .map(resource -> read(resource, keys, onEach))
                .orElseGet(() -> CompletableFuture.failedFuture(new DroverException("the hub has no kind " + kind)));
    }

    /** A list is streamed, since the kind's other objects may not fit into memory. */
    private CompletableFuture<Void> read(ApiResource resource, Set<ObjectKey> keys, Consumer<HubObject> onEach) {
        Consumer<ObjectNode> ifAsked = found -> {
            if (keys.contains(ObjectKey.of(found))) {
                onEach.accept(HubObject.of(found));
            }
        };
        Stream<CompletableFuture<Void>> reads;
        if (isWorthListing(keys.size(), cache.count(resource.kind()))) {
            List<String> namespaces =
                    keys.stream().map(ObjectKey::namespace).distinct().toList();
            reads = (namespaces.size() <= ALWAYS_READ_SINGLY ? namespaces.stream() : Stream.of(""))
                    .map(namespace -> hub.server().forEach(resource, namespace, ifAsked));
        } else {
            reads = keys.stream()
                    .map(key -> hub.server()
                            .find(resource, resource.preferredVersion(), key)
                            .thenAccept(found -> found.ifPresent(ifAsked)));
        }
        return CompletableFuture.allOf(reads.toArray(CompletableFuture<?>[]::new));
    }

    /** A long run of deletions comes in small batches, and must not have a large kind listed for each. */
    static boolean isWorthListing(int asked, int cached) {
        return asked > MOST_REQUESTS || (asked > ALWAYS_READ_SINGLY && asked * REQUEST_COST > cached);
    }

    @Override
    public CompletableFuture<CanonicalJson> inVersion(ObjectKey object, String version) {
        ApiResource resource = cache.discovery().find(object.kind()).orElseThrow();
        return hub.server()
                .find(resource, version, object)
                .thenApply(found -> found.orElseThrow(() -> new DroverException("it has gone from the hub")))
                .thenApply(found -> HubObject.of(found).content());
    }

    @Override
    public CompletableFuture<List<ObjectNode>> helmRecords(String namespace, String release) {
        ApiResource secrets = cache.discovery().find(Kind.SECRET).orElseThrow();
        return hub.server().listLabelled(secrets, namespace, "owner=helm,status!=superseded,name=" + release);
    }

    @Override
    public CompletableFuture<Boolean> eventMetadata(String label, Consumer<JsonNode> onEach) {
        String query = "?limit=" + KubeClient.PAGE_SIZE + "&labelSelector=" + ApiPaths.escape(label);
        return eventPage(ApiPaths.collection("v1", "events", "") + query, "", onEach);
    }

    private CompletableFuture<Boolean> eventPage(String path, String from, Consumer<JsonNode> onEach) {
        ApiRequest request = ApiRequest.get(path + "&continue=" + ApiPaths.escape(from));
        return hub.server().send(request.forMetadataOfItems()).thenCompose(response -> {
            if (!response.isOk()) {
                return CompletableFuture.completedFuture(response.code() == 403 || response.isNotFound());
            }
            JsonNode page = response.json();
            page.path("items").forEach(item -> onEach.accept(item.path("metadata")));
            String next = page.at("/metadata/continue").asText();
            return next.isEmpty() ? CompletableFuture.completedFuture(true) : eventPage(path, next, onEach);
        });
    }
}
