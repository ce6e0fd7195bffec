package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Dialect;
import dev.drover.model.Dialects;
import dev.drover.model.Json;
import dev.drover.status.Conditions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The routes, with every dialect installed. */
abstract class DialectRoutes extends RouteTestBase {
    static final String WEB = "Deployment.apps/shop/web";

    @Override
    Dialects dialects() {
        List<Dialect> all = new ArrayList<>(Dialects.builtIn().all());
        all.addAll(Dialects.optional());
        return new Dialects(all);
    }

    void expectOn(String id, String... holders) {
        eventually(() -> assertThat(
                        Stream.of("a", "b").filter(edge -> !edges.get(edge, id).isMissingNode()))
                .containsExactly(holders));
    }

    /** Waits until the part of a hub object at a pointer equals some YAML. */
    void expect(String id, String pointer, String yaml) {
        eventually(() -> assertThat(hub.get(id).at(pointer))
                .isEqualTo(MemoryHub.yaml("value: " + yaml).path("value")));
    }

    void expectNo(String id, String pointer) {
        eventually(() -> assertThat(Json.isHollow(hub.get(id).at(pointer)))
                .as("%s", hub.get(id))
                .isTrue());
    }

    void expectCondition(String id, String type, String status, String reason) {
        eventually(() -> assertThat(Json.stringMap(Conditions.find(hub.status(id), type)))
                .containsEntry("status", status)
                .containsEntry("reason", reason));
    }

    /** As the controller of the Deployment's copy would. */
    void report(String edge, int ready) {
        report(edge, WEB, ready);
    }

    void report(String edge, String id, int ready) {
        eventually(() -> assertThat(edges.get(edge, id).isMissingNode()).isFalse());
        String status = "{observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: %d,"
                + " availableReplicas: %<d, conditions: [{type: Available, status: 'True'}]}";
        edges.edit(edge, id, copy -> copy.set("status", MemoryHub.yaml(status.formatted(ready))));
    }
}
