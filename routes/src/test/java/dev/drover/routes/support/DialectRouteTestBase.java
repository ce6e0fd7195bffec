package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the hub's routes in memory, with every dialect installed. */
public abstract class DialectRouteTestBase extends RouteTestBase {
    public static final String WEB = "Deployment.apps/shop/web";

    @Override
    protected DialectSet dialects() {
        List<Dialect> all = new ArrayList<>(DialectSet.builtIn().all());
        all.addAll(DialectSet.optional());
        return new DialectSet(all);
    }

    public void expectOn(String id, String... holders) {
        eventually(() -> assertThat(
                        Stream.of("a", "b").filter(edge -> !edges.get(edge, id).isMissingNode()))
                .containsExactly(holders));
    }

    /** Waits until the part of a hub object at a pointer equals some YAML. */
    public void expect(String id, String pointer, String yaml) {
        eventually(() -> assertThat(hub.get(id).at(pointer))
                .isEqualTo(MemoryHub.yaml("value: " + yaml).path("value")));
    }

    public void expectNo(String id, String pointer) {
        eventually(() -> assertThat(Json.isEmpty(hub.get(id).at(pointer)))
                .as("%s", hub.get(id))
                .isTrue());
    }

    public void expectCondition(String id, String type, String status, String reason) {
        eventually(() -> assertThat(Json.stringMap(Conditions.find(hub.status(id), type)))
                .containsEntry("status", status)
                .containsEntry("reason", reason));
    }

    /** Writes the status of the Deployment's copy, as the edge's controller would. */
    public void report(String edge, int ready) {
        report(edge, WEB, ready);
    }

    public void report(String edge, String id, int ready) {
        eventually(() -> assertThat(edges.get(edge, id).isMissingNode()).isFalse());
        String status = "{observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: %d,"
                + " availableReplicas: %<d, conditions: [{type: Available, status: 'True'}]}";
        edges.edit(edge, id, copy -> copy.set("status", MemoryHub.yaml(status.formatted(ready))));
    }
}
