package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.routes.support.RouteTestBase;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.Message;
import org.apache.camel.RoutesBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformRoutesTest extends RouteTestBase {
    private final AtomicInteger calls = new AtomicInteger();

    private final AtomicInteger hanging = new AtomicInteger();

    @Override
    protected RoutesBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("direct:drover-transform")
                        .filter(header("DroverKind").isEqualTo("ConfigMap"))
                        .process(exchange -> transform(exchange.getMessage()));
            }
        };
    }

    /** Does as the colour says. Otherwise it gives another result each time, and clears the headers. */
    @SuppressWarnings("unchecked")
    private void transform(Message message) throws InterruptedException {
        Map<String, Map<String, Object>> copy = message.getBody(Map.class);
        switch ((String) copy.get("data").get("colour")) {
            case "throw" -> throw new IllegalStateException("not today");
            case "hang" -> {
                hanging.incrementAndGet();
                new CountDownLatch(1).await();
            }
            case "deep" ->
                copy.put("deep", Json.toMap((ObjectNode) Json.parse("{\"a\":".repeat(600) + "1" + "}".repeat(600))));
            case "rename" -> copy.get("metadata").put("name", "other");
            case "nothing" -> message.setBody(null);
            default -> {
                Object where = Stream.of("DroverEdge", "DroverNamespace", "DroverName")
                        .map(message::getHeader)
                        .toList();
                copy.get("data").putAll(Map.of("where", where.toString(), "call", "" + calls.incrementAndGet()));
                message.removeHeaders("*");
            }
        }
    }

    @Test
    void aUsersRouteIsGivenEachCopyOnce() {
        deliverSettings();
        assertThat(edges.get("b", SETTINGS).at("/data/where").asText()).isEqualTo("[b, shop, settings]");
        assertThat(calls).hasValue(2);
    }

    @Test
    void aTransformThatHangsOnManyObjectsDelaysNoOtherAndFailsThem() {
        deliverSettings();
        IntStream.range(0, 500).forEach(number -> hub.put(SETTINGS + number, "data: {colour: hang}"));
        eventually(() -> assertThat(hanging).hasValueGreaterThan(40));

        hub.put(SETTINGS, "data: {colour: blue}");

        expectColour("a", "blue");
        expectColour("b", "blue");
        assertThat(hanging).as("of 1,000 copies that were ahead of the edit").hasValueLessThan(160);
        eventually(() -> assertThat(wiring.copies.all((key, copy) ->
                        String.valueOf(copy.delivery().problem()).contains("the transform did not finish within 10 s")))
                .isNotEmpty());
    }

    @Test
    void anEditThatMendsAFailedTransformIsDelivered() {
        deliverSettings();
        hub.put(SETTINGS, "data: {colour: throw}");
        expectProblem(POLICY, "not today");

        hub.put(SETTINGS, "data: {colour: blue}");

        expectColour("a", "blue");
        eventually(() -> assertThat(hub.status(POLICY).path("problems")).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "throw, not today",
        "rename, same apiVersion",
        "nothing, must leave the copy",
        "deep, nested more than 500"
    })
    void aTransformThatFailsLeavesTheLastGoodCopy(String colour, String message) {
        deliverSettings();
        hub.put(SETTINGS, "data: {colour: " + colour + "}");
        eventually(() ->
                assertThat(hub.status(POLICY).at("/problems/1").toString()).contains("RenderFailed", message));
        assertThat(edges.writes).hasSize(4);
    }
}
