package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.TeamRolloutRouteTestBase;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The release features of a TeamPropagation, and what keeps one team's apart from another's. */
class TeamRolloutRoutesTest extends TeamRolloutRouteTestBase {
    private static final int MIB = 1024 * 1024;
    private static final String NEIGHBOURS = "TeamPropagation.drover.dev/depot/shop";
    private static final String NEIGHBOURS_SETTINGS = "ConfigMap/depot/settings";

    private void releaseAsNeighbour() {
        hub.put("Namespace//depot", "{}");
        grant("depot", "a, b");
        hub.put(NEIGHBOURS_SETTINGS, "data: {colour: red}");
        hub.put(NEIGHBOURS, "spec: {rollout: {%s}}".formatted(CANARY));
        expectPassed(NEIGHBOURS, 1);
    }

    @Test
    void aTeamApprovesUndoesAndResumesAndEveryWriteImpersonatesIt() {
        releaseAsTeam();
        paint("blue");
        expectHeld(TEAM_POLICY, "b", "drover rollout approve shop -n shop");
        edges.delete("b", SETTINGS);
        expectColours("blue", "red", "red");

        assertThat(askIn("shop", "action: Approve, revision: 2, wave: 2")).startsWith("Accepted");
        expectPassed(TEAM_POLICY, 2);
        assertThat(askIn("shop", "action: Undo, revision: 2")).startsWith("Accepted");
        expectColours("red", "red", "red");
        assertThat(askIn("shop", "action: Resume, revision: 2")).startsWith("Accepted");
        expectColours("blue", "blue", "blue");

        assertThat(writesOf("ConfigMap")).isNotEmpty().allMatch(write -> write.endsWith(" as drover:team:shop"));
    }

    @Test
    void aTeamsWindowHoldsItsRevisionAndItsHookUntilTheTeamSetsItAside() {
        String hook = "ConfigMap/shop/hook";
        clockShift.set(Duration.between(Instant.now(), Instant.parse("2040-01-10T12:00:00Z")));
        releaseAsTeam();
        setTeamRollout("approve: [], windows: [{start: '0 2 * * *', duration: 2h}]");
        paint("blue");
        hub.put(
                hook,
                "metadata: {creationTimestamp: '2040-01-10T11:59:00Z', annotations: {helm.sh/hook: pre-upgrade}}");
        expectHeld(TEAM_POLICY, "a", "waits for a window, which opens at 2040-01-11T02:00Z");
        soon(() -> assertThat(hub.status(TEAM_POLICY).path("problems").toString())
                .contains("shop/hook\",\"reason\":\"Held"));
        soon(() -> assertThat(hub.status(TEAM_POLICY).path("revisions")).hasSize(2));

        assertThat(askIn("shop", "action: Approve, revision: 2, now: true")).startsWith("Accepted");
        expectColours("blue", "blue", "blue");
        expectOn("c", hook, true);
        assertThat(writesOf("ConfigMap")).allMatch(write -> write.endsWith(" as drover:team:shop"));
    }

    @Test
    void aTeamsCanaryThatMissesItsDeadlineIsRolledBack() {
        releaseAsTeam();
        setTeamRollout("approve: [], deadline: 10m, onFailure: Rollback");
        paint("broken");
        expectColours("broken", "red", "red");
        soon(() -> assertThat(Conditions.describe(Conditions.find(hub.status(TEAM_POLICY), "RollingOut")))
                .startsWith("RollingOut is True: NotReady"));

        clockShift.set(Duration.ofMinutes(10));

        expectColours("red", "red", "red");
        assertThat(writesOf("ConfigMap")).allMatch(write -> write.endsWith(" as drover:team:shop"));
    }

    @Test
    void policiesOfOneNameShareNeitherRequestsNorRevisions() {
        releaseAsNeighbour();
        hub.put("Namespace//office", "{}");
        hub.put(
                POLICY,
                "spec: {clusters: {selector: {}}, objects: [{namespaces: [office]}], rollout: {%s}}".formatted(CANARY));
        expectPassed(POLICY, 1);
        releaseAsTeam();
        paint("blue");
        expectHeld(TEAM_POLICY, "b", "approval");

        for (String namespace : List.of("depot", "drover-system")) {
            assertThat(askIn(namespace, "action: Approve, revision: 2, wave: 2"))
                    .contains("the present revision is 1");
        }
        assertThat(askIn("office", "action: Undo, revision: 1"))
                .startsWith("Refused: there was no TeamPropagation office/shop");
        expectColours("blue", "red", "red");

        hub.delete(NEIGHBOURS);
        hub.delete(POLICY);
        soon(() -> assertThat(stored("r")).allMatch(id -> id.contains(TEAM_POLICY)));
        edges.delete("b", SETTINGS);
        expectColours("blue", "red", "red");
    }

    @Test
    void aFloodOfRequestsIsPrunedAndStopsNoOtherTeam() {
        releaseAsNeighbour();
        releaseAsTeam();
        IntStream.range(0, 100).forEach(n -> requestIn("shop", "policy: none-" + n + ", action: Resume, revision: 1"));
        IntStream.range(0, 20).forEach(n -> requestIn("shop", "policy: shop, action: Approve, revision: 1, wave: 2"));
        hub.put(NEIGHBOURS_SETTINGS, "data: {colour: blue}");
        expectPassed(NEIGHBOURS, 2);

        clockShift.set(Duration.ofMinutes(11));
        soon(() -> assertThat(wiring.hubCache.keys(Kind.ROLLOUT_REQUEST)).hasSize(6));
    }

    /** Stands for the revisions of another policy of the team. No event tells of it, so Drover does not prune it. */
    private void storeForAnotherPolicy(int length) {
        ObjectNode pack = MemoryHub.yaml("""
                {apiVersion: v1, kind: ConfigMap, metadata: {namespace: drover-system, name: other,
                 labels: {drover.dev/policy-uid: other},
                 annotations: {drover.dev/policy: TeamPropagation.drover.dev/shop/other}}}""");
        pack.putObject("data").put("filler", "x".repeat(length));
        wiring.hubCache.put(HubObject.of(pack));
    }

    @Test
    void aTeamThatIsShortOfRoomKeepsFewerRevisionsAndAtItsLimitWaitsAlone() {
        releaseAsNeighbour();
        paint("shade-1");
        setTeamRollout("soak: 0");
        for (int revision = 1; revision <= 3; revision++) {
            paint("shade-" + revision);
            expectPassed(TEAM_POLICY, revision);
        }
        assertThat(hub.status(TEAM_POLICY).path("revisions")).hasSize(3);

        storeForAnotherPolicy(32 * MIB);
        paint("blue");
        soon(() -> assertThat(hub.status(TEAM_POLICY).path("conditions").toString())
                .contains("limit of 32 MiB"));
        soon(() -> assertThat(stored("revisions-" + TEAM_POLICY)).hasSize(2));
        hub.put(NEIGHBOURS_SETTINGS, "data: {colour: blue}");
        expectPassed(NEIGHBOURS, 2);
        assertThat(colours()).containsOnly("shade-3");

        storeForAnotherPolicy(0);
        expectColours("blue", "blue", "blue");
    }

    @Test
    void afterNamesOnlyThePoliciesOfTheSameNamespace() {
        releaseAsNeighbour();
        paint("red");
        hub.put(EXTRA, "data: {colour: red}");
        hub.put("TeamPropagation.drover.dev/shop/app", "spec: {objects: [{names: [settings]}], after: [shop]}");
        expectHeld("TeamPropagation.drover.dev/shop/app", "a", "TeamPropagation shop/shop, which does not exist");
        assertThat(colours()).containsOnly("");

        hub.put(TEAM_POLICY, "spec: {objects: [{names: [extra]}]}");
        expectColours("red", "red", "red");
    }

    @Test
    void anEdgeThatLeavesTheGrantLosesItsCopiesWhateverTheRolloutHolds() {
        hub.put(EXTRA, "data: {colour: red}");
        releaseAsTeam();
        paint("blue");
        hub.delete(EXTRA);
        expectHeld(TEAM_POLICY, "c", "approval");
        expectOn("c", EXTRA, true);

        grant("shop", "a, b");
        expectOn("c", SHOP, false);
        assertThat(edges.get("c", EXTRA).isMissingNode()).isTrue();
        expectColours("blue", "red", "");
        expectOn("b", EXTRA, true);
    }

    @Test
    void anUndoKeepsNoCopyOnceTheGrantHasEnded() {
        hub.put(EXTRA, "data: {colour: red}");
        releaseAsTeam();
        hub.delete(EXTRA);
        expectOn("a", EXTRA, false);
        assertThat(askIn("shop", "action: Undo, revision: 2")).startsWith("Accepted");
        expectOn("a", EXTRA, true);

        hub.delete("EdgeGrant.drover.dev//shop");
        List.of("a", "b", "c").forEach(edge -> expectOn(edge, SHOP, false));
        assertThat(edges.get("a", EXTRA).isMissingNode()).isTrue();
        soon(() -> assertThat(List.of("Applied", "Ready", "RollingOut"))
                .map(type -> Conditions.reason(Conditions.find(hub.status(TEAM_POLICY), type)))
                .containsOnly("NoGrant"));
    }

    @Test
    void aWaitingEdgeFollowsAChangeOfTheGrantAtOnce() {
        releaseAsTeam();
        paint("blue");
        expectHeld(TEAM_POLICY, "b", "approval");

        hub.put("EdgeGrant.drover.dev//shop", "spec: {namespaces: [shop], clusters: {}, podSecurity: restricted}");
        soon(() -> assertThat(edges.get("b", SHOP)
                        .at("/metadata/labels")
                        .path(PodSecurityLevel.LABEL)
                        .asText())
                .isEqualTo("restricted"));
        expectColours("blue", "red", "red");
    }

    @Test
    void anOverlapHoldsAMoveButNotTheLossOfAGrant() {
        String spec = "spec: {clusters: {selector: %s, count: 1, overlap: 1h}, overrides: [{clusters: %s,"
                + " objects: {kinds: [ConfigMap]}, merge: {data: {colour: broken}}}]}";
        paint("red");
        hub.put(TEAM_POLICY, spec.formatted(on("a"), on("b")));
        soon(() ->
                assertThat(Conditions.isTrue(hub.status(TEAM_POLICY), "Ready")).isTrue());
        hub.edit(TEAM_POLICY, spec.formatted(on("b"), on("b")));
        expectHeld(TEAM_POLICY, "a", "the overlap of TeamPropagation shop/shop");

        grant("shop", "b");
        expectColours("", "broken", "");
    }

    @Test
    void noHashInTheStatusDependsOnASecretsValue() {
        ObjectKey password = MemoryHub.key("Secret/shop/password");
        hub.put(password.id(), "data: {word: b25l}");
        paint("red");
        setTeamRollout("soak: 0");
        expectPassed(TEAM_POLICY, 1);
        soon(() -> assertThat(hub.status(TEAM_POLICY).has("observedVersions")).isTrue());
        JsonNode before = hub.status(TEAM_POLICY);

        // No server changes a value under the same resource version, so a hash that changes now has read the value.
        ObjectNode changed = (ObjectNode) hub.get(password.id());
        changed.withObjectProperty("data").put("word", "dHdv");
        wiring.hubCache.put(HubObject.of(changed));
        Policy policy = wiring.hubCache.policies().get(MemoryHub.key(TEAM_POLICY));
        soon(() -> {
            wiring.rollouts.simulate(policy.key());
            RolloutSummary summary = wiring.rollouts.summary(policy).orElseThrow();
            assertThat(summary.unsaved()).isEmpty();
            assertThat(before.toString())
                    .contains(summary.history().present().orElseThrow().digest())
                    .contains(summary.progress().orElseThrow().inputHash());
        });
    }
}
