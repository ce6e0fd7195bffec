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
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class PullActionPlannerTest {
    private static final String ID = "ConfigMap/shop/settings";
    private static final DesiredState.Put RED = put(object(ID, "data: {colour: red}"), REFUSE);
    private static final DesiredState.Put BLUE = put(object(ID, "data: {colour: blue}"), REFUSE);
    private static final PullActionPlanner.Word MET = new PullActionPlanner.Word(true, true, null);
    private static final PullActionPlanner.Word MET_EARLIER = new PullActionPlanner.Word(false, true, null);

    private static ObservedCopy red(DeletionPolicy removal, String sourceUid) {
        ObservedCopy.Shape shape = new ObservedCopy.Shape("", RED.hash(), removal, CanonicalJson.EMPTY, false);
        return new ObservedCopy(
                key(ID),
                "",
                shape,
                List.of(),
                ObservedCopy.Condition.NONE,
                new ObservedCopy.Stamp(0, sourceUid, Fixtures.TAGS),
                0);
    }

    private static Action decide(DesiredState desired, PullActionPlanner.Word word) {
        return PullActionPlanner.decide(key(ID), desired, red(DeletionPolicy.DELETE, ""), word);
    }

    private static PullActionPlanner.Word failed(boolean answersOrder, ProblemReason reason) {
        return new PullActionPlanner.Word(answersOrder, false, new Problem(reason, "why"));
    }

    @Test
    void aCopyIsRightOnlyOnItsAgentsWordAboutThatContent() {
        assertThat(decide(RED, MET)).isEqualTo(new Action.Right(null));
        assertThat(decide(RED, MET_EARLIER)).isEqualTo(new Action.Right(null));
        assertThat(decide(BLUE, MET_EARLIER)).isInstanceOf(Action.Update.class);
        assertThat(decide(RED, PullActionPlanner.Word.NONE))
                .as("it may have drifted")
                .isInstanceOf(Action.Update.class);
    }

    @Test
    void underCreateOnlyACopyThatIsThereIsRightThoughItMissedAnEarlierOrder() {
        DesiredState.Put once =
                put(object(ID, "data: {colour: blue}"), new SyncOptions(false, DeletionPolicy.DELETE, true, false));
        DesiredState held = new DesiredState.Hold(once, "it is suspended", true);
        assertThat(decide(held, PullActionPlanner.Word.NONE)).isEqualTo(new Action.Right(null));
        assertThat(PullActionPlanner.decide(key(ID), once, null, PullActionPlanner.Word.NONE))
                .isInstanceOf(Action.Create.class);
    }

    @Test
    void aCopyIsNotRightBeforeItRecordsItsRule() {
        assertThat(PullActionPlanner.decide(key(ID), RED, red(DeletionPolicy.ORPHAN, ""), MET_EARLIER))
                .isInstanceOf(Action.Mark.class);
    }

    @Test
    void aJobThatWasMadeAgainDoesNotShowTheOldResult() {
        ObjectKey job = key("Job.batch/shop/hook");
        assertThat(PullActionPlanner.isMet(
                        job, RED, red(DeletionPolicy.DELETE, RED.origin().uid()), MET_EARLIER))
                .isTrue();
        assertThat(PullActionPlanner.isMet(job, RED, red(DeletionPolicy.DELETE, "earlier"), MET_EARLIER))
                .isFalse();
        assertThat(PullActionPlanner.isMet(job, RED, null, MET_EARLIER)).isFalse();
    }

    @Test
    void aProblemCountsOnlyForTheOrderThatMetIt() {
        PullActionPlanner.Word conflict = failed(true, ProblemReason.CONFLICT);
        PullActionPlanner.Word dropped = failed(true, ProblemReason.DROPPED);
        assertThat(decide(BLUE, conflict)).isEqualTo(new Action.Wait(Action.Need.TIME, conflict.problem()));
        assertThat(decide(RED, dropped)).isEqualTo(new Action.Right(dropped.problem()));
        assertThat(decide(BLUE, failed(false, ProblemReason.CONFLICT))).isInstanceOf(Action.Update.class);
    }

    @Test
    void aHoldSaysWhatWouldBeDone() {
        assertThat(decide(new DesiredState.Hold(RED, "it is suspended", true), MET))
                .isEqualTo(new Action.Right(null));
        assertThat(decide(new DesiredState.Hold(BLUE, "it is suspended", true), MET_EARLIER))
                .isEqualTo(
                        new Action.Rest(new Problem(ProblemReason.HELD, "it would be updated, but it is suspended")));
        assertThat(decide(new DesiredState.Hold(new DesiredState.Remove(true), "it is suspended", true), MET_EARLIER))
                .isEqualTo(
                        new Action.Rest(new Problem(ProblemReason.HELD, "it would be released, but it is suspended")));
    }
}
