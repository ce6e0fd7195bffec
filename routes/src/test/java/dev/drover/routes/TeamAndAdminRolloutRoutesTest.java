package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.HubObject;
import dev.drover.core.Ownership;
import dev.drover.core.copy.CopyReport;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.TeamRolloutRouteTestBase;
import org.junit.jupiter.api.Test;

/** A team's policy and an admin's that select the same objects, with rollouts on either side. */
class TeamAndAdminRolloutRoutesTest extends TeamRolloutRouteTestBase {
    private static final String WEB = "Deployment.apps/shop/web";

    private void sendAsAdmin(String edgeNames, String names, String more) {
        String spec = "spec: {clusters: {selector: %s}, objects: [{namespaces: [shop], names: [%s]}], %s}";
        hub.edit(POLICY, spec.formatted(on(edgeNames), names, more));
    }

    private void expectSentBy(String edge, String id, String policy) {
        soon(() -> assertThat(Ownership.annotation(edges.get(edge, id), Ownership.POLICIES))
                .isEqualTo(policy));
    }

    @Test
    void aTeamsRolloutNeitherHoldsNorRevertsNorWithdrawsAnAdminsCopy() {
        releaseAsTeam();
        sendAsAdmin("b", "settings, extra", "");
        expectSentBy("b", SETTINGS, POLICY);

        paint("blue");
        hub.put(EXTRA, "data: {colour: red}");
        expectHeld(TEAM_POLICY, "c", "approval");
        expectColours("blue", "blue", "red");
        expectOn("a", EXTRA, true);
        expectOn("b", EXTRA, true);

        assertThat(askIn("shop", "action: Undo, revision: 2")).startsWith("Accepted");
        expectOn("a", EXTRA, false);
        expectColours("red", "blue", "red");
        assertThat(writesOf("Delete")).containsExactly("Delete ConfigMap shop/extra on a");
    }

    @Test
    void aTeamsWavePassesWithoutACopyThatAnAdminHoldsAndIsNotToldWhy() {
        paint("red");
        sendAsAdmin("a", "settings", "suspend: true");
        hub.put(EXTRA, "data: {colour: red}");
        setTeamRollout("soak: 0");

        expectColours("", "red", "red");
        expectHeld(TEAM_POLICY, "a", "an admin's policy sends this copy");
        assertThat(hub.status(TEAM_POLICY).toString()).doesNotContain("Propagation shop is suspended");
    }

    @Test
    void aTeamsAfterDoesNotHoldAnAdminsCopy() {
        paint("red");
        hub.put(TEAM_POLICY, "spec: {after: [missing]}");
        expectHeld(TEAM_POLICY, "b", "does not exist");
        sendAsAdmin("a", "settings", "");
        expectColours("red", "", "");
    }

    @Test
    void aTeamsRestartOnChangeRestartsOnlyItsOwnCopy() {
        hub.put(
                WEB,
                "spec: {template: {spec: {containers: [{image: web, envFrom: [{configMapRef: {name: settings}}]}]}}}");
        paint("red");
        sendAsAdmin("a", "web", "");
        expectSentBy("a", WEB, POLICY);
        hub.put(TEAM_POLICY, "spec: {restartOnChange: true}");
        expectColours("red", "red", "red");
        expectOn("b", WEB, true);

        paint("blue");
        expectColours("blue", "blue", "blue");
        soon(() -> assertThat(writesOf("Update Deployment shop/web on b as drover:team:shop"))
                .hasSize(1));
        assertThat(writesOf("Update Deployment shop/web on a")).isEmpty();
    }

    @Test
    void anAdminsRevisionIsRepairedUntilItsRolloutLetsTheTeamTakeOver() {
        String rollout = "rollout: {" + CANARY + ", approve: [%s]}";
        paint("red");
        hub.put(EXTRA, "data: {colour: red}");
        sendAsAdmin("a, b, c", "settings, extra", rollout.formatted(""));
        expectPassed(POLICY, 1);
        hub.put(TEAM_POLICY, "spec: {overrides: [{objects: {names: [settings]}, merge: {data: {colour: ours}}}]}");
        sendAsAdmin("a, b, c", "extra", rollout.formatted("2"));
        expectColours("ours", "red", "red");
        expectHeld(TEAM_POLICY, "b", "an admin's rollout has yet to let go of it");

        soon(() -> assertThat(hub.status(POLICY).at("/rollout/waiting/reason").asText())
                .isEqualTo("Approval"));

        // With another change pending, the edge cannot count as being on the new revision while it lacks the copy.
        hub.put(EXTRA, "data: {colour: blue}");
        expectHeld(POLICY, "b", "approval of wave 2 for revision 3");
        edges.delete("b", SETTINGS);
        expectColours("ours", "red", "red");
        assertThat(writesOf("ConfigMap shop/settings on b as ")).isEmpty();

        assertThat(ask("action: Approve, revision: 3, wave: 2")).startsWith("Accepted");
        expectColours("ours", "ours", "ours");
    }

    @Test
    void aTeamDoesNotTakeAwayTheAdminsToleranceOfALostEdge() {
        hub.put(WEB, "spec: {replicas: 1}");
        hub.edit(
                POLICY,
                "spec: {clusters: {selector: %s, tolerateUnreachable: 1}, objects: [{namespaces: [shop]}]}"
                        .formatted(on("a, b")));
        hub.put(TEAM_POLICY, "spec: {}");
        expectSentBy("b", WEB, POLICY);
        expectSentBy("c", WEB, TEAM_POLICY);

        lose("b");
        HubObject web = wiring.hubCache.get(MemoryHub.key(WEB)).orElseThrow();
        assertThat(wiring.reports.of(web, wiring.reports.statusTargets(web)))
                .extracting(CopyReport::edge)
                .containsExactlyInAnyOrder("a", "c");
    }
}
