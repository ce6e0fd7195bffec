package dev.drover.dialect.kubestellar.cel;

import static dev.drover.dialect.kubestellar.cel.CelCostLimiter.TOO_SLOW;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A KubeStellar StatusCollector with its CEL compiled: a query over the statuses of one object's copies. Its cost is
 * counted in steps, so equal input gives an equal result, unless the time limit ends the run.
 *
 * @param columns those of {@code groupBy} if there are aggregates, else those of {@code select}
 * @param errors the invalid fields of the spec. A collector with any error counts as missing
 */
public record CompiledStatusCollector(
        String name,
        Optional<CelExpression> filter,
        List<Column> columns,
        List<Aggregate> aggregates,
        int limit,
        List<String> errors) {
    record Column(String name, CelExpression def) {}

    record Aggregate(String name, FieldAccumulator.Type type, Optional<CelExpression> subject) {}

    /** The status of the copy on one edge. */
    public record Row(String edge, CanonicalJson status, Optional<Instant> statusTime) {}

    /** Compiles a spec, and never throws. The first call loads the CEL library. */
    public static CompiledStatusCollector of(String name, JsonNode spec) {
        return new CollectorReader().read(name, spec);
    }

    /**
     * Returns one entry of a CombinedStatus's results, and never throws. An invalid collector gives its first error.
     *
     * @param obj the hub object without its status
     */
    public ObjectNode run(ObjectNode obj, List<Row> rows, CelCostLimiter limiter) {
        List<String> columnNames = Stream.concat(
                        columns.stream().map(Column::name), aggregates.stream().map(Aggregate::name))
                .toList();
        CollectorTable table = new CollectorTable(name, columnNames);
        if (errors.isEmpty()) {
            new CollectorRun(this, obj, table, limiter).over(rows);
        } else {
            table.tableError(errors.get(0));
        }
        // Which rows a late run reaches differs from run to run, and each difference would be a write to the hub.
        return limiter.isTimedOut() ? CollectorTable.ofError(name, columnNames, TOO_SLOW) : table.toJson();
    }
}
