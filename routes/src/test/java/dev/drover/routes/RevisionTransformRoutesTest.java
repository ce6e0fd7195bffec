package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.routes.support.RevisionRouteTestBase;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** A user's transform renders a stored revision too, while it fails on what the hub holds now. */
class RevisionTransformRoutesTest extends RevisionRouteTestBase {

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("direct:drover-transform").process(exchange -> {
                    ObjectNode copy = Json.fromMap(exchange.getMessage().getBody(Map.class));
                    if (copy.at("/data/colour").asText().equals("poison")) {
                        throw new IllegalStateException("cannot take poison");
                    }
                    String edge = exchange.getMessage().getHeader("DroverEdge", String.class);
                    copy.withObject("/metadata/labels").put("edge", edge);
                    exchange.getMessage().setBody(Json.toMap(copy));
                }));
        return camel;
    }

    @Test
    void anEdgeThatWaitsIsRepairedThroughTheTransformAndShowsWhyThePresentObjectFails() {
        release("");
        paint("poison");
        expectCondition("RollingOut", "True", "NotReady", "cannot take poison");

        edges.delete("c", SETTINGS);

        expectColours("red", "red", "red");
        assertThat(edges.get("c", SETTINGS).at("/metadata/labels/edge").asText())
                .isEqualTo("c");
        soon(() -> assertThat(hub.status(POLICY).path("problems").findValuesAsText("reason"))
                .containsExactly("RenderFailed", "RenderFailed", "RenderFailed"));
        paint("blue");
        expectColours("blue", "blue", "blue");
    }
}
