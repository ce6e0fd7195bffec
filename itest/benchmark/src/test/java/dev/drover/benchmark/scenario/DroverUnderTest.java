package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.process.BenchProcess;
import dev.drover.benchmark.process.PeakSampler;
import dev.drover.benchmark.simulator.SimulatedEndpoint;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.core.Ownership;
import dev.drover.sandbox.Ports;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Installs Drover on a hub, runs it through its launcher, and waits for the status that it writes. */
public final class DroverUnderTest implements BenchSubject {
    private static final String LEASES =
            ObjectPaths.collection("coordination.k8s.io/v1", "Lease", Ownership.SYSTEM_NAMESPACE);

    private final BenchEnvironment bench;
    private final BenchHub hub;
    private final Supplier<BenchProcess> starter;
    private BenchProcess process;
    private PeakSampler peaks;

    DroverUnderTest(BenchEnvironment bench, BenchHub hub) {
        this(bench, hub, bench.options().java, Map.of());
    }

    /** The properties of {@code --set} outrank the scenario's own. */
    DroverUnderTest(BenchEnvironment bench, BenchHub hub, String javaOptions, Map<String, String> scenarioProperties) {
        this.bench = bench;
        this.hub = hub;
        Map<String, String> properties = new LinkedHashMap<>(scenarioProperties);
        properties.putAll(bench.options().properties);
        int port = Ports.free(1).get(0);
        starter = () -> {
            Path log = bench.newLog("drover");
            bench.report().note("Drover's log is " + log);
            return bench.launcher().run(hub.kubeconfig(), port, javaOptions, properties, log);
        };
        bench.launcher().install(hub.kubeconfig());
        process = starter.get();
        await(() -> !hub.get(LEASES).path("items").isEmpty());
        peaks = new PeakSampler(process);
    }

    /** Registers the fleet's edges, and waits until writes stop. Returns the seconds until all edges were Ready. */
    double join(BenchFleet fleet) {
        List<ObjectNode> registrations = new ArrayList<>();
        for (SimulatedEndpoint edge : fleet.edges().endpoints()) {
            ObjectNode secret = BenchWorkload.named("v1", "Secret", Ownership.SYSTEM_NAMESPACE, edge.name());
            String kubeconfig = edge.kubeconfig(bench.simulator().authority());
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
        fleet.awaitQuiet();
        return seconds;
    }

    /** Waits until the Ready condition of every EdgeCluster has this status. */
    void awaitEdges(String status) {
        awaitEdges("Ready", status);
    }

    void awaitEdges(String condition, String status) {
        awaitAll(ObjectPaths.EDGES, edge -> hasCondition(edge, condition, status));
    }

    void awaitPolicies() {
        awaitAll(ObjectPaths.POLICIES, policy -> hasReady(policy, "True"));
    }

    void awaitTeamPolicies() {
        awaitAll(ObjectPaths.TEAM_POLICIES, policy -> hasCondition(policy, "Applied", "True"));
    }

    /** Waits until the policy of the fleet's workload passes a test. */
    void awaitPolicy(Predicate<JsonNode> isDone) {
        awaitObject(ObjectPaths.POLICIES + "/" + BenchFleet.NAMESPACE, isDone);
    }

    /** Polls one pending object at a time, since listing a thousand again and again would slow what is timed. */
    private void awaitAll(String collection, Predicate<JsonNode> isDone) {
        while (true) {
            List<String> pending = hub.get(collection)
                    .path("items")
                    .valueStream()
                    .filter(isDone.negate())
                    .map(ObjectPaths::of)
                    .toList();
            if (pending.isEmpty()) {
                return;
            }
            awaitObject(pending.get(ThreadLocalRandom.current().nextInt(pending.size())), isDone);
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
        process.await(bench.options().timeout(), condition);
    }

    private static boolean hasReady(JsonNode object, String status) {
        return hasCondition(object, "Ready", status);
    }

    private static boolean hasCondition(JsonNode object, String type, String status) {
        return object.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.path("type").asText().equals(type)
                        && condition.path("status").asText().equals(status));
    }

    /** Sends SIGKILL and starts a new process, without waiting for it to be ready. */
    void killAndStart() {
        peaks.close();
        process.kill();
        process = starter.get();
        peaks = new PeakSampler(process);
    }

    long peakThreads() {
        return peaks.threads();
    }

    @Override
    public void fanOut() {
        hub.apply(BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of()));
    }

    @Override
    public void onEdited(ObjectNode object) {
        // Drover learns of the edit from its own watch of the hub.
    }

    @Override
    public void requireHealthy() {
        process.requireAlive();
    }

    @Override
    public BenchProcess process() {
        return process;
    }

    @Override
    public void close() {
        peaks.close();
        process.close();
    }
}
