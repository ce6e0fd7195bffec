package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.Clients;
import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A hub with Drover installed, joined edges in the region "eu", and Drover itself. */
public final class Fleet implements AutoCloseable {
    /** The edges lack this gate, so they accept a container's stop signal and do not store it. */
    private static final String HUB_GATE = "--feature-gates=ContainerStopSignals=true";

    private final Sandbox sandbox;
    private final Clients clients = new Clients();

    public final Site hub;
    public final List<Site> edges;
    public final RunningDrover drover;

    Fleet() {
        this(2);
    }

    public Fleet(int edgeCount) {
        sandbox = Sandbox.start(edgeCount, HUB_GATE);
        hub = new Site(sandbox.hub(), sandbox.kubectl(), clients);
        edges = sandbox.edges().stream()
                .map(edge -> new Site(edge, sandbox.kubectl(), clients))
                .toList();
        drover = new RunningDrover(hub.kubeconfig());
        command("install");
        edges.forEach(this::join);
    }

    /** Runs one of Drover's commands against the hub, and fails unless it succeeds. */
    String command(Object... arguments) {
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

    void join(Site edge) {
        command("join", edge.name(), "--edge-kubeconfig", edge.kubeconfig(), "--label", "region=eu");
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
        clients.close();
        sandbox.close();
    }
}
