package dev.drover.routes.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeEach;

/** Three edges, and a ConfigMap whose copies are not ready while its colour is {@code broken}. */
public abstract class RolloutRouteTestBase extends RouteTestBase {
    public static final String OTHER = "Propagation.drover.dev//other";

    @BeforeEach
    void joinAThirdEdge() {
        edges.connect("c");
        hub.put("EdgeCluster.drover.dev//c", "metadata: {labels: {name: c}}");
    }

    public void setReady(String edge, String id, boolean isReady) {
        String status = "conditions: [{type: Ready, status: '%s'}]".formatted(isReady ? "True" : "False");
        edges.edit(edge, id, copy -> copy.set("status", MemoryHub.yaml(status)));
    }

    public void paint(String colour) {
        hub.put(SETTINGS, "data: {colour: " + colour + "}");
    }

    public List<String> colours() {
        return Stream.of("a", "b", "c")
                .map(edge -> edges.get(edge, SETTINGS).at("/data/colour").asText())
                .toList();
    }

    public void expectColours(String... expected) {
        soon(() -> assertThat(colours()).containsExactly(expected));
    }

    /** As {@code eventually}, while the store's clock runs fast, so that a revision needs no 2 s of real quiet. */
    public void soon(ThrowingRunnable assertion) {
        eventually(() -> {
            skipped.addAndGet(Duration.ofMillis(100).toNanos());
            assertion.run();
        });
    }

    public void expectHeld(String policy, String edge, String cause) {
        soon(() -> assertThat(hub.status(policy).path("problems"))
                .anySatisfy(problem -> assertThat(problem.toString()).contains("\"" + edge + "\"", "Held", cause)));
    }
}
