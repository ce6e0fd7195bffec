package dev.drover.camel.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.Body;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;
import org.apache.camel.Message;
import org.apache.camel.component.bean.BeanProcessor;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundMethodTest {
    /** Has a method for each form of argument and result. */
    public static final class SampleBean {
        public String annotated(
                @Body Integer body, @Header("Colour") String colour, @ExchangeProperty("Size") @Nullable String size) {
            return body + colour + size;
        }

        public List<String> byType(Exchange exchange, Message message, CamelContext context) {
            return List.of(exchange.getPattern().name(), message.getBody(String.class), context.getName());
        }

        public String caught(Exception cause) {
            return cause.toString();
        }

        public void withoutResult(String body) {}

        public @Nullable String withNull() {
            return null;
        }

        public CompletableFuture<Void> laterWithoutResult() {
            return CompletableFuture.completedFuture(null);
        }

        public CompletableFuture<String> later(String body) {
            return CompletableFuture.completedFuture(body + "!");
        }

        public void failing() {
            throw new IllegalStateException("refused");
        }
    }

    private static Exchange exchange(CamelContext camel) {
        Exchange exchange = new DefaultExchange(camel);
        exchange.getMessage().setBody("7");
        exchange.getMessage().setHeader("Colour", "red");
        exchange.setProperty(Exchange.EXCEPTION_CAUGHT, new IllegalArgumentException("earlier"));
        return exchange;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "annotated",
                "byType",
                "caught",
                "withoutResult",
                "withNull",
                "laterWithoutResult",
                "later",
                "failing"
            })
    void aStepEndsAsItDoesWithCamelsBeanComponent(String method) throws Exception {
        try (CamelContext camel = new DefaultCamelContext();
                BeanProcessor stock = new BeanProcessor(new SampleBean(), camel)) {
            camel.start();
            stock.setMethod(method);
            Exchange expected = exchange(camel);
            Exchange actual = exchange(camel);

            stock.process(expected, done -> {});
            BoundMethod.of(new SampleBean(), method).orElseThrow().asStep().process(actual, done -> {});

            assertThat(actual.getMessage().getBody())
                    .isEqualTo(expected.getMessage().getBody());
            assertThat(String.valueOf(actual.getException())).isEqualTo(String.valueOf(expected.getException()));
        }
    }
}
