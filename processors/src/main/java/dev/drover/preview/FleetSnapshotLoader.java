package dev.drover.preview;

import dev.drover.core.ApiResource;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.TransportType;
import dev.drover.hub.HubSnapshotReader;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.push.EdgeSnapshotReader;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Lists the hub and every edge once into the caches for a preview, with the user's manifests laid over the hub. */
public record FleetSnapshotLoader(
        HubCache hubCache,
        HubOverlayReader hub,
        HubSnapshotReader snapshot,
        Function<String, EdgeSnapshotReader> edgeReaderFactory,
        Map<TransportType, AgentSnapshotReader> agents) {
    /**
     * Returns the reader of each push edge, by name. The edges are read before the hub's objects, so that a copy that
     * arrives meanwhile cannot seem to have no hub object.
     */
    public Map<String, EdgeSnapshotReader> load() {
        snapshot.setServedKinds(hub.overlay().discovery());
        listHub(Kind.EDGE::equals);
        Map<String, EdgeSnapshotReader> readers = hubCache.edges().stream()
                .filter(edge -> !edge.hasAgent())
                .collect(Collectors.toMap(EdgeClusterSpec::name, edge -> edgeReaderFactory.apply(edge.name())));
        ParallelTasks.each(readers.values(), ParallelTasks.PER_FLEET, reader -> reader.connect(this::secretData));
        ParallelTasks.each(readers.values(), ParallelTasks.PER_FLEET, EdgeSnapshotReader::list);
        agents.values().forEach(AgentSnapshotReader::read);
        listHub(kind -> !kind.equals(Kind.EDGE));
        return readers;
    }

    private void listHub(Predicate<Kind> test) {
        List<ApiResource> resources = hubCache.discovery().resources().values().stream()
                .filter(resource -> test.test(resource.kind()))
                .toList();
        Map<Boolean, List<ApiResource>> byIsFirst =
                resources.stream().collect(Collectors.partitioningBy(each -> snapshot.isListedFirst(each.kind())));
        ParallelTasks.each(byIsFirst.getOrDefault(true, List.of()), ParallelTasks.PER_SERVER, this::list);
        ParallelTasks.each(byIsFirst.getOrDefault(false, List.of()), ParallelTasks.PER_SERVER, this::list);
        hub.overlay().objects().values().stream()
                .filter(object -> test.test(object.key().kind())
                        && !BuiltInExclusions.excludes(object.key().kind()))
                .forEach(hubCache::put);
        List<HubObject> cached =
                hubCache.keys().flatMap(key -> hubCache.get(key).stream()).toList();
        for (ObjectKey key : hub.overlay().deletedAmong(cached)) {
            hubCache.remove(key);
            hubCache.forgetIfDeleted(key);
        }
    }

    private void list(ApiResource resource) {
        if (hub.served().serves(resource.kind(), resource.preferredVersion())) {
            snapshot.list(resource);
        } else {
            // Its CRD is one of the manifests. The hub has none of its objects, or has them in an older version.
            Optional<ApiResource> older = hub.served().find(resource.kind());
            older.ifPresentOrElse(snapshot::list, () -> hubCache.setListing(resource.kind(), CacheSyncState.COMPLETE));
        }
    }

    private Optional<Map<String, String>> secretData(ObjectKey secret) {
        return hub.find(secret)
                .map(object -> Json.stringMap(object.content().tree().path("data")));
    }
}
