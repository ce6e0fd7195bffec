package dev.drover.dialect.kubestellar.cel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Aggregate;
import dev.drover.dialect.kubestellar.cel.CompiledStatusCollector.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Validates and compiles the spec of one StatusCollector, and collects all its errors. Each instance is used once. */
final class CollectorReader {
    static final int DEFAULT_LIMIT = 20;

    /** Bounds the number of expressions: one for each column, and the filter. */
    static final int MAX_COLUMNS = 32;

    private static final int MAX_NAME_LENGTH = 253;

    private final List<String> errors = new ArrayList<>();
    private final Set<String> names = new HashSet<>();

    CompiledStatusCollector read(String name, JsonNode spec) {
        int size = Stream.of("select", "groupBy", "combinedFields")
                .mapToInt(list -> spec.path(list).size())
                .sum();
        if (size > MAX_COLUMNS) {
            addError(
                    "spec", "select, groupBy and combinedFields have " + size + " entries; the most is " + MAX_COLUMNS);
            return invalid(name);
        }
        boolean selects = !Json.isEmpty(spec.path("select"));
        if (selects != Json.isEmpty(spec.path("combinedFields"))) {
            addError("spec", "give either select or combinedFields" + (selects ? ", not both" : ""));
        }
        if (selects && !Json.isEmpty(spec.path("groupBy"))) {
            addError("spec.groupBy", "it goes with combinedFields, not with select");
        }
        Optional<CelExpression> filter =
                isAbsent(spec.path("filter")) ? Optional.empty() : expression("spec.filter", spec.path("filter"));
        List<Column> columns = entries(spec, selects ? "select" : "groupBy", this::column);
        List<Aggregate> aggregates = entries(spec, "combinedFields", this::aggregate);
        int limit = limit(spec.path("limit"));
        return errors.isEmpty()
                ? new CompiledStatusCollector(name, filter, columns, aggregates, limit, List.of())
                : invalid(name);
    }

    private CompiledStatusCollector invalid(String name) {
        return new CompiledStatusCollector(name, Optional.empty(), List.of(), List.of(), 0, List.copyOf(errors));
    }

    private <T> List<T> entries(JsonNode spec, String list, BiFunction<String, JsonNode, Optional<T>> reader) {
        JsonNode entries = spec.path(list);
        if (!entries.isArray() && !Json.isEmpty(entries)) {
            addError("spec." + list, "it must be a list");
            return List.of();
        }
        List<T> read = new ArrayList<>();
        for (int index = 0; index < entries.size(); index++) {
            reader.apply("spec." + list + "[" + index + "]", entries.path(index))
                    .ifPresent(read::add);
        }
        return List.copyOf(read);
    }

    private Optional<Column> column(String field, JsonNode entry) {
        String name = name(field + ".name", entry.path("name"));
        return expression(field + ".def", entry.path("def")).map(def -> new Column(name, def));
    }

    private Optional<Aggregate> aggregate(String field, JsonNode entry) {
        String name = name(field + ".name", entry.path("name"));
        Optional<FieldAccumulator.Type> type = Stream.of(FieldAccumulator.Type.values())
                .filter(known -> known.name().equals(entry.path("type").textValue()))
                .findFirst();
        if (type.isEmpty()) {
            addError(field + ".type", "it must be COUNT, SUM, AVG, MIN or MAX");
            return Optional.empty();
        }
        if (type.get() != FieldAccumulator.Type.COUNT) {
            return Optional.of(new Aggregate(name, type.get(), expression(field + ".subject", entry.path("subject"))));
        }
        if (!isAbsent(entry.path("subject"))) {
            addError(field + ".subject", "COUNT takes none");
        }
        return Optional.of(new Aggregate(name, FieldAccumulator.Type.COUNT, Optional.empty()));
    }

    /** A name must be unique and not empty: errors are reported by column name, and the empty one means the filter. */
    private String name(String field, JsonNode name) {
        if (!name.isTextual() || isAbsent(name) || name.asText().length() > MAX_NAME_LENGTH) {
            addError(field, "it must be a string of 1 to " + MAX_NAME_LENGTH + " characters");
        } else if (!names.add(name.asText())) {
            addError(field, "another column has this name");
        }
        return name.asText();
    }

    private Optional<CelExpression> expression(String field, JsonNode source) {
        if (!source.isTextual() || isAbsent(source)) {
            addError(field, "it must be a CEL expression, as a string");
            return Optional.empty();
        }
        try {
            return Optional.of(CelExpression.compile(source.asText()));
        } catch (DroverException e) {
            addError(field, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Upstream's Go type writes 0 for a limit that was not set. */
    private int limit(JsonNode limit) {
        if (!isAbsent(limit) && (!limit.canConvertToExactIntegral() || limit.asDouble() < 0)) {
            addError("spec.limit", "it must be a whole number, and not negative");
        }
        return limit.asDouble() == 0 ? DEFAULT_LIMIT : (int) limit.asDouble();
    }

    private static boolean isAbsent(JsonNode value) {
        return value.isMissingNode() || value.isNull() || "".equals(value.textValue());
    }

    private void addError(String field, String cause) {
        errors.add(CollectorTable.shorten(field + ": " + cause));
    }
}
