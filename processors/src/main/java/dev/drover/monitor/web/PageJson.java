package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.EdgeListing;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.rules.RolloutReport;
import dev.drover.spi.EdgeListCodec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Encodes the fleet snapshot and problem lists as JSON for the page's scripts. {@code feed.js} has the types. */
final class PageJson {
    private static final int NOT_CHOSEN = -1;

    /** Writes a record's components under their own names, which {@code feed.js} therefore depends on. */
    private static final ObjectMapper RECORDS = new ObjectMapper();

    private PageJson() {}

    /** Most cells are alike, so each distinct one is written once, in {@code tallies}, and the others point to it. */
    static ObjectNode fleet(PageState pageState, FleetSnapshot snapshot, EdgeListing.EdgeFilter filter) {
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
        for (FleetSnapshot.Row row : rows) {
            ObjectNode edge = edge(row);
            ArrayNode cells = edge.putArray("cells");
            for (FleetSnapshot.Column column : snapshot.policies()) {
                Map<String, Integer> cell = column.cells().get(row.name());
                cells.add(cell == null ? NOT_CHOSEN : distinct.computeIfAbsent(cell, same -> distinct.size()));
            }
            edges.add(edge);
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

    static ObjectNode problems(ProblemSample sample) {
        ObjectNode answer = Json.object().put("total", sample.total());
        ArrayNode problems = answer.putArray("problems");
        sample.first()
                .forEach(entry -> problems.addObject()
                        .put("edge", entry.edge())
                        .put("object", entry.object())
                        .put("reason", entry.problem().reason().text())
                        .put("message", entry.problem().message()));
        return answer;
    }

    private static ObjectNode edge(FleetSnapshot.Row row) {
        ObjectNode edge = Json.object()
                .put("name", row.name())
                .put("version", row.version())
                .put("leftovers", row.leftovers());
        row.labels().forEach(edge.putObject("labels")::put);
        return edge.set("notes", RECORDS.valueToTree(row.flags()));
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
        column.rollout().ifPresent(rollout -> policy.set("rollout", rollout(rollout)));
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
