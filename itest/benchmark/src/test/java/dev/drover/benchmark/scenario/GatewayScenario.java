package dev.drover.benchmark.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.gateway.AgentFleet;
import dev.drover.benchmark.process.RemoteJvm;
import dev.drover.benchmark.scenario.BenchReport.Target;
import dev.drover.benchmark.simulator.SimulatorCertificates;
import dev.drover.benchmark.workload.BenchWorkload;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.benchmark.workload.ObjectPaths;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.report.rules.Conditions;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Runs the scenario {@code gateway}, for each size of fleet: the fan-out, edits, a time at rest, and a restart. */
public final class GatewayScenario {
    static final String FAN_OUT = "fan-out, until the policy is Ready, s";
    static final String FAN_OUT_CPU = "fan-out, Drover's CPU, s";
    static final String EDIT = "an edit, until all have reported, s";
    static final String RESTART = "restart, until the policy is Ready, s";
    static final String MEMORY = "peak resident, MiB";
    static final String REST_CPU = "at rest, CPU, % of a core";

    private static final String POLICY = ObjectPaths.POLICIES + "/" + BenchFleet.NAMESPACE;

    /** The status of a large policy is large, so reading it often would take the hub's time. */
    private static final Duration POLL = Duration.ofMillis(100);

    private final BenchEnvironment bench;
    private final BenchOptions options;
    private final BenchWorkload workload;
    private final int edges;
    private final BenchHub hub;
    private final DroverUnderTest drover;
    private final RemoteJvm agents;
    private int edits;

    private GatewayScenario(BenchEnvironment bench, int edges, BenchHub hub, DroverUnderTest drover, RemoteJvm agents) {
        this.bench = bench;
        this.options = bench.options();
        this.workload = new BenchWorkload(BenchFleet.NAMESPACE, options.objects);
        this.edges = edges;
        this.hub = hub;
        this.drover = drover;
        this.agents = agents;
    }

    public static void measure(BenchEnvironment bench) throws IOException {
        for (int edges : bench.options().gatewayEdges) {
            int port = Ports.free(1).get(0);
            Map<String, String> properties = newGateway(Files.createDirectory(bench.file("gateway-" + port)), port);
            try (BenchHub hub = new BenchHub(0);
                    DroverUnderTest drover = new DroverUnderTest(bench, hub, bench.options().java, properties);
                    RemoteJvm agents = new RemoteJvm(AgentFleet.class, AgentFleet.FLAGS, bench.newLog("agents"))) {
                new GatewayScenario(bench, edges, hub, drover, agents).measure(port);
            }
        }
        if (bench.options().plot != null) {
            Files.writeString(
                    bench.options().plot, GatewayPlot.draw(bench.report().toJson(), bench.options().gatewayEdges));
        }
    }

    /** Makes a gateway's keys in a folder, and returns the properties of {@code drover run} for it. */
    static Map<String, String> newGateway(Path folder, int port) throws IOException {
        Path certificate = folder.resolve("tls.crt");
        Path key = folder.resolve("tls.key");
        SimulatorCertificates keys = SimulatorCertificates.forGateway(folder);
        keys.export(certificate, key);
        return Map.of(
                "drover.gateway.port", Integer.toString(port),
                "drover.gateway.url", "https://" + Ports.LOOPBACK + ":" + port,
                "drover.gateway.tls-cert", certificate.toString(),
                "drover.gateway.tls-key", key.toString(),
                "drover.gateway.ca",
                        Files.writeString(folder.resolve("ca.crt"), keys.authority())
                                .toString());
    }

    private void measure(int port) {
        hub.apply(BenchWorkload.namespace(workload.namespace()));
        hub.applyAll(IntStream.range(0, workload.size())
                .mapToObj(index -> object(index, 0))
                .toList());
        join(port);
        fanOut();
        edit();
        if (options.idleSeconds > 0) {
            rest();
        }
        row(MEMORY, Target.atMost(2560)).drover(drover.process().usage().peakMebibytes());
        row("live heap, MiB").drover(drover.process().liveHeapMebibytes());
        if (options.gets) {
            new GetScenario(bench, hub, drover, rowName(edges, "")).measure(edges);
        }
        restart();
        row("connections that agents gave up for silence", Target.atMost(0)).drover(counter("silences"));
        if (options.withdraws) {
            withdraw();
        }
    }

    /** Deletes one object, and then the policy twice: first it is put back, and then the brake is released. */
    private void withdraw() {
        long copies = (long) workload.size() * edges; // With the Namespace, and without that one object.
        time("one object withdrawn, s", () -> {
            hub.delete(object(1, 0));
            awaitPolicy(status -> status.at("/copies/ready").asLong() == copies);
            drover.await(() -> counter("dropped") == edges);
        });
        time("the policy deleted, until all edges show the brake, s", this::deletePolicy);
        time("the policy back, until it is Ready, s", () -> {
            drover.fanOut();
            awaitPolicy(status -> status.at("/copies/ready").asLong() == copies);
        });
        drover.awaitEdges("WithdrawalHeld", "False");
        row("the policy deleted and back, copies withdrawn", Target.atMost(0)).drover(counter("dropped") - edges);
        deletePolicy();
        time("the brake released, until all copies are withdrawn, s", () -> {
            hub.release();
            drover.await(() -> counter("dropped") == copies + edges);
        });
        row("withdrawals, peak resident, MiB", Target.atMost(2560))
                .drover(drover.process().usage().peakMebibytes());
    }

    private void deletePolicy() {
        hub.delete(BenchWorkload.policy(BenchFleet.NAMESPACE, Map.of()));
        drover.awaitEdges("WithdrawalHeld", "True");
    }

    private void time(String figure, Runnable step) {
        awaitQuiet();
        long began = System.nanoTime();
        step.run();
        row(figure).drover(BenchFleet.secondsSince(began));
    }

    /** A ConfigMap has random text here, since the gateway would compress the workload's own text to nothing. */
    private ObjectNode object(int index, int rev) {
        ObjectNode object = workload.object(index, rev);
        if (object.has("data")) {
            byte[] noise = new byte[768];
            new Random(index + (long) rev * workload.size()).nextBytes(noise);
            object.withObject("/data").put("text", Base64.getEncoder().encodeToString(noise));
        }
        return object;
    }

    /** Stores for each edge what {@code join --pull --gateway} would, and then lets all agents dial. */
    private void join(int port) {
        List<ObjectNode> clusters = IntStream.range(0, edges)
                .mapToObj(number -> {
                    ObjectNode cluster =
                            BenchWorkload.named("drover.dev/v1alpha1", "EdgeCluster", "", "edge-" + number);
                    cluster.withObject("/metadata/labels").put("name", "edge-" + number);
                    cluster.withObject("/spec/pull").put("gateway", true);
                    return cluster;
                })
                .toList();
        ObjectNode start = JsonBytes.object().put("port", port);
        List<ObjectNode> accounts = new ArrayList<>();
        for (ObjectNode cluster : hub.applyAll(clusters)) {
            String edge = cluster.at("/metadata/name").asText();
            String token = AgentToken.generate();
            accounts.add(
                    new GatewayAccount(edge).secret(cluster.at("/metadata/uid").asText(), token));
            start.withArrayProperty("agents").addObject().put("edge", edge).put("token", token);
        }
        hub.applyAll(accounts);
        bench.report().note("the edges are registered");
        long began = System.nanoTime();
        agents.call("start", start);
        drover.await(() -> counter("synced") == edges);
        row("joining, until all agents are connected, s").drover(BenchFleet.secondsSince(began));
        awaitQuiet();
        drover.awaitEdges("True");
    }

    private void fanOut() {
        UsageMeter meter = new UsageMeter(hub, drover.process());
        double simulator = agents.process().usage().cpuSeconds();
        long copies = (workload.size() + 1L) * edges; // The Namespace is a copy too.
        drover.fanOut();
        awaitPolicy(status -> status.at("/copies/ready").asLong() == copies);
        row(FAN_OUT, Target.atMost(120)).drover(meter.seconds());
        row("fan-out, the simulator's CPU, s").drover(agents.process().usage().cpuSeconds() - simulator);
        row("fan-out, objects sent").drover(counter("manifests"));
        awaitQuiet();
        UsageMeter.Reading used = meter.read();
        row(FAN_OUT_CPU).drover(used.cpuSeconds().get("Drover"));
        row("fan-out, hub writes").drover(writesButLeases(used));
    }

    /** Each edit is measured by itself, until the agents' next heartbeats have been sent and the hub is quiet. */
    private void edit() {
        Map<String, List<Double>> figures = new LinkedHashMap<>();
        BiConsumer<String, Double> add = (name, value) ->
                figures.computeIfAbsent(name, same -> new ArrayList<>()).add(value);
        for (int left = options.gatewayEdits; left > 0; left--) {
            JsonNode before = agents.call("counters", JsonBytes.object());
            JsonNode versions = hub.get(POLICY).at("/status/observedVersions");
            UsageMeter meter = new UsageMeter(hub, drover.process());
            editConfigMap();
            drover.await(() -> counter("reported") >= before.path("reported").asLong() + edges);
            add.accept("reported", meter.seconds());
            awaitPolicy(status -> !status.path("observedVersions").equals(versions));
            add.accept("ready", meter.seconds());
            awaitQuiet();
            UsageMeter.Reading used = meter.read();
            add.accept("writes", (double) writesButLeases(used));
            add.accept("cpu", used.cpuSeconds().get("Drover"));
            long bytes = counter("wireBytes") - before.path("wireBytes").asLong();
            add.accept(
                    "bytes",
                    (double) (bytes
                                    - counter("manifestBytes")
                                    + before.path("manifestBytes").asLong())
                            / edges);
        }
        bench.report().note("the edits: " + figures);
        figures.values().forEach(Collections::sort);
        ToDoubleFunction<String> median = name -> figures.get(name).get(options.gatewayEdits / 2);
        ToDoubleFunction<String> most = name -> figures.get(name).get(options.gatewayEdits - 1);
        row(EDIT, Target.atMost(3)).drover(median.applyAsDouble("reported"));
        row("the slowest edit, until all have reported, s").drover(most.applyAsDouble("reported"));
        row("an edit, until the policy says so, s").drover(median.applyAsDouble("ready"));
        row("an edit, Drover's CPU, s").drover(median.applyAsDouble("cpu"));
        row("an edit, most hub writes, with its own", Target.atMost(10)).drover(most.applyAsDouble("writes"));
        row("an edit, most bytes per edge beyond the object", Target.atMost(2048))
                .drover(most.applyAsDouble("bytes"));
    }

    private void editConfigMap() {
        hub.apply(object(0, ++edits));
    }

    private void rest() {
        UsageMeter meter = new UsageMeter(hub, drover.process());
        BenchFleet.pause(Duration.ofSeconds(options.idleSeconds));
        UsageMeter.Reading used = meter.read();
        row(REST_CPU, Target.atMost(25)).drover(100 * used.cpuSeconds().get("Drover") / used.seconds());
        row("at rest, hub writes but Leases", Target.atMost(0)).drover(writesButLeases(used));
    }

    /** The policy's status stays Ready through a restart, so an edit during the restart shows when it is true again. */
    private void restart() {
        JsonNode versions = hub.get(POLICY).at("/status/observedVersions");
        long manifests = counter("manifests");
        long dials = counter("dials");
        long edgeWrites = hub.writes().edgeStatus();
        long began = System.nanoTime();
        drover.killAndStart();
        editConfigMap();
        drover.await(() -> counter("manifests") >= manifests + edges);
        row("restart, until all have the edit, s").drover(BenchFleet.secondsSince(began));
        awaitPolicy(status -> !status.path("observedVersions").equals(versions));
        row(RESTART, Target.atMost(90)).drover(BenchFleet.secondsSince(began));
        row("restart, Drover's CPU, s").drover(drover.process().usage().cpuSeconds());
        awaitQuiet();
        row("restart, dials for each agent").drover((double) (counter("dials") - dials) / edges);
        row("restart, copies sent again", Target.atMost(0)).drover(counter("manifests") - manifests - edges);
        row("restart, EdgeClusters rewritten", Target.atMost(0))
                .drover(hub.writes().edgeStatus() - edgeWrites);
        row("restart, peak resident, MiB", Target.atMost(2560))
                .drover(drover.process().usage().peakMebibytes());
    }

    private void awaitPolicy(Predicate<JsonNode> test) {
        drover.await(() -> {
            BenchFleet.pause(POLL);
            JsonNode status = hub.get(POLICY).path("status");
            return Conditions.isTrue(status, "Ready") && status.has("observedVersions") && test.test(status);
        });
    }

    private static long writesButLeases(UsageMeter.Reading used) {
        return used.writes().entrySet().stream()
                .filter(kind -> !kind.getKey().equals("leases"))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private long counter(String name) {
        agents.process().requireAlive();
        return agents.call("counters", JsonBytes.object()).path(name).asLong();
    }

    private void awaitQuiet() {
        BenchFleet.awaitSteady(options, hub::writes);
    }

    private BenchReport.Row row(String name) {
        return row(name, Target.NONE);
    }

    private BenchReport.Row row(String name, Target target) {
        return bench.report().row(rowName(edges, name), target);
    }

    static String rowName(int edges, String figure) {
        return "gateway, " + edges + ": " + figure;
    }
}
