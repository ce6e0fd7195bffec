package dev.drover.placement.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.LabelSelector;
import dev.drover.core.MatchResult;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabelSelectorTextTest {
    private static final Map<String, String> LABELS = Map.of("region", "eu", "a.io/tier", "gold", "empty", "");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '                                   | YES
            region=eu                             | YES
            region == eu , a.io/tier              | YES
            region=EU                             | NO
            region!=eu                            | NO
            size!=large                           | YES
            region=                               | NO
            empty=                                | YES
            !size                                 | YES
            !region                               | NO
            a.io/tier in (gold, silver),region=eu | YES
            region notin (eu,us)                  | NO
            """)
    void aSelectorMeansWhatItMeansToKubectlAndSurvivesBeingWritten(String text, MatchResult expected) {
        LabelSelector selector = LabelSelectorText.parse(text);
        assertThat(selector.test(LABELS)).isEqualTo(expected);
        assertThat(LabelSelectorText.parse(LabelSelectorText.write(selector))).isEqualTo(selector);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"=eu", "region=eu,", ",region", "a b", "a in (b", "a in b", "a in (b c)", "!a=b", "a/b/c", "a=-"
            })
    void otherTextIsRefusedByName(String text) {
        assertThatThrownBy(() -> LabelSelectorText.parse(text))
                .hasMessageStartingWith("'" + text + "' is not a label selector");
    }
}
