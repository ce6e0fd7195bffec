package dev.drover.mailbox;

import static dev.drover.Fixtures.ORIGIN;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.mailbox.Letters.order;
import static dev.drover.mailbox.Letters.seen;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PostingTest {
    private static final Order.Put RED = order("settings", "red");
    private static final Order.Put BLUE = order("settings", "blue");
    private static final Order.Put ORPHAN = put(
            object("ConfigMap/shop/settings", "data: {colour: blue}"), new Terms(false, Removal.ORPHAN, false, false));
    private static final Order.Remove REMOVE = new Order.Remove(false);
    private static final Order DOUBT = new Order.Keep(new Problem(Reason.RENDER_FAILED, "a patch fails"));
    private static final Order NO_WORD = new Order.Keep(null);

    private boolean isRead = true;
    private boolean isCleared;

    /** The edge holds the red copy throughout. */
    private Posting after(Order... orders) {
        Posting posting = Posting.NONE;
        for (Order order : orders) {
            Letter ordered = order.intent() instanceof Order.Put put ? Letter.of(put) : null;
            posting = posting.after(
                    order,
                    new Posting.Facts(
                            ordered, seen(RED, Removal.DELETE), order.intent().equals(RED), isRead, isCleared, false));
        }
        return posting;
    }

    private static Order suspended(Order order) {
        return new Order.Hold(order, "it is suspended", true);
    }

    private static Order inLaterWave(Order order, String cause) {
        return new Order.Hold(order, cause, true, true, cause.isEmpty() ? Set.of() : Set.copyOf(ORIGIN.policies()));
    }

    @Test
    void doubtKeepsTheLastLetterAndAWaitChangesNothing() {
        assertThat(after(RED, DOUBT)).isEqualTo(new Posting(Letter.of(RED), true, null, null, Set.of()));
        assertThat(after(RED, NO_WORD)).isEqualTo(after(RED));
        assertThat(after(RED, inLaterWave(BLUE, ""))).isEqualTo(after(RED));
        assertThat(after(RED, DOUBT, BLUE)).isEqualTo(after(BLUE));
    }

    @Test
    void aHeldChangeStaysOutOfTheMailboxAndOnlyItsRuleGoes() {
        assertThat(after(RED, suspended(ORPHAN)))
                .isEqualTo(new Posting(
                        Letter.of(RED), true, null, new Index.Rule(Removal.ORPHAN, ORIGIN.policies()), Set.of()));
        assertThat(after(RED, new Order.Hold(ORPHAN, "the hub is behind", false))
                        .rule())
                .isNull();
    }

    @Test
    void aRuleStaysWhileTheAgentObeysALetterThatWouldUndoIt() {
        Index.Rule delete = new Index.Rule(Removal.DELETE, ORIGIN.policies());

        assertThat(after(ORPHAN, inLaterWave(BLUE, "")))
                .isEqualTo(new Posting(Letter.of(ORPHAN), false, null, delete, Set.of()));
        assertThat(after(ORPHAN, inLaterWave(BLUE, "waits")).rule())
                .as("a letter that is kept writes nothing")
                .isNull();
    }

    @Test
    void aRuleStaysWhileTheAgentObeysALetterOfAPolicyThatNoLongerWantsTheCopy() {
        Order.Origin former = new Order.Origin("u", List.of(Fixtures.key("Propagation.drover.dev//former")), false);
        Order.Put earlier = new Order.Put(RED.body(), RED.hash(), RED.terms(), former, "v1", false, true);

        assertThat(after(earlier, inLaterWave(BLUE, "")).rule())
                .isEqualTo(new Index.Rule(Removal.DELETE, ORIGIN.policies()));
        assertThat(after(RED, inLaterWave(BLUE, "")).rule()).isNull();
    }

    @Test
    void aCopyThatIsRightGetsItsPresentLetterBeforeTheRolloutHasAnswered() {
        assertThat(after(ORPHAN, inLaterWave(RED, ""))).isEqualTo(after(RED));
    }

    @Test
    void aRebuiltMailboxGetsAHeldLetterOnlyIfTheEdgeHasThatCopy() {
        assertThat(after(suspended(RED)).letter()).isEqualTo(Letter.of(RED));
        assertThat(after(suspended(BLUE)).letter()).isNull();
    }

    @Test
    void aRolloutStallsAnEdgeOnlyWhileItHoldsAChangeBack() {
        assertThat(after(RED, inLaterWave(BLUE, "waits")).stalls()).containsExactlyElementsOf(ORIGIN.policies());
        assertThat(after(RED, inLaterWave(REMOVE, "waits")).stalls()).containsExactlyElementsOf(ORIGIN.policies());
        assertThat(after(RED, inLaterWave(BLUE, "waits"), inLaterWave(RED, "waits")))
                .isEqualTo(after(RED));
    }

    @Test
    void aRemovalStandsUntilSomethingSpeaksForTheCopy() {
        isCleared = true;
        assertThat(after(RED, REMOVE, DOUBT).removal()).isEqualTo(REMOVE);
        isCleared = false; // The brake has engaged, or the verdict is in doubt.
        assertThat(List.of(DOUBT, RED, suspended(REMOVE), inLaterWave(RED, "")))
                .allSatisfy(
                        order -> assertThat(after(RED, REMOVE, order).removal()).isNull());
    }

    @Test
    void anOrphanRuleThatTheAgentMissedStillSpares() {
        assertThat(after(RED, suspended(ORPHAN), REMOVE, REMOVE).removal().isSpared())
                .isTrue();
        assertThat(after(ORPHAN, REMOVE).removal().isSpared())
                .as("the copy's own record decides")
                .isFalse();
        isRead = false;
        assertThat(after(ORPHAN, REMOVE).removal().isSpared()).isTrue();
    }
}
