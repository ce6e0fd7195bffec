package dev.drover.dialect.kubestellar.cel;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a StatusCollector asks for.
 *
 * @param columns those of groupBy if there are aggregates, else those of select
 */
record CollectorQuery(
        Optional<CelExpression> filter,
        List<Column> columns,
        List<Aggregate> aggregates,
        int limit,
        List<String> errors) {

    record Column(String name, CelExpression def) {}

    record Aggregate(String name, FieldAccumulator.Type type, Optional<CelExpression> subject) {}

    static CollectorQuery invalid(List<String> errors) {
        return new CollectorQuery(Optional.empty(), List.of(), List.of(), 0, List.copyOf(errors));
    }

    List<String> columnNames() {
        return Stream.concat(
                        columns.stream().map(Column::name), aggregates.stream().map(Aggregate::name))
                .toList();
    }
}
