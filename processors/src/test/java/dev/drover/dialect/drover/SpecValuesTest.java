package dev.drover.dialect.drover;

import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the parsing of a Propagation's durations and percentages. */
class SpecValuesTest {
    @ParameterizedTest
    @CsvSource({"90s, PT90S", "1h30m, PT90M", "1.5h, PT90M", "1m500ms, PT60.5S", "0, PT0S"})
    void durationsAreReadAsKubernetesWritesThem(String text, Duration expected) {
        assertThat(SpecValues.duration(yaml("v: " + text).path("v"), Duration.ofDays(1)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"2, 30, 2", "10%, 29, 2", "10%, 9, 0", "100%, 3, 3", "null, 3, 0"})
    void aShareIsRoundedDown(String text, int edges, int allowed) {
        assertThat(SpecValues.allowance(yaml("v: " + text).path("v")).among(edges))
                .isEqualTo(allowed);
    }
}
