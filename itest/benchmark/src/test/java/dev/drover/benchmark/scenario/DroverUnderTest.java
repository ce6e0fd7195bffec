package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;
import dev.drover.benchmark.process.PeakSampler;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.core.Ownership;
import dev.drover.sandbox.Ports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Drover, installed on a hub and run by its launcher. */
public final class DroverUnderTest implements BenchSubject {
    private static final String LEASES =
            ObjectPaths.collection("coordination.k8s.io/v1", "Lease", Ownership.SYSTEM_NAMESPACE);

    private final BenchEnvironment rig;
    private final BenchHub hub;
    private final BenchProcess program;
    private final PeakSampler peaks;

    DroverUnderTest(BenchEnvironment rig, BenchHub hub) {
        this.rig = rig;
        this.hub = hub;
        Path log = rig.newLog("drover");
        rig.report().note("Drover's log is " + log);
        rig.launcher().install(hub.kubeconfig());
        program = rig.launcher().run(hub.kubeconfig(), Ports.free(1).get(0), rig.options().properties, log);
        await(() -> !hub.get(LEASES).path("items").isEmpty());
        peaks = new PeakSampler(program);
    }

    /** Registers a stage's edges, and waits for quiet. Returns the seconds until all were Ready. */
    double join(BenchFleet stage) {
        List<ObjectNode> registrations = new ArrayList<>();
        for (SimulatedEndpoint edge : stage.edges().endpoints()) {
            ObjectNode secret = BenchWorkload.named("v1", "Secret", Ownership.SYSTEM_NAMESPACE, edge.name());
            String kubeconfig = edge.kubeconfig(rig.simulator().authority());
            secret.putObject("data").put("kubeconfig", kubeconfig.getBytes(StandardCharsets.UTF_8));
            ObjectNode cluster = BenchWorkload.named("drover.dev/v1alpha1", "EdgeCluster", "", edge.name());
            cluster.withObject("/metadata/labels").put("name", edge.name());
            cluster.withObject("/spec/push").put("secretName", edge.name());
            registrations.addAll(List.of(secret, cluster));
        }
        long start = System.nanoTime();
        hub.applyAll(registrations);
        awaitEdges("True");
        double seconds = BenchFleet.secondsSince(start);
        stage.awaitQuiet();
        return seconds;
    }

    /** Waits until the Ready condition of every EdgeCluster has this status. */
    void awaitEdges(String status) {
        awaitAll(ObjectPaths.EDGES, edge -> hasReady(edge, status));
    }

    void awaitPolicies() {
        awaitAll(ObjectPaths.POLICIES, policy -> hasReady(policy, "True"));
    }

    /** Polls one straggler at a time, since listing a thousand objects again and again would slow what is timed. */
    private void awaitAll(String collection, Predicate<JsonNode> isDone) {
        while (true) {
            List<String> stragglers = hub.get(collection)
                    .path("items")
                    .valueStream()
                    .filter(isDone.negate())
                    .map(object -> object.at("/metadata/name").asText())
                    .toList();
            if (stragglers.isEmpty()) {
                return;
            }
            String name = stragglers.get(ThreadLocalRandom.current().nextInt(stragglers.size()));
            awaitObject(collection + "/" + name, isDone);
        }
    }

    /** Waits until a workload's policy reports every copy on every edge as ready, and returns their number. */
    int awaitReady(BenchWorkload workload, int edges) {
        int copies = (workload.size() + 1) * edges; // The Namespace is a copy too.
        awaitObject(
                ObjectPaths.POLICIES + "/" + workload.namespace(),
                policy -> hasReady(policy, "True")
                        && policy.at("/status/copies/ready").asInt() == copies);
        return copies;
    }

    private void awaitObject(String path, Predicate<JsonNode> isDone) {
        try {
            await(() -> isDone.test(hub.get(path)));
        } catch (IllegalStateException e) {
            ObjectNode status = ((ObjectNode) hub.get(path)).withObjectProperty("status");
            throw new IllegalStateException(e.getMessage() + "; " + path + " shows " + status.without("clusters"), e);
        }
    }

    void await(BooleanSupplier condition) {
        program.await(rig.options().patience(), condition);
    }

    private static boolean hasReady(JsonNode object, String status) {
        return object.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.path("type").asText().equals("Ready")
                        && condition.path("status").asText().equals(status));
    }

    long peakThreads() {
        return peaks.threads();
    }

    @Override
    public void fanOut() {
        hub.apply(BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of()));
    }

    @Override
    public void edited(ObjectNode object) {
        // Its watch of the hub tells it.
    }

    @Override
    public void requireWell() {
        program.requireAlive();
    }

    @Override
    public BenchProcess program() {
        return program;
    }

    @Override
    public void close() {
        peaks.close();
        program.close();
    }
}
