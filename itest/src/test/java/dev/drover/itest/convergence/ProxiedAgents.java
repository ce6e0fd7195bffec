package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.CheckResults;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.FaultProxy;
import dev.drover.pull.format.MailboxIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The pull edges' agents, each of which reaches the hub through a proxy of its own. */
final class ProxiedAgents implements AutoCloseable {
    private record Link(AgentProcess agent, FaultProxy proxy, Path kubeconfig) {}

    private final TestCluster hub;
    private final Map<String, Link> links = new HashMap<>();

    ProxiedAgents(TestFleet fleet, Path folder) throws IOException, GeneralSecurityException {
        hub = fleet.hub;
        for (Map.Entry<TestCluster, AgentProcess> each : fleet.agents().entrySet()) {
            AgentProcess agent = each.getValue();
            FaultProxy proxy = new FaultProxy(hub, folder);
            links.put(each.getKey().name(), new Link(agent, proxy, proxy.through(agent.credentials())));
        }
    }

    Set<String> edges() {
        return links.keySet();
    }

    void launch() {
        links.values().forEach(link -> link.agent().launchAs(link.kubeconfig()));
    }

    /** Returns once they all reach their edges again. */
    void restart() {
        links.values().forEach(link -> link.agent().kill());
        launch();
        links.values().forEach(link -> link.agent().startAs(link.kubeconfig()));
    }

    void begin(TestStep.Isolate isolation) {
        Link link = links.get(isolation.edge());
        switch (isolation.how()) {
            case KILL_THE_AGENT -> {
                requireAlive(isolation.edge());
                link.agent().kill();
            }
            case CUT_THE_LINK -> link.proxy().cut();
            case SILENCE_THE_LINK -> link.proxy().silence();
        }
    }

    void end(TestStep.Isolate isolation) {
        Link link = links.get(isolation.edge());
        if (isolation.isOfTheLink()) {
            link.proxy().heal();
        } else {
            link.agent().launchAs(link.kubeconfig());
        }
    }

    /** An agent acts on the last mailbox that it saw, so a round may start only once that is the present one. */
    void check(CheckResults findings) {
        for (String edge : edges()) {
            requireAlive(edge);
            String index =
                    MailboxIndex.Stored.read(hub.get(ObjectRef.ofIndex(edge))).id();
            findings.expect(
                    hub.get(ObjectRef.ofAgentLease(edge)).toString().contains(index),
                    "the agent of " + edge + " has not completed its index");
        }
    }

    /** No outage, of the hub or of its edge, is cause for it to exit. */
    private void requireAlive(String edge) {
        assertThat(links.get(edge).agent().isAlive())
                .as("the agent of %s still runs", edge)
                .isTrue();
    }

    @Override
    public void close() {
        links.values().forEach(link -> link.proxy().close());
    }
}
