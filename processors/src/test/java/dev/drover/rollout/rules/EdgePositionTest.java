package dev.drover.rollout.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.rollout.rules.EdgePosition.Fact;
import dev.drover.rollout.rules.EdgePosition.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgePositionTest {
    private static final Instant ADMITTED_AT = Instant.parse("2027-01-01T00:00:00Z");

    /** The edge was admitted from revision 1 to revision 2 with the counter at 5. The deadline is ten minutes. */
    @ParameterizedTest(name = "{0} with {2}")
    @CsvSource(delimiter = '|', textBlock = """
            ADMITTED    | 2 | DEADLINE_RUNS                   | 5 | 9  | 2 ADMITTED
            ADMITTED    | 2 | MUST_NOT_START                  | 5 | 1  | 2 INTERRUPTED
            ADMITTED    | 2 | MUST_NOT_START                  | 6 | 1  | 2 BEGUN
            ADMITTED    | 2 | DEADLINE_RUNS                   | 5 | 10 | 2 FAILED
            ADMITTED    | 2 | CURRENT READY PASSED            | 5 | 10 | 2 SETTLED
            INTERRUPTED | 2 | DEADLINE_RUNS                   | 5 | 60 | 2 INTERRUPTED
            INTERRUPTED | 2 | CAUGHT_UP                       | 5 | 60 | 1 SETTLED
            INTERRUPTED | 3 | CAUGHT_UP CURRENT               | 5 | 60 | 1 SETTLED
            INTERRUPTED | 2 | CAUGHT_UP DEADLINE_RUNS         | 6 | 60 | 2 BEGUN
            BEGUN       | 2 | MUST_NOT_START                  | 6 | 60 | 2 BEGUN
            BEGUN       | 2 | DEADLINE_RUNS DEADLINE_RESTARTS | 6 | 60 | 2 BEGUN
            BEGUN       | 2 | DEADLINE_RUNS CURRENT READY     | 6 | 60 | 2 BEEN_READY
            BEGUN       | 3 | DEADLINE_RUNS                   | 6 | 60 | 2 BEGUN
            BEEN_READY  | 2 | DEADLINE_RUNS CURRENT           | 6 | 60 | 2 BEEN_READY
            FAILED      | 2 | CURRENT READY                   | 6 | 60 | 2 FAILED
            FAILED      | 2 | DEADLINE_RESTARTS               | 6 | 60 | 2 FAILED
            FAILED      | 2 | CURRENT READY PASSED            | 6 | 60 | 2 SETTLED
            FAILED      | 2 | DEADLINE_RUNS                   | 6 | 9  | 2 BEGUN
            SETTLED     | 2 | DEADLINE_RUNS MUST_NOT_START    | 6 | 60 | 2 SETTLED
            UNDOING     | 3 | DEADLINE_RUNS MUST_NOT_START    | 6 | 60 | 2 UNDOING
            """)
    void anEdgeMovesOnByWhatItShows(
            Stage stage, int present, String facts, long counter, int minutes, String expected) {
        EdgePosition next = new EdgePosition(2, stage, ADMITTED_AT, 1, 5)
                .observe(
                        present,
                        Stream.of(facts.split(" ")).map(Fact::valueOf).collect(Collectors.toSet()),
                        counter,
                        Optional.of(Duration.ofMinutes(10)),
                        ADMITTED_AT.plus(Duration.ofMinutes(minutes)))
                .orElseThrow();
        assertThat(next.revision() + " " + next.stage()).isEqualTo(expected);
    }

    @Test
    void anEdgeThatNeverBeganOnARevisionStillReturnsToTheOneBefore() {
        EdgePosition second = EdgePosition.admitted(2, EdgePosition.settled(1), 5, ADMITTED_AT);
        assertThat(EdgePosition.admitted(3, second, 5, ADMITTED_AT).previous()).isOne();
    }
}
