package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.routes.support.RouteTestBase;
import org.apache.camel.CamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transform that calls methods on a copy's text, which Camel must not read as placeholders or references. */
class TextTransformRoutesTest extends RouteTestBase {
    private static final String TRANSFORM = """
            - from:
                uri: direct:drover-transform
                steps:
                  - filter:
                      simple: "${header.DroverKind} == 'ConfigMap'"
                      steps:
                        - setHeader: {name: text, simple: "${body[data][text]}"}
                        - setHeader: {name: trimmed, simple: "${header.text.trim()}"}
                        - script:
                            simple: "${body[data].put('trimmed', ${header.trimmed})}"
                        - marshal: {json: {library: Jackson}}
                        - setBody:
                            simple: "${bodyAs(String).replace('PORT', '{{drover.http.port}}')}"
                        - unmarshal: {json: {library: Jackson}}
            """;

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("transform.yaml", TRANSFORM));
        return camel;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{{drover.http.host}}", "{{env:PATH}}", "{{ .Values.name }} is {{", "#render", "${sysenv.PATH}"})
    void theTextOfACopyStaysTextAndThePlaceholdersOfTheRouteAreResolved(String text) {
        JsonNode data = Json.object().put("text", text).put("port", "PORT");
        hub.put(SETTINGS, "data: " + data);
        hub.put(POLICY, EVERYWHERE);

        eventually(() -> assertThat(edges.get("a", SETTINGS).path("data"))
                .as("with the status %s", hub.status(POLICY))
                .isEqualTo(Json.object().put("text", text).put("trimmed", text).put("port", "8080")));
    }
}
