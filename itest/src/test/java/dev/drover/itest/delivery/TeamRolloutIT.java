package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests a team's rollout on real servers. The canary edge-1 is a push edge, and edge-2 is a pull edge. */
@Tag("slow")
@PullEdges("edge-2")
class TeamRolloutIT extends FleetTestBase {
    private static final String API = "drover.dev/v1alpha1";

    private final ObjectRef grant = new ObjectRef(API, "EdgeGrant", "", ns);
    private final ObjectRef teamPolicy = new ObjectRef(API, "TeamPropagation", ns, "app");

    private void request(String name, String fields) {
        ObjectRef request = new ObjectRef(API, "RolloutRequest", ns, name);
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
    void aTeamApprovesAndUndoesAndItsUndoEndsWithItsGrant() {
        applyForThisTest(hub, grant, "spec: {namespaces: [%s], clusters: {}}".formatted(ns));
        hub.apply(web, Manifests.deployment());
        hub.apply(settings, Manifests.RED);
        applyForThisTest(hub, teamPolicy, "spec: {rollout: {waves: [{matchLabels: {name: edge-1}}], approve: [2]}}");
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
        awaitGone(settings);
        awaitGone(namespace);
    }
}
