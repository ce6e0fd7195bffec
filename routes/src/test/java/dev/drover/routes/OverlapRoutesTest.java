package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.DroverException;
import dev.drover.hub.HubEventHandler;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.PullRouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Tests {@code clusters.overlap}. An override makes the copy on the edge b not ready. */
class OverlapRoutesTest extends PullRouteTestBase {
    private static final String SPEC = """
            spec:
              clusters: {selector: {matchExpressions: [{key: name, operator: In, values: [%s]}]},
                count: %d, overlap: %s}
              objects: [{namespaces: [shop]}]
              overrides: [{clusters: {matchLabels: {name: b}}, objects: {kinds: [ConfigMap]},
                merge: {data: {colour: broken}}}]
            """;
    private static final String CAUSE = "the overlap of Propagation shop keeps it until the copies on b are ready";
    private static final String EDGE_A = "EdgeCluster.drover.dev//a";

    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(3), Optional.empty()));
    }

    private void moveFromAToB(String overlap, String more) {
        paint("red");
        hub.put(POLICY, SPEC.formatted("a", 1, overlap) + more);
        eventually(
                () -> assertThat(Conditions.isTrue(hub.status(POLICY), "Ready")).isTrue());
        // A revision that has not passed goes to no edge once its only canary has been replaced.
        eventually(
                () -> assertThat(hub.status(POLICY).findValuesAsText("passed")).doesNotContain("false"));
        hub.edit(POLICY, SPEC.formatted("b", 1, overlap) + more);
        expectHeld(POLICY, "a", CAUSE);
        expectColours("red", "broken", "");
    }

    @Test
    void aDrainedEdgeIsDrainedOnlyOnceItsReplacementIsReady() {
        paint("red");
        hub.put(POLICY, SPEC.formatted("a, b", 1, "5m") + "status: {clusters: [a]}");
        expectColours("red", "", "");
        hub.edit(EDGE_A, "{metadata: {labels: {name: a}}, spec: {drain: true}}");
        eventually(() -> assertThat(Conditions.message(Conditions.find(hub.status(EDGE_A), "Drained")))
                .contains(CAUSE));
        expectHeld(POLICY, "a", CAUSE);
        assertThat(hub.status(POLICY).at("/overlaps/0/from/0").asText()).isEqualTo("a");

        setReady("b", SETTINGS, true);
        eventually(() ->
                assertThat(Conditions.isTrue(hub.status(EDGE_A), "Drained")).isTrue());
        assertThat(hub.status(POLICY).has("overlaps")).isFalse();
    }

    @Test
    void theLimitCountsFromTheTimeThatWasSavedBeforeAStart() {
        paint("red");
        hub.put(OTHER, SPEC.formatted("a", 1, "1h"));
        expectColours("red", "", "");
        Instant end = Instant.now().plusSeconds(6);
        String saved = "status: {clusters: [b], overlaps: [{since: '%s', from: [a], to: [b]}]}";
        hub.put(POLICY, SPEC.formatted("b", 1, "1h") + saved.formatted(end.minusSeconds(3600)));
        hub.delete(OTHER);

        expectHeld(POLICY, "a", CAUSE);
        expectColours("", "broken", "");
        assertThat(Instant.now()).isAfter(end);
    }

    @Test
    void theReplacementDoesNotCountAsReadyWhileTheHubFailsToListAKindOfThePolicy() {
        moveFromAToB("8s", "");
        Instant since = Instant.parse(hub.status(POLICY).at("/overlaps/0/since").asText());
        new HubEventHandler(
                        wiring.hubCache,
                        MemoryHub.key("Deployment.apps/shop/web").kind())
                .onFailure(new DroverException("forbidden"));
        setReady("b", SETTINGS, true);

        expectColours("", "broken", "");
        assertThat(Instant.now()).isAfter(since.plusSeconds(8));
    }

    @Test
    void theBrakeCountsTheCopiesOnceTheOverlapEnds() {
        List<String> more = List.of("ConfigMap/shop/c1", "ConfigMap/shop/c2", "ConfigMap/shop/c3");
        more.forEach(id -> hub.put(id, "data: {colour: red}"));
        moveFromAToB("1h", "");
        eventually(() -> assertThat(more).allMatch(id -> edges.get("b", id).isObject()));
        assertThat(wiring.brakeState.get().isEngaged()).isFalse();

        more.forEach(id -> setReady("b", id, true));
        setReady("b", SETTINGS, true);
        eventually(() -> assertThat(wiring.brakeState.get().isEngaged()).isTrue());
        expectColours("red", "broken", "");
        ledger.release();
        expectColours("", "broken", "");
    }

    @Test
    void aDeletedPolicyDoesNotWait() {
        moveFromAToB("1h", "");
        hub.delete(POLICY);
        expectColours("", "", "");
    }

    @Test
    void anEdgeThatIsLostStopsWaiting() {
        moveFromAToB("1h", "");
        lose("a");
        eventually(() -> assertThat(hub.status(POLICY).has("overlaps")).isFalse());
    }

    @Test
    void underARolloutTheReplacementGetsItsCopiesWhileTheFirstWaveIsKept() {
        String canary = "  rollout: {waves: [{matchLabels: {name: a}}]}";
        moveFromAToB("1h", canary);
        setReady("b", SETTINGS, true);
        expectColours("", "broken", "");
    }

    @Test
    void theReplacementOfABrokenCanaryDoesNotWaitForThatCanarysWithdrawal() {
        String spec =
                SPEC.replace("matchLabels: {name: b}", "matchExpressions: [{key: name, operator: In, values: [a, b]}]")
                        + "  rollout: {waves: [{matchExpressions: [{key: name, operator: In, values: [a, c]}]}]}";
        paint("red");
        hub.put(POLICY, spec.formatted("a, c", 2, "1h"));
        expectColours("broken", "", "red");
        hub.edit(POLICY, spec.formatted("b, c", 2, "1h"));
        expectColours("broken", "broken", "red");
        expectHeld(POLICY, "a", CAUSE);
        setReady("b", SETTINGS, true);
        expectColours("", "broken", "red");
    }

    @Test
    void theReplacementDoesNotWaitForTheReplacedEdgesSlot() {
        String rollout = "  rollout: {soak: 1h, maxInFlight: 1}";
        paint("red");
        hub.put(POLICY, SPEC.formatted("a", 1, "1h") + rollout);
        expectColours("red", "", "");
        hub.edit(POLICY, SPEC.formatted("b", 1, "1h") + rollout);
        expectColours("red", "broken", "");
        expectHeld(POLICY, "a", CAUSE);
        setReady("b", SETTINGS, true);
        expectColours("", "broken", "");
    }

    @Test
    void aPullEdgesMailboxKeepsTheCopyUntilTheReplacementIsReady() {
        joinThePullEdge();
        paint("red");
        hub.put(POLICY, SPEC.formatted("p", 1, "1h"));
        withAgent(
                () -> assertThat(Conditions.isTrue(hub.status(POLICY), "Ready")).isTrue());
        hub.edit(POLICY, SPEC.formatted("b", 1, "1h"));
        expectHeld(POLICY, "p", CAUSE);
        withAgent(() -> assertThat(inMailbox(SETTINGS).isObject()).isTrue());
        assertThat(agent.copies()).contains(MemoryHub.key(SETTINGS));

        setReady("b", SETTINGS, true);
        withAgent(() -> assertThat(agent.copies()).isEmpty());
    }
}
