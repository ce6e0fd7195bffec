package dev.drover.status;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RemovalMode;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.state.CopyIndex;
import dev.drover.status.rules.TopProblems;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StartupStatusGuardTest {
    private static final CopyKey LISTED = new CopyKey("edge-1", key("ConfigMap/shop/listed"));
    private static final CopyKey OTHER = new CopyKey("edge-1", key("ConfigMap/shop/other"));
    private static final CopyKey ELSEWHERE = new CopyKey("edge-2", LISTED.object());
    private static final Problem HELD = new Problem(ProblemReason.HELD, "it is held");

    private final CopyIndex copies = new CopyIndex();
    private final ObjectNode stored = status("False", LISTED);

    private static ObjectNode status(String held, CopyKey... listed) {
        ObjectNode status = yaml("conditions: [{type: WithdrawalHeld, status: '%s', message: '%d problems'}]"
                .formatted(held, listed.length));
        TopProblems.putInto(
                status,
                Stream.of(listed).map(copy -> new ProblemEntry(copy, HELD)).toList());
        return status;
    }

    private void found(CopyKey copy) {
        copies.track(copy, copy.object());
    }

    private boolean isGuardedWhileListing(String edge) {
        return StartupStatusGuard.listsUnreconciledCopy(ObjectKey.ofEdge("a"), stored, copies, edge::equals);
    }

    @Test
    void theGuardLastsUntilAListedCopyHasBeenReconciled() {
        assertThat(isGuardedWhileListing("edge-1")).isTrue();

        found(LISTED);
        assertThat(isGuardedWhileListing("edge-2")).isTrue();

        copies.recordProblem(LISTED, HELD);
        assertThat(isGuardedWhileListing("edge-2")).isFalse();
    }

    @Test
    void anUnknownVerdictEndsTheGuardOnlyIfTheCopyHasBeenWantedSinceTheStart() {
        found(LISTED);
        copies.recordVerdict(LISTED, PlacementVerdict.Unknown.PENDING, RemovalMode.AS_RECORDED, 1);
        assertThat(isGuardedWhileListing("edge-2")).isTrue();

        copies.recordVerdict(
                LISTED, PlacementRules.impliedNamespace(LISTED.object(), false), RemovalMode.AS_RECORDED, 2);
        copies.recordVerdict(LISTED, PlacementVerdict.Unknown.PENDING, RemovalMode.AS_RECORDED, 3);
        assertThat(isGuardedWhileListing("edge-2")).isFalse();
    }

    @Test
    void aCopyThatIsNotListedDelaysNothing() {
        found(OTHER);
        found(ELSEWHERE);
        assertThat(isGuardedWhileListing("edge-2")).isFalse();
    }

    @Test
    void aLineThatOnlyQuotesADroppedProblemIsNoChange() {
        stored.putArray("errors").add("Held: " + new ProblemEntry(LISTED, HELD));
        assertThat(StartupStatusGuard.hasOtherChanges(stored, status("False"))).isFalse();
        stored.withArrayProperty("errors").add("something else");
        assertThat(StartupStatusGuard.hasOtherChanges(stored, status("False"))).isTrue();
    }

    @Test
    void aChangedConditionOrAFurtherProblemIsWrittenButADroppedProblemWaits() {
        assertThat(StartupStatusGuard.hasOtherChanges(stored, status("True", LISTED)))
                .isTrue();
        assertThat(StartupStatusGuard.hasOtherChanges(stored, status("False", LISTED, OTHER)))
                .isTrue();
        assertThat(StartupStatusGuard.hasOtherChanges(stored, status("False"))).isFalse();
    }
}
