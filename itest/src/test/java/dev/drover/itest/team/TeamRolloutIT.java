package dev.drover.itest.team;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests a team's rollout on real servers. The canary edge-1 is a push edge, and edge-2 is a pull edge. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class TeamRolloutIT extends TeamLimitsTestBase {
    @Override
    protected Object[] droverFlags() {
        return new Object[] {"--set=drover.brake.edges=1"};
    }

    private void request(String name, String fields) {
        ObjectRef request = new ObjectRef("drover.dev/v1alpha1", "RolloutRequest", ns, name);
        applyForThisTest(hub, request, "spec: {policy: app, %s}".formatted(fields));
        awaitField(hub, request, "/status/result", "Accepted");
    }

    private void awaitImage(TestCluster edge, String image) {
        awaitField(edge, web, "/spec/template/spec/containers/0/image", image);
    }

    private void awaitApprovalOf(int revision) {
        eventually(() -> assertThat(hub.get(teamPolicy)
                        .at("/status/rollout/waiting/message")
                        .asText())
                .contains("the approval of wave 2 for revision " + revision));
    }

    @Test
    void aTeamApprovesAndUndoesAndOnlyItsBrakeOutlastsItsGrant() {
        grant("");
        hub.apply(web, Manifests.deployment());
        hub.apply(settings, Manifests.RED);
        ship("rollout: {waves: [{matchLabels: {name: edge-1}}], approve: [2]}");
        awaitApprovalOf(1);
        awaitOn(web, edge1);
        request("first", "action: Approve, revision: 1, wave: 2");
        awaitField(hub, teamPolicy, "/status/revisions/0/passed", "true");

        hub.apply(web, Manifests.deployment(1, "web:2"));
        hub.delete(settings);
        awaitImage(edge1, "web:2");
        awaitOn(settings, edge2);
        awaitApprovalOf(2);
        awaitImage(edge2, "web:1");
        request("second", "action: Approve, revision: 2, wave: 2");
        awaitImage(edge2, "web:2");
        awaitGone(settings);

        request("back", "action: Undo, revision: 2");
        awaitImage(edge1, "web:1");
        awaitImage(edge2, "web:1");
        awaitOn(settings, edge1, edge2);
        awaitTrue(teamPolicy, "RolledBack");

        hub.delete(grant);
        awaitGone(teamBinding);
        awaitTeamProblem(web, "Held", "the brake of the team " + ns, edge1, edge2);
        drover.kill();
        drover.start(droverFlags());
        letDroverCatchUp();
        awaitTrue(ObjectRef.ofEdge(edge1.name()), "WithdrawalHeld");
        assertThat(edgesHolding(web)).containsExactly(edge1, edge2);

        fleet.command("release");
        awaitGone(settings);
        awaitGone(namespace);
    }
}
