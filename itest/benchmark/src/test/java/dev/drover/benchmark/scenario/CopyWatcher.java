package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.core.ApiResource;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.watch.ListWatch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Watches the workload's copies on real edges, and times how long they take to reach a state. Watch events arrive on
 * event loops, and only the benchmark's main thread calls the methods.
 */
final class CopyWatcher implements AutoCloseable {
    private static final List<ApiResource> RESOURCES = List.of(
            resource(new Kind("", "ConfigMap"), "configmaps"), resource(new Kind("apps", "Deployment"), "deployments"));

    /** A state to wait for, and the {@link System#nanoTime} of the event that brought it about. */
    private record Goal(BooleanSupplier condition, CompletableFuture<Long> reachedAt) {}

    private final int edgeCount;
    private final Duration timeout;
    private final List<KindWatch> watches;
    private volatile Goal goal = new Goal(() -> false, new CompletableFuture<>());

    CopyWatcher(List<KubeClient> edges, Duration timeout) {
        this.edgeCount = edges.size();
        this.timeout = timeout;
        this.watches = edges.stream()
                .flatMap(edge -> RESOURCES.stream().map(resource -> new KindWatch(edge, resource)))
                .toList();
        watches.forEach(KindWatch::start);
    }

    private static ApiResource resource(Kind kind, String plural) {
        return new ApiResource(kind, plural, List.of(), true, List.of("v1"), Set.of(), false);
    }

    /** Runs an action, and returns the seconds from its start until each edge holds this many objects. */
    double secondsUntilEachHolds(int objects, Runnable action) {
        return secondsUntil(() -> copyCount() == objects * edgeCount, action);
    }

    /** Runs an action, and returns the seconds from its start until each edge holds this version of an object. */
    double secondsUntilEachHolds(ObjectNode edit, Runnable action) {
        String name = edit.at("/metadata/name").asText();
        String rev = rev(edit);
        return secondsUntil(
                () -> watches.stream()
                                .filter(watch -> rev.equals(watch.revByName.get(name)))
                                .count()
                        == edgeCount,
                action);
    }

    int copyCount() {
        return watches.stream().mapToInt(watch -> watch.revByName.size()).sum();
    }

    private double secondsUntil(BooleanSupplier condition, Runnable action) {
        goal = new Goal(condition, new CompletableFuture<>());
        long start = System.nanoTime();
        action.run();
        while (BenchFleet.secondsSince(start) < timeout.toSeconds()) {
            Long end = goal.reachedAt()
                    .copy()
                    .completeOnTimeout(null, 500, TimeUnit.MILLISECONDS)
                    .join();
            if (end != null) {
                return (end - start) / 1e9;
            }
            // A server ends a watch that has fallen too far behind.
            watches.stream().filter(each -> each.watch.isBroken()).forEach(KindWatch::start);
        }
        throw new IllegalStateException("gave up waiting; the edges hold " + copyCount() + " copies");
    }

    private void checkGoal() {
        Goal current = goal;
        if (current.condition().getAsBoolean()) {
            current.reachedAt().complete(System.nanoTime());
        }
    }

    private static String rev(ObjectNode object) {
        return object.at("/metadata/annotations").path(BenchWorkload.REV).asText();
    }

    @Override
    public void close() {
        watches.forEach(each -> each.watch.close());
    }

    /** Follows one kind on one edge. */
    private final class KindWatch implements ListWatch.Listener {
        private final KubeClient edge;
        private final ApiResource resource;
        private final Map<String, String> revByName = new ConcurrentHashMap<>();
        private ListWatch watch;

        KindWatch(KubeClient edge, ApiResource resource) {
            this.edge = edge;
            this.resource = resource;
        }

        void start() {
            watch = ListWatch.inNamespace(edge, resource, BenchFleet.NAMESPACE, this);
        }

        @Override
        public void onUpsert(ObjectKey key, ObjectNode object) {
            revByName.put(key.name(), rev(object));
            checkGoal();
        }

        @Override
        public void onDelete(ObjectKey key) {
            revByName.remove(key.name());
            checkGoal();
        }

        @Override
        public void onSynced(Set<ObjectKey> keys) {
            revByName.keySet().retainAll(keys.stream().map(ObjectKey::name).collect(Collectors.toSet()));
            checkGoal();
        }

        @Override
        public void onFailure(Throwable cause) {
            // The thread that waits for the goal finds the watch broken, and starts another.
        }
    }
}
