package dev.drover.dialect.kubestellar.cel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Aggregate;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Column;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Runs a StatusCollector's filter, selection and aggregation over the edges of one object, once and on one thread. */
final class CollectorRun {
    private static final String FILTER = "";

    private record Scope(String edge, Map<String, Object> variables) {}

    private final CompiledStatusCollector collector;
    private final Object obj;
    private final CollectorTable table;
    private final CelCostLimiter limiter;
    private final NavigableMap<List<Object>, List<FieldAccumulator>> groups =
            new TreeMap<>((one, other) -> Arrays.compare(one.toArray(), other.toArray(), CelValues::compareScalars));

    CollectorRun(CompiledStatusCollector collector, ObjectNode obj, CollectorTable table, CelCostLimiter limiter) {
        this.limiter = limiter;
        this.collector = collector;
        this.obj = CelValues.fromJson(obj);
        this.table = table;
    }

    void over(List<Row> rows) {
        if (collector.columns().isEmpty()) {
            groups.put(List.of(), accumulators());
        }
        int done = 0;
        for (Row row : rows.stream().sorted(Comparator.comparing(Row::edge)).toList()) {
            process(row);
            if (limiter.isRunExhausted()) {
                table.tableError("the result covers only the first " + done + " of " + rows.size() + " edges: "
                        + CelCostLimiter.RUN_EXHAUSTED);
                break;
            }
            done++;
        }
        groups.forEach(this::addGroupRow);
    }

    private void process(Row row) {
        Scope scope;
        try {
            scope = scopeOf(row);
        } catch (DroverException e) {
            table.rowError(row.edge(), FILTER, "the status cannot be read: " + e.getMessage());
            return;
        }
        boolean passes = collector.filter().isEmpty()
                || evaluate(scope, FILTER, collector.filter().get(), CollectorRun::requireBoolean)
                        .equals(Optional.of(true));
        if (passes && !collector.aggregates().isEmpty()) {
            aggregate(scope);
        } else if (passes && table.hasRoom(collector.limit())) {
            select(scope);
        }
    }

    private Scope scopeOf(Row row) {
        Object time = row.statusTime().<Object>map(Instant::toString).orElse(CelValues.NULL);
        Object returned = Map.of("status", CelValues.fromJson(row.status().tree()));
        Object inventory = Map.of("name", row.edge());
        Object propagation = Map.of("lastReturnedUpdateTimestamp", time);
        Map<String, Object> variables =
                Map.of("obj", obj, "returned", returned, "inventory", inventory, "propagation", propagation);
        return new Scope(row.edge(), variables);
    }

    private void select(Scope scope) {
        List<ObjectNode> cells = new ArrayList<>();
        for (Column column : collector.columns()) {
            try {
                cells.add(CelValues.cell(column.def().evaluate(scope.variables(), limiter)));
            } catch (DroverException e) {
                cells.add(CelValues.cell(fail(scope, column.name(), e)));
            }
        }
        if (!limiter.isRunExhausted()) {
            table.add(cells);
        }
    }

    private void aggregate(Scope scope) {
        List<Object> key = new ArrayList<>();
        for (Column column : collector.columns()) {
            evaluate(scope, column.name(), column.def(), CollectorRun::requireScalar)
                    .ifPresent(key::add);
        }
        List<Object> subjects = new ArrayList<>();
        for (Aggregate aggregate : collector.aggregates()) {
            CelExpression subject = aggregate.subject().orElse(null);
            Optional<Object> value = subject == null
                    ? Optional.of(1L)
                    : evaluate(scope, aggregate.name(), subject, UnaryOperator.identity());
            value.ifPresent(subjects::add);
        }
        if (key.size() < collector.columns().size()
                || subjects.size() < collector.aggregates().size()) {
            return;
        }
        List<FieldAccumulator> accumulators = groups.computeIfAbsent(key, first -> accumulators());
        for (int index = 0; index < accumulators.size(); index++) {
            accumulators.get(index).add(scope.edge(), subjects.get(index));
        }
        // A group that sorts past the limit can never come back within it.
        if (groups.size() > collector.limit()) {
            groups.pollLastEntry();
        }
    }

    private void addGroupRow(List<Object> key, List<FieldAccumulator> accumulators) {
        if (!table.hasRoom(collector.limit())) {
            return;
        }
        List<ObjectNode> cells = new ArrayList<>();
        key.forEach(value -> cells.add(CelValues.cell(value)));
        for (int index = 0; index < accumulators.size(); index++) {
            String column = collector.aggregates().get(index).name();
            cells.add(CelValues.cell(accumulators.get(index).result()));
            accumulators.get(index).error().ifPresent(error -> table.aggregationError(column, error));
        }
        table.add(cells);
    }

    private List<FieldAccumulator> accumulators() {
        return collector.aggregates().stream()
                .map(each -> new FieldAccumulator(each.type()))
                .toList();
    }

    /** Empty if the expression fails, in which case the error is added to the table. */
    private Optional<Object> evaluate(
            Scope scope, String column, CelExpression expression, UnaryOperator<Object> check) {
        try {
            return Optional.of(check.apply(expression.evaluate(scope.variables(), limiter)));
        } catch (DroverException e) {
            fail(scope, column, e);
            return Optional.empty();
        }
    }

    private String fail(Scope scope, String column, DroverException failure) {
        String error = CollectorTable.shorten(String.valueOf(failure.getMessage()));
        table.rowError(scope.edge(), column, error);
        return error;
    }

    private static Object requireBoolean(Object value) {
        if (!(value instanceof Boolean) && !value.equals(CelValues.NULL)) {
            throw new DroverException("the filter must give a bool or null");
        }
        return value;
    }

    private static Object requireScalar(Object value) {
        if (value instanceof List<?> || value instanceof Map<?, ?>) {
            throw new DroverException("a groupBy value must be a scalar, not a list or a map");
        }
        return CelValues.plain(value);
    }
}
