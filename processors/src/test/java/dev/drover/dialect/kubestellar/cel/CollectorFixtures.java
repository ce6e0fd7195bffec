package dev.drover.dialect.kubestellar.cel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Row;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds StatusCollector specs and rows for tests, and prints their results compactly. */
final class CollectorFixtures {
    private CollectorFixtures() {}

    /** Parses JSON that has single quotes for double ones. */
    static ObjectNode json(String text) {
        return (ObjectNode) Json.parse(text.replace('\'', '"'));
    }

    static Row row(String edge, String status) {
        return new Row(edge, CanonicalJson.of(json(status)), Optional.empty());
    }

    static List<Row> edges(int count, String status) {
        return IntStream.range(0, count)
                .mapToObj(index -> row("edge-" + (1000 + index), status))
                .toList();
    }

    static ObjectNode selecting(String expression) {
        ObjectNode spec = Json.object();
        spec.putArray("select").addObject().put("name", "x").put("def", expression);
        return spec;
    }

    static ObjectNode run(JsonNode spec, ObjectNode obj, List<Row> rows) {
        CompiledStatusCollector collector = CompiledStatusCollector.of("test", spec);
        assertThat(collector.errors()).isEmpty();
        return collector.run(obj, rows, new CelCostLimiter(() -> 0));
    }

    /** Each row as its scalar cells with spaces between. */
    static List<String> lines(JsonNode result) {
        return result.path("rows")
                .valueStream()
                .map(row -> row.path("columns")
                        .valueStream()
                        .map(CollectorFixtures::text)
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static String text(JsonNode cell) {
        return cell.path("float")
                .asText(cell.path("string").asText(cell.path("bool").asText("null")));
    }
}
