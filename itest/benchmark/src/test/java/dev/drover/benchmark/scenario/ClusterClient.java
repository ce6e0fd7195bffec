package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.http.KubeClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends the benchmark's own requests to one real API server, as its admin. Each call waits for its response. */
class ClusterClient {
    static final int PARALLEL_REQUESTS = 16;
    static final String FIELD_MANAGER = "bench";
    private static final Pattern WRITES = Pattern.compile("^apiserver_request_total\\{.*,resource=\"(\\w+)\""
            + ".*,subresource=\"(\\w*)\",verb=\"(?:APPLY|PATCH|POST|PUT|DELETE)\".* (\\S+)$");

    private final KubeClient server;

    ClusterClient(KubeClient server) {
        this.server = server;
    }

    /** Returns the object as the server has stored it. */
    ObjectNode apply(ObjectNode object) {
        return send(ApiRequest.apply(ObjectPaths.of(object), object).withFieldManager(FIELD_MANAGER));
    }

    List<ObjectNode> applyAll(List<ObjectNode> objects) {
        return inParallel(objects, this::apply);
    }

    ObjectNode delete(ObjectNode object) {
        return send(ApiRequest.delete(ObjectPaths.of(object)));
    }

    JsonNode get(String path) {
        return send(ApiRequest.get(path));
    }

    ObjectNode send(ApiRequest request) {
        return server.send(request).join().orThrow();
    }

    /** Makes a request for each object, {@link #PARALLEL_REQUESTS} at a time, and returns the results in order. */
    static <T> List<T> inParallel(List<ObjectNode> objects, Function<ObjectNode, T> request) {
        ExecutorService pool = Executors.newFixedThreadPool(PARALLEL_REQUESTS);
        try {
            List<CompletableFuture<T>> results = objects.stream()
                    .map(object -> CompletableFuture.supplyAsync(() -> request.apply(object), pool))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            pool.shutdownNow();
        }
    }

    /** Counts the write requests that the server has had from any client, by resource and subresource. */
    Map<String, Long> writesByKind() {
        Map<String, Long> counts = metrics()
                .map(WRITES::matcher)
                .filter(Matcher::matches)
                .collect(Collectors.groupingBy(
                        line -> line.group(1) + (line.group(2).isEmpty() ? "" : "/" + line.group(2)),
                        Collectors.summingLong(line -> (long) Double.parseDouble(line.group(3)))));
        if (counts.isEmpty()) {
            throw new IllegalStateException("the metrics of " + server.address() + " count no write");
        }
        return counts;
    }

    Stream<String> metrics() {
        return server.send(ApiRequest.get("/metrics").accepting("text/plain"))
                .join()
                .body()
                .lines();
    }
}
