package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.report.rules.Conditions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** The base of the kcp route tests. Each edge has a SyncTarget, and a Location of its own. */
public abstract class KcpRouteTestBase extends DialectRouteTestBase {
    public static final String TARGET = "SyncTarget.workload.kcp.io//";
    public static final String LOCATION = "Location.scheduling.kcp.io//";
    public static final String PLACEMENT = "Placement.scheduling.kcp.io//";
    public static final String STATE = "state.workload.kcp.io/";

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

    public void target(String edge, String annotations, String spec) {
        hub.edit(
                TARGET + edge,
                "{metadata: {labels: {name: %s}, annotations: %s}, spec: %s}".formatted(edge, annotations, spec));
    }

    /** Creates a Placement that sends every Namespace to the Location of the same name. */
    public void place(String location) {
        hub.edit(PLACEMENT + location, "spec: {locationSelectors: [{matchLabels: {name: %s}}]}".formatted(location));
    }

    public String keyOf(String edge) {
        String label = "internal.workload.kcp.io/key";
        eventually(
                () -> assertThat(Ownership.label(hub.get(TARGET + edge), label)).isNotEmpty());
        return Ownership.label(hub.get(TARGET + edge), label);
    }

    public void expectStates(String id, String... targets) {
        List<String> wanted =
                Stream.of(targets).map(edge -> STATE + keyOf(edge) + "=Sync").toList();
        eventually(() -> assertThat(
                        Json.stringMap(hub.get(id).at("/metadata/labels")).entrySet())
                .map(Object::toString)
                .filteredOn(label -> label.startsWith(STATE))
                .containsExactlyInAnyOrderElementsOf(wanted));
    }

    public void expectMessage(String id, String type, String... parts) {
        eventually(() -> assertThat(
                        Conditions.find(hub.status(id), type).path("message").asText())
                .contains(parts));
    }
}
