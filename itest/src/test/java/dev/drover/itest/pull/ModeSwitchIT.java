package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.TransportType;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests an edge that moves between push mode, a mailbox and the gateway. */
@PullEdges(gateway = "edge-2")
class ModeSwitchIT extends FleetTestBase {
    private static final ObjectRef EDGE = ObjectRef.ofEdge("edge-2");
    private static final ObjectRef CREDENTIALS = new ObjectRef("v1", "Secret", "drover-system", "edge-2");
    private static final ObjectRef CACHE = CREDENTIALS.named("mailbox.edge-2");

    private final ObjectRef extra = settings.named("extra");

    /** An edit of the spec leaves a mailbox there, and the agent able to read it. The gateway refuses the agent. */
    @Test
    void theAgentStandsDownAndGoesBackToWorkWithoutRevivingItsOldMailbox() throws IOException {
        hub.apply(settings, RED);
        hub.apply(extra, RED);
        propagate(only(edge2));
        awaitTrue(policy, "Ready");
        assertThat(edge2.has(CACHE)).isTrue();
        String kubeconfig = Base64.getEncoder().encodeToString(Files.readAllBytes(edge2.kubeconfig()));
        applyForThisTest(hub, CREDENTIALS, "data: {kubeconfig: '" + kubeconfig + "'}");
        String pull = "spec: {push: null, pull: %s}".formatted(hub.get(EDGE).at("/spec/pull"));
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
            String whyIdle = fleet.transport(edge2) == TransportType.GATEWAY
                    ? "refuses the agent's credentials"
                    : "taken the edge over by push";
            eventually(() -> assertThat(fleet.agent(edge2).log()).contains(whyIdle));
            assertThat(edge2.has(CACHE)).isFalse();
        } finally {
            hub.patch(EDGE, pull);
        }
        eventually(() -> assertThat(edge2.has(CACHE)).isTrue());
        letDroverCatchUp();
        assertThat(edge2.versionsLike(settings, since)).isEmpty();

        drover.kill();
        edge2.delete(settings);
        awaitField(edge2, settings, "/data/colour", "blue");
    }

    @Test
    @Tag("slow")
    void anEdgeMovesBetweenAMailboxAndTheGatewayAndNoCopyIsWrittenAgain() {
        hub.apply(web, Manifests.deployment());
        hub.apply(settings, RED);
        propagate(only(edge2));
        awaitTrue(policy, "Ready");
        long since = edge2.revision();
        TransportType first = fleet.transport(edge2);
        TransportType other = first == TransportType.PULL ? TransportType.GATEWAY : TransportType.PULL;

        for (TransportType transport : List.of(other, first)) {
            hub.apply(extra, RED);
            awaitOn(extra, edge2);
            fleet.agent(edge2).kill();
            hub.delete(extra);

            fleet.move(edge2, transport);

            awaitGone(extra);
            awaitTrue(policy, "Ready");
            eventually(
                    () -> assertThat(hub.has(ObjectRef.ofIndex("edge-2"))).isEqualTo(transport == TransportType.PULL));
        }
        assertThat(edge2.versionsLike(web, since)).isEmpty();
        assertThat(edge2.versionsLike(settings, since))
                .allMatch(copy -> copy.at("/metadata/name").asText().equals(extra.name()));
    }
}
