package dev.drover.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that a Secret's values are masked in error messages. */
class SecretMaskTest {
    private static final ObjectKey SECRET = Fixtures.key("Secret/shop/db");

    /** The value is {@code pass "word"}, a line break, and {@code second line}. */
    private static final CanonicalJson BODY =
            CanonicalJson.of(Fixtures.yaml("data: {k: cGFzcyAid29yZCIKc2Vjb25kIGxpbmU=}"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cGFzcyAid29yZCIKc2Vjb25kIGxpbmU=",
                "pass \"word\"\nsecond line",
                "pass \\\"word\\\"\\nsecond line",
                "second line",
                "b2xkLXZhbHVl"
            })
    void aValueIsMaskedInEveryFormAndTheRestIsKept(String form) {
        assertThat(SecretMask.apply("policy 'no-weak' denied " + form + ": field is immutable", SECRET, BODY))
                .isEqualTo("policy 'no-weak' denied ***: field is immutable");
    }

    @Test
    void otherKindsAreLeftAlone() {
        assertThat(SecretMask.apply("second line", Fixtures.key("ConfigMap/shop/db"), BODY))
                .isEqualTo("second line");
    }
}
