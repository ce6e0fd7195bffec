package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.Kind;
import dev.drover.core.team.Teams;
import dev.drover.ledger.HubLedgerCodec;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.PullRouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each team has a deletion brake of its own. The edge p has an agent. */
class TeamBrakeRoutesTest extends PullRouteTestBase {
    private static final String ON_A_AND_P = "{matchExpressions: [{key: name, operator: In, values: [a, p]}]}";

    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(3), Optional.empty()));
    }

    private static List<String> objectsIn(String namespace) {
        return IntStream.range(0, 5)
                .mapToObj(n -> "ConfigMap/" + namespace + "/c" + n)
                .toList();
    }

    private static String policyOf(String team) {
        return "TeamPropagation.drover.dev/" + team + "/app";
    }

    @BeforeEach
    void deliverForTheAdminsAndTwoTeams() {
        joinThePullEdge();
        hub.put(POLICY, "spec: {clusters: {selector: %s}, objects: [{namespaces: [shop]}]}".formatted(ON_A_AND_P));
        for (String team : List.of("red", "blue")) {
            hub.put("Namespace//" + team, "{}");
            hub.put(
                    "EdgeGrant.drover.dev//" + team,
                    "spec: {namespaces: [%s], clusters: %s}".formatted(team, ON_A_AND_P));
            hub.put(policyOf(team), "spec: {}");
        }
        List<String> namespaces = List.of("shop", "red", "blue");
        namespaces.forEach(namespace -> objectsIn(namespace).forEach(id -> hub.put(id, "data: {a: b}")));
        namespaces.forEach(namespace -> expectLeft(namespace, 5));
        withAgent(() -> assertThat(List.of(POLICY, policyOf("red"), policyOf("blue")))
                .allMatch(policy -> Conditions.isTrue(hub.status(policy), "Ready")));
    }

    private List<Boolean> presence(String id) {
        return List.of(edges.get("a", id).isObject(), agent.copies().contains(MemoryHub.key(id)));
    }

    private void expectLeft(String namespace, int count) {
        withAgent(() -> assertThat(objectsIn(namespace).stream().flatMap(id -> presence(id).stream()))
                .filteredOn(isThere -> isThere)
                .hasSize(2 * count));
    }

    private void delete(String namespace, int count) {
        objectsIn(namespace).subList(0, count).forEach(hub::delete);
    }

    /**
     * Releases the brake, and keeps the agent from syncing until its mailbox has the held deletions. The scripted agent
     * reports each copy with the latest counter, as if it had been written after the release.
     */
    private void release(int heldObjects) {
        ledger.release();
        eventually(() -> assertThat(
                        mailboxes.cache.of("p").index().stream().flatMap(index -> index.removals().keySet().stream()))
                .filteredOn(key -> key.is(Kind.CONFIG_MAP) && key.namespace().equals("red"))
                .hasSize(heldObjects));
    }

    private void expectEngaged(String... owners) {
        withAgent(() -> assertThat(HubLedgerCodec.brakes(ledger.read().join()).engagedOwners())
                .containsExactly(owners));
    }

    @Test
    void aTeamsBrakeHoldsOnlyItsOwnDeletionsUntilItIsReleased() {
        delete("red", 4);
        expectEngaged("red");
        expectProblem(policyOf("red"), "the brake of the team red holds its deletion");
        for (String edge : List.of("EdgeCluster.drover.dev//a", PULL)) {
            withAgent(() -> assertThat(Conditions.message(Conditions.find(hub.status(edge), "WithdrawalHeld")))
                    .startsWith("the brake of the team red is engaged"));
        }

        delete("blue", 3);
        delete("shop", 3);
        expectLeft("blue", 2);
        expectLeft("shop", 2);
        expectLeft("red", 5);

        release(4);
        expectLeft("red", 1);
        expectEngaged();
    }

    @Test
    void theAdminsBrakeNeitherHoldsNorCountsATeamsDeletions() {
        delete("shop", 4);
        expectEngaged(DeletionBrakes.ADMINS);

        delete("red", 3);
        expectLeft("red", 2);
        expectLeft("shop", 5);
        assertThat(wiring.brakeState.get().of(DeletionBrakes.ADMINS).objects()).isEmpty();
        assertThat(hub.status(policyOf("red")).toString()).doesNotContain("brake");
    }

    @Test
    void aTeamCanUndoItsOwnMistakeAndIsThenForgotten() {
        hub.delete(policyOf("red"));
        expectEngaged("red");
        hub.put(policyOf("red"), "spec: {}");
        expectEngaged();
        expectLeft("red", 5);

        delete("red", 1);
        expectLeft("red", 4);
        assertThat(ledger.read().join().value("teamBrakes")).contains("red");
        skipped.addAndGet(Duration.ofMinutes(11).toNanos());
        withAgent(() -> assertThat(ledger.read().join().value("teamBrakes")).isEmpty());
    }

    @Test
    void whenAGrantEndsTheBindingGoesThoughTheBrakeHoldsTheCopies() {
        hub.edit(policyOf("red"), "spec: {onRemoval: Orphan, suspend: true}");
        hub.delete("EdgeGrant.drover.dev//red");
        expectEngaged("red");
        withAgent(() -> assertThat(presence(Teams.bindingIn("red").id())).containsOnly(false));
        expectProblem(policyOf("red"), "the brake of the team red holds its deletion");
        expectLeft("red", 5);

        release(5);
        withAgent(() -> assertThat(presence("Namespace//red")).containsOnly(false));
        expectLeft("red", 0);
    }

    @Test
    void aTeamsNamespaceCountsWithTheTeam() {
        hub.delete(policyOf("red"));
        expectEngaged("red");
        release(5);
        withAgent(() -> assertThat(presence("Namespace//red")).containsOnly(false));
        assertThat(wiring.brakeState.get().of(DeletionBrakes.ADMINS)).isEqualTo(DeletionBrake.IDLE);
    }
}
