package dev.drover.delivery.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.JobRun;
import org.junit.jupiter.api.Test;

class JobRulesTest {
    private static final String UID = Fixtures.ORIGIN.uid();
    private static final String DONE = "conditions: [{type: Complete, status: 'True'}]";
    private static final Action DELETE = new Action.Delete("u", "7");

    private final PlannerCaseBuilder job = new PlannerCaseBuilder("Job.batch/shop/migrate");

    @Test
    void theIntentIsNotedOnceTheNameIsSeenToBeFreeAndBeforeTheJobIsCreated() {
        assertThat(job.decide()).isEqualTo(new Action.Get());
        assertThat(job.after(new RequestOutcome.Absent()).decide())
                .isEqualTo(new Action.Wait(Action.Need.JOB_RECORD, null));
        assertThat(job.noting(PlannerInput.Flag.INTENT_RECORDED).decide()).isInstanceOf(Action.Create.class);
    }

    @Test
    void aJobThatWasRefusedIsTriedDryBeforeItsIntentIsNotedAgain() {
        assertThat(job.noting(PlannerInput.Flag.INTENT_REVOKED).decide()).isInstanceOf(Action.DryRunCreate.class);
        assertThat(job.noting(PlannerInput.Flag.NAME_MAY_BE_TAKEN)
                        .after(new RequestOutcome.DryRunPassed())
                        .decide())
                .isEqualTo(new Action.Wait(Action.Need.JOB_RECORD, null));
    }

    @Test
    void aJobThatHasGoneCountsIfItWasSeenToEndAndIsAProblemIfNot() {
        assertThat(job.run(UID, DONE).decide()).isEqualTo(new Action.Get());
        assertThat(job.after(new RequestOutcome.Absent()).decide()).isEqualTo(new Action.InSync(null));
        assertThat(((Action.NoOp) job.run(UID, "active: 1").decide()).problem().message())
                .contains("not seen to end");
    }

    @Test
    void aJobMadeAgainReplacesTheEarlierOneUnlessThatIsCreateOnly() {
        assertThat(job.run("earlier", DONE).after(new RequestOutcome.Absent()).decide())
                .isEqualTo(new Action.Wait(Action.Need.JOB_RECORD, null));
        assertThat(job.holding("new", "earlier").decide()).isEqualTo(DELETE);
        assertThat(((Action.NoOp) job.terms(DeletionPolicy.DELETE, true).decide())
                        .problem()
                        .reason())
                .isEqualTo(ProblemReason.HELD);
    }

    @Test
    void anEarlierJobThatCreateOnlyKeepsLearnsOfANewRemovalRule() {
        job.holding("new", "earlier");
        assertThat(job.terms(DeletionPolicy.ORPHAN, true).decide())
                .isEqualTo(new Action.PatchAnnotations(job.put(), "u", 1));
        assertThat(job.terms(DeletionPolicy.ORPHAN, false).decide()).isEqualTo(DELETE);
    }

    @Test
    void aCopyThatDoesNotNameItsHubJobIsKeptUnlessTheLedgerKnowsBetter() {
        assertThat(job.holding("new", "").decide()).isEqualTo(new Action.InSync(null));
        assertThat(job.run("earlier", DONE).decide()).isEqualTo(DELETE);
    }

    @Test
    void aReleasedJobIsTakenBackOnlyIfItIsTheSameOne() {
        String released = "labels: {drover.dev/released-by: %s}, annotations: {drover.dev/source-uid: %s}";
        assertThat(job.finding(released.formatted("hub-1", UID)).decide()).isInstanceOf(Action.Update.class);
        assertThat(job.finding(released.formatted("hub-1", "earlier")).decide()).isEqualTo(DELETE);
        assertThat(job.finding(released.formatted("hub-2", "earlier")).decide()).isInstanceOf(Action.Wait.class);
    }

    @Test
    void anIntentWithoutAJobIsTracedBeforeItCountsAsARun() {
        JobRun intent = new JobRun(UID, CanonicalJson.EMPTY, "42");
        assertThat(job.intent(UID).decide()).isEqualTo(new Action.Get());
        assertThat(job.after(new RequestOutcome.Absent()).decide()).isEqualTo(new Action.TraceJob(intent));
        Action traced = job.run(UID, "{}")
                .after(new RequestOutcome.JobMayHaveRun(intent))
                .decide();
        assertThat(((Action.NoOp) traced).problem().message()).contains("not seen to end");
    }
}
