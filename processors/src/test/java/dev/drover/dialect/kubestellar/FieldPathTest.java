package dev.drover.dialect.kubestellar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the parsing and removal of the field paths in a CustomTransform. */
class FieldPathTest {
    @Test
    void readsNamesAndQuotedKeys() {
        assertThat(FieldPath.parse("$._a1.größe[\"a.b/c\"][\"\\\"]\\u0041\"][\"\"].name")
                        .names())
                .containsExactly("_a1", "größe", "a.b/c", "\"]A", "", "name");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                       | must start with $
            .spec                    | must start with $
            $                        | must name a field
            $.                       | expected a name at character 3
            $..a                     | expected a name
            $.1a                     | expected a name
            $.*                      | wildcards
            $.a-b                    | expected . or [ at character 4
            $.a .b                   | expected . or [
            $.a[0]                   | indexes
            $['a']                   | single quotes
            $[ "a"]                  | expected "
            $[?(@.a)]                | filters
            $["a                     | expected a JSON string
            $["a\\                   | expected a JSON string
            $["\\x"]                 | expected a JSON string
            $["a"                    | expected ]
            $["a","b"]               | expected ]
            $.apiVersion             | identifies the object
            $["kind"]                | identifies the object
            $.metadata               | identifies the object
            $.metadata["n\\u0061me"] | identifies the object
            $.metadata.namespace     | identifies the object
            """)
    void saysWhatIsWrongWithABadPath(String path, String cause) {
        assertThatThrownBy(() -> FieldPath.parse(path))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void removesTheFieldAndLeavesItsParent() {
        ObjectNode copy = (ObjectNode) Json.parse("{\"spec\": {\"a\": {\"b\": 1}}, \"data\": 2}");
        FieldPath.parse("$.spec.a").removeFrom(copy);
        FieldPath.parse("$.data").removeFrom(copy);
        assertThat(Json.write(copy)).isEqualTo("{\"spec\":{}}");
    }

    @ParameterizedTest
    @CsvSource({"$.absent.a", "$.text.a", "$.list.a", "$.list[\"0\"]"})
    void aPathThatFindsNothingDoesNothing(String path) {
        ObjectNode copy = (ObjectNode) Json.parse("{\"text\": \"a\", \"list\": [{\"a\": 1}]}");
        ObjectNode before = copy.deepCopy();
        FieldPath.parse(path).removeFrom(copy);
        assertThat(copy).isEqualTo(before);
    }
}
