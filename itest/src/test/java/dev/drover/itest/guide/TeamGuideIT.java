package dev.drover.itest.guide;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TeamAccount;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guide to a new team, with a push canary and a pull edge. The team has only its own account's token. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class TeamGuideIT extends GuideTestBase {
    private static final String OLD = "nginx:1.28-alpine";
    private static final String NEW = "nginx:1.29-alpine";

    private final ObjectRef app = new ObjectRef("apps/v1", "Deployment", "checkout", "web");
    private final ObjectRef grant = new ObjectRef("drover.dev/v1alpha1", "EdgeGrant", "", "checkout");

    @Test
    void aNewTeamShipsApprovesAndUndoesWithOnlyEditInItsNamespace(@TempDir Path folder) throws IOException {
        setEdge(edge1, "metadata: {labels: {ring: canary}}");
        deleteLater(hub, grant);
        deleteLater(hub, ObjectRef.ofNamespace("checkout"));
        hub.kubectl("apply", "-f", EXAMPLES.resolve("team-grant.yaml")).orFail();
        TeamAccount team = TeamAccount.of(hub, "checkout", "deployer", folder);

        team.kubectl("apply", "-f", EXAMPLES.resolve("team-app.yaml")).orFail();
        assertThat(team.drover("wait", "app").orFail()).contains("checkout/app is ready");
        assertThat(edgesHolding(app)).containsExactly(edge1, edge2);
        assertThat(team.drover("status").orFail()).containsPattern("checkout/app +True +4/4 +4/4 +edge-1, edge-2");
        assertThat(team.drover("explain", "deploy/web").orFail())
                .containsPattern("edge-2 +yes +Ready +by checkout/app");

        Path patch = EXAMPLES.resolve("team-rollout.patch.yaml");
        team.kubectl("patch", "tprop", "app", "--type", "merge", "--patch-file", patch)
                .orFail();
        team.drover("rollout", "status", "app", "--timeout", "20s").orFail();
        team.kubectl("set", "image", "deploy/web", "main=" + NEW).orFail();
        team.drover("rollout", "approve", "app", "--wave", "2").orFail();
        assertThat(team.drover("rollout", "status", "app").orFail()).contains("revision 2 is rolled out");
        awaitImage(edge2, app, NEW);
        team.drover("rollout", "undo", "app").orFail();
        awaitImage(edge2, app, OLD);

        hub.delete(grant);
        awaitGone(app);
        eventually(() -> assertThat(team.drover("status").orFail()).contains("NoGrant"));
    }
}
