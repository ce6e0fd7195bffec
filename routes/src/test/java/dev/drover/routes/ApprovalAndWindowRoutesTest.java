package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.RevisionRouteTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Approvals and windows, for revisions and for hooks. */
class ApprovalAndWindowRoutesTest extends RevisionRouteTestBase {
    private static final String NIGHT = "windows: [{start: '0 2 * * *', duration: 2h}]";
    private static final String HOOK = "ConfigMap/shop/hook";

    private void setTime(String time) {
        clockShift.set(Duration.between(Instant.now(), Instant.parse("2040-01-10T" + time + ":00Z")));
    }

    private void putHook(String colour) {
        String hook =
                "{metadata: {creationTimestamp: '%s', annotations: {helm.sh/hook: pre-upgrade}}, data: {colour: %s}}";
        hub.put(HOOK, hook.formatted(Conditions.timestamp(wiring.clock.instant()), colour));
    }

    @Test
    void anApprovalIsForOneWaveOfOneRevision() {
        release("approve: [1, 2]");
        paint("blue");
        expectCondition("RollingOut", "True", "Approval", "approval of wave 1 for revision 2");
        expectHeld(POLICY, "b", "waits for wave 1, which waits for an approval");
        assertThat(ask("action: Approve, revision: 3, wave: 1"))
                .isEqualTo("Refused: the present revision is 2, and not 3");
        ask("action: Approve, revision: 2, wave: 1");
        expectCondition("RollingOut", "True", "Approval", "approval of wave 2");
        assertThat(colours()).containsExactly("blue", "red", "red");
        ask("action: Approve, revision: 2, wave: 2");
        expectPassed(2);

        paint("green");

        expectCondition("RollingOut", "True", "Approval", "approval of wave 1 for revision 3");
        assertThat(colours()).containsOnly("blue");
    }

    @Test
    void aWindowOpensByEachEdgesOwnClockUnlessItIsSetAside() {
        setTime("12:00");
        setEdge("b", "timeZone: Europe/Berlin");
        setEdge("c", "timeZone: Asia/Tokyo");
        release(NIGHT);
        paint("blue");
        expectHeld(POLICY, "a", "waits for a window, which opens at 2040-01-11T02:00Z");

        setTime("02:30");
        setEdge("a", "weight: 2");

        expectColours("blue", "blue", "red");
        expectCondition("RollingOut", "True", "Window", "opens at 2040-01-11T02:00+09:00");
        assertThat(hub.status(POLICY).at("/rollout/waiting/until").asText()).isEqualTo("2040-01-10T17:00:00Z");
        ask("action: Approve, revision: 2, now: true");
        expectColours("blue", "blue", "blue");
    }

    @Test
    void anEdgeThatHasBegunFinishesAfterItsWindowAndOneThatHasNotWaitsForTheNext() {
        setTime("03:00");
        hub.put(EXTRA, "{}");
        release(NIGHT);
        Problem refusal = new Problem(ProblemReason.REJECTED, "not now");
        edges.faults.put("c", CompletableFuture.completedFuture(new RequestOutcome.Refused(refusal, List.of())));
        paint("blue");
        hub.delete(EXTRA);
        expectOn("a", EXTRA, false);
        eventually(() -> assertThat(colours()).containsExactly("blue", "blue", "red"));

        setTime("04:00");

        expectOn("b", EXTRA, false);
        expectHeld(POLICY, "c", "waits for a window");
        edges.faults.clear();
        edges.delete("c", SETTINGS);
        expectColours("blue", "blue", "red");
        expectRevisions("1:1", "2:2");
    }

    @Test
    void aWrongWindowOrTimeZoneIsInvalidAndOpensNothing() {
        release("windows: [{start: '0 2 30 2 *', duration: 2h}]");
        expectCondition("Ready", "False", "Invalid", "the window \"0 2 30 2 *\" never opens");
        setEdge("b", "timeZone: Mars/Olympus");
        setPolicy("windows: [{start: '* * * * *', duration: 2h}]", "");
        paint("blue");

        expectColours("blue", "red", "blue");
        expectHeld(POLICY, "b", "the edge's time zone is invalid");
        expectCondition("Stalled", "True", "Invalid", "no time zone Mars/Olympus, so no window opens on b");
    }

    @Test
    void aHookGoesThroughTheWavesByItselfWithNoSoak() {
        release("soak: 1h");
        paint("broken");
        expectColours("broken", "red", "red");

        putHook("broken");
        expectOn("a", HOOK, true);
        soon(() ->
                assertThat(hub.status(POLICY).path("problems").toString()).contains("shop/hook\",\"reason\":\"Held"));
        assertThat(edges.get("b", HOOK).isMissingNode()).isTrue();
        setReady("a", HOOK, true);
        expectOn("c", HOOK, true);

        hub.delete(HOOK);
        expectOn("c", HOOK, false);
        expectRevisions("1:2", "2:1");
    }

    @Test
    void aHookWaitsForAnApprovalThatIsGivenAfterItAndForAWindow() {
        setTime("12:00");
        release("approve: [2]");
        ask("action: Approve, revision: 1, wave: 2");
        setTime("12:01");
        putHook("fine");
        expectOn("a", HOOK, true);
        expectCondition(
                "RollingOut", "True", "Approval", "the hook ConfigMap shop/hook waits for the approval of wave 2");

        setPolicy("approve: [2], " + NIGHT, "");
        ask("action: Approve, revision: 1, wave: 2");
        expectHeld(POLICY, "b", "waits for a window");
        assertThat(edges.get("b", HOOK).isMissingNode()).isTrue();

        setPolicy("approve: [2], hooks: Immediate, " + NIGHT, "");
        expectOn("b", HOOK, true);
    }
}
