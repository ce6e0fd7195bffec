package dev.drover.routes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.hub.StatusWriter.Outcome;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MonitorRoutesTest extends RouteTestBase {
    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.empty(), Optional.of(1)));
    }

    /** The series of a gauge that are not zero, by the values of their labels. */
    private void expect(String gauge, Map<String, Integer> series) {
        eventually(() -> assertThat(meters.find(gauge).gauges().stream()
                        .filter(each -> each.value() != 0)
                        .collect(toMap(MonitorRoutesTest::labels, each -> (int) each.value())))
                .isEqualTo(series));
    }

    private static String labels(Gauge gauge) {
        return gauge.getId().getTags().stream().map(Tag::getValue).collect(joining(" "));
    }

    private void refuseOn(String edge) {
        edges.faults.put(
                edge,
                CompletableFuture.completedFuture(
                        new RequestOutcome.Refused(new Problem(ProblemReason.REJECTED, "no"), List.of())));
    }

    private List<String> eventsOf(String name) {
        return hub.events.stream()
                .filter(event -> event.at("/involvedObject/apiVersion").asText().startsWith("drover.dev/"))
                .filter(event -> event.at("/involvedObject/name").asText().equals(name))
                .map(event ->
                        event.path("type").asText() + " " + event.path("reason").asText())
                .filter(event -> !event.equals("Normal Pending"))
                .toList();
    }

    @Test
    void copiesAreCountedByStateAndAProblemsSeriesEndsWithIt() {
        deliverSettings();
        expect("drover.copies", Map.of("Ready", 4));

        hub.put("Deployment.apps/shop/web", "spec: {replicas: 2}");
        expect("drover.copies", Map.of("Ready", 4, "NotReady", 2));
        hub.delete("Deployment.apps/shop/web");
        expect("drover.copies", Map.of("Ready", 4));

        refuseOn("b");
        hub.put(SETTINGS, "data: {colour: blue}");
        expect("drover.copies", Map.of("Ready", 3, "Failed", 1));
        expect("drover.problems", Map.of("b Rejected", 1));

        edges.faults.clear();
        eventually(() -> assertThat(meters.find("drover.problems").gauges()).isEmpty());
    }

    @Test
    void aLostEdgeShowsAndADeletedOneLeavesNoSeries() {
        deliverSettings();
        expect("drover.edge.ready", Map.of("a", 1, "b", 1));

        wiring.edgeStates.recordHealth("b", new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "it is away"));
        expect("drover.edge.ready", Map.of("a", 1));
        expect("drover.edges", Map.of("Ready", 1, "NotReady", 1));
        expect("drover.copies", Map.of("Ready", 2, "Unreachable", 2));
        expect("drover.problems", Map.of("b Unreachable", 2));

        hub.delete("EdgeCluster.drover.dev//b");
        eventually(() -> assertThat(meters.find("drover.edge.ready").gauges()).hasSize(1));
        expect("drover.problems", Map.of());
    }

    @Test
    void whatTheBrakeHoldsIsCountedAndAnnounced() {
        deliverSettings();

        hub.delete(POLICY);
        expect("drover.withdrawals.held", Map.of("", 2));
        expect("drover.copies", Map.of("Unwanted", 4));
        eventually(() -> assertThat(eventsOf("a")).contains("Warning Brake"));

        ledger.release();
        expect("drover.withdrawals.held", Map.of());
        eventually(() -> assertThat(eventsOf("a")).endsWith("Normal NotHeld"));
    }

    @Test
    void eachChangeThatArrivesIsTimedOnceIntoBuckets() {
        deliverSettings();
        hub.put(SETTINGS, "data: {colour: blue}");

        eventually(() ->
                assertThat(meters.get("drover.propagation").summary().count()).isEqualTo(6));
        assertThat(meters.get("drover.propagation").summaries()).singleElement().satisfies(summary -> {
            assertThat(summary.totalAmount()).isPositive();
            assertThat(summary.takeSnapshot().histogramCounts()).isNotEmpty();
        });
    }

    @Test
    void aPolicysEventsFollowItsState() {
        deliverSettings();
        eventually(() -> assertThat(eventsOf("shop")).containsExactly("Normal Applied", "Normal Ready"));

        refuseOn("b");
        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(eventsOf("shop")).hasSize(3).endsWith("Warning Rejected"));

        edges.faults.clear();
        eventually(() -> assertThat(eventsOf("shop")).hasSize(5).endsWith("Normal Applied", "Normal Ready"));
    }

    @Test
    void anEventThatTheHubMissedIsSentAgainAndOneThatItRefusedIsNot() {
        deliverSettings();
        eventually(() -> assertThat(eventsOf("shop")).hasSize(2));

        hub.eventVerdicts.add(Outcome.FAILED);
        refuseOn("b");
        hub.put(SETTINGS, "data: {colour: blue}");
        eventually(() -> assertThat(eventsOf("shop")).endsWith("Warning Rejected"));

        hub.eventVerdicts.add(Outcome.INVALID);
        edges.faults.clear();
        eventually(() -> assertThat(eventsOf("shop")).endsWith("Normal Ready"));
        hub.delete(POLICY);
        eventually(() -> assertThat(eventsOf("a")).contains("Warning Brake"));
        assertThat(eventsOf("shop")).endsWith("Warning Rejected", "Normal Ready");
    }
}
