package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.BenchWorkload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** What brings the hub's objects to real edges: Drover or the floor. No method waits for the copies to arrive. */
interface RealEdgeSubject {
    void fanOut();

    /** Is called after the hub has stored an edit. Drover needs no such call, since it watches the hub. */
    default void onEdited(ObjectNode object) {}

    /** Is called after the hub has deleted an object. */
    default void onDeleted(ObjectNode object) {}

    /** Sends one server-side apply or delete for each copy, from the benchmark's own JVM. */
    final class Floor implements RealEdgeSubject, AutoCloseable {
        private final List<ClusterClient> edges;
        private final List<ObjectNode> objects;
        private final ExecutorService pool = Executors.newFixedThreadPool(ClusterClient.PARALLEL_REQUESTS);
        private final BenchReport report;

        Floor(List<ClusterClient> edges, BenchWorkload workload, BenchReport report) {
            this.edges = edges;
            this.objects = workload.objects();
            this.report = report;
        }

        @Override
        public void fanOut() {
            edges.forEach(edge -> edge.apply(BenchWorkload.namespace(BenchFleet.NAMESPACE)));
            objects.forEach(this::onEdited);
        }

        @Override
        public void onEdited(ObjectNode object) {
            sendToEachEdge(edge -> edge.apply(object));
        }

        @Override
        public void onDeleted(ObjectNode object) {
            sendToEachEdge(edge -> edge.delete(object));
        }

        private void sendToEachEdge(Consumer<ClusterClient> request) {
            for (ClusterClient edge : edges) {
                CompletableFuture.runAsync(() -> request.accept(edge), pool).exceptionally(failure -> {
                    report.note("a request of the floor failed: " + failure);
                    return null;
                });
            }
        }

        @Override
        public void close() {
            pool.shutdownNow();
        }
    }
}
