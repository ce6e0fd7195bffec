package dev.drover.routes;

import static dev.drover.routes.support.MemoryHub.key;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.app.HubWiring;
import dev.drover.core.CopyKey;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.PullRouteTestBase;
import dev.drover.routes.support.ScriptedAgent;
import dev.drover.safety.rules.DeletionBrake;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tests that hold for a mailbox and for the gateway, with the push edges a and b and the pull edge p. */
abstract class PullDeliveryTestBase extends PullRouteTestBase {
    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(3), Optional.empty()));
    }

    @BeforeEach
    void replaceTheThirdPushEdgeWithAPullEdge() {
        hub.delete("EdgeCluster.drover.dev//c");
        joinThePullEdge();
    }

    void deliver(String policy, int copies) {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, policy);
        withAgent(
                () -> assertThat(hub.status(POLICY).at("/copies/ready").asInt()).isEqualTo(copies));
    }

    MailboxSnapshot snapshot() {
        return mailboxes.cache.of("p").complete().orElseThrow(() -> new AssertionError("the mailbox is incomplete"));
    }

    String storedManifests() {
        return snapshot()
                .manifests()
                .map(manifest -> manifest.put().body().text())
                .collect(Collectors.joining());
    }

    boolean is(String condition) {
        return Conditions.isTrue(Conditions.find(hub.status(PULL), condition));
    }

    @Test
    void aDrainWaitsForTheAgentsReportAndLeavesNoWork() {
        deliver(EVERYWHERE, 6);
        hub.put(PULL, "spec: {" + pullSpec() + ", drain: true}");
        eventually(() -> assertThat(snapshot().index().removals()).containsOnlyKeys(key(SETTINGS)));
        assertThat(storedManifests()).as("the Namespace waits for its contents").contains("Namespace");
        assertThat(is("Drained")).isFalse();
        withAgent(() -> assertThat(is("Drained")).isTrue());
        assertThat(agent.copies()).isEmpty();
        assertThat(mailboxes.cache.of("p").works()).isEmpty();
    }

    @Test
    void aLaterWaveKeepsItsRevisionInTheMailboxUntilItIsAdmitted() {
        deliver(
                "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}],"
                        + " rollout: {waves: [{matchLabels: {name: a}}]}}",
                6);
        hub.put(SETTINGS, "data: {colour: broken}");
        expectProblem(POLICY, "Ready is False");
        expectProblem(POLICY, "waits for wave 1");
        assertThat(snapshot().kept()).as("the agent goes on repairing").isEmpty();
        assertThat(storedManifests()).contains("red").doesNotContain("broken");
        hub.put(SETTINGS, "data: {colour: blue}");
        withAgent(() -> {
            assertThat(storedManifests()).contains("blue");
            assertThat(snapshot().kept()).isEmpty();
        });
    }

    @Test
    void aRolloutKeepsNoNamespaceFromAnotherPolicy() {
        hub.put(SETTINGS, "data: {colour: broken}");
        hub.put(
                POLICY,
                "spec: {clusters: {selector: {}}, objects: [{names: [shop, settings]}],"
                        + " rollout: {waves: [{matchLabels: {name: a}}]}}");
        withAgent(() -> assertThat(hub.status(POLICY).path("problems"))
                .anyMatch(problem -> problem.path("cluster").asText().equals("p")
                        && problem.path("message").asText().contains("waits for wave 1")));

        hub.put("ConfigMap/shop/extra", "{}");
        hub.put("Propagation.drover.dev//other", "spec: {clusters: {selector: {}}, objects: [{names: [extra]}]}");

        withAgent(() -> assertThat(agent.copies()).containsOnly(key(SHOP), key("ConfigMap/shop/extra")));
    }

    @Test
    void aFirstDeliveryThatWaitsForAnotherPolicyDelaysNoChangeOfARollout() {
        String rollout = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}], rollout: {maxInFlight: 3}";
        deliver(rollout + "}", 6);
        hub.put(POLICY, rollout + ", after: [database]}");
        hub.put("ConfigMap/shop/extra", "{}");
        withAgent(() -> assertThat(hub.status(POLICY).path("problems"))
                .anyMatch(problem -> problem.path("cluster").asText().equals("p")
                        && problem.path("message").asText().contains("comes after")));

        hub.put(SETTINGS, "data: {colour: blue}");

        withAgent(() -> {
            assertThat(storedManifests()).contains("blue").doesNotContain("extra");
            assertThat(snapshot().kept()).isEmpty();
        });
    }

    @Test
    void aHeldJobThatHasRunGetsAKeptManifestSoThatItsAgentReportsTheResult() {
        String job = "Job.batch/shop/migrate";
        hub.put(job, "{}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [migrate]}], suspend: true}");
        withAgent(() -> assertThat(hub.status(POLICY).path("problems"))
                .anyMatch(problem -> problem.path("cluster").asText().equals("p")
                        && problem.path("message").asText().contains("would be created")));
        assertThat(storedManifests()).doesNotContain("migrate");

        agent.rememberRun(key(job), wiring.hubCache.get(key(job)).orElseThrow().uid());

        withAgent(() -> assertThat(snapshot().kept()).contains(key(job)));
    }

    @Test
    void anExpiredHookGetsAManifestOnlyIfTheLeaseSaysThatItHasRun() {
        String job = "Job.batch/shop/migrate";
        hub.put(
                job,
                "{metadata: {annotations: {helm.sh/hook: test}},"
                        + " status: {conditions: [{type: Failed, status: 'True'}]}}");
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        withAgent(() -> assertThat(agent.copies()).contains(key(SETTINGS)));
        assertThat(storedManifests()).doesNotContain("migrate");

        agent.rememberRun(key(job), wiring.hubCache.get(key(job)).orElseThrow().uid());

        withAgent(() -> assertThat(storedManifests()).contains("migrate"));
    }

    @Test
    void aHeldEditOfAJobThatHasRunAndGoneGetsAKeptManifest() {
        String job = "Job.batch/shop/migrate";
        String policy = "spec: {clusters: {selector: {matchLabels: {name: p}}}, objects: [{names: [migrate]}]";
        hub.put(job, "{}");
        hub.put(POLICY, policy + "}");
        agent.renew("", List.of());
        eventually(() -> assertThat(storedManifests()).contains("migrate"));
        hub.edit(POLICY, policy + ", suspend: true}");
        eventually(() -> assertThat(snapshot().kept()).contains(key(job)));
        agent.rememberRun(key(job), wiring.hubCache.get(key(job)).orElseThrow().uid());

        hub.edit(job, "metadata: {labels: {colour: blue}}");

        withAgent(() -> assertThat(storedManifests()).contains("blue"));
        assertThat(snapshot().kept()).contains(key(job));
    }

    @Test
    void theBrakeCountsCopiesThatOnlyTheAgentKnowsOf() {
        deliver(EVERYWHERE, 6);
        agent.renew(snapshot().id(), unlisted("left", 4));
        eventually(() -> assertThat(is("WithdrawalHeld")).isTrue());
        assertThat(snapshot().index().removals()).isEmpty();
        ledger.release();
        eventually(() -> assertThat(snapshot().index().removals()).hasSize(4));
    }

    @Test
    void aCordonedEdgeIsChosenOnceItsAgentTellsOfThePolicysCopy() {
        hub.put(PULL, "{metadata: {labels: {name: p}}, spec: {" + pullSpec() + ", unschedulable: true}}");
        hub.put("ConfigMap/shop/left0", "{}");
        deliver(EVERYWHERE, 6);
        assertThat(hub.status(POLICY).path("clusters")).hasSize(2);

        agent.renew(snapshot().id(), unlisted("left", 1));

        eventually(() -> assertThat(hub.status(POLICY).path("clusters")).hasSize(3));
    }

    @Test
    void anUndoneMistakeEndsTheBrakeThoughTheAgentIsAway() {
        IntStream.range(0, 3).forEach(n -> hub.put("ConfigMap/shop/c" + n, "data: {a: b}"));
        deliver(EVERYWHERE, 15);
        eventually(() -> assertThat(wiring.edgeStates.get("p").isFullyListed()).isTrue());
        hub.delete(POLICY);
        eventually(() -> assertThat(snapshot().kept()).contains(key(SETTINGS)));
        assertThat(snapshot().index().removals()).isEmpty();
        hub.put(POLICY, EVERYWHERE);
        eventually(() -> assertThat(wiring.brakeState.get().isEngaged()).isFalse());
        eventually(() -> assertThat(snapshot().kept()).isEmpty());
    }

    @Test
    void anAgentCannotPileUpUnlistedCopies() {
        deliver(EVERYWHERE, 6);
        for (String batch : List.of("first", "second")) {
            agent.renew("", unlisted(batch, AgentHeartbeat.MAX_UNLISTED));
            eventually(() -> assertThat(wiring.copies.get(new CopyKey("p", key("ConfigMap/shop/" + batch + 0))))
                    .isPresent());
        }
        eventually(() -> assertThat(wiring.copies.count("p")).isEqualTo(AgentHeartbeat.MAX_UNLISTED + 2));
    }

    @Test
    void aWithdrawalIsConfirmedBesideMoreUnlistedCopiesThanFit() {
        deliver(EVERYWHERE, 6);
        hub.delete(SETTINGS);
        eventually(() -> assertThat(snapshot().index().removals()).containsOnlyKeys(key(SETTINGS)));
        agent.renew(snapshot().id(), unlisted("other", AgentHeartbeat.MAX_UNLISTED + 1));
        eventually(() ->
                assertThat(wiring.copies.get(new CopyKey("p", key(SETTINGS)))).isEmpty());
        assertThat(wiring.edgeStates.get("p").isFullyListed()).isFalse();
    }

    private static List<AgentCopyStatus> unlisted(String stem, int count) {
        JsonNode copy = MemoryHub.yaml("metadata: {annotations: {drover.dev/removal: Delete}}");
        return IntStream.range(0, count)
                .mapToObj(n -> key("ConfigMap/shop/" + stem + n))
                .map(key -> new AgentCopyStatus(key, "", false, null, ScriptedAgent.observed(key, copy), null, ""))
                .toList();
    }

    @Test
    void theOrdersOfAnEdgeThatIsAheadAreLeftAloneUntilARelease() {
        deliver(EVERYWHERE, 6);
        long ahead = System.currentTimeMillis() + Duration.ofDays(1).toMillis();
        agent.rememberCount(ahead);
        withAgent(() -> assertThat(is("HubBehind")).isTrue());
        String before = snapshot().id();
        hub.put(SETTINGS, "data: {colour: blue}");
        expectProblem(POLICY, "it would be updated, but the hub is behind");
        assertThat(snapshot().id()).isEqualTo(before);
        ledger.release();
        eventually(() -> assertThat(storedManifests()).contains("blue"));
        assertThat(snapshot().index().count().isForeign(ahead)).isFalse();
    }
}
