package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.TcpRelay;
import java.io.IOException;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Has the tests of an agent that loses its connection, which each way to pull must pass. The agent is edge-2's. */
abstract class AgentTestBase extends FleetTestBase {
    final ObjectRef extra = settings.named("extra");

    void deliver() {
        hub.apply(settings, RED);
        hub.apply(extra, RED);
        propagate(EVERY_EDGE);
        awaitTrue(policy, "Ready");
    }

    /** Shows that the agent is at work, and that it repairs the copy to this colour. */
    void expectRepairTo(String colour) {
        edge2.patch(settings, "data: {colour: drifted}");
        eventually(() ->
                assertThat(edge2.get(settings).at("/data/colour").asText()).isNotEqualTo("drifted"));
        assertField(edge2, settings, "/data/colour", colour);
    }

    @Test
    void anAgentThatRestartsOfflineRepairsEvenTheLargestSecretAndThenCatchesUp() throws IOException {
        byte[] noise = new byte[1024 * 1024 - 16];
        new Random(7).nextBytes(noise);
        String encoded = Base64.getEncoder().encodeToString(noise);
        ObjectRef large = new ObjectRef("v1", "Secret", ns, "large");
        hub.apply(large, "data: {noise: '" + encoded + "'}");
        deliver();
        AgentProcess agent = fleet.agent(edge2);
        try (TcpRelay link = TcpRelay.before(agent.credentials())) {
            link.cut();
            agent.kill();
            edge2.delete(large);
            hub.apply(settings, BLUE);
            hub.delete(extra);
            agent.startAs(link.through(agent.credentials()));
            eventually(
                    () -> assertThat(edge2.get(large).at("/data/noise").asText().equals(encoded))
                            .isTrue());
            expectRepairTo("red");
            awaitProblem(edge2, settings, "Unreachable");
            assertThat(edgesHolding(extra)).contains(edge2);

            link.heal();
            awaitField(edge2, settings, "/data/colour", "blue");
            awaitGone(extra);
            awaitTrue(policy, "Ready");
            assertThat(agent.log()).doesNotContain(encoded.substring(0, 40));
        }
    }
}
