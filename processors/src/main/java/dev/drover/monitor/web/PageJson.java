package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.EdgeListing;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.monitor.rules.Since;
import dev.drover.monitor.rules.SuggestedCommands;
import dev.drover.spi.EdgeListCodec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Encodes the fleet snapshot as JSON for the page's scripts. {@code feed.js} has the types. */
final class PageJson {
    private static final int NOT_CHOSEN = -1;

    /** Writes a record's components under their own names, which {@code feed.js} therefore depends on. */
    private static final ObjectMapper RECORDS = new ObjectMapper();

    private PageJson() {}

    static JsonNode tree(Object value) {
        return RECORDS.valueToTree(value);
    }

    /** Most cells are alike, so each distinct one is written once, in {@code tallies}, and the others point to it.
     * The edge whose panel is {@code open} is written again, whatever the filter, with its ready cells' times. */
    static ObjectNode fleet(PageState pageState, FleetSnapshot snapshot, EdgeListing.EdgeFilter filter, String open) {
        ObjectNode fleet =
                Json.object().put("standing", pageState.phase().name()).put("detail", pageState.detail());
        Map<String, Long> namesakes = snapshot.policies().stream()
                .filter(column -> !column.key().isNamespaced())
                .collect(Collectors.groupingBy(column -> column.key().name(), Collectors.counting()));
        ArrayNode policies = fleet.putArray("policies");
        for (FleetSnapshot.Column column : snapshot.policies()) {
            policies.add(policy(column, namesakes.getOrDefault(column.key().name(), 0L) > 1));
        }

        List<FleetSnapshot.Row> rows = snapshot.edges();
        if (rows.size() > EdgeListCodec.MOST_NAMED) {
            EdgeListing listing =
                    EdgeListing.of(snapshot, Json.list(policies, each -> Json.text(each, "name")), filter);
            fleet.set("listing", listing(listing, snapshot));
            rows = listing.rows();
        }

        Map<Map<String, Integer>, Integer> distinct = new LinkedHashMap<>();
        ArrayNode edges = fleet.putArray("edges");
        rows.forEach(row -> edges.add(edge(row, snapshot.policies(), Map.of(), distinct)));
        for (FleetSnapshot.Row row : snapshot.edges()) {
            if (row.name().equals(open) && pageState.queries().isPresent()) {
                Map<ObjectKey, Since> readySince = pageState.queries().get().readySince(open);
                fleet.set("open", edge(row, snapshot.policies(), readySince, distinct));
            }
        }
        ArrayNode tallies = fleet.putArray("tallies");
        distinct.keySet().forEach(cell -> cell.forEach(tallies.addObject()::put));
        return fleet;
    }

    /** What the page cannot add up by itself, since it has only some of the edges. */
    private static ObjectNode listing(EdgeListing listing, FleetSnapshot snapshot) {
        ObjectNode json = Json.object()
                .put("edges", snapshot.edges().size())
                .put("matching", listing.matching())
                .put("offset", listing.offset());
        listing.states().forEach(json.putObject("states")::put);

        Map<String, Long> copies = new HashMap<>();
        snapshot.policies().stream()
                .flatMap(column -> column.cells().values().stream())
                .forEach(cell -> cell.forEach((state, count) -> copies.merge(state, (long) count, Long::sum)));
        copies.forEach(json.putObject("copies")::put);
        return json;
    }

    private static ObjectNode edge(
            FleetSnapshot.Row row,
            List<FleetSnapshot.Column> columns,
            Map<ObjectKey, Since> readySince,
            Map<Map<String, Integer>, Integer> distinct) {
        ObjectNode edge = Json.object()
                .put("name", row.name())
                .put("version", row.version())
                .put("leftovers", row.leftovers());
        row.labels().forEach(edge.putObject("labels")::put);
        edge.set("since", tree(row.since()));

        ArrayNode notes = edge.putArray("notes");
        for (FleetSnapshot.Flag flag : row.flags()) {
            ObjectNode note = notes.addObject().put("word", flag.word()).put("message", flag.message());
            SuggestedCommands.forFlag(row.name(), flag.word()).forEach(note.putArray("commands")::add);
        }

        ArrayNode cells = edge.putArray("cells");
        ObjectNode times = edge.putObject("cellsSince");
        for (FleetSnapshot.Column column : columns) {
            Since since = column.since().cells().getOrDefault(row.name(), readySince.get(column.key()));
            if (since != null) {
                times.set(String.valueOf(cells.size()), tree(since));
            }
            Map<String, Integer> cell = column.cells().get(row.name());
            cells.add(cell == null ? NOT_CHOSEN : distinct.computeIfAbsent(cell, same -> distinct.size()));
        }
        return edge;
    }

    /** A column has little room, so its heading has the kind only for a namesake. A team's has its namespace. */
    private static ObjectNode policy(FleetSnapshot.Column column, boolean hasNamesake) {
        ObjectKey key = column.key();
        ObjectNode policy = Json.object()
                .put("id", key.id())
                .put("kind", key.kind().name())
                .put("name", hasNamesake || key.isNamespaced() ? column.title() : key.name())
                .put("isSuspended", column.isSuspended());
        policy.set("conditions", RECORDS.valueToTree(column.conditions()));
        column.since().suspended().ifPresent(since -> policy.set("suspendedSince", tree(since)));
        column.rollout().map(PageJson::rollout).ifPresent(rollout -> {
            column.since().rollout().ifPresent(since -> rollout.set("since", tree(since)));
            SuggestedCommands.forRollout(key).forEach(rollout.putArray("commands")::add);
            policy.set("rollout", rollout);
        });
        return policy;
    }

    private static ObjectNode rollout(RolloutReport report) {
        ObjectNode rollout = Json.object().put("revision", report.revision());
        rollout.set("waves", RECORDS.valueToTree(report.waves()));
        rollout.put("failedCount", report.failed().size());
        report.failed().stream().limit(EdgeListCodec.MOST_NAMED).forEach(rollout.putArray("failed")::add);
        report.undo().ifPresent(undo -> rollout.set("undo", RECORDS.valueToTree(undo)));
        report.waiting().ifPresent(wait -> {
            ObjectNode waiting = rollout.putObject("waiting")
                    .put("reason", wait.reason().text())
                    .put("wave", wait.wave())
                    .put("message", wait.message());
            wait.until().ifPresent(time -> waiting.put("until", time.toEpochMilli()));
        });
        return rollout;
    }
}
