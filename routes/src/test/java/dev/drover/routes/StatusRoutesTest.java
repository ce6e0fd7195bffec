package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatusRoutesTest extends RouteTestBase {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final String CONTROLLERS = "ConfigMap/drover-system/status-controllers";
    private static final String READY =
            "{observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}";

    private void report(String edge, int ready) {
        eventually(() -> assertThat(edges.get(edge, WEB).isObject()).isTrue());
        edges.edit(
                edge,
                WEB,
                copy -> copy.set(
                        "status",
                        MemoryHub.yaml("{observedGeneration: 1, replicas: 2, updatedReplicas: 2,"
                                + " readyReplicas: %d, availableReplicas: %<d}".formatted(ready))));
    }

    private void expectReady(int ready) {
        eventually(
                () -> assertThat(hub.status(WEB).path("readyReplicas").asInt()).isEqualTo(ready));
    }

    @BeforeEach
    void deploy() {
        hub.put(WEB, "spec: {replicas: 2}");
        hub.put(POLICY, EVERYWHERE);
        report("a", 2);
        report("b", 1);
        expectReady(1);
    }

    @Test
    void theHubFollowsTheWeakestEdge() {
        eventually(() -> assertThat(hub.status(POLICY).at("/problems/0/message").asText())
                .isEqualTo("1 of 2 replicas are available"));
        report("b", 2);
        expectReady(2);
        eventually(() -> assertThat(Conditions.isTrue(Conditions.find(hub.status(POLICY), "Ready")))
                .isTrue());
        assertThat(hub.ledger).containsExactly(MemoryHub.key(WEB).kind());
    }

    @Test
    void aProblemGainsThePodsReasonAndAnEdgeThatHangsOnThatDelaysNothing() {
        CompletableFuture<Optional<String>> hanging = new CompletableFuture<>();
        pods.answers.put("b", hanging);
        eventually(() -> assertThat(pods.reads).containsOnlyKeys("b"));

        pods.answers.put("a", CompletableFuture.completedFuture(Optional.of("it is Unschedulable")));
        report("a", 0);

        eventually(() -> assertThat(hub.status(POLICY).path("problems").findValuesAsText("message"))
                .containsExactly(
                        "0 of 2 replicas are available; worst pod: it is Unschedulable",
                        "1 of 2 replicas are available"));
        hanging.complete(Optional.empty());
    }

    @Test
    void aPolicysCountsFollowEachThingThatTheyDependOn() {
        expectCopies("{desired: 4, applied: 4, ready: 3}");
        report("b", 2);
        expectCopies("{desired: 4, applied: 4, ready: 4}");
        hub.put(SETTINGS, "{}");
        expectCopies("{desired: 6, applied: 6, ready: 6}");
        wiring.edgeStates.recordHealth("b", new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "it is off"));
        hub.delete(SETTINGS);
        expectCopies("{desired: 4, applied: 2, ready: 2}");
        hub.delete("EdgeCluster.drover.dev//b");
        expectCopies("{desired: 2, applied: 2, ready: 2}");
    }

    private void expectCopies(String counts) {
        eventually(() -> assertThat(CanonicalJson.of(hub.status(POLICY).path("copies")))
                .isEqualTo(CanonicalJson.of(MemoryHub.yaml(counts))));
    }

    @Test
    void editsByHandAreOverwrittenHoweverOften() {
        for (int edit = 0; edit < 5; edit++) {
            hub.writeStatusAs("kubectl-patch", WEB, "readyReplicas: 2");
            expectReady(1);
        }
    }

    @Test
    void aManagerThatKeepsWritingItsStatusBackIsListedAndLeftAlone() {
        for (int edit = 0; edit < 3; edit++) {
            hub.writeStatusAs("operator", WEB, "readyReplicas: 7");
            expectReady(1);
        }
        hub.writeStatusAs("operator", WEB, "readyReplicas: 7");
        eventually(() -> assertThat(
                        hub.get(CONTROLLERS).at("/data/Deployment.apps").asText())
                .isEqualTo("operator"));

        report("b", 2);
        expectCopies("{desired: 4, applied: 4, ready: 4}");
        expectReady(7);

        hub.writeStatusAs("a-script", WEB, "readyReplicas: 9");
        expectReady(2);
    }

    @Test
    void aControllerThatIsTakenOutOfTheListLosesItsStatusAtOnce() {
        hub.put(CONTROLLERS, "data: {Deployment.apps: operator}");
        hub.writeStatusAs("operator", WEB, "readyReplicas: 7");
        report("b", 2);
        expectCopies("{desired: 4, applied: 4, ready: 4}");
        expectReady(7);

        hub.put(CONTROLLERS, "data: {}");
        expectReady(2);
    }

    @Test
    void theStatusOfARemovedRouteIsTakenBackAndThatOfALoadedOneIsNot() {
        context.getEndpoint("apply:status?owner=loaded");
        writeReadyStatusAs("route.loaded", 0);
        pass(Duration.ofMinutes(16));
        expectReady(2);

        writeReadyStatusAs("route.removed", 1);
        pass(Duration.ofMinutes(14));
        expectReady(2);
        pass(Duration.ofMinutes(2));
        expectReady(1);
    }

    /** Has a manager claim that the Deployment is ready, and waits until Drover has held that against the edges. */
    private void writeReadyStatusAs(String manager, int readyOnB) {
        hub.writeStatusAs(manager, WEB, READY);
        report("b", readyOnB);
        expectProblem(POLICY, readyOnB + " of 2 replicas are available");
        pass(Duration.ZERO);
    }

    /** Moves the clock, and sends two other changes through the status queue, which then fires its timers. */
    private void pass(Duration span) {
        skipped.addAndGet(span.toNanos());
        hub.put(SETTINGS, "{}");
        expectCopies("{desired: 6, applied: 6, ready: 5}");
        hub.delete(SETTINGS);
        expectCopies("{desired: 4, applied: 4, ready: 3}");
    }

    @Test
    void aPolicyIsReconcilingOrStalledUntilItIsReady() {
        expectTrue("Applied", "Reconciling");
        report("b", 2);
        expectTrue("Applied", "Ready");
        hub.put(POLICY, """
                spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}],
                       overrides: [{patch: [{op: remove, path: /absent}]}]}""");
        expectTrue("Stalled");
    }

    private void expectTrue(String... types) {
        eventually(() -> assertThat(
                        hub.status(POLICY).path("conditions").valueStream().filter(Conditions::isTrue))
                .map(condition -> condition.path("type").asText())
                .containsExactly(types));
    }

    @Test
    void aNamespaceThatStaysBehindIsListedOnlyUnderThePolicyThatSentIt() {
        String other = "Propagation.drover.dev//other";
        hub.put(other, "spec: {clusters: {selector: {}}, objects: [{selector: {matchLabels: {app: other}}}]}");
        hub.delete(WEB);
        eventually(() -> assertThat(edges.get("a", WEB).isMissingNode()).isTrue());
        RequestOutcome refusal = new RequestOutcome.Refused(new Problem(ProblemReason.FORBIDDEN, "no"), List.of());
        edges.faults.put("a", CompletableFuture.completedFuture(refusal));
        hub.delete(SHOP);
        eventually(() -> assertThat(hub.status(POLICY).path("problems").findValuesAsText("object"))
                .containsExactly("Namespace shop"));

        hub.put("Namespace//elsewhere", "{}");
        hub.put("ConfigMap/elsewhere/marker", "metadata: {labels: {app: other}}");
        eventually(() ->
                assertThat(hub.status(other).at("/copies/desired").asInt()).isEqualTo(2));
        assertThat(hub.status(other).path("problems").findValuesAsText("object"))
                .doesNotContain("Namespace shop");
    }

    @Test
    void statusIsClearedWhenNoPolicySelectsTheObject() {
        hub.delete(POLICY);
        eventually(() -> assertThat(hub.status(WEB)).isEmpty());
    }

    @Test
    void anEdgeThatIsBehindCountsAsZero() {
        edges.faults.put("b", new CompletableFuture<>());
        hub.put(WEB, "spec: {replicas: 2, paused: true}");
        report("a", 2);
        eventually(() -> assertThat(hub.status(WEB).has("observedGeneration")).isTrue());
        assertThat(hub.status(WEB).has("readyReplicas")).isFalse();
        edges.faults.remove("b").complete(new RequestOutcome.Stale());
    }
}
