package dev.drover.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Json;
import dev.drover.model.Lookout;
import dev.drover.model.ObjectKey;
import dev.drover.model.Outlook;
import dev.drover.model.ProblemSample;
import dev.drover.model.Survey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The JSON that the page's scripts read. {@code feed.js} has its types. */
final class PageJson {
    private static final int NOT_CHOSEN = -1;

    private PageJson() {}

    /** Most cells are alike, so each distinct one is written once, in {@code tallies}, and the others point to it. */
    static ObjectNode fleet(Outlook outlook) {
        Survey survey = outlook.lookout().map(Lookout::survey).orElse(Survey.EMPTY);
        ObjectNode fleet =
                Json.object().put("standing", outlook.standing().name()).put("detail", outlook.detail());
        Map<String, Long> namesakes = survey.policies().stream()
                .collect(Collectors.groupingBy(column -> column.key().name(), Collectors.counting()));
        ArrayNode policies = fleet.putArray("policies");
        survey.policies()
                .forEach(column -> policies.add(
                        policy(column, namesakes.getOrDefault(column.key().name(), 0L) > 1)));
        Map<Map<String, Integer>, Integer> distinct = new LinkedHashMap<>();
        ArrayNode edges = fleet.putArray("edges");
        for (Survey.Row row : survey.edges()) {
            ObjectNode edge = edge(row);
            ArrayNode cells = edge.putArray("cells");
            for (Survey.Column column : survey.policies()) {
                Map<String, Integer> cell = column.cells().get(row.name());
                cells.add(cell == null ? NOT_CHOSEN : distinct.computeIfAbsent(cell, same -> distinct.size()));
            }
            edges.add(edge);
        }
        ArrayNode tallies = fleet.putArray("tallies");
        distinct.keySet().forEach(cell -> cell.forEach(tallies.addObject()::put));
        return fleet;
    }

    static ObjectNode problems(ProblemSample sample) {
        ObjectNode answer = Json.object().put("total", sample.total());
        ArrayNode problems = answer.putArray("problems");
        sample.first()
                .forEach(finding -> problems.addObject()
                        .put("edge", finding.edge())
                        .put("object", finding.object())
                        .put("reason", finding.problem().reason().word())
                        .put("message", finding.problem().message()));
        return answer;
    }

    private static ObjectNode edge(Survey.Row row) {
        ObjectNode edge = Json.object()
                .put("name", row.name())
                .put("version", row.version())
                .put("leftovers", row.leftovers());
        row.labels().forEach(edge.putObject("labels")::put);
        ArrayNode notes = edge.putArray("notes");
        row.notes().forEach(note -> notes.addObject().put("word", note.word()).put("message", note.message()));
        return edge;
    }

    /** A column has little room, so its heading has the kind only where the name would not do. */
    private static ObjectNode policy(Survey.Column column, boolean hasNamesake) {
        ObjectKey key = column.key();
        ObjectNode policy = Json.object()
                .put("id", key.id())
                .put("kind", key.kind().name())
                .put("name", hasNamesake ? column.title() : key.name())
                .put("isSuspended", column.isSuspended());
        ArrayNode conditions = policy.putArray("conditions");
        column.conditions()
                .forEach(condition -> conditions
                        .addObject()
                        .put("type", condition.type())
                        .put("isTrue", condition.isTrue())
                        .put("reason", condition.reason())
                        .put("message", condition.message()));
        column.rollout()
                .ifPresent(rollout -> rollout.waitingFor()
                        .forEach(policy.putObject("rollout")
                                .put("wave", rollout.wave())
                                .put("waves", rollout.waves())
                                .put("updated", rollout.updated())
                                .put("edges", rollout.edges())
                                .put("isUnderWay", rollout.isUnderWay())
                                .putArray("waitingFor")::add));
        return policy;
    }
}
