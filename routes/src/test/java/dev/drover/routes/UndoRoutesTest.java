package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.routes.support.RevisionRouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Undo, resume, deadlines and failures. */
class UndoRoutesTest extends RevisionRouteTestBase {
    private static final String SECRET = "Secret/shop/password";
    private static final String ROLE = "Role.rbac.authorization.k8s.io/shop/reader";

    /** The brake engages as soon as one edge loses a copy of an object that is still on the hub. */
    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(500), Optional.of(0)));
    }

    private void pass(Duration time) {
        clockShift.updateAndGet(shift -> shift.plus(time));
    }

    @Test
    void anUndoTakesEveryEdgeBackAtOnceAndNamesWhatItLeaves() {
        String dropped = "ConfigMap/shop/dropped";
        hub.put(SECRET, "data: {key: b2xk}");
        hub.put(ROLE, "{}");
        hub.put(dropped, "{}");
        release("");
        paint("blue");
        hub.put(EXTRA, "{}");
        hub.put(SECRET, "data: {key: bmV3}");
        hub.delete(ROLE);
        hub.delete(dropped);
        expectPassed(2);
        setPolicy("approve: [1, 2], windows: [{start: '0 0 29 2 *', duration: 1m}]", "");

        assertThat(ask("action: Undo, revision: 2")).isEqualTo("Accepted: every edge is sent revision 1");

        expectColours("red", "red", "red");
        expectOn("c", EXTRA, false);
        expectOn("c", dropped, true);
        expectCondition("RolledBack", "True", "Undo", "left as they are: Role shop/reader, Secret shop/password");
        expectCondition("Ready", "False", "RolledBack", "");
        expectCondition("RollingOut", "False", "RolledBack", "");
        expectRevisions("1:3", "2:0");
        assertThat(edges.get("c", SECRET).at("/data/key").asText()).isEqualTo("bmV3");
        assertThat(edges.get("c", ROLE).isMissingNode()).isTrue();
        assertThat(hub.get(SETTINGS).at("/data/colour").asText()).isEqualTo("blue");
    }

    @Test
    void anUndoEndsOnlyWhenWhatItTookBackChangesAgainAndThatStartsAtTheCanary() {
        hub.put(EXTRA, "data: {n: one}");
        release("");
        paint("blue");
        expectPassed(2);
        ask("action: Undo, revision: 2");
        expectColours("red", "red", "red");

        hub.put(EXTRA, "data: {n: two}");
        expectRevisions("1:3", "2:0", "3:0");
        expectHeld(POLICY, "a", "is rolled back to revision 1");
        assertThat(edges.get("a", EXTRA).at("/data/n").asText()).isEqualTo("one");

        paint("broken");
        expectColours("broken", "red", "red");
        soon(() -> assertThat(hub.status(POLICY).has("rolledBack")).isFalse());
        joinEdge("d");
        expectColour("d", "red"); // Revision 2 has passed, but was undone.
    }

    @Test
    void aResumeSendsThePresentRevisionThroughTheWavesAgain() {
        release("");
        paint("blue");
        hub.put(EXTRA, "{}");
        expectPassed(2);
        ask("action: Undo, revision: 2, to: 1");
        expectOn("c", EXTRA, false);
        setPolicy("approve: [2]", "");

        assertThat(ask("action: Resume, revision: 2")).startsWith("Accepted");

        expectColours("blue", "red", "red");
        expectHeld(POLICY, "b", "approval of wave 2");
        ask("action: Approve, revision: 2, wave: 2");
        expectOn("c", EXTRA, true);
        expectCondition("Ready", "True", "Ready", "");
    }

    @Test
    void aCanaryThatMissesItsDeadlineIsRolledBack() {
        release("deadline: 10m, onFailure: Rollback");
        paint("broken");
        expectCondition("RollingOut", "True", "NotReady", "");

        pass(Duration.ofMinutes(10));

        expectColours("red", "red", "red");
        expectCondition("RolledBack", "True", "DeadlineMissed", "revision 2 missed its deadline");
    }

    @Test
    void aHaltEndsOnceTheFailedEdgePasses() {
        release("deadline: 10m, maxFailures: 100%");
        paint("broken");
        expectCondition("RollingOut", "True", "NotReady", "");
        pass(Duration.ofMinutes(10));
        expectCondition("Stalled", "True", "RolloutFailed", "a missed the deadline in wave 1");
        expectHeld(POLICY, "b", "is halted");

        setReady("a", SETTINGS, true);

        expectColours("broken", "broken", "broken");
    }

    @Test
    void anAllowedFailureHoldsNoSlotAndARevisionThatHasPassedIsNotRolledBack() {
        release("");
        String breaksB = "overrides: [{clusters: {matchLabels: {name: b}}, objects: {names: [settings]},"
                + " merge: {data: {colour: broken}}}]";
        setPolicy("maxInFlight: 1, deadline: 10m, maxFailures: 1, onFailure: Rollback", breaksB);
        paint("blue");
        expectHeld(POLICY, "c", "as many edges in flight");
        expectColours("blue", "broken", "red");

        pass(Duration.ofMinutes(10));

        expectColours("blue", "broken", "blue");
        expectCondition("RollingOut", "False", "Complete", "though it failed on b");
        setPolicy("maxInFlight: 1, deadline: 10m, onFailure: Rollback", breaksB);
        hub.put("EdgeCluster.drover.dev//c", "metadata: {labels: {name: b}}");
        expectHeld(POLICY, "c", "is halted");
        assertThat(colours()).containsExactly("blue", "broken", "blue");
    }

    @Test
    void anEdgeThatIsBrokenAlreadyCanFailARevisionThatChangesNothingOnIt() {
        release("deadline: 10m, maxFailures: 1");
        setReady("b", SETTINGS, false);
        expectProblem(POLICY, "Ready is False");
        setPolicy(
                "deadline: 10m, maxFailures: 1",
                "overrides: [{clusters: {matchLabels: {name: a}}, merge: {metadata: {labels: {x: y}}}}]");
        expectCondition("RollingOut", "True", "NotReady", "wave 2 for b");

        pass(Duration.ofMinutes(10));

        expectCondition("RollingOut", "False", "Complete", "revision 2 is rolled out, though it failed on b");
    }

    @Test
    void anEdgeThatWasReadyOnceOrWasUnreachableHasNotFailed() {
        release("deadline: 10m, soak: 1h, onFailure: Rollback");
        paint("blue");
        expectCondition("RollingOut", "True", "Soak", "the rollout soaks wave 1 until");
        setReady("a", SETTINGS, false);
        pass(Duration.ofMinutes(10));
        expectCondition("RollingOut", "True", "NotReady", "");

        paint("broken");
        expectRevisions("1:2", "3:1");
        expectColours("broken", "red", "red");
        expectCondition("RollingOut", "True", "NotReady", "");
        lose("a");
        expectCondition("RollingOut", "True", "Blocked", "wave 1 has no reachable edge");
        pass(Duration.ofMinutes(10));
        wiring.edgeStates.markConnected("a");
        setEdge("a", "weight: 2");
        expectCondition("RollingOut", "True", "NotReady", "");
        assertThat(colours()).containsExactly("broken", "red", "red");
    }
}
