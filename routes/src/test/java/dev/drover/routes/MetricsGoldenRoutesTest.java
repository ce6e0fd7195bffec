package dev.drover.routes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.routes.support.RouteTestBase;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pins the names and labels of Drover's meters, on which users' dashboards and alerts depend. */
class MetricsGoldenRoutesTest extends RouteTestBase {
    private static final String EXTRA = "ConfigMap/shop/extra";
    private static final Pattern DOCUMENTED = Pattern.compile("(?m)^\\| `(drover_\\w+)` \\|([^|]*)\\|");

    /** The leader election and pull mode register these, and neither runs here. */
    private static final Set<String> REGISTERED_ELSEWHERE = Set.of("drover_leader", "drover_mailbox_writes_total");

    @Test
    void theSeriesAreThoseOfTheGoldenFileAndOfTheManual() throws IOException {
        hub.put(EXTRA, "data: {colour: green}");
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, EVERYWHERE);
        eventually(() ->
                assertThat(hub.status(POLICY).at("/copies/applied").asInt()).isEqualTo(6));

        // The first revision of this policy waits for a window that opens only in leap years.
        hub.put("Namespace//night", "{}");
        hub.put("ConfigMap/night/settings", "{}");
        hub.put("Propagation.drover.dev//night", """
                spec:
                  clusters: {selector: {matchLabels: {name: a}}}
                  objects: [{namespaces: [night]}]
                  rollout: {windows: [{start: "0 2 29 2 *", duration: 1m}]}""");
        eventually(() ->
                assertThat(meters.find("drover.rollout.waiting.until").gauges()).hasSize(1));

        hub.delete(EXTRA);
        eventually(() -> assertThat(edges.writes)
                .filteredOn(write -> write.startsWith("Delete"))
                .hasSize(2));

        hub.refusesWrites = true;
        edges.faults.put(
                "b",
                CompletableFuture.completedFuture(
                        new RequestOutcome.Refused(new Problem(ProblemReason.REJECTED, "no"), List.of())));
        hub.put(SETTINGS, "data: {colour: blue}");

        List<String> golden = Files.readAllLines(Path.of("src/test/resources/golden/metrics.txt"));
        eventually(() -> assertThat(series()).containsExactlyElementsOf(golden));
        assertThat(droverMeters()
                        .collect(toMap(
                                MetricsGoldenRoutesTest::name, MetricsGoldenRoutesTest::labelKeys, (one, same) -> one)))
                .isEqualTo(documentedLabelKeys());
    }

    /** A stale status write depends on timing, and the list of all queues has a test of its own. */
    private List<String> series() {
        return droverMeters()
                .map(id -> name(id)
                        + id.getTags().stream()
                                .map(tag -> tag.getKey() + "=" + tag.getValue().replace(context.getName(), "NAME"))
                                .collect(joining(",", "{", "}")))
                .filter(line -> !line.contains("=STALE") && !line.matches(".*queue=(?!(copies|status)}).*"))
                .sorted()
                .toList();
    }

    /** Without the gauges in which this registry keeps the buckets of a histogram. */
    private Stream<Meter.Id> droverMeters() {
        return meters.getMeters().stream()
                .map(Meter::getId)
                .filter(id -> id.getName().startsWith("drover.") && id.syntheticAssociation() == null);
    }

    /** The name under which Prometheus scrapes a meter. */
    private static String name(Meter.Id id) {
        return id.getName().replace('.', '_')
                + (id.getBaseUnit() == null ? "" : "_" + id.getBaseUnit())
                + (id.getType() == Meter.Type.COUNTER ? "_total" : "");
    }

    /** Camel adds the name of its context to some meters, and the manual leaves that label out. */
    private static String labelKeys(Meter.Id id) {
        return id.getTags().stream()
                .map(Tag::getKey)
                .filter(key -> !key.equals("camelContext"))
                .collect(joining(", "));
    }

    private static Map<String, String> documentedLabelKeys() throws IOException {
        return DOCUMENTED
                .matcher(Files.readString(Path.of("../docs/reference/metrics.md")))
                .results()
                .filter(row -> !REGISTERED_ELSEWHERE.contains(row.group(1)))
                .collect(toMap(
                        row -> row.group(1),
                        row -> row.group(2).replace("`", "").strip()));
    }
}
