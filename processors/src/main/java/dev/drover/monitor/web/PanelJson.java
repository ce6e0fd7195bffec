package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.TimelineEvent;
import java.util.function.Function;

/** Encodes the lists in the fleet page's panel as JSON. {@code feed.js} has the types. */
final class PanelJson {
    private PanelJson() {}

    static <T> ObjectNode page(ListPage<T> page, Function<T, ObjectNode> encode) {
        ObjectNode json = Json.object().put("offset", page.offset()).put("total", page.total());
        ArrayNode items = json.putArray("items");
        page.items().forEach(item -> items.add(encode.apply(item)));
        return json;
    }

    /** {@code counted} includes the problems that are too many to list. */
    static ObjectNode problems(ProblemSample sample, int offset, FleetQueries queries) {
        return page(ListPage.of(sample.first(), offset), entry -> {
                    FleetQueries.ProblemContext context = queries.contextOf(entry);
                    ObjectNode problem = Json.object()
                            .put("edge", entry.edge())
                            .put("object", entry.object())
                            .put("reason", entry.problem().reason().text())
                            .put("message", entry.problem().message());
                    context.commands().forEach(problem.putArray("commands")::add);
                    context.since().ifPresent(since -> problem.set("since", PageJson.tree(since)));
                    return problem;
                })
                .put("counted", sample.total());
    }

    static ObjectNode copy(ListedCopy copy) {
        ObjectNode json = Json.object()
                .put("edge", copy.copy().edge())
                .put("object", copy.copy().object().toString())
                .put("id", copy.source().id())
                .put("state", copy.state())
                .put("revision", copy.revision())
                .put("generation", copy.generation());
        copy.since().ifPresent(since -> json.set("since", PageJson.tree(since)));
        return json.set("images", PageJson.tree(copy.images()));
    }

    static ObjectNode found(FoundObject found) {
        ObjectNode json = Json.object()
                .put("id", found.object().id())
                .put("object", found.object().toString())
                .put("imageCount", found.imageCount());
        found.states().forEach(json.putObject("states")::put);
        return json.set("images", PageJson.tree(found.images()));
    }

    static ObjectNode event(TimelineEvent event) {
        ObjectNode json = Json.object()
                .put("type", event.topic().type().name())
                .put("detail", event.topic().detail())
                .put("last", event.last())
                .put("message", event.message());
        ArrayNode policies = json.putArray("policies");
        event.topic().policies().forEach(policy -> policies.add(policy.id()));
        json.set("first", PageJson.tree(event.first()));
        json.set("objects", PageJson.tree(event.objects()));
        return json.set("edges", PageJson.tree(event.edges()));
    }
}
