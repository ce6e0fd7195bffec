package dev.drover.dialect.kubestellar.cel;

import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.edges;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.json;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.lines;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.row;
import static dev.drover.dialect.kubestellar.cel.CollectorFixtures.selecting;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Row;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the result tables and the spec errors of StatusCollectors. */
class CompiledStatusCollectorTest {
    private static final String EVERY_AGGREGATE = """
            'combinedFields': [{'name': 'count', 'type': 'COUNT'},
              {'name': 'max', 'type': 'MAX', 'subject': 'returned.status.n'},
              {'name': 'min', 'type': 'MIN', 'subject': 'returned.status.n'},
              {'name': 'sum', 'type': 'SUM', 'subject': 'returned.status.n'},
              {'name': 'avg', 'type': 'AVG', 'subject': 'returned.status.n'}]""";
    private static final String HISTOGRAM = """
            {'groupBy': [{'name': 'n', 'def': 'returned.status.n'}],
             'combinedFields': [{'name': 'count', 'type': 'COUNT'}]}""";

    private final ObjectNode obj = json("{'spec': {'replicas': 2, 'whole': 3.0, 'half': 0.5, 'none': null,"
            + " 'ports': [80, 443], 'labels': {'b': 'x', 'a': null}}}");

    private ObjectNode run(JsonNode spec, Row... rows) {
        return CollectorFixtures.run(spec, obj, List.of(rows));
    }

    @Test
    void aCountHasOneRowAndNoEmptyLists() {
        assertThat(run(json("{'combinedFields': [{'name': 'n', 'type': 'COUNT'}]}"), row("a", "{}"), row("b", "{}")))
                .isEqualTo(json("{'name': 'test', 'columnNames': ['n'],"
                        + " 'rows': [{'columns': [{'type': 'Number', 'float': '2'}]}]}"));
        assertThat(run(selecting("1"))).isEqualTo(json("{'name': 'test', 'columnNames': ['x']}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            inventory.name                              ; {'type': 'String', 'string': 'a'}
            returned.status                             ; {'type': 'Object', 'object': {'n': 1, 'z': [null, 1.5]}}
            obj.spec.ports.map(p, p + 1)                ; {'type': 'Array', 'array': [81, 444]}
            obj.spec.ports.filter(p, p > 99.5)          ; {'type': 'Array', 'array': [443]}
            obj.spec.labels.map(key, key)               ; {'type': 'Array', 'array': ['a', 'b']}
            obj.spec.none                               ; {'type': 'Null'}
            propagation.lastReturnedUpdateTimestamp     ; {'type': 'Null'}
            obj.spec.none == null && has(obj.spec.none) ; {'type': 'Bool', 'bool': true}
            obj.spec.labels['a'] == null                ; {'type': 'Bool', 'bool': true}
            has(obj.spec.other)                         ; {'type': 'Bool', 'bool': false}
            obj.spec.other == 1 || true                 ; {'type': 'Bool', 'bool': true}
            obj.spec.ports.all(p, p > obj.spec.half)    ; {'type': 'Bool', 'bool': true}
            obj.spec.ports.exists(p, p == 80.0)         ; {'type': 'Bool', 'bool': true}
            obj.spec.ports.exists_one(p, 1 < 1.5)       ; {'type': 'Bool', 'bool': false}
            'a-12'.matches('(?i)[A-Z]-[0-9]{1,3}$')     ; {'type': 'Bool', 'bool': true}
            obj.spec.whole / 2                          ; {'type': 'Number', 'float': '1'}
            obj.spec.half * 4.0                         ; {'type': 'Number', 'float': '2'}
            9007199254740993                            ; {'type': 'Number', 'float': '9007199254740993'}
            18446744073709551615u                       ; {'type': 'Number', 'float': '18446744073709551615'}
            {1: [0.0 / 0.0, 2.0, b'a']}                 ; {'type': 'Object', 'object': {'1': ['NaN', 2, 'YQ==']}}
            timestamp(0) + duration('1h')               ; {'type': 'String', 'string': '1970-01-01T01:00:00Z'}
            duration('-1500ms')                         ; {'type': 'String', 'string': '-1.5s'}
            type(obj.spec.replicas)                     ; {'type': 'String', 'string': 'int'}
            """)
    void anExpressionGivesItsCell(String expression, String cell) {
        assertThat(run(selecting(expression), row("a", "{'n': 1, 'z': [null, 1.5]}"))
                        .at("/rows/0/columns/0"))
                .isEqualTo(json(cell));
    }

    @Test
    void theTimestampIsAString() {
        Row row = new Row("a", CanonicalJson.EMPTY, Optional.of(Instant.parse("2026-01-02T03:04:05Z")));
        assertThat(lines(run(selecting("propagation.lastReturnedUpdateTimestamp + '!'"), row)))
                .containsExactly("2026-01-02T03:04:05Z!");
    }

    @Test
    void rowsAreSortedByEdgeBeforeTheLimit() {
        ObjectNode names = selecting("inventory.name");
        assertThat(lines(CollectorFixtures.run(names, obj, edges(21, "{}")))).hasSize(20);
        assertThat(lines(CollectorFixtures.run(names.put("limit", 0), obj, edges(21, "{}"))))
                .hasSize(20);
        assertThat(lines(run(names.put("limit", 2), row("c", "{}"), row("b", "{}"), row("a", "{}"))))
                .containsExactly("a", "b");
    }

    @Test
    void aFilterDropsFalseAndNullAndReportsItsFirstFailure() {
        ObjectNode result = run(
                selecting("inventory.name").put("filter", "returned.status.ok"),
                row("e", "{}"),
                row("d", "{'ok': 1}"),
                row("c", "{'ok': true}"),
                row("b", "{'ok': null}"),
                row("a", "{'ok': false}"));
        assertThat(lines(result)).containsExactly("c");
        assertThat(result.path("rowErrors"))
                .containsExactly(json("{'wec': {'clusterId': 'd'}, 'columnName': '',"
                        + " 'error': 'the filter must give a bool or null'}"));
    }

    @Test
    void aFilterComparesTheHubsObjectWithAnEdgesStatus() {
        ObjectNode lagging = selecting("inventory.name").put("filter", "obj.spec.replicas != returned.status.n");
        assertThat(lines(run(lagging, row("a", "{'n': 2}"), row("b", "{'n': 1}"))))
                .containsExactly("b");
    }

    @Test
    void aFailedCellHoldsItsError() {
        ObjectNode result = run(selecting("returned.status.absent"), row("a", "{}"), row("b", "{}"));
        String error = result.at("/rowErrors/0/error").asText();
        assertThat(error).contains("absent");
        assertThat(lines(result)).containsExactly(error, error);
        assertThat(result.path("rowErrors")).hasSize(1);
    }

    @Test
    void aggregatesOfNothingHaveTheirNeutralValues() {
        ObjectNode result = run(json("{'filter': 'false', " + EVERY_AGGREGATE + "}"), row("a", "{'n': 1}"));
        assertThat(lines(result)).containsExactly("0 -Inf +Inf 0 NaN");
        assertThat(result.path("aggregationErrors").findValuesAsText("columnName"))
                .containsExactly("avg");
    }

    @Test
    void aFailedRowIsLeftOutAndASubjectThatIsNoNumberIsSkipped() {
        ObjectNode result = run(
                json("{" + EVERY_AGGREGATE + "}"),
                row("a", "{'n': 1}"),
                row("b", "{'n': '2.5'}"),
                row("c", "{'n': 'many'}"),
                row("silent", "{}"));
        assertThat(lines(result)).containsExactly("3 2.5 1 3.5 1.75");
        assertThat(result.path("rowErrors").findValuesAsText("clusterId"))
                .hasSize(4)
                .containsOnly("silent");
        assertThat(result.path("aggregationErrors").findValuesAsText("error"))
                .hasSize(4)
                .allMatch(error -> error.contains("no number on c"));
    }

    @Test
    void groupsAreSortedByValueBeforeTheLimit() {
        List<String> values = List.of("'z'", "10", "'10'", "9", "true", "null", "9.5", "[1]", "10", "'z'");
        Row[] rows = IntStream.range(0, values.size())
                .mapToObj(index -> row("e" + index, "{'n': " + values.get(index) + "}"))
                .toArray(Row[]::new);
        ObjectNode result = run(json(HISTOGRAM), rows);
        assertThat(Json.strings(result.path("columnNames"))).containsExactly("n", "count");
        assertThat(lines(result)).containsExactly("null 1", "true 1", "9 1", "9.5 1", "10 2", "10 1", "z 2");
        assertThat(result.at("/rowErrors/0/error").asText()).contains("scalar");
        assertThat(lines(run(json(HISTOGRAM).put("limit", 5), rows)))
                .isEqualTo(lines(result).subList(0, 5));
        assertThat(run(json(HISTOGRAM)).has("rows")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {}                                                                   ; spec: give either
            {'select': [ONE], 'combinedFields': [{'name': 'n', 'type': 'COUNT'}]}; spec: give either
            {'select': [ONE], 'groupBy': [ONE]}                                  ; spec.groupBy:
            {'select': 'x'}                                                      ; spec.select: it must be a list
            {'select': [ONE, {'name': 'b', 'def': '1 +'}]}                       ; spec.select[1].def: line 1, column 4
            {'select': [{'name': 'b', 'def': '[1].map(x, other)'}]}              ; spec.select[0].def: line 1, column 12
            {'select': [{'name': 'b'}]}                                          ; spec.select[0].def:
            {'select': [{'def': '1'}]}                                           ; spec.select[0].name:
            {'select': [ONE, ONE]}                                               ; spec.select[1].name: another
            {'select': [ONE], 'filter': 'size(1)'}                               ; spec.filter:
            {'select': [ONE], 'limit': -1}                                       ; spec.limit:
            {'select': [ONE], 'limit': '5'}                                      ; spec.limit:
            {'combinedFields': [{'name': 'n', 'type': 'count'}]}                 ; spec.combinedFields[0].type:
            {'combinedFields': [{'name': 'n', 'type': 'SUM'}]}                   ; spec.combinedFields[0].subject:
            {'combinedFields': [{'name': 'n', 'type': 'COUNT', 'subject': '1'}]} ; spec.combinedFields[0].subject:
            """)
    void anErrorInTheSpecNamesItsField(String spec, String start) {
        CompiledStatusCollector collector =
                CompiledStatusCollector.of("test", json(spec.replace("ONE", "{'name': 'a', 'def': '1'}")));
        assertThat(collector.errors())
                .singleElement()
                .asString()
                .startsWith(start)
                .doesNotContain("\n");
        assertThat(collector
                        .run(obj, edges(1, "{}"), new CelCostLimiter(() -> 0))
                        .has("rows"))
                .isFalse();
    }

    @Test
    void threadsCanShareACollector() {
        CompiledStatusCollector collector =
                CompiledStatusCollector.of("test", selecting("obj.spec.ports.map(p, p + returned.status.n)[1]"));
        assertThat(IntStream.range(0, 200)
                        .parallel()
                        .mapToObj(n ->
                                lines(collector.run(obj, edges(1, "{'n':" + n + "}"), new CelCostLimiter(() -> 0)))))
                .isEqualTo(
                        IntStream.range(443, 643).mapToObj(n -> List.of("" + n)).toList());
    }
}
