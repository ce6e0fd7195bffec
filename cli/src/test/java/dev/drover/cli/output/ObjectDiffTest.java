package dev.drover.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectLimits;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ObjectDiffTest {
    static CanonicalJson document(String json) {
        return CanonicalJson.of(Json.parse(json.replace('\'', '"')));
    }

    @Test
    void aChangeIsShownUnderTheKeysAndTheItemThatLeadToIt() {
        String pod =
                "{'spec': {'containers': [{'image': 'a', 'name': 'one'}, {'image': '%s', 'name': 'two'}], 'x': 1}}";

        assertThat(ObjectDiff.of(document(pod.formatted("b:1")), document(pod.formatted("b:2"))))
                .containsExactly(
                        "  spec:", "    containers:", "      - name: two", "-       image: b:1", "+       image: b:2");
    }

    @Test
    @Timeout(30)
    void aChangeAtTheLimitOfDepthIsShown() {
        String deep = "{'a':".repeat(ObjectLimits.MAX_DEPTH) + "%d" + "}".repeat(ObjectLimits.MAX_DEPTH);

        assertThat(ObjectDiff.of(document(deep.formatted(1)), document(deep.formatted(2))))
                .hasSize(ObjectLimits.MAX_DEPTH + 1)
                .last()
                .asString()
                .endsWith(" a: 2");
    }

    @Test
    void textOfSeveralLinesIsComparedLineByLine() {
        assertThat(ObjectDiff.of(document("{'page': 'a\\nb \\nc\\n'}"), document("{'page': 'a\\nB\\nc\\nd\\n'}")))
                .containsExactly("  page: |", "-   b ", "+   B", "+   d");
    }

    @Test
    void aChangeOfTypeOrOfTheLastLineBreakShows() {
        assertThat(ObjectDiff.of(document("{'a': 1, 'b': 'true'}"), document("{'a': '1', 'b': true}")))
                .containsExactly("- a: 1", "- b: \"true\"", "+ a: \"1\"", "+ b: true");
        assertThat(ObjectDiff.of(document("{'a': 'x\\ny'}"), document("{'a': 'x\\ny\\n'}")))
                .contains("- a: |-", "+ a: |");
    }

    @Test
    void aValueThatMovesToAnotherFieldIsNotTakenForUnchanged() {
        assertThat(ObjectDiff.of(document("{'limits': {'cpu': 1}}"), document("{'requests': {'cpu': 1}}")))
                .containsExactly("- limits:", "-   cpu: 1", "+ requests:", "+   cpu: 1");
    }

    @Test
    void itemsThatChangePlacesShow() {
        assertThat(ObjectDiff.of(document("{'args': ['a', 'b', 'c']}"), document("{'args': ['b', 'c', 'a']}")))
                .containsExactly("  args:", "-   - a", "+   - a");
    }

    @Test
    void aLongFileThatIsRewrittenIsShownWhole() {
        Function<String, CanonicalJson> file = word -> CanonicalJson.of(Json.object()
                .put(
                        "file",
                        IntStream.range(0, 50_000).mapToObj(line -> word + line).collect(Collectors.joining("\n"))));

        assertThat(ObjectDiff.of(file.apply("old"), file.apply("new"))).hasSize(100_001);
    }
}
