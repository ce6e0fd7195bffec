package dev.drover.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadPacerTest {
    private static final Duration TURN = ReadPacer.PER_COPY.multipliedBy(10_000);

    private long now;
    private final ReadPacer<String> pacer = new ReadPacer<>(() -> now);

    @Test
    void readersOfManyCopiesTakeTurnsInTheOrderInWhichTheyAsked() {
        List.of("a", "b", "c").forEach(reader -> pacer.recordRead(reader, 10_000));

        assertThat(List.of("a", "b", "c", "b"))
                .map(pacer::delayOf)
                .containsExactly(Duration.ZERO, TURN, TURN.multipliedBy(2), TURN);

        pacer.recordRead("a", 10_000);
        now += TURN.toNanos();

        assertThat(List.of("a", "b", "c"))
                .map(pacer::delayOf)
                .containsExactly(TURN.multipliedBy(2), Duration.ZERO, TURN);
    }

    @Test
    void aReaderOfFewCopiesNeverWaits() {
        pacer.recordRead("large", 10_000);
        pacer.recordRead("small", 1000);

        assertThat(List.of("large", "small", "new")).map(pacer::delayOf).containsOnly(Duration.ZERO);
    }
}
