package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.PullRouteTestBase;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests a team's copies: as whom they are written, in which order, and what becomes of them without a grant. */
class TeamRoutesTest extends PullRouteTestBase {
    private static final String GRANT = "EdgeGrant.drover.dev//shop";
    private static final String TEAM = "TeamPropagation.drover.dev/shop/app";
    private static final String BINDING = "RoleBinding.rbac.authorization.k8s.io/shop/drover:team";
    private static final String AS_TEAM = " as drover:team:shop";

    private void grant(String edge) {
        hub.put(GRANT, "spec: {namespaces: [shop], clusters: {matchLabels: {name: " + edge + "}}}");
    }

    private void shipToA(String spec) {
        grant("a");
        paint("red");
        hub.put(TEAM, "spec: {" + spec + "}");
        expectColours("red", "", "");
    }

    private void expectReason(String reason) {
        eventually(() -> assertThat(Conditions.reason(Conditions.find(hub.status(TEAM), "Ready")))
                .isEqualTo(reason));
    }

    private String policiesOn(String edge) {
        return Ownership.annotation(edges.get(edge, SETTINGS), Ownership.POLICIES);
    }

    @Test
    void droverMakesTheNamespaceAndTheBindingAndTheTeamMakesTheCopy() {
        shipToA("");

        assertThat(edges.writes)
                .containsExactly(
                        "Create Namespace shop on a",
                        "Create RoleBinding shop/drover:team on a",
                        "Create ConfigMap shop/settings on a" + AS_TEAM);
        assertThat(Ownership.label(edges.get("a", SHOP), PodSecurityLevel.LABEL))
                .isEqualTo("baseline");
    }

    @Test
    void aGrantByLabelFollowsTheLabelsOfTheNamespace() {
        paint("red");
        hub.put(TEAM, "spec: {}");
        hub.put(GRANT, "spec: {namespaceSelector: {matchLabels: {team: 'yes'}}, clusters: {}}");
        expectReason("NoGrant");

        hub.put(SHOP, "metadata: {labels: {team: 'yes'}}");
        expectColours("red", "red", "red");

        hub.put(SHOP, "{}");
        expectColours("", "", "");
        expectReason("NoGrant");
    }

    @Test
    void theFirstGrantByNameSetsTheRightsOnAnEdge() {
        hub.put(GRANT + "-2", "spec: {namespaces: [shop], clusters: {}, clusterRole: admin}");
        grant("a");
        paint("red");
        hub.put(TEAM, "spec: {}");

        eventually(() -> assertThat(Stream.of("a", "b")
                        .map(edge ->
                                edges.get(edge, BINDING).at("/roleRef/name").asText()))
                .containsExactly("edit", "admin"));
    }

    @Test
    void aGrantThatEndsTakesTheBindingFirstAndThenWhatTheTeamWouldKeep() {
        shipToA("onRemoval: Orphan");
        hub.edit(TEAM, "spec: {onRemoval: Orphan, suspend: true}");
        hub.delete(GRANT);

        soon(() -> assertThat(edges.writes.stream()
                        .filter(write -> !write.endsWith(AS_TEAM))
                        .skip(2))
                .containsExactly(
                        "Delete RoleBinding shop/drover:team on a",
                        "Delete ConfigMap shop/settings on a",
                        "Delete Namespace shop on a"));
    }

    @Test
    void aTeamThatWithdrawsItsLastCopyLeavesNoBindingAndNoNamespace() {
        shipToA("");
        hub.delete(TEAM);

        soon(() -> assertThat(Stream.of(SETTINGS, BINDING, SHOP))
                .allMatch(id -> edges.get("a", id).isMissingNode()));
    }

    @Test
    void anAdminsRuleByLabelCeasesToCountOnceTheNamespaceIsGranted() {
        hub.put(SETTINGS, "{metadata: {labels: {ship: 'yes'}}, data: {colour: red}}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{selector: {matchLabels: {ship: 'yes'}}}]}");
        expectColours("red", "red", "red");

        grant("a");
        expectColours("", "", "");
    }

    @Test
    void aTeamsOptionsAndOverridesCountOnlyWhereNoAdminSendsTheCopy() {
        hub.put(GRANT, "spec: {namespaces: [shop], clusters: {}}");
        paint("red");
        hub.put(POLICY, "spec: {clusters: {selector: {matchLabels: {name: a}}}, objects: [{namespaces: [shop]}]}");
        hub.put(TEAM, "spec: {createOnly: true, overrides: [{merge: {data: {colour: ours}}}]}");
        expectColours("red", "ours", "ours");

        paint("blue");
        expectColours("blue", "ours", "ours");
        assertThat(edges.writes).noneMatch(write -> write.endsWith("on a" + AS_TEAM));
    }

    @Test
    void aTeamTakesOverWhatAnAdminLetsGoOfEvenWhileItIsSuspended() {
        sendAsAdminAndAsSuspendedTeam();
        hub.delete(POLICY);

        eventually(() -> assertThat(policiesOn("a")).isEqualTo(TEAM));
        assertThat(edges.writes).contains("PatchAnnotations ConfigMap shop/settings on a" + AS_TEAM);
    }

    @Test
    void aTeamCannotKeepAnAdminsCopyThatItMayNotWrite() {
        edges.forbiddenToTeams.add(Kind.CONFIG_MAP);
        sendAsAdminAndAsSuspendedTeam();
        hub.delete(POLICY);
        expectProblem(TEAM, "drover:team:shop may not");
        assertThat(policiesOn("a")).isEqualTo(POLICY);

        eventually(() -> {
            skipped.addAndGet(Duration.ofSeconds(1).toNanos());
            assertThat(edges.writes).contains("Delete ConfigMap shop/settings on a");
        });
    }

    private void sendAsAdminAndAsSuspendedTeam() {
        grant("a");
        paint("red");
        hub.put(POLICY, EVERYWHERE);
        expectColours("red", "red", "red");
        hub.put(TEAM, "spec: {suspend: true, onRemoval: Orphan}");
        expectReason("Ready");
    }

    @Test
    void anAgentGetsATeamsCopyOnlyWhileItReportsThatItImpersonates() {
        agent.impersonates = false;
        joinThePullEdge();
        grant("p");
        paint("red");
        hub.put(TEAM, "spec: {}");
        withAgent(
                () -> assertThat(hub.status(TEAM).at("/problems/0").toString()).contains("Held", "upgrade the agent"));
        assertThat(agent.copies()).isEmpty();

        agent.impersonates = true;
        withAgent(() -> assertThat(agent.copies())
                .contains(MemoryHub.key(SETTINGS), MemoryHub.key(BINDING), MemoryHub.key(SHOP)));
        assertThat(indexFormat()).isEqualTo(2);

        agent.impersonates = false;
        withAgent(() -> assertThat(indexFormat()).isEqualTo(1));
        assertThat(inMailbox(SETTINGS).isMissingNode()).isTrue();
    }

    private int indexFormat() {
        return mailboxes
                .cache
                .of("p")
                .index()
                .orElseThrow()
                .spec()
                .path("format")
                .asInt();
    }
}
