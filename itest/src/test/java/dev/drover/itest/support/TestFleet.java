package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ownership;
import dev.drover.core.TransportType;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.DroverProcess;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.ClusterVersions;
import dev.drover.sandbox.Sandbox;
import dev.drover.sandbox.SandboxGateway;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/** Runs a sandbox with Drover installed on its hub, its edges joined in the region "eu", and Drover's processes. */
public final class TestFleet implements AutoCloseable {
    /** The edges lack this gate, so they accept a container's stop signal and do not store it. */
    private static final String HUB_GATE = "--feature-gates=ContainerStopSignals=true";

    private final Sandbox sandbox;
    private final KubeClientFactory clients = new KubeClientFactory();
    private final Map<TestCluster, AgentProcess> agents = new LinkedHashMap<>();

    private final Map<TestCluster, TransportType> transports = new HashMap<>();

    public final TestCluster hub;
    public final List<TestCluster> edges;
    public final DroverProcess drover;
    public final SandboxGateway gateway = createGateway();

    /** Starts two push edges. A hub whose version is chosen has only that version's default feature gates. */
    TestFleet(ClusterVersions versions) {
        this(
                versions.chosenFor("hub").isPresent()
                        ? Sandbox.start(2, versions)
                        : Sandbox.start(2, versions, HUB_GATE),
                Map.of());
    }

    /** Starts a fleet with the named edges in pull mode. No agent runs yet. */
    public TestFleet(int edgeCount, Map<String, TransportType> pullEdges) {
        this(Sandbox.start(edgeCount, HUB_GATE), pullEdges);
    }

    /** Takes over a running sandbox, and closes it at the end. */
    TestFleet(Sandbox sandbox, Map<String, TransportType> pullEdges) {
        this.sandbox = sandbox;
        sandbox.keepJobsRunning(); // Each test decides when and how its Jobs end.
        hub = new TestCluster(sandbox.hub(), sandbox.kubectl(), clients);
        edges = sandbox.edges().stream()
                .map(edge -> new TestCluster(edge, sandbox.kubectl(), clients))
                .toList();
        drover = new DroverProcess(hub.kubeconfig(), gateway.flags());
        command("install");
        for (TestCluster edge : edges) {
            register(edge, pullEdges.getOrDefault(edge.name(), TransportType.PUSH));
        }
        drover.kill();
    }

    private static SandboxGateway createGateway() {
        return SandboxGateway.create(ChildProcess.PROJECT.resolve("itest/target/gateways/" + UUID.randomUUID()));
    }

    private boolean isGatewayPublished() {
        return hub.has(new ObjectRef("v1", "ConfigMap", Ownership.SYSTEM_NAMESPACE, "drover-gateway"));
    }

    /** Runs one of Drover's commands against the hub, and fails unless it succeeds. */
    public String command(Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", hub.kubeconfig()));
        return ChildProcess.drover(all, Map.of()).awaitExit().orFail();
    }

    /** Returns the programs of the servers by name, or none if the servers run in containers. */
    public Map<String, Path> programs() {
        return sandbox.programs();
    }

    /** Connects to a cluster that a test has started beside the fleet. */
    public TestCluster connect(Cluster other) {
        return new TestCluster(other, sandbox.kubectl(), clients);
    }

    public Path kubectl() {
        return sandbox.kubectl();
    }

    /** The agent of each edge that is in pull mode. */
    public Map<TestCluster, AgentProcess> agents() {
        return Collections.unmodifiableMap(agents);
    }

    public boolean isPull(TestCluster edge) {
        return agents.containsKey(edge);
    }

    public TransportType transport(TestCluster edge) {
        return transports.get(edge);
    }

    public AgentProcess agent(TestCluster edge) {
        return Objects.requireNonNull(agents.get(edge), () -> edge + " is in push mode");
    }

    /**
     * Puts these edges in pull mode and the others in push mode. An edge that changes mode is deleted and joined anew.
     */
    void setPullEdges(Map<String, TransportType> pullEdges) {
        assertThat(edges).extracting(TestCluster::name).containsAll(pullEdges.keySet());

        for (TestCluster edge : edges) {
            TransportType wanted = pullEdges.getOrDefault(edge.name(), TransportType.PUSH);
            if (transport(edge) != wanted) {
                if (isPull(edge)) {
                    agents.remove(edge).remove();
                } else {
                    hub.delete(new ObjectRef("v1", "Secret", Ownership.SYSTEM_NAMESPACE, edge.name()));
                }
                hub.delete(ObjectRef.ofEdge(edge.name()));
                register(edge, wanted);
            }
        }
    }

    /** Returns once every agent reaches its edge. */
    public void startAgents() {
        agents.values().forEach(agent -> agent.launchAs(agent.credentials()));
        agents.values().forEach(AgentProcess::awaitReady);
    }

    /** Kills Drover and every agent, and starts them again. */
    public void restartAll() {
        drover.kill();
        agents.values().forEach(AgentProcess::kill);
        startAgents();
        drover.start();
    }

    /** Joins an edge again, in the mode that it had. */
    public void join(TestCluster edge) {
        register(edge, transport(edge));
        if (isPull(edge)) {
            agent(edge).restart();
        }
    }

    /** Joins a pull edge in the other way, and restarts its agent, which keeps its cache. */
    public void move(TestCluster edge, TransportType transport) {
        register(edge, transport);
        agent(edge).restart();
    }

    private void register(TestCluster edge, TransportType transport) {
        transports.put(edge, transport);
        List<Object> join = new ArrayList<>(List.of("join", edge.name(), "--label", "region=eu"));
        if (transport.hasAgent()) {
            AgentProcess agent = agents.computeIfAbsent(edge, AgentProcess::new);
            join.addAll(List.of("--pull", "--agent-kubeconfig", agent.credentials()));
        } else {
            join.addAll(List.of("--edge-kubeconfig", edge.kubeconfig()));
        }
        if (transport == TransportType.GATEWAY) {
            join.add("--gateway");
            if (!isGatewayPublished()) {
                drover.start();
                eventually(() -> assertThat(isGatewayPublished()).isTrue());
            }
        }

        command(join.toArray());
        hub.patch(ObjectRef.ofEdge(edge.name()), "metadata: {labels: {name: %s}}".formatted(edge.name()));
    }

    /** Undoes what any test may leave behind: outages, policies, and edges that are out of service. */
    void restore() {
        hub.start();
        for (JsonNode policy : hub.listLike(ObjectRef.ofPolicy(""))) {
            hub.delete(ObjectRef.ofPolicy(policy.at("/metadata/name").asText()));
        }
        for (TestCluster edge : edges) {
            edge.start();
            if (!hub.has(ObjectRef.ofEdge(edge.name()))) {
                join(edge);
            }
            hub.patch(ObjectRef.ofEdge(edge.name()), "spec: {unschedulable: false, drain: false}");
        }
    }

    /** Counts the writes to each edge and the status writes on the hub, except for the agents' reports and caches. */
    public Map<String, Object> writes() {
        Map<String, Object> writes = new TreeMap<>();
        edges.forEach(edge -> edge.writes("").forEach((plural, count) -> writes.put(edge + " " + plural, count)));
        hub.writes("status").forEach((plural, count) -> writes.put("status of " + plural, count));
        agents.keySet().forEach(edge -> writes.remove(edge + " secrets"));
        writes.remove("status of manifestworks");
        return writes;
    }

    public void awaitEdgesReady() {
        for (TestCluster edge : edges) {
            eventually(() -> assertThat(isTrue(ObjectRef.ofEdge(edge.name()), "Ready"))
                    .as("%s is Ready", edge)
                    .isTrue());
        }
    }

    /** Whether a condition of a hub object is True, in a status that has observed the latest generation. */
    public boolean isTrue(ObjectRef ref, String condition) {
        JsonNode object = hub.get(ref);
        return object.at("/status/observedGeneration").equals(object.at("/metadata/generation"))
                && hasTrueCondition(object, condition);
    }

    /** Whether a condition is True, however old the status. */
    public static boolean hasTrueCondition(JsonNode object, String condition) {
        return object.at("/status/conditions")
                .valueStream()
                .anyMatch(each -> each.path("type").asText().equals(condition)
                        && each.path("status").asText().equals("True"));
    }

    @Override
    public void close() {
        drover.kill();
        agents.values().forEach(AgentProcess::kill);
        clients.close();
        sandbox.close();
    }
}
