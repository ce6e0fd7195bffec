package dev.drover.cli.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.output.EdgeGroupText;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Prints the tables that API servers make for kubectl, with a column for the edge. Rows are printed in batches, and a
 * column only ever widens. Where an edge has other columns, as another version of a CRD may, a new header comes first.
 */
public final class TableFormat implements ObjectPrinter.Format {
    private static final int MAX_HELD_ROWS = 2000;

    /** What the flags ask of a table. With several kinds, each name starts with its kind, as in kubectl. */
    public record Options(boolean isWide, boolean showsNamespace, boolean showsKind) {}

    private final PrintWriter out;
    private final Options options;
    private final Map<List<String>, List<List<String>>> heldByHeader = new LinkedHashMap<>();
    private int heldRows;
    private List<String> lastHeader = List.of();
    private int[] widths = new int[0];

    public TableFormat(PrintWriter out, Options options) {
        this.out = out;
        this.options = options;
    }

    @Override
    public int add(String edge, ApiResource resource, ObjectNode page) {
        JsonNode table = page.has("columnDefinitions") ? page : tableOf(page);
        List<JsonNode> columns = table.path("columnDefinitions").valueStream().toList();
        int[] shown = IntStream.range(0, columns.size())
                .filter(at ->
                        options.isWide() || columns.get(at).path("priority").asInt() == 0)
                .toArray();
        boolean hasNamespace = options.showsNamespace() && resource.isNamespaced();
        List<String> header = new ArrayList<>(hasNamespace ? List.of("EDGE", "NAMESPACE") : List.of("EDGE"));
        IntStream.of(shown)
                .forEach(at -> header.add(
                        Terminal.clean(Json.text(columns.get(at), "name")).toUpperCase(Locale.ROOT)));
        String kind = resource.kind().toString().toLowerCase(Locale.ROOT) + "/";
        for (JsonNode row : table.path("rows")) {
            List<String> cells = new ArrayList<>(List.of(edge));
            if (hasNamespace) {
                cells.add(cell(row.at("/object/metadata/namespace")));
            }
            for (int at : shown) {
                boolean isName = Json.text(columns.get(at), "format").equals("name");
                cells.add((isName && options.showsKind() ? kind : "")
                        + cell(row.path("cells").path(at)));
            }
            heldByHeader.computeIfAbsent(header, same -> new ArrayList<>()).add(cells);
            heldRows++;
        }
        if (heldRows > MAX_HELD_ROWS) {
            flush();
        }
        return table.path("rows").size();
    }

    /** An aggregated API need not make tables, and sends its list or its object instead. */
    private static JsonNode tableOf(ObjectNode page) {
        ObjectNode table = Json.object();
        ArrayNode columns = table.putArray("columnDefinitions");
        columns.addObject().put("name", "Name").put("format", "name");
        columns.addObject().put("name", "Created At");
        ArrayNode rows = table.putArray("rows");
        for (JsonNode object : DocumentFormat.objectsIn(page)) {
            ObjectNode row = rows.addObject().set("object", object);
            row.putArray("cells").add(object.at("/metadata/name")).add(object.at("/metadata/creationTimestamp"));
        }
        return table;
    }

    private static String cell(JsonNode value) {
        return value.isNull() || value.isMissingNode()
                ? "<none>"
                : Terminal.clean(value.isValueNode() ? value.asText() : value.toString());
    }

    @Override
    public void flush() {
        Optional.ofNullable(heldByHeader.remove(lastHeader)).ifPresent(rows -> print(lastHeader, rows));
        heldByHeader.forEach(this::print);
        heldByHeader.clear();
        heldRows = 0;
    }

    private void print(List<String> header, List<List<String>> rows) {
        rows.sort(Comparator.comparing(row -> row.get(0), EdgeGroupText.ORDER));
        if (!header.equals(lastHeader)) {
            out.print(lastHeader.isEmpty() ? "" : "\n");
            rows.add(0, header);
            lastHeader = header;
            widths = new int[header.size()];
        }
        Terminal.align(rows, widths).forEach(out::println);
    }
}
