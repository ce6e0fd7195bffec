package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.ProcessUsage;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.hub.HubLedger;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.ledger.Ledger;
import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a sandbox with a real hub and any real edges, and is the benchmark's client of that hub. */
final class BenchHub extends ClusterClient implements AutoCloseable {
    /** The hub's write requests from any client, without those for Leases. */
    record Writes(long edgeStatus, long other) {
        Writes since(Writes before) {
            return new Writes(edgeStatus - before.edgeStatus, other - before.other);
        }
    }

    private final Sandbox sandbox;
    private final KubeClientFactory clients;

    BenchHub(int realEdges, String... apiServerFlags) {
        this(Sandbox.start(realEdges, apiServerFlags), new KubeClientFactory());
    }

    private BenchHub(Sandbox sandbox, KubeClientFactory clients) {
        super(connect(clients, sandbox.hub()));
        this.sandbox = sandbox;
        this.clients = clients;
    }

    /** Opens another connection to the hub, as its admin. */
    KubeClient connect() {
        return connect(sandbox.hub());
    }

    KubeClient connect(Cluster cluster) {
        return connect(clients, cluster);
    }

    private static KubeClient connect(KubeClientFactory clients, Cluster cluster) {
        return clients.connect(HubKubeconfig.load(Optional.of(cluster.kubeconfig()), Optional.empty(), Map.of()));
    }

    List<Cluster> edges() {
        return sandbox.edges();
    }

    /** Kills the controller manager of each edge. The sandbox has started them as children of this JVM. */
    void stopEdgeControllers() {
        for (Cluster edge : edges()) {
            ProcessHandle controllers = ProcessHandle.current()
                    .children()
                    .filter(child -> child.info().command().orElse("").endsWith("/kube-controller-manager"))
                    .filter(child -> child.info().commandLine().orElse("").contains("=" + edge.kubeconfig() + " "))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("no controller manager runs for " + edge.name()));
            controllers.destroyForcibly();
            controllers.onExit().join();
        }
    }

    /** Returns the processes of the hub's API server and etcd, by name. The sandbox must have no edges. */
    Map<String, ProcessUsage> servers() {
        return Stream.of("kube-apiserver", "etcd")
                .collect(Collectors.toMap(
                        name -> name,
                        name -> ProcessUsage.ofChild(sandbox.programs().get(name))));
    }

    /** Asks Drover to let the deletions that the brake holds go ahead, as {@code drover release} does. */
    void release() {
        ObjectNode request = JsonBytes.object();
        request.putObject("data").put(HubLedger.RELEASE, Instant.now().toString());
        get(Ledger.CONFIG_MAPS).path("items").findValuesAsText("name").stream()
                .filter(name -> name.startsWith(HubLedger.PREFIX))
                .forEach(name -> send(ApiRequest.mergePatch(Ledger.path(name), request)));
    }

    Path kubeconfig() {
        return sandbox.hub().kubeconfig();
    }

    /** Applies a workload, and returns its objects as the hub has stored them, with the Namespace first. */
    List<ObjectNode> store(BenchWorkload workload) {
        ObjectNode namespace = apply(BenchWorkload.namespace(workload.namespace()));
        return Stream.concat(Stream.of(namespace), applyAll(workload.objects()).stream())
                .toList();
    }

    Writes writes() {
        Map<String, Long> counts = new HashMap<>(writesByKind());
        counts.remove("leases");
        long edgeStatus = counts.getOrDefault("edgeclusters/status", 0L);
        return new Writes(
                edgeStatus, counts.values().stream().mapToLong(count -> count).sum() - edgeStatus);
    }

    /** Returns the size of etcd's database, which is what etcd's quota limits. */
    long storedBytes() {
        return metrics()
                .filter(line -> line.startsWith("apiserver_storage_size_bytes{"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        clients.close();
        sandbox.close();
    }
}
