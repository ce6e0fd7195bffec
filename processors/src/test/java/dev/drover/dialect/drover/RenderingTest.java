package dev.drover.dialect.drover;

import static dev.drover.Fixtures.hubObject;
import static dev.drover.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyRequest;
import dev.drover.spi.DialectSet;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubCache;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks how the overrides of one or more Propagations render an object for one edge. */
class RenderingTest {
    private static final String SETTINGS = "ConfigMap/shop/a";
    private static final String SECRET = "Secret/shop/a";
    private static final String SUBSTITUTE = "{substitute: true}";

    private String edge = """
            metadata: {labels: {example.com/shop: '417'}, annotations: {motto: '$1 \\ ${edge.name} ü'}}
            spec: {valuesSecretName: values}""";
    private HubObject values =
            hubObject("Secret/drover-system/values", "data: {db: '%s', raw: /wA=}".formatted(encoded("p\"w\n")));

    private static String encoded(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8));
    }

    private List<CopyRequest> requests(HubObject object, String... policies) {
        SelectionCandidate candidate =
                Fixtures.subject(object, Fixtures.resource(object.key().kind(), true), null);
        List<CopyRequest> requests = new ArrayList<>();
        for (String overrides : policies) {
            Policy policy =
                    Propagation.of(hubObject("Propagation.drover.dev//p", "spec: {overrides: [" + overrides + "]}"));
            OverrideContext context = new OverrideContext(
                    EdgeClusterSpec.of(hubObject("EdgeCluster.drover.dev//e1", edge)),
                    values,
                    requests,
                    new PlacementDecision.Waiting(),
                    new HubCache("hub-1", DialectSet.builtIn()));
            requests.add(new CopyRequest(
                    policy.key(),
                    new CopyKey("e1", object.key()),
                    policy.syncOptions(),
                    policy.changes(candidate, Optional.of(context)).orElseThrow()));
        }
        return requests;
    }

    private JsonNode render(String id, String fields, String... policies) {
        HubObject object = hubObject(id, fields);
        ObjectNode copy = object.content().tree();
        new DroverDialect().render(copy, object.content(), requests(object, policies));
        return copy;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ${edge.name}/${edge.labels.example.com/shop} | e1/417
            ${edge.annotations.motto} | $1 \\ ${edge.name} ü
            $${edge.name} $${edge.x | ${edge.name} ${edge.x
            ${HOME} $$ ${edge.other} ${edge.name | ${HOME} $$ ${edge.other} ${edge.name
            """)
    void placeholdersAreExpandedOnceHoweverManyOverridesAsk(String text, String expected) {
        String data = "data: {v: '" + text + "'}";
        assertThat(render(SETTINGS, data, SUBSTITUTE).at("/data/v").asText()).isEqualTo(expected);
        String again = "{patch: [{op: copy, from: /data/v, path: /data/w}]}, " + SUBSTITUTE;
        assertThat(render(SETTINGS, data, SUBSTITUTE, again).path("data"))
                .extracting(JsonNode::asText)
                .containsExactly(expected, expected);
    }

    @Test
    void anEarlierOverrideCanAddAPlaceholderAndALaterOneCannot() {
        String adding = "{merge: {data: {v: '${edge.name}'}}}";
        assertThat(render(SETTINGS, "{}", adding, SUBSTITUTE).at("/data/v").asText())
                .isEqualTo("e1");
        assertThat(render(SETTINGS, "{}", SUBSTITUTE + ", " + adding)
                        .at("/data/v")
                        .asText())
                .isEqualTo("${edge.name}");
    }

    @Test
    void aSecretsDataIsDecodedFirstAndBytesStayBytes() {
        String data = "data: {url: '%s', raw: '%s', other: '//79'}"
                .formatted(encoded("ü://${edge.secret.db}"), encoded("${edge.secret.raw}"));
        JsonNode copy = render(SECRET, data, "{merge: {stringData: {more: '${edge.secret.db}'}}}, " + SUBSTITUTE);
        assertThat(copy.path("data"))
                .isEqualTo(yaml("{url: '%s', raw: /wA=, other: '//79'}".formatted(encoded("ü://p\"w\n"))));
        assertThat(copy.at("/stringData/more").asText()).isEqualTo("p\"w\n");
    }

    @Test
    void onlyTheValuesThatAnObjectUsesSetItsCopiesApart() {
        assertThat(requests(hubObject(SETTINGS, "data: {v: plain}"), SUBSTITUTE)
                        .get(0)
                        .overrides())
                .isEmpty();
        HubObject object = hubObject(SETTINGS, "data: {v: '${edge.labels.example.com/shop} ${edge.secret.db}'}");
        List<CopyRequest> before = requests(object, SUBSTITUTE);
        edge = "metadata: {labels: {example.com/shop: '417', size: big}}";
        assertThat(requests(object, SUBSTITUTE)).isEqualTo(before);
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ConfigMap | data: {v: '${edge.labels.size}'} | the EdgeCluster has no label size
            ConfigMap | data: {v: '${edge.secret.db}'} | only in the data of a Secret
            Secret | metadata: {annotations: {v: '${edge.secret.db}'}} | only in the data of a Secret
            Secret | stringData: {v: '${edge.secret.api}'} | Secret drover-system/values has no key api
            """)
    void aPlaceholderWithoutAValueFailsAndSaysWhy(String kind, String fields, String cause) {
        assertThatThrownBy(() -> render(kind + "/shop/a", fields, SUBSTITUTE))
                .hasMessageContainingAll("Propagation p", cause);
    }

    @Test
    void aMissingValuesSecretIsNamed() {
        values = null;
        String fields = "stringData: {v: '${edge.secret.db}'}";
        assertThatThrownBy(() -> render(SECRET, fields, SUBSTITUTE))
                .hasMessageContaining("the hub has no Secret drover-system/values");
        edge = "{}";
        assertThatThrownBy(() -> render(SECRET, fields, SUBSTITUTE)).hasMessageContaining("no valuesSecretName");
    }

    @Test
    void aPatchAppliesItsOperationsInOrder() {
        JsonNode copy = render(SETTINGS, "spec: {a/b: 1, list: [x, z], old: 2}", """
                {patch: [{op: test, path: /spec/a~1b, value: 1}, {op: remove, path: /spec/a~1b},
                         {op: add, path: /spec/list/1, value: w}, {op: add, path: /spec/list/-, value: end},
                         {op: move, from: /spec/old, path: /spec/new}, {op: replace, path: /spec/new, value: 3}]}""");
        assertThat(copy.path("spec")).isEqualTo(yaml("{list: [x, w, z, end], new: 3}"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            op: remove, path: /data/absent | finds nothing at /data/absent
            op: replace, path: /data/absent, value: b3RoZXI= | finds nothing at /data/absent
            op: remove, path: /list/1 | finds nothing at /list/1
            op: move, from: /absent, path: /data/b | finds nothing at /absent
            op: add, path: /absent/b, value: b3RoZXI= | no map or list with room
            op: add, path: /list/2, value: b3RoZXI= | no map or list with room
            op: add, path: /data/a/b, value: b3RoZXI= | no map or list with room
            op: move, from: /data, path: /data/b | no map or list with room
            op: test, path: /data/a, value: b3RoZXI= | finds another value
            """)
    void aPatchThatFailsNamesTheOperationAndNoValue(String operation, String cause) {
        assertThatThrownBy(() -> render(SECRET, "{data: {a: c2VjcmV0}, list: [x]}", "{patch: [{" + operation + "}]}"))
                .hasMessageContainingAll("operation 1", cause)
                .hasMessageNotContainingAny("c2VjcmV0", "b3RoZXI=")
                .hasNoCause();
    }

    @Test
    void aPatchCannotDoubleACopyWithoutEnd() {
        String doublings = IntStream.range(0, 60)
                .mapToObj(index -> "{op: copy, from: /data, path: /data/k" + index + "}")
                .collect(Collectors.joining(", "));
        assertThatThrownBy(
                        () -> render(SETTINGS, "data: {a: " + "x".repeat(10_000) + "}", "{patch: [" + doublings + "]}"))
                .hasMessageContaining("larger than 4 MiB");
    }
}
