package dev.drover.delivery.rules;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpiredHookTest {
    private static final String ID = "Job.batch/shop/wipe";
    private static final String UID = Fixtures.ORIGIN.uid();
    private static final Action SKIPPED = new Action.InSync(null);

    private final PlannerCaseBuilder hook = new PlannerCaseBuilder(ID).noting(PlannerInput.Flag.EXPIRED_HOOK);

    private static ObservedCopy copyOf(String sourceUid) {
        ObservedCopy.SpecDigest shape =
                new ObservedCopy.SpecDigest("", "h", DeletionPolicy.DELETE, CanonicalJson.EMPTY, false);
        return new ObservedCopy(
                key(ID),
                "",
                shape,
                List.of(),
                ObservedCopy.StatusDigest.NONE,
                new ObservedCopy.Provenance(0, sourceUid, Fixtures.TAGS),
                0);
    }

    @Test
    void aPushEdgeThatNeverHadItNeedsNothing() {
        assertThat(hook.decide()).isEqualTo(SKIPPED);
        assertThat(hook.noting(PlannerInput.Flag.INTENT_RECORDED).decide()).isEqualTo(SKIPPED);
        assertThat(hook.run("earlier", "{}").decide()).isEqualTo(SKIPPED);
    }

    @Test
    void aPushEdgeThatHadItKeepsItsOwnResult() {
        assertThat(hook.run(UID, "{}").after(new RequestOutcome.Absent()).decide())
                .isInstanceOf(Action.NoOp.class);
    }

    @Test
    void aPullEdgeGetsItOnlyIfItHasHadIt() {
        DesiredState.Put put = hook.put();
        assertThat(PullActionPlanner.skipExpiredHook(put, null, null, false)).contains(SKIPPED);
        assertThat(PullActionPlanner.skipExpiredHook(put, null, new JobRun("earlier", CanonicalJson.EMPTY), false))
                .contains(SKIPPED);
        assertThat(PullActionPlanner.skipExpiredHook(put, null, new JobRun(UID, CanonicalJson.EMPTY), true))
                .isEmpty();
        assertThat(PullActionPlanner.skipExpiredHook(put, copyOf(UID), null, false))
                .isEmpty();
        assertThat(PullActionPlanner.skipExpiredHook(
                        new DesiredState.Remove(RemovalMode.AS_RECORDED), null, null, false))
                .isEmpty();
    }

    @Test
    void theCopyOfAnEarlierJobLeavesAPullEdgeUnlessItIsHeld() {
        ObservedCopy earlier = copyOf("earlier");
        assertThat(PullActionPlanner.skipExpiredHook(hook.put(), earlier, null, false))
                .containsInstanceOf(Action.Delete.class);
        assertThat(PullActionPlanner.skipExpiredHook(
                        new DesiredState.Hold(hook.put(), "it is suspended", false), earlier, null, false))
                .containsInstanceOf(Action.NoOp.class);
        assertThat(PullActionPlanner.skipExpiredHook(
                        hook.terms(DeletionPolicy.DELETE, true).put(), earlier, null, false))
                .containsInstanceOf(Action.NoOp.class);
    }
}
