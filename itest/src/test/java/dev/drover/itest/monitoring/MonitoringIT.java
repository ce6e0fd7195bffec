package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.ProblemReason;
import dev.drover.hub.StatusWriter;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.monitor.rules.NamedEdges;
import dev.drover.spi.RolloutWait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the queries of the dashboard and the alerts on what a real Prometheus scrapes from Drover. */
@Tag("slow")
class MonitoringIT extends FleetTestBase {
    private static final Set<String> RARE = Stream.of(
                    Stream.of(RolloutWait.Reason.values()).map(reason -> "reason=" + reason.text()),
                    Stream.of(ProblemReason.values()).map(reason -> "reason=" + reason.text()),
                    Stream.of(StatusWriter.Outcome.values()).map(verdict -> "outcome=" + verdict),
                    Stream.of("edge=" + NamedEdges.OTHERS))
            .flatMap(pairs -> pairs)
            .collect(toSet());

    @Test
    @PushOnly("an agent counts its own requests")
    void everyPanelShowsDataAndNoQueryNamesWhatDroverDoesNotExport(@TempDir Path folder) throws IOException {
        try (PrometheusServer prometheus = new PrometheusServer(drover.address(), folder)) {
            giveEveryPanelSomethingToShow();

            for (PromQuery query : dashboard()) {
                eventually(() -> assertThat(prometheus.evaluate(query.expression()))
                        .as("%s", query)
                        .isNotEmpty());
                // A query with a fallback has a result before each of its series has been scraped.
                eventually(() -> assertThat(query.unknownNames(prometheus, RARE))
                        .as("%s", query)
                        .isEmpty());
            }
            for (PromQuery query : alerts()) {
                prometheus.evaluate(query.expression());
                assertThat(query.unknownNames(prometheus, RARE)).as("%s", query).isEmpty();
            }

            PromQuery wrong = new PromQuery(
                    "sum by (kind) (drover_copies{state=\"Lost\", zone!=\"a\"}) or (rate(drover_sheep[5m]))",
                    "{{edge}}");
            assertThat(wrong.unknownNames(prometheus, RARE))
                    .containsExactlyInAnyOrder("kind", "Lost", "zone", "drover_sheep", "edge");
        }
    }

    /** A delivery, an edit, a conflict, a rollout that waits for a window, and an edge that is never Ready. */
    private void giveEveryPanelSomethingToShow() {
        ObjectRef taken = settings.named("taken");
        applyForThisTest(hub, ObjectRef.ofEdge(ns), "spec: {push: {secretName: missing}}");
        applyForThisTest(edge1, namespace, Manifests.EMPTY);
        edge1.apply(taken, BLUE);
        hub.apply(taken, RED);
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitOn(settings, edge1);
        hub.apply(settings, BLUE);
        awaitProblem(edge1, taken, "Conflict");

        applyForThisTest(hub, settings.named("nightly"), RED);
        applyForThisTest(hub, policy.named(ns + "-nightly"), """
                spec:
                  clusters: %s
                  objects: [{namespaces: [%s], kinds: [ConfigMap], names: [nightly]}]
                  rollout: {windows: [{start: "0 2 29 2 *", duration: 1m}]}""".formatted(only(edge2), ns));
    }

    /** Returns the dashboard's queries with their variables filled in, as Grafana would. */
    private static List<PromQuery> dashboard() throws IOException {
        JsonNode dashboard = Json.parse(Files.readString(AlertsIT.MONITORING.resolve("dashboard.json"))
                .replace("$namespace", "fleet")
                .replace("$job", "drover")
                .replaceAll("\\$__(rate_interval|range)", "1m"));
        Stream<PromQuery> variables = dashboard
                .at("/templating/list")
                .valueStream()
                .filter(variable -> variable.path("type").asText().equals("query"))
                .map(variable -> variable.path("query").asText())
                .map(query ->
                        new PromQuery(query.replaceFirst("label_values\\((.*), (\\w+)\\)", "count by ($2) ($1)"), ""));
        List<PromQuery> panels = dashboard.findParents("expr").stream()
                .map(target -> new PromQuery(
                        target.path("expr").asText(),
                        target.path("legendFormat").asText()))
                .toList();
        assertThat(panels)
                .hasSizeGreaterThanOrEqualTo(dashboard.path("panels").size())
                .isNotEmpty();
        return Stream.concat(variables, panels.stream()).toList();
    }

    private static List<PromQuery> alerts() throws IOException {
        return AlertsIT.rules().stream()
                .map(rule -> new PromQuery(
                        rule.path("expr").asText(), rule.path("annotations").toString()))
                .toList();
    }
}
