package dev.drover.delivery.rules;

import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class PullActionPlannerTest {
    private static final String ID = "ConfigMap/shop/settings";
    private static final DesiredState.Put RED = put(object(ID, "data: {colour: red}"), REFUSE);
    private static final DesiredState.Put BLUE = put(object(ID, "data: {colour: blue}"), REFUSE);
    private static final PullActionPlanner.AgentResult IN_SYNC = new PullActionPlanner.AgentResult(true, true, null);
    private static final PullActionPlanner.AgentResult IN_SYNC_EARLIER =
            new PullActionPlanner.AgentResult(false, true, null);

    private static ObservedCopy red(DeletionPolicy removal, String sourceUid) {
        ObservedCopy.SpecDigest shape =
                new ObservedCopy.SpecDigest("", RED.hash(), removal, CanonicalJson.EMPTY, false);
        return new ObservedCopy(
                key(ID),
                "",
                shape,
                List.of(),
                ObservedCopy.StatusDigest.NONE,
                new ObservedCopy.Provenance(0, sourceUid, Fixtures.TAGS),
                0);
    }

    private static Action decide(DesiredState desired, PullActionPlanner.AgentResult result) {
        return PullActionPlanner.decide(key(ID), desired, red(DeletionPolicy.DELETE, ""), result);
    }

    private static PullActionPlanner.AgentResult failed(boolean isCurrent, ProblemReason reason) {
        return new PullActionPlanner.AgentResult(isCurrent, false, new Problem(reason, "why"));
    }

    @Test
    void aCopyIsInSyncOnlyIfItsAgentReportsThatContent() {
        assertThat(decide(RED, IN_SYNC)).isEqualTo(new Action.InSync(null));
        assertThat(decide(RED, IN_SYNC_EARLIER)).isEqualTo(new Action.InSync(null));
        assertThat(decide(BLUE, IN_SYNC_EARLIER)).isInstanceOf(Action.Update.class);
        assertThat(decide(RED, PullActionPlanner.AgentResult.NONE))
                .as("it may have drifted")
                .isInstanceOf(Action.Update.class);
    }

    @Test
    void underCreateOnlyAnExistingCopyIsInSyncThoughItMissedAnEarlierManifest() {
        DesiredState.Put once =
                put(object(ID, "data: {colour: blue}"), new SyncOptions(false, DeletionPolicy.DELETE, true, false));
        DesiredState held = new DesiredState.Hold(once, "it is suspended", true);
        assertThat(decide(held, PullActionPlanner.AgentResult.NONE)).isEqualTo(new Action.InSync(null));
        assertThat(PullActionPlanner.decide(key(ID), once, null, PullActionPlanner.AgentResult.NONE))
                .isInstanceOf(Action.Create.class);
    }

    @Test
    void aCopyIsNotInSyncBeforeItRecordsItsRule() {
        assertThat(PullActionPlanner.decide(key(ID), RED, red(DeletionPolicy.ORPHAN, ""), IN_SYNC_EARLIER))
                .isInstanceOf(Action.PatchAnnotations.class);
    }

    @Test
    void aJobThatWasMadeAgainDoesNotShowTheOldResult() {
        ObjectKey job = key("Job.batch/shop/hook");
        assertThat(PullActionPlanner.isInSync(
                        job, RED, red(DeletionPolicy.DELETE, RED.origin().uid()), IN_SYNC_EARLIER))
                .isTrue();
        assertThat(PullActionPlanner.isInSync(job, RED, red(DeletionPolicy.DELETE, "earlier"), IN_SYNC_EARLIER))
                .isFalse();
        assertThat(PullActionPlanner.isInSync(job, RED, null, IN_SYNC_EARLIER)).isFalse();
    }

    @Test
    void aProblemCountsOnlyForTheManifestThatCausedIt() {
        PullActionPlanner.AgentResult conflict = failed(true, ProblemReason.CONFLICT);
        PullActionPlanner.AgentResult dropped = failed(true, ProblemReason.DROPPED);
        assertThat(decide(BLUE, conflict)).isEqualTo(new Action.Wait(Action.Need.TIME, conflict.problem()));
        assertThat(decide(RED, dropped)).isEqualTo(new Action.InSync(dropped.problem()));
        assertThat(decide(BLUE, failed(false, ProblemReason.CONFLICT))).isInstanceOf(Action.Update.class);
    }

    @Test
    void aHoldSaysWhatWouldBeDone() {
        assertThat(decide(new DesiredState.Hold(RED, "it is suspended", true), IN_SYNC))
                .isEqualTo(new Action.InSync(null));
        assertThat(decide(new DesiredState.Hold(BLUE, "it is suspended", true), IN_SYNC_EARLIER))
                .isEqualTo(
                        new Action.NoOp(new Problem(ProblemReason.HELD, "it would be updated, but it is suspended")));
        assertThat(decide(
                        new DesiredState.Hold(new DesiredState.Remove(RemovalMode.RELEASE), "it is suspended", true),
                        IN_SYNC_EARLIER))
                .isEqualTo(
                        new Action.NoOp(new Problem(ProblemReason.HELD, "it would be released, but it is suspended")));
    }
}
