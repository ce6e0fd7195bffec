package dev.drover.itest.daemon;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.ChildProcess;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests Drover in a heap of 256 MB, on a hub with 300 MB of ConfigMaps and Secrets that no policy selects. */
@Tag("slow")
class UnselectedObjectsIT extends FleetTestBase {
    private static final Map<String, String> SMALL_HEAP = Map.of("JAVA_TOOL_OPTIONS", "-Xmx256m");
    private static final String DATA = "x".repeat(800_000);
    private static final String NOTE = "y".repeat(200_000);

    /** So many are read by a list, which also brings the large objects beside them. */
    private static final int SMALL_OBJECTS = 300;

    @Test
    void theyAreCreatedListedSelectedAndWithdrawnWithinTheHeap() {
        restartInSmallHeap();
        IntStream.range(0, 300).forEach(this::createLarge);
        for (int number = 0; number < SMALL_OBJECTS; number++) {
            ObjectRef small = settings.named("small-" + number);
            applyForThisTest(hub, small, "{metadata: {labels: {size: small}}, data: {colour: red}}");
        }
        letDroverCatchUp();
        assertThat(drover.isReady()).isTrue();

        restartInSmallHeap();
        propagate(policy, only(edge1), "{namespaces: [%s], selector: {matchLabels: {size: small}}}".formatted(ns));
        awaitTrue(policy, "Ready");
        assertThat(copiesOnEdge()).isEqualTo(SMALL_OBJECTS);
        assertField(edge1, settings.named("small-7"), "/data/colour", "red");

        ObjectRef large = settings.named("large-1");
        ObjectRef second = policy.named(ns + "-large");
        propagate(second, only(edge2), "{namespaces: [%s], names: [%s]}".formatted(ns, large.name()));
        awaitTrue(second, "Ready");
        assertThat(edge2.get(large).at("/data/text").asText()).isEqualTo(DATA);
        assertThat(edge2.get(large).at("/metadata/annotations/note").asText()).isEqualTo(NOTE);

        List<Object> plan = List.of("plan", "--kubeconfig", hub.kubeconfig(), "-o", "json");
        assertThat(ChildProcess.drover(plan, SMALL_HEAP).awaitExit().orFail()).doesNotContain(ns);

        hub.delete(policy);
        eventually(() -> assertThat(copiesOnEdge()).isZero());
        assertThat(drover.isReady()).isTrue();
    }

    private void restartInSmallHeap() {
        drover.kill();
        drover.launchWith(List.of("run", "--kubeconfig", hub.kubeconfig()), SMALL_HEAP);
        drover.awaitReady();
    }

    /** An object of 1 MB. A third of them are Secrets. */
    private void createLarge(int number) {
        ObjectRef ref = new ObjectRef("v1", number % 3 == 0 ? "Secret" : "ConfigMap", ns, "large-" + number);
        ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", ref.kind());
        object.putObject("metadata")
                .put("name", ref.name())
                .putObject("annotations")
                .put("note", NOTE);
        object.putObject("data").put("text", DATA);
        deleteLater(hub, ref);
        assertThat(hub.write("POST", ref.collection(), "application/json", object)
                        .isOk())
                .isTrue();
    }

    private long copiesOnEdge() {
        return edge1.listLike(settings).stream()
                .filter(copy -> copy.at("/metadata/name").asText().startsWith("small-"))
                .count();
    }
}
