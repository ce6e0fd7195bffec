package dev.drover.dialect.kubestellar.cel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds the result table of one StatusCollector run, within a size limit, with the first error of each column. */
public final class CollectorTable {
    /** Short enough that the errors of all columns together always fit in a result. */
    private static final int MAX_ERROR_LENGTH = 300;

    /** The largest result of one collector, as JSON. */
    static final int MAX_RESULT_BYTES = 256 * 1024;

    private final String name;
    private final List<String> columnNames;
    private final List<ObjectNode> rows = new ArrayList<>();
    private final Map<String, ObjectNode> rowErrors = new LinkedHashMap<>();
    private final Map<String, ObjectNode> aggregationErrors = new LinkedHashMap<>();
    private final List<ObjectNode> tableErrors = new ArrayList<>();
    private long rowBytes;

    CollectorTable(String name, List<String> columnNames) {
        this.name = name;
        this.columnNames = columnNames;
    }

    /** A result that has only an error. */
    public static ObjectNode ofError(String name, List<String> columnNames, String error) {
        CollectorTable table = new CollectorTable(name, columnNames);
        table.tableError(error);
        return table.toJson();
    }

    static String shorten(String error) {
        return MessageText.oneLine(error, MAX_ERROR_LENGTH);
    }

    boolean hasRoom(int limit) {
        return rows.size() < limit && rowBytes <= MAX_RESULT_BYTES;
    }

    void add(List<ObjectNode> cells) {
        ObjectNode row = Json.object();
        row.putArray("columns").addAll(cells);
        rows.add(row);
        rowBytes += Json.itemSize(row);
    }

    void rowError(String edge, String column, String error) {
        rowErrors.computeIfAbsent(
                column, first -> error(column, error).set("wec", Json.object().put("clusterId", edge)));
    }

    void aggregationError(String column, String error) {
        aggregationErrors.computeIfAbsent(column, first -> error(column, error));
    }

    /** Adds an aggregation error that belongs to no single column. */
    void tableError(String error) {
        tableErrors.add(error("", error));
    }

    ObjectNode toJson() {
        ObjectNode result = Json.object().put("name", name);
        columnNames.forEach(result.putArray("columnNames")::add);
        append(result, "rowErrors", rowErrors.values());
        append(result, "aggregationErrors", aggregationErrors.values());
        append(result, "aggregationErrors", tableErrors);
        int kept = rows.size();
        if (rowBytes > roomIn(result)) {
            String cut = "rows are left out, since a result may take at most " + MAX_RESULT_BYTES + " bytes";
            append(result, "aggregationErrors", List.of(error("", cut)));
            long excess = rowBytes - roomIn(result);
            while (excess > 0 && kept > 0) {
                excess -= Json.itemSize(rows.get(--kept));
            }
        }
        append(result, "rows", rows.subList(0, kept));
        return result;
    }

    private static int roomIn(ObjectNode result) {
        return MAX_RESULT_BYTES - Json.itemSize(result) - "\"rows\":[]".length();
    }

    private static void append(ObjectNode result, String field, Collection<ObjectNode> entries) {
        if (!entries.isEmpty()) {
            result.withArrayProperty(field).addAll(entries);
        }
    }

    private static ObjectNode error(String column, String error) {
        return Json.object().put("columnName", column).put("error", shorten(error));
    }
}
