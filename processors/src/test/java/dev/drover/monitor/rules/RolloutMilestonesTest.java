package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.spi.RevisionHistory.Undo;
import dev.drover.spi.RolloutProgress.WaveCounts;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RolloutMilestonesTest {
    private static final WaveCounts PASSED = new WaveCounts(1, 1, 1, 0);

    private static List<String> reached(List<WaveCounts> waves, RolloutWait wait, List<String> failed, Undo undo) {
        RolloutReport report =
                new RolloutReport(7, waves, Optional.ofNullable(wait), failed, Optional.ofNullable(undo));
        return RolloutMilestones.of(report).stream()
                .map(RolloutMilestones.Milestone::text)
                .toList();
    }

    @Test
    void aLaterWaveIsNotReachedJustBecauseTheChangeLeavesItsEdgesAsTheyAre() {
        RolloutWait halted = new RolloutWait(Reason.FAILED, 1, "");

        assertThat(reached(List.of(new WaveCounts(1, 1, 0, 1), PASSED), halted, List.of("a"), null))
                .containsExactly(
                        "Revision 7 reached wave 1 of 2",
                        "Revision 7 missed its deadline on a",
                        "Revision 7 is halted in wave 1");
    }

    @Test
    void anEmptyWaveIsLeftOutOfACompleteRollout() {
        assertThat(reached(List.of(new WaveCounts(0, 0, 0, 0), PASSED), null, List.of(), null))
                .containsExactly(
                        "Revision 7 reached wave 2 of 2", "Revision 7 passed wave 2 of 2", "Revision 7 is rolled out");
    }

    @Test
    void anUndoHasNoWaves() {
        assertThat(reached(List.of(PASSED), null, List.of(), new Undo(7, 6, false)))
                .containsExactly("Revision 7 was undone, and every edge is sent revision 6");
    }
}
