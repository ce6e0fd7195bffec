package dev.drover.plan;

import static dev.drover.Fixtures.REFUSE;
import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Document;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.model.Terms;
import java.util.List;
import org.junit.jupiter.api.Test;

class RelayTest {
    private static final String ID = "ConfigMap/shop/settings";
    private static final Order.Put RED = put(object(ID, "data: {colour: red}"), REFUSE);
    private static final Order.Put BLUE = put(object(ID, "data: {colour: blue}"), REFUSE);
    private static final Relay.Word MET = new Relay.Word(true, true, null);
    private static final Relay.Word MET_EARLIER = new Relay.Word(false, true, null);

    private static Seen red(Removal removal, String sourceUid) {
        Seen.Shape shape = new Seen.Shape("", RED.hash(), removal, Document.EMPTY, false);
        return new Seen(
                key(ID), "", shape, List.of(), Seen.Condition.NONE, new Seen.Stamp(0, sourceUid, Fixtures.TAGS), 0);
    }

    private static Action decide(Order order, Relay.Word word) {
        return Relay.decide(key(ID), order, red(Removal.DELETE, ""), word);
    }

    private static Relay.Word failed(boolean answersOrder, Reason reason) {
        return new Relay.Word(answersOrder, false, new Problem(reason, "why"));
    }

    @Test
    void aCopyIsRightOnlyOnItsAgentsWordAboutThatContent() {
        assertThat(decide(RED, MET)).isEqualTo(new Action.Right(null));
        assertThat(decide(RED, MET_EARLIER)).isEqualTo(new Action.Right(null));
        assertThat(decide(BLUE, MET_EARLIER)).isInstanceOf(Action.Update.class);
        assertThat(decide(RED, Relay.Word.NONE)).as("it may have drifted").isInstanceOf(Action.Update.class);
    }

    @Test
    void underCreateOnlyACopyThatIsThereIsRightThoughItMissedAnEarlierOrder() {
        Order.Put once = put(object(ID, "data: {colour: blue}"), new Terms(false, Removal.DELETE, true, false));
        Order held = new Order.Hold(once, "it is suspended", true);
        assertThat(decide(held, Relay.Word.NONE)).isEqualTo(new Action.Right(null));
        assertThat(Relay.decide(key(ID), once, null, Relay.Word.NONE)).isInstanceOf(Action.Create.class);
    }

    @Test
    void aCopyIsNotRightBeforeItRecordsItsRule() {
        assertThat(Relay.decide(key(ID), RED, red(Removal.ORPHAN, ""), MET_EARLIER))
                .isInstanceOf(Action.Mark.class);
    }

    @Test
    void aJobThatWasMadeAgainDoesNotShowTheOldResult() {
        ObjectKey job = key("Job.batch/shop/hook");
        assertThat(Relay.isMet(job, RED, red(Removal.DELETE, RED.origin().uid()), MET_EARLIER))
                .isTrue();
        assertThat(Relay.isMet(job, RED, red(Removal.DELETE, "earlier"), MET_EARLIER))
                .isFalse();
        assertThat(Relay.isMet(job, RED, null, MET_EARLIER)).isFalse();
    }

    @Test
    void aProblemCountsOnlyForTheOrderThatMetIt() {
        Relay.Word conflict = failed(true, Reason.CONFLICT);
        Relay.Word dropped = failed(true, Reason.DROPPED);
        assertThat(decide(BLUE, conflict)).isEqualTo(new Action.Wait(Action.Need.TIME, conflict.problem()));
        assertThat(decide(RED, dropped)).isEqualTo(new Action.Right(dropped.problem()));
        assertThat(decide(BLUE, failed(false, Reason.CONFLICT))).isInstanceOf(Action.Update.class);
    }

    @Test
    void aHoldSaysWhatWouldBeDone() {
        assertThat(decide(new Order.Hold(RED, "it is suspended", true), MET)).isEqualTo(new Action.Right(null));
        assertThat(decide(new Order.Hold(BLUE, "it is suspended", true), MET_EARLIER))
                .isEqualTo(new Action.Rest(new Problem(Reason.HELD, "it would be updated, but it is suspended")));
        assertThat(decide(new Order.Hold(new Order.Remove(true), "it is suspended", true), MET_EARLIER))
                .isEqualTo(new Action.Rest(new Problem(Reason.HELD, "it would be released, but it is suspended")));
    }
}
