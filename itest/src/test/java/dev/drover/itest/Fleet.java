package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ownership;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.ClusterVersions;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A hub with Drover installed, joined edges in the region "eu", and Drover itself. */
public final class Fleet implements AutoCloseable {
    /** The edges lack this gate, so they accept a container's stop signal and do not store it. */
    private static final String HUB_GATE = "--feature-gates=ContainerStopSignals=true";

    private final Sandbox sandbox;
    private final KubeClientFactory clients = new KubeClientFactory();
    private final Map<Site, RunningAgent> agents = new LinkedHashMap<>();

    public final Site hub;
    public final List<Site> edges;
    public final RunningDrover drover;

    /** Two push edges. A hub whose version is chosen has only that version's default feature gates. */
    Fleet(ClusterVersions versions) {
        this(
                versions.chosenFor("hub").isPresent()
                        ? Sandbox.start(2, versions)
                        : Sandbox.start(2, versions, HUB_GATE),
                List.of());
    }

    /** The edges that are named are in pull mode. No agent runs yet. */
    public Fleet(int edgeCount, List<String> pullEdges) {
        this(Sandbox.start(edgeCount, HUB_GATE), pullEdges);
    }

    /** Takes over a running sandbox, and closes it at the end. */
    Fleet(Sandbox sandbox, List<String> pullEdges) {
        this.sandbox = sandbox;
        sandbox.keepJobsRunning(); // Each test decides when and how its Jobs end.
        hub = new Site(sandbox.hub(), sandbox.kubectl(), clients);
        edges = sandbox.edges().stream()
                .map(edge -> new Site(edge, sandbox.kubectl(), clients))
                .toList();
        drover = new RunningDrover(hub.kubeconfig());
        command("install");
        for (Site edge : edges) {
            if (pullEdges.contains(edge.name())) {
                agents.put(edge, new RunningAgent(edge));
            }
            register(edge);
        }
    }

    /** Runs one of Drover's commands against the hub, and fails unless it succeeds. */
    public String command(Object... arguments) {
        List<Object> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--kubeconfig", hub.kubeconfig()));
        return Child.drover(all, Map.of()).awaitExit().orFail();
    }

    /** The programs that the servers are run with, by name. Empty where they run in containers. */
    Map<String, Path> programs() {
        return sandbox.programs();
    }

    /** A cluster that a test has started beside the fleet. */
    Site reach(Cluster other) {
        return new Site(other, sandbox.kubectl(), clients);
    }

    Path kubectl() {
        return sandbox.kubectl();
    }

    /** The agent of each edge that is in pull mode. */
    public Map<Site, RunningAgent> agents() {
        return Collections.unmodifiableMap(agents);
    }

    boolean isPull(Site edge) {
        return agents.containsKey(edge);
    }

    RunningAgent agent(Site edge) {
        return Objects.requireNonNull(agents.get(edge), () -> edge + " is in push mode");
    }

    /** Puts these edges in pull mode and the others in push mode. One that changes is forgotten, and joins anew. */
    void pullOnly(List<String> names) {
        assertThat(edges).extracting(Site::name).containsAll(names);
        for (Site edge : edges) {
            if (isPull(edge) != names.contains(edge.name())) {
                if (isPull(edge)) {
                    dismiss(agents.remove(edge), edge);
                } else {
                    hub.delete(new Ref("v1", "Secret", Ownership.SYSTEM_NAMESPACE, edge.name()));
                    agents.put(edge, new RunningAgent(edge));
                }
                hub.delete(Ref.ofEdge(edge.name()));
                register(edge);
            }
        }
    }

    /** A later agent would bring back the copies of an earlier test from this one's cache. */
    private static void dismiss(RunningAgent agent, Site edge) {
        agent.kill();
        edge.kubectl("delete", "secrets", "--namespace", Ownership.SYSTEM_NAMESPACE, "--selector", "drover.dev/cache")
                .orFail();
    }

    /** Returns once every agent reaches its edge. */
    void startAgents() {
        agents.values().forEach(agent -> agent.launchAs(agent.credentials()));
        agents.values().forEach(RunningAgent::awaitReady);
    }

    /** Kills Drover and every agent, and starts them again. */
    void restartAll() {
        drover.kill();
        agents.values().forEach(RunningAgent::kill);
        startAgents();
        drover.start();
    }

    /** Joins an edge again, in the mode that it had. */
    void join(Site edge) {
        register(edge);
        if (isPull(edge)) {
            agent(edge).restart();
        }
    }

    private void register(Site edge) {
        if (isPull(edge)) {
            command(
                    "join",
                    edge.name(),
                    "--pull",
                    "--agent-kubeconfig",
                    agent(edge).credentials(),
                    "--label",
                    "region=eu");
        } else {
            command("join", edge.name(), "--edge-kubeconfig", edge.kubeconfig(), "--label", "region=eu");
        }
        hub.patch(Ref.ofEdge(edge.name()), "metadata: {labels: {name: %s}}".formatted(edge.name()));
    }

    /** Undoes what any test may leave behind: outages, policies, and edges that are out of service. */
    void restore() {
        hub.start();
        for (JsonNode policy : hub.listLike(Ref.ofPolicy(""))) {
            hub.delete(Ref.ofPolicy(policy.at("/metadata/name").asText()));
        }
        for (Site edge : edges) {
            edge.start();
            if (!hub.has(Ref.ofEdge(edge.name()))) {
                join(edge);
            }
            hub.patch(Ref.ofEdge(edge.name()), "spec: {unschedulable: false, drain: false}");
        }
    }

    /** The writes to each edge and of status on the hub, but for agents' reports and caches, which any change has. */
    Map<String, Object> writes() {
        Map<String, Object> writes = new TreeMap<>();
        edges.forEach(edge -> edge.writes("").forEach((plural, count) -> writes.put(edge + " " + plural, count)));
        hub.writes("status").forEach((plural, count) -> writes.put("status of " + plural, count));
        agents.keySet().forEach(edge -> writes.remove(edge + " secrets"));
        writes.remove("status of manifestworks");
        return writes;
    }

    void awaitEdgesReady() {
        for (Site edge : edges) {
            eventually(() -> assertThat(isTrue(Ref.ofEdge(edge.name()), "Ready"))
                    .as("%s is Ready", edge)
                    .isTrue());
        }
    }

    /** Whether a condition of a hub object is True, in a status that speaks of its latest spec. */
    boolean isTrue(Ref ref, String condition) {
        JsonNode object = hub.get(ref);
        return object.at("/status/observedGeneration").equals(object.at("/metadata/generation"))
                && claims(object, condition);
    }

    /** Whether a condition is True, however old the status. */
    public static boolean claims(JsonNode object, String condition) {
        return object.at("/status/conditions")
                .valueStream()
                .anyMatch(each -> each.path("type").asText().equals(condition)
                        && each.path("status").asText().equals("True"));
    }

    @Override
    public void close() {
        drover.kill();
        agents.values().forEach(RunningAgent::kill);
        clients.close();
        sandbox.close();
    }
}
