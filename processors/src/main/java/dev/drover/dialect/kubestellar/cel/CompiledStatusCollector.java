package dev.drover.dialect.kubestellar.cel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A compiled StatusCollector. It is immutable, and counts steps, so equal input gives an equal result within its time.
 */
public final class CompiledStatusCollector {
    static final int DEFAULT_LIMIT = 20;

    /** Each has at most one expression, and the filter is one more. */
    static final int MAX_COLUMNS = 32;

    /** For one expression on one row. {@link CelCostLimiter} says what a step is. */
    static final int MAX_STEPS = 200_000;

    /** For all expressions on all rows. */
    static final int MAX_RUN_STEPS = 3_000_000;

    /** For one run. The steps are used up well before, unless the machine is very slow. */
    static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    /** Of one result, as JSON. */
    static final int MAX_RESULT_BYTES = 256 * 1024;

    public record Row(String edge, CanonicalJson status, Optional<Instant> statusTime) {}

    private final String name;
    private final CollectorQuery query;

    private CompiledStatusCollector(String name, CollectorQuery query) {
        this.name = name;
        this.query = query;
    }

    /** Never throws. The first call loads the CEL library. */
    public static CompiledStatusCollector of(String name, JsonNode spec) {
        return new CompiledStatusCollector(name, CollectorReader.read(spec));
    }

    /** Each names its field. A collector with any counts as missing. */
    public List<String> errors() {
        return query.errors();
    }

    /**
     * One entry of a CombinedStatus's results. Never throws; with {@link #errors} it has only a name and the first.
     *
     * @param obj the hub object without its status
     */
    public ObjectNode run(ObjectNode obj, List<Row> rows, CelCostLimiter meter) {
        CollectorTable table = new CollectorTable(name, query.columnNames());
        if (errors().isEmpty()) {
            new CollectorRun(query, obj, table, meter).over(rows);
        } else {
            table.tableError(errors().get(0));
        }
        if (meter.isLate()) { // Which rows were reached differs from run to run, and each change would be a write.
            table = new CollectorTable(name, query.columnNames());
            table.tableError(CelCostLimiter.TOO_SLOW);
        }
        return table.toJson();
    }
}
