package dev.drover.itest.scale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.HubKubeconfig;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real hub with no edges of its own, and the benchmark's requests to it. */
final class Hub implements AutoCloseable {
    private static final int PARALLEL = 16;
    private static final Pattern WRITES = Pattern.compile("^apiserver_request_total\\{.*,resource=\"(\\w+)\""
            + ".*,subresource=\"(\\w*)\",verb=\"(?:APPLY|PATCH|POST|PUT|DELETE)\".* (\\S+)$");

    /** Write requests of anyone, leases aside. */
    record Writes(long edgeStatus, long other) {
        Writes since(Writes before) {
            return new Writes(edgeStatus - before.edgeStatus, other - before.other);
        }
    }

    private final Sandbox sandbox = Sandbox.start(0);
    private final Clients clients = new Clients();
    private final ApiServer server =
            clients.connect(HubKubeconfig.load(Optional.of(kubeconfig()), Optional.empty(), Map.of()));

    Path kubeconfig() {
        return sandbox.hub().kubeconfig();
    }

    /** Returns the object as the hub now holds it. */
    ObjectNode apply(ObjectNode object) {
        return server.send(Request.apply(Workload.path(object), object).by("bench"))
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
    List<ObjectNode> store(Workload workload) {
        ObjectNode namespace = apply(Workload.namespace(workload.namespace()));
        return Stream.concat(Stream.of(namespace), applyAll(workload.objects()).stream())
                .toList();
    }

    JsonNode get(String path) {
        return server.send(Request.get(path)).join().orThrow();
    }

    Writes writes() {
        Reply metrics =
                server.send(Request.get("/metrics").accepting("text/plain")).join();
        Map<Boolean, Long> counts = metrics.body()
                .lines()
                .map(WRITES::matcher)
                .filter(line -> line.matches() && !line.group(1).equals("leases"))
                .collect(Collectors.partitioningBy(
                        line -> line.group(1).equals("edgeclusters")
                                && line.group(2).equals("status"),
                        Collectors.summingLong(line -> (long) Double.parseDouble(line.group(3)))));
        if (counts.get(false) == 0) {
            throw new IllegalStateException("the hub's metrics count no write: " + metrics);
        }
        return new Writes(counts.get(true), counts.get(false));
    }

    @Override
    public void close() {
        clients.close();
        sandbox.close();
    }
}
