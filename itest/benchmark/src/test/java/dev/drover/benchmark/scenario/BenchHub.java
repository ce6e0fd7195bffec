package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.ProcessUsage;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real hub, and the benchmark's requests to it. */
final class BenchHub implements AutoCloseable {
    private static final int PARALLEL = 16;
    private static final Pattern WRITES = Pattern.compile("^apiserver_request_total\\{.*,resource=\"(\\w+)\""
            + ".*,subresource=\"(\\w*)\",verb=\"(?:APPLY|PATCH|POST|PUT|DELETE)\".* (\\S+)$");

    /** Write requests of anyone, leases aside. */
    record Writes(long edgeStatus, long other) {
        Writes since(Writes before) {
            return new Writes(edgeStatus - before.edgeStatus, other - before.other);
        }
    }

    private final Sandbox sandbox;
    private final KubeClientFactory clients = new KubeClientFactory();
    private final KubeClient server;
    private final Map<Cluster, KubeClient> edgeServers = new HashMap<>();

    /** The flags are for its API server. */
    BenchHub(int realEdges, String... flags) {
        sandbox = Sandbox.start(realEdges, flags);
        server = connect();
    }

    /** Another connection, as the admin. */
    KubeClient connect() {
        return connect(sandbox.hub());
    }

    private KubeClient connect(Cluster cluster) {
        return clients.connect(HubKubeconfig.load(Optional.of(cluster.kubeconfig()), Optional.empty(), Map.of()));
    }

    List<Cluster> edges() {
        return sandbox.edges();
    }

    /** Its API server and its etcd, by name. Only for a hub without real edges. */
    Map<String, ProcessUsage> servers() {
        return Stream.of("kube-apiserver", "etcd")
                .collect(Collectors.toMap(
                        name -> name,
                        name -> ProcessUsage.ofChild(sandbox.programs().get(name))));
    }

    Path kubeconfig() {
        return sandbox.hub().kubeconfig();
    }

    /** Returns the object as the hub now holds it. */
    ObjectNode apply(ObjectNode object) {
        return server.send(ApiRequest.apply(ObjectPaths.of(object), object).by("bench"))
                .join()
                .orThrow();
    }

    List<ObjectNode> applyAll(List<ObjectNode> objects) {
        ExecutorService pool = Executors.newFixedThreadPool(PARALLEL);
        try {
            List<CompletableFuture<ObjectNode>> answers = objects.stream()
                    .map(object -> CompletableFuture.supplyAsync(() -> apply(object), pool))
                    .toList();
            return answers.stream().map(CompletableFuture::join).toList();
        } finally {
            pool.shutdownNow();
        }
    }

    /** Returns what it now holds, the Namespace first. */
    List<ObjectNode> store(BenchWorkload workload) {
        ObjectNode namespace = apply(BenchWorkload.namespace(workload.namespace()));
        return Stream.concat(Stream.of(namespace), applyAll(workload.objects()).stream())
                .toList();
    }

    JsonNode get(String path) {
        return server.send(ApiRequest.get(path)).join().orThrow();
    }

    JsonNode getFrom(Cluster edge, String path) {
        return edgeServers
                .computeIfAbsent(edge, this::connect)
                .send(ApiRequest.get(path))
                .join()
                .orThrow();
    }

    Writes writes() {
        Map<String, Long> counts = new HashMap<>(writesByKind());
        counts.remove("leases");
        long edgeStatus = counts.getOrDefault("edgeclusters/status", 0L);
        return new Writes(
                edgeStatus, counts.values().stream().mapToLong(count -> count).sum() - edgeStatus);
    }

    /** Write requests of anyone, by resource and subresource. */
    Map<String, Long> writesByKind() {
        Map<String, Long> counts = metrics()
                .map(WRITES::matcher)
                .filter(Matcher::matches)
                .collect(Collectors.groupingBy(
                        line -> line.group(1) + (line.group(2).isEmpty() ? "" : "/" + line.group(2)),
                        Collectors.summingLong(line -> (long) Double.parseDouble(line.group(3)))));
        if (counts.isEmpty()) {
            throw new IllegalStateException("the hub's metrics count no write");
        }
        return counts;
    }

    /** The size of etcd's database, which is what its quota limits. */
    long storedBytes() {
        return metrics()
                .filter(line -> line.startsWith("apiserver_storage_size_bytes{"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    private Stream<String> metrics() {
        return server.send(ApiRequest.get("/metrics").accepting("text/plain"))
                .join()
                .body()
                .lines();
    }

    @Override
    public void close() {
        clients.close();
        sandbox.close();
    }
}
