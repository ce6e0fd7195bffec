package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Json;
import dev.drover.model.Marks;
import dev.drover.status.Conditions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of kcp's kinds share. Each edge has a SyncTarget, and a Location of its own. */
abstract class KcpRoutes extends DialectRoutes {
    static final String TARGET = "SyncTarget.workload.kcp.io//";
    static final String LOCATION = "Location.scheduling.kcp.io//";
    static final String PLACEMENT = "Placement.scheduling.kcp.io//";
    static final String STATE = "state.workload.kcp.io/";

    @BeforeEach
    void offerBothEdges() {
        for (String edge : List.of("a", "b")) {
            target(edge, "{}", "{}");
            hub.put(
                    LOCATION + edge,
                    "{metadata: {labels: {name: %s}}, spec: {instanceSelector: {matchLabels: {name: %<s}}}}"
                            .formatted(edge));
        }
    }

    void target(String edge, String annotations, String spec) {
        hub.edit(
                TARGET + edge,
                "{metadata: {labels: {name: %s}, annotations: %s}, spec: %s}".formatted(edge, annotations, spec));
    }

    /** Sends every Namespace to the Location of this name, by a Placement of the same. */
    void place(String location) {
        hub.edit(PLACEMENT + location, "spec: {locationSelectors: [{matchLabels: {name: %s}}]}".formatted(location));
    }

    String keyOf(String edge) {
        String label = "internal.workload.kcp.io/key";
        eventually(() -> assertThat(Marks.label(hub.get(TARGET + edge), label)).isNotEmpty());
        return Marks.label(hub.get(TARGET + edge), label);
    }

    void expectStates(String id, String... targets) {
        List<String> wanted =
                Stream.of(targets).map(edge -> STATE + keyOf(edge) + "=Sync").toList();
        eventually(() -> assertThat(
                        Json.stringMap(hub.get(id).at("/metadata/labels")).entrySet())
                .map(Object::toString)
                .filteredOn(label -> label.startsWith(STATE))
                .containsExactlyInAnyOrderElementsOf(wanted));
    }

    void expectMessage(String id, String type, String... parts) {
        eventually(() -> assertThat(
                        Conditions.find(hub.status(id), type).path("message").asText())
                .contains(parts));
    }
}
