package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import org.junit.jupiter.api.Test;

/** Tests an agent that is left running when its edge is switched to push mode. */
@PullEdges("edge-2")
class ModeSwitchIT extends FleetTestBase {
    private static final ObjectRef EDGE = ObjectRef.ofEdge("edge-2");
    private static final ObjectRef CREDENTIALS = new ObjectRef("v1", "Secret", "drover-system", "edge-2");
    private static final ObjectRef CACHE = CREDENTIALS.named("mailbox.edge-2");
    private static final String PULL = "spec: {push: null, pull: {}}";

    private final ObjectRef extra = settings.named("extra");

    /** An edit of the spec leaves the mailbox there, and the agent able to read it. */
    @Test
    void theAgentStandsDownAndGoesBackToWorkWithoutRevivingItsOldMailbox() throws IOException {
        hub.apply(settings, RED);
        hub.apply(extra, RED);
        propagate(only(edge2));
        awaitTrue(policy, "Ready");
        assertThat(edge2.has(CACHE)).isTrue();
        String kubeconfig = Base64.getEncoder().encodeToString(Files.readAllBytes(edge2.kubeconfig()));
        applyForThisTest(hub, CREDENTIALS, "data: {kubeconfig: '" + kubeconfig + "'}");
        long since;
        try {
            hub.patch(EDGE, "spec: {pull: null, push: {secretName: edge-2}}");
            eventually(() -> assertThat(edge2.has(CACHE)).isFalse());
            hub.delete(extra);
            awaitGone(extra);
            hub.apply(settings, BLUE);
            awaitField(edge2, settings, "/data/colour", "blue");
            since = edge2.revision();

            fleet.agent(edge2).clearLog();
            fleet.agent(edge2).restart();
            eventually(() -> assertThat(fleet.agent(edge2).log()).contains("taken the edge over by push"));
            assertThat(edge2.has(CACHE)).isFalse();
        } finally {
            hub.patch(EDGE, PULL);
        }
        eventually(() -> assertThat(edge2.has(CACHE)).isTrue());
        letDroverCatchUp();
        assertThat(edge2.versionsLike(settings, since)).isEmpty();

        drover.kill();
        edge2.delete(settings);
        awaitField(edge2, settings, "/data/colour", "blue");
    }
}
