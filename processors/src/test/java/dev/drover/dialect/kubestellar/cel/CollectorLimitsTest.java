package dev.drover.dialect.kubestellar.cel;

import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.edges;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.json;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.lines;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.run;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.selecting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks the cost and size limits of StatusCollectors. The timeout only ends a test whose limit has failed. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CollectorLimitsTest {
    private static final String TOO_COSTLY = "takes over " + CelCostLimiter.MAX_STEPS + " steps";

    private final ObjectNode obj = Json.object().put("text", "a".repeat(100_000));

    CollectorLimitsTest() {
        IntStream.range(0, 1000).forEach(obj.putArray("list")::add);
        obj.set("deep", Json.parse("[".repeat(900) + "]".repeat(900)));
    }

    @Test
    void aRunThatOverrunsItsTimeGivesOnlyThatError() {
        AtomicLong now = new AtomicLong();
        CelCostLimiter limiter =
                new CelCostLimiter(() -> now.addAndGet(Duration.ofSeconds(1).toNanos()));

        ObjectNode result = CompiledStatusCollector.of("slow", CollectorFixtures.selecting("1"))
                .run(obj, CollectorFixtures.edges(20, "{}"), limiter);

        assertThat(result.findValuesAsText("error")).containsExactly("the collector did not finish within 10 s");
        assertThat(result.has("rows")).isFalse();
    }

    static Stream<Arguments> costly() {
        String loops = "obj.list.all(a, obj.list.all(b, obj.list.all(c, %s)))";
        return Stream.of(
                arguments(loops.formatted("true"), TOO_COSTLY),
                arguments(loops.formatted("true") + " || true", TOO_COSTLY),
                arguments(loops.formatted("obj.absent"), TOO_COSTLY),
                arguments(loops.formatted("a || b || c"), TOO_COSTLY),
                arguments("obj.list.all(a, size(obj.text) > 0)", TOO_COSTLY),
                arguments("obj.list.all(a, a in obj.list)", TOO_COSTLY),
                arguments("[obj.text]" + ".map(x, x + x + x + x)".repeat(14), TOO_COSTLY),
                arguments("[bytes(obj.text)]" + ".map(x, x + x + x + x)".repeat(14), TOO_COSTLY),
                arguments("[[1]]" + ".map(x, x + x + x + x)".repeat(14), TOO_COSTLY),
                arguments("[1]" + ".map(x, [x, x, x, x, x, x])".repeat(14), TOO_COSTLY),
                arguments("[1]" + ".map(x, {{x: x}: {x: {x: x}}})".repeat(14), TOO_COSTLY),
                arguments("obj.text.contains(obj.text + 'b')", TOO_COSTLY),
                arguments("obj.text.matches('[ab]{500}c')", TOO_COSTLY),
                arguments("'a'.matches('((a{1000}){1000}){1000}')", "repeats written out"),
                arguments("'a'.matches(r'(a{1000}[(])\\Q\\E{1000}')", "repeats written out"),
                arguments("'a'.matches(obj.text)", "characters long"),
                arguments("'a'.matches('(?i)\\u1c80')", "only ASCII"),
                arguments("obj.deep", "nested over"));
    }

    @ParameterizedTest
    @MethodSource("costly")
    void aCostlyExpressionIsARowError(String expression, String cause) {
        assertThat(run(selecting(expression), obj, edges(1, "{}"))
                        .at("/rowErrors/0/error")
                        .asText())
                .contains(cause);
    }

    @Test
    void aMacroCostsInProportionToItsList() {
        String linear = "obj.list.map(a, a * 2).filter(a, a < size(obj.list) && 'text' in obj).size()";
        assertThat(lines(run(selecting(linear), obj, edges(1, "{}")))).containsExactly("500");
    }

    @Test
    void anOrdinaryCollectorCoversAThousandEdges() {
        ObjectNode spec = json("{'combinedFields': [{'name': 'n', 'type': 'COUNT'}]}")
                .put("filter", "returned.status.conditions.exists(c, c.type.matches('^Re') && c.status == 'True')");
        String status = "{'conditions': [" + "{}, ".repeat(10) + "{'type': 'Ready', 'status': 'True'}]}";
        assertThat(lines(run(spec, obj, edges(1000, status)))).containsExactly("1000");
    }

    @Test
    void aRunEndsWhenItsStepsAreSpent() {
        ObjectNode spec =
                json("{'combinedFields': [{'name': 'n', 'type': 'COUNT'}]}").put("filter", "obj.list.all(a, a >= 0)");
        ObjectNode result = run(spec, obj, edges(1000, "{}"));
        assertThat(result.at("/rowErrors/0/error").asText()).isEqualTo(CelCostLimiter.RUN_EXHAUSTED);
        assertThat(result.at("/aggregationErrors/0/error").asText())
                .contains("only the first " + lines(result).get(0) + " of 1000 edges");
    }

    @Test
    void aLargeResultLosesItsLastRowsAndSaysSo() {
        ObjectNode result = run(selecting("inventory.name + obj.text"), obj, edges(5, "{}"));
        assertThat(lines(result)).map(line -> line.substring(0, 9)).containsExactly("edge-1000", "edge-1001");
        assertThat(result.at("/aggregationErrors/0/error").asText()).contains("rows are left out");
        assertThat(Json.write(result).getBytes(StandardCharsets.UTF_8).length)
                .isLessThanOrEqualTo(CollectorTable.MAX_RESULT_BYTES);
    }

    @Test
    void anErrorIsOneShortLine() {
        assertThat(run(selecting("obj['\\n' + obj.text]"), obj, edges(1, "{}"))
                        .at("/rowErrors/0/error")
                        .asText())
                .hasSize(300)
                .doesNotContain("\n");
    }

    @Test
    void aSpecIsLimitedInLengthNestingAndColumns() {
        assertThat(CompiledStatusCollector.of("test", selecting("'" + "a".repeat(CelExpression.MAX_LENGTH) + "'"))
                        .errors())
                .singleElement()
                .asString()
                .contains("size exceeds limit");
        assertThat(CompiledStatusCollector.of("test", selecting("[".repeat(2000) + "]".repeat(2000)))
                        .errors())
                .singleElement()
                .asString()
                .contains("recursion limit");
        ObjectNode spec = Json.object();
        ArrayNode columns = spec.putArray("select");
        IntStream.range(0, CollectorReader.MAX_COLUMNS)
                .forEach(index -> columns.addObject().put("name", "c" + index).put("def", "1"));
        assertThat(CompiledStatusCollector.of("test", spec).errors()).isEmpty();
        columns.addObject().put("name", "last").put("def", "1");
        assertThat(CompiledStatusCollector.of("test", spec).errors())
                .singleElement()
                .asString()
                .contains("the most is 32");
    }

    @Test
    void theClassNeedsNoCelUntilACollectorIsMade() throws Exception {
        URL[] withoutCel = Stream.of(
                        CompiledStatusCollector.class, ObjectNode.class, com.fasterxml.jackson.core.TreeNode.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(withoutCel, ClassLoader.getPlatformClassLoader())) {
            assertThat(Class.forName(CompiledStatusCollector.class.getName(), true, loader)
                            .getDeclaredMethods())
                    .anyMatch(method -> method.getName().equals("of"));
        }
    }
}
