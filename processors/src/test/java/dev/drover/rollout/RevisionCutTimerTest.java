package dev.drover.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.revision.RevisionDraft;
import dev.drover.rollout.rules.Revision;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RevisionCutTimerTest {
    private final AtomicLong nanos = new AtomicLong();
    private final RevisionCutTimer timer = new RevisionCutTimer(nanos::get);

    private static RevisionDraft draft(int version) {
        Revision.Entry entry = new Revision.Entry("v" + version, List.of());
        return new RevisionDraft(new Revision(Map.of(Fixtures.key("ConfigMap/shop/a"), entry)), Map.of(), List.of());
    }

    /** The version to cut at a second, if the hub then holds one version and the present revision another. */
    private Optional<String> dueAt(int second, int onHub, int present) {
        nanos.set(Duration.ofSeconds(second).toNanos());
        return timer.due(draft(onHub), draft(present).revision().digest())
                .map(due -> due.revision().entries().values().iterator().next().content());
    }

    @Test
    void aRevisionIsCutAfterTwoSecondsOfQuietAndNotForAnEditThatIsTakenBack() {
        assertThat(dueAt(0, 1, 0)).isEmpty();
        assertThat(dueAt(1, 0, 0)).isEmpty();
        assertThat(dueAt(20, 2, 0)).isEmpty();
        assertThat(dueAt(21, 3, 0)).isEmpty();
        assertThat(dueAt(22, 3, 0)).isEmpty();
        assertThat(dueAt(23, 3, 0)).contains("v3");
        assertThat(dueAt(24, 3, 3)).isEmpty();
    }

    @Test
    void steadyEditsAreCutWithinTenSecondsAndDoNotChangeWhatIsBeingStored() {
        IntStream.range(0, 8)
                .forEach(second -> assertThat(dueAt(second, second + 1, 0)).isEmpty());
        assertThat(dueAt(8, 9, 0)).contains("v9");
        assertThat(dueAt(9, 10, 0)).contains("v9");
        assertThat(dueAt(10, 11, 9)).isEmpty();
    }
}
