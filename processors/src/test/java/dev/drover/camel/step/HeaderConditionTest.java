package dev.drover.camel.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeaderConditionTest {
    @ParameterizedTest
    @ValueSource(strings = {"== 'Wanted'", "!= 'Wanted'", "== null", "!= null", "in 'Wanted,ON_EVENT'"})
    void itAnswersAsSimpleDoes(String comparison) throws Exception {
        String text = "${header.DroverVerdict} " + comparison;
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.start();
            Predicate simple = camel.resolveLanguage("simple").createPredicate(text);
            for (String value : Arrays.asList("Wanted", "wanted", "Want", "ON_EVENT", null)) {
                Exchange exchange = new DefaultExchange(camel);
                exchange.getMessage().setHeader("DroverVerdict", value);

                assertThat(HeaderCondition.parse(text).orElseThrow().matches(exchange))
                        .as("for %s", value)
                        .isEqualTo(simple.matches(exchange));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${header.DroverKind} == 'Job' || ${header.DroverKind} == 'Pod'",
                "${header.DroverDelay} == '5'",
                "${header.other} == 'Job'",
                "${body} == null"
            })
    void anyOtherFormIsLeftToSimple(String text) {
        assertThat(HeaderCondition.parse(text)).isEmpty();
    }
}
