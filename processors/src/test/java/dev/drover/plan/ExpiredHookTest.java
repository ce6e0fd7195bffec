package dev.drover.plan;

import static dev.drover.Fixtures.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.model.Document;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpiredHookTest {
    private static final String ID = "Job.batch/shop/wipe";
    private static final String UID = Fixtures.ORIGIN.uid();
    private static final Action SKIPPED = new Action.Right(null);

    private final Situation hook = new Situation(ID).noting(Sight.Note.EXPIRED_HOOK);

    private static Seen copyOf(String sourceUid) {
        Seen.Shape shape = new Seen.Shape("", "h", Removal.DELETE, Document.EMPTY, false);
        return new Seen(
                key(ID), "", shape, List.of(), Seen.Condition.NONE, new Seen.Stamp(0, sourceUid, Fixtures.TAGS), 0);
    }

    @Test
    void aPushEdgeThatNeverHadItNeedsNothing() {
        assertThat(hook.decide()).isEqualTo(SKIPPED);
        assertThat(hook.noting(Sight.Note.INTENT_NOTED).decide()).isEqualTo(SKIPPED);
        assertThat(hook.run("earlier", "{}").decide()).isEqualTo(SKIPPED);
    }

    @Test
    void aPushEdgeThatHadItKeepsItsOwnResult() {
        assertThat(hook.run(UID, "{}").after(new Outcome.Absent()).decide()).isInstanceOf(Action.Rest.class);
    }

    @Test
    void aPullEdgeGetsItOnlyIfItHasHadIt() {
        Order.Put put = hook.put();
        assertThat(Relay.skipExpiredHook(put, null, null)).contains(SKIPPED);
        assertThat(Relay.skipExpiredHook(put, null, new Run("earlier", Document.EMPTY)))
                .contains(SKIPPED);
        assertThat(Relay.skipExpiredHook(put, null, new Run(UID, Document.EMPTY)))
                .isEmpty();
        assertThat(Relay.skipExpiredHook(put, copyOf(UID), null)).isEmpty();
        assertThat(Relay.skipExpiredHook(new Order.Remove(false), null, null)).isEmpty();
    }

    @Test
    void theCopyOfAnEarlierJobLeavesAPullEdgeUnlessItIsHeld() {
        Seen earlier = copyOf("earlier");
        assertThat(Relay.skipExpiredHook(hook.put(), earlier, null)).containsInstanceOf(Action.Delete.class);
        assertThat(Relay.skipExpiredHook(new Order.Hold(hook.put(), "it is suspended", false), earlier, null))
                .containsInstanceOf(Action.Rest.class);
        assertThat(Relay.skipExpiredHook(hook.terms(Removal.DELETE, true).put(), earlier, null))
                .containsInstanceOf(Action.Rest.class);
    }
}
