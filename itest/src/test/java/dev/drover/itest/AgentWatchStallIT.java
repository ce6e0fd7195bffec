package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Pull("edge-2")
@Tag("slow")
class AgentWatchStallIT extends Scenario {
    @Test
    void anAgentWhoseWatchesStallListsItsMailboxAgain(@TempDir Path folder)
            throws IOException, GeneralSecurityException {
        RunningAgent agent = fleet.agent(edge2);
        try (FaultProxy proxy = new FaultProxy(hub, folder)) {
            agent.startAs(proxy.through(agent.credentials()));
            hub.apply(settings, Bodies.RED);
            propagate(EVERY_EDGE);
            awaitTrue(policy, "Applied");

            proxy.stallWatches();
            // The agent reports the repair, and checks its watch soon since that does not show the report.
            edge2.delete(settings);
            hub.patch(settings, "data: {colour: blue}");

            awaitField(edge2, settings, "/data/colour", "blue");
            assertThat(agent.log()).contains("has fallen behind");
        } finally {
            agent.kill();
        }
    }
}
