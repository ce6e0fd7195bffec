package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ObjectKey;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.status.StatusBean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests that a team's policy holds up nobody else, and stays up to date though others' changes do not requeue it. */
class TeamIsolationRoutesTest extends RouteTestBase {

    private static final String EDGE = "EdgeCluster.drover.dev//a";
    private static final String TEAM = "TeamPropagation.drover.dev/lab/app";
    private static final String TEAMS_SETTINGS = "ConfigMap/lab/settings";
    private static final String LAB = "Namespace//lab";

    @BeforeEach
    void shipAsTeam() {
        hub.put(LAB, "{}");
        hub.put(TEAMS_SETTINGS, "data: {colour: red}");
        hub.put("EdgeGrant.drover.dev//lab", "spec: {namespaces: [lab], clusters: {}}");
        hub.put(TEAM, "spec: {}");
        eventually(
                () -> assertThat(hub.status(TEAM).at("/copies/applied").asInt()).isEqualTo(2));
    }

    /** A grant whose selector of edges is malformed keeps the team's policy from choosing. */
    private void leaveTeamUndecided() {
        hub.put(
                "EdgeGrant.drover.dev//broken",
                "spec: {namespaces: [lab], clusters: {matchExpressions: [{key: k, operator: Is}]}}");
        hub.edit(TEAM, "spec: {createOnly: true}");
        assertThat(wiring.placements.isDecided("lab")).isFalse();
    }

    @Test
    void anUndecidedTeamDoesNotDelayTheWithdrawalOfAnAdminsNamespace() {
        deliverSettings();
        leaveTeamUndecided();

        hub.delete(POLICY);

        eventually(() -> assertThat(edges.get("a", SHOP).isMissingNode()).isTrue());
        assertThat(edges.get("a", TEAMS_SETTINGS).isMissingNode()).isFalse();
    }

    @Test
    void aTeamWhosePolicyCannotChooseLeavesADrainedEdge() {
        hub.edit(TEAM, "spec: {clusters: {selector: {matchExpressions: [{key: k, operator: Is}]}}}");

        hub.edit(EDGE, "{metadata: {labels: {name: a}}, spec: {drain: true}}");

        eventually(() -> assertThat(edges.get("a", LAB).isMissingNode()).isTrue());
        assertThat(edges.get("b", TEAMS_SETTINGS).isMissingNode()).isFalse();
    }

    @Test
    void aTeamsStatusListsADeletedObjectForAsLongAsItsCopyIsHeld() {
        hub.edit(EDGE, "{metadata: {labels: {name: a}}, spec: {suspend: true}}");
        hub.delete(TEAMS_SETTINGS);
        expectProblem(TEAM, "suspended");

        hub.edit(EDGE, "{metadata: {labels: {name: a}}, spec: {suspend: false}}");

        eventually(() -> assertThat(hub.status(TEAM).path("problems")).isEmpty());
    }

    @Test
    void anEdgesNewStatusRequeuesTheStatusOfNoTeam() {
        deliverSettings();
        StatusBean status = context.getRegistry().lookupByNameAndType("status", StatusBean.class);

        assertThat(status.policiesOf(ObjectKey.ofEdge("a"))).map(ObjectKey::id).containsExactly(POLICY);
    }
}
