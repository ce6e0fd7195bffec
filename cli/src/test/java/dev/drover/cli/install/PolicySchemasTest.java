package dev.drover.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the schemas that the CRDs repeat from drifting apart. Only the texts for people may differ freely. */
class PolicySchemasTest {
    private static final String SCHEMA = "/schema/openAPIV3Schema";
    private static final String SPEC = SCHEMA + "/properties/spec";

    private static ObjectNode version(String plural) {
        JsonNode version = BundledManifests.definition(plural).at("/spec/versions/0");
        removeTexts(version);
        return (ObjectNode) version;
    }

    /** A property that is called description or message is a schema, and stays. */
    private static void removeTexts(JsonNode node) {
        if (node instanceof ObjectNode object) {
            Stream.of("description", "message")
                    .filter(name -> object.path(name).isTextual())
                    .forEach(object::remove);
        }
        node.forEach(PolicySchemasTest::removeTexts);
    }

    @Test
    void aTeamPropagationIsAPropagationWithoutOnConflictOrCollectAndWithNothingRequired() {
        ObjectNode expected = version("propagations");
        expected.withObject(SCHEMA).remove("required");
        expected.withObject(SPEC).remove("required");
        expected.withObject(SPEC).putObject("default");
        expected.withObject(SPEC + "/properties").remove(List.of("onConflict", "collect"));
        expected.withObject(SPEC + "/properties/clusters").remove("required");
        ObjectNode notAfterItself = expected.withObject(SCHEMA + "/x-kubernetes-validations/0");
        notAfterItself.put(
                "rule", "!has(self.spec) || " + notAfterItself.path("rule").asText());

        assertThat(version("teampropagations")).isEqualTo(expected);
    }

    @Test
    void aGrantsSelectorsAreValidatedLikeAPropagations() {
        JsonNode selector = version("propagations").at(SPEC + "/properties/clusters/properties/selector");
        JsonNode grant = version("edgegrants").at(SPEC + "/properties");

        assertThat(selector.has("properties")).isTrue();
        assertThat(List.of(grant.path("clusters"), grant.path("namespaceSelector")))
                .containsOnly(selector);
    }
}
