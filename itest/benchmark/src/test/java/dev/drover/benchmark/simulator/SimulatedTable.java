package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import java.util.List;

/** Builds the Table with which an API server answers {@code kubectl get}. Every kind gets a Deployment's columns. */
public final class SimulatedTable {
    private static final List<String> COLUMNS =
            List.of("Name", "Ready", "Up-to-date", "Available", "Age", "Containers", "Images", "Selector");
    private static final int NARROW_COLUMNS = 5;

    /** About as long as a real server's description of a column. */
    private static final String DESCRIPTION = "x".repeat(200);

    private SimulatedTable() {}

    public static boolean isWanted(String accept) {
        return accept.contains("as=Table");
    }

    public static byte[] of(JsonNode metadata, List<String> names) {
        ObjectNode table = JsonBytes.object().put("kind", "Table").set("metadata", metadata);
        ArrayNode columns = table.putArray("columnDefinitions");
        COLUMNS.forEach(name -> columns.addObject()
                .put("name", name)
                .put("description", DESCRIPTION)
                .put("priority", columns.size() > NARROW_COLUMNS ? 1 : 0));
        ArrayNode rows = table.putArray("rows");
        names.forEach(name -> rows.addObject()
                .putArray("cells")
                .add(name)
                .add("1/1")
                .add(1)
                .add(1)
                .add("3h")
                .add("web")
                .add("web:1")
                .add("app=" + name));
        return JsonBytes.bytes(table);
    }
}
