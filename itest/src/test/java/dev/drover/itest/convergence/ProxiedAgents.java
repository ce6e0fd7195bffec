package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.TransportType;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.CheckResults;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.TcpRelay;
import dev.drover.pull.format.MailboxIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Runs the agent of each pull edge behind a {@link TcpRelay} of its own, and injects the agents' faults. */
final class ProxiedAgents implements AutoCloseable {
    private record ProxiedAgent(AgentProcess agent, TcpRelay proxy, Path kubeconfig, boolean hasMailbox) {}

    private final TestCluster hub;
    private final Map<String, ProxiedAgent> agentsByEdge = new HashMap<>();

    ProxiedAgents(TestFleet fleet) throws IOException {
        hub = fleet.hub;
        for (Map.Entry<TestCluster, AgentProcess> each : fleet.agents().entrySet()) {
            AgentProcess agent = each.getValue();
            TcpRelay proxy = TcpRelay.before(agent.credentials());
            agentsByEdge.put(
                    each.getKey().name(),
                    new ProxiedAgent(
                            agent,
                            proxy,
                            proxy.through(agent.credentials()),
                            fleet.transport(each.getKey()) == TransportType.PULL));
        }
    }

    Set<String> edges() {
        return agentsByEdge.keySet();
    }

    void launch() {
        agentsByEdge.values().forEach(proxied -> proxied.agent().launchAs(proxied.kubeconfig()));
    }

    /** Kills and restarts the agents, and returns once each reaches its edge again. */
    void restart() {
        agentsByEdge.values().forEach(proxied -> proxied.agent().kill());
        launch();
        agentsByEdge.values().forEach(proxied -> proxied.agent().startAs(proxied.kubeconfig()));
    }

    void begin(TestStep.Isolate isolation) {
        ProxiedAgent proxied = agentsByEdge.get(isolation.edge());
        switch (isolation.how()) {
            case KILL_THE_AGENT -> {
                requireAlive(isolation.edge());
                proxied.agent().kill();
            }
            case CUT_THE_CONNECTION -> proxied.proxy().cut();
            case SILENCE_THE_CONNECTION -> proxied.proxy().silence();
        }
    }

    void end(TestStep.Isolate isolation) {
        ProxiedAgent proxied = agentsByEdge.get(isolation.edge());
        if (isolation.isNetworkFault()) {
            proxied.proxy().heal();
        } else {
            proxied.agent().launchAs(proxied.kubeconfig());
        }
    }

    /**
     * Checks that each agent has processed its current index. An agent acts on the last mailbox that it saw, so the
     * next round must not start before that. The hub shows no index of a gateway edge, so its connection must be idle.
     */
    void check(CheckResults findings) {
        for (String edge : edges()) {
            requireAlive(edge);
            if (!agentsByEdge.get(edge).hasMailbox()) {
                findings.expect(
                        agentsByEdge.get(edge).proxy().isIdleAndOpen(),
                        "the agent of " + edge + " is not at rest on the gateway");
                continue;
            }

            String index =
                    MailboxIndex.Stored.read(hub.get(ObjectRef.ofIndex(edge))).id();
            findings.expect(
                    hub.get(ObjectRef.ofAgentLease(edge)).toString().contains(index),
                    "the agent of " + edge + " has not completed its index");
        }
    }

    /** No outage of the hub or of its edge may make an agent exit. */
    private void requireAlive(String edge) {
        assertThat(agentsByEdge.get(edge).agent().isAlive())
                .as("the agent of %s still runs", edge)
                .isTrue();
    }

    @Override
    public void close() {
        agentsByEdge.values().forEach(proxied -> proxied.proxy().close());
    }
}
