package dev.drover.dialect.kubestellar.template;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that numbers are formatted and parsed as Go does. */
class GoFloatsTest {
    @ParameterizedTest
    @CsvSource({
        "2, 2",
        "0, 0",
        "-0.0, -0",
        "100000, 100000",
        "1000000, 1e+06",
        "-1234567, -1.234567e+06",
        "0.0001, 0.0001",
        "0.00001, 1e-05",
        "2e23, 2e+23",
        "4.9e-324, 5e-324",
        "Infinity, +Inf",
        "-Infinity, -Inf",
        "NaN, NaN"
    })
    void writesTheShortestForm(double value, String expected) {
        assertThat(GoFloats.format(value)).isEqualTo(expected);
    }

    @Property(seed = "23")
    void readsBackWhatItWrites(@ForAll long bits) {
        double value = Double.longBitsToDouble(bits * 0x9E3779B97F4A7C15L);
        assertThat(GoFloats.parse(GoFloats.format(value)).stream().boxed()).containsExactly(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " 1", "1d", "1f", "500m", ".", "1e", "0x10", "1e999"})
    void refusesWhatGoDoes(String text) {
        assertThat(GoFloats.parse(text)).isEmpty();
    }
}
