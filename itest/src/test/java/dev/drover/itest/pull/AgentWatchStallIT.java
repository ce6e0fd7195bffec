package dev.drover.itest.pull;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.FaultProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that an agent notices when its watch of the mailbox has stalled. */
@PullEdges(value = "edge-2", isFixed = true)
@Tag("slow")
class AgentWatchStallIT extends FleetTestBase {
    @Test
    void anAgentWhoseWatchesStallListsItsMailboxAgain(@TempDir Path folder)
            throws IOException, GeneralSecurityException {
        AgentProcess agent = fleet.agent(edge2);
        try (FaultProxy proxy = new FaultProxy(hub, folder)) {
            agent.startAs(proxy.through(agent.credentials()));
            hub.apply(settings, Manifests.RED);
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
