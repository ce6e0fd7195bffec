package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A compiled StatusCollector. It is immutable, and counts steps, so equal input gives an equal result within its time.
 */
final class Collector {
    static final int DEFAULT_LIMIT = 20;

    /** Each has at most one expression, and the filter is one more. */
    static final int MAX_COLUMNS = 32;

    /** For one expression on one row. {@link CelMeter} says what a step is. */
    static final int MAX_STEPS = 200_000;

    /** For all expressions on all rows. */
    static final int MAX_RUN_STEPS = 3_000_000;

    /** For one run. The steps are used up well before, unless the machine is very slow. */
    static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    /** Of one result, as JSON. */
    static final int MAX_RESULT_BYTES = 256 * 1024;

    record Row(String edge, Document status, Optional<Instant> statusTime) {}

    private final String name;
    private final CollectorQuery query;

    private Collector(String name, CollectorQuery query) {
        this.name = name;
        this.query = query;
    }

    /** Never throws. The first call loads the CEL library. */
    static Collector of(String name, JsonNode spec) {
        return new Collector(name, CollectorReader.read(spec));
    }

    /** Each names its field. A collector with any counts as missing. */
    List<String> errors() {
        return query.errors();
    }

    /**
     * One entry of a CombinedStatus's results. Never throws; with {@link #errors} it has only a name and the first.
     *
     * @param obj the hub object without its status
     */
    ObjectNode run(ObjectNode obj, List<Row> rows, CelMeter meter) {
        CollectorTable table = new CollectorTable(name, query.columnNames());
        if (errors().isEmpty()) {
            new CollectorRun(query, obj, table, meter).over(rows);
        } else {
            table.tableError(errors().get(0));
        }
        if (meter.isLate()) { // Which rows were reached differs from run to run, and each change would be a write.
            table = new CollectorTable(name, query.columnNames());
            table.tableError(CelMeter.TOO_SLOW);
        }
        return table.toJson();
    }
}
