package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.app.HubWiring;
import dev.drover.monitor.FleetQueryService;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.safety.rules.DeletionBrake;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The Events, the gauges, the page and {@code problem-source} for two teams whose policies have one name. */
class TeamMonitorRoutesTest extends RouteTestBase {
    private static final List<String> TEAMS = List.of("blue", "red");

    @Override
    protected HubWiring.SafetySettings safetySettings() {
        return new HubWiring.SafetySettings(false, new DeletionBrake.Limits(Optional.of(2), Optional.empty()));
    }

    private static String policyOf(String team) {
        return "TeamPropagation.drover.dev/" + team + "/app";
    }

    @BeforeEach
    void createTwoTeams() {
        for (String team : TEAMS) {
            hub.put("Namespace//" + team, "{}");
            IntStream.range(0, 3).forEach(n -> hub.put("ConfigMap/" + team + "/c" + n, "data: {a: b}"));
        }
    }

    private void deliver(String spec) {
        hub.put("EdgeGrant.drover.dev//teams", "spec: {namespaces: %s, clusters: {}}".formatted(TEAMS));
        TEAMS.forEach(team -> hub.put(policyOf(team), spec));
        eventually(() -> assertThat(TEAMS).allMatch(team -> Conditions.isTrue(hub.status(policyOf(team)), "Ready")));
    }

    private FleetSnapshot page() {
        return new FleetQueryService(wiring.reports, wiring.previousPolicies, wiring.history).snapshot();
    }

    @Test
    void aPolicyWithoutAGrantHasAnEventInItsNamespaceAndIsAProblemOfItsOwn() throws Exception {
        List<String> received = new CopyOnWriteArrayList<>();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("kamelet:problem-source?after=0s").process(exchange -> {
                    Map<?, ?> body = exchange.getMessage().getBody(Map.class);
                    received.add(body.get("type") + " " + body.get("reason") + " " + body.get("policies"));
                }));
        TEAMS.forEach(team -> hub.put(policyOf(team), "spec: {}"));

        eventually(() -> assertThat(hub.events)
                .filteredOn(event -> event.path("reason").asText().equals("NoGrant"))
                .map(event -> event.path("type").asText() + " "
                        + event.at("/metadata/namespace").asText())
                .containsExactlyInAnyOrder("Warning blue", "Warning red"));
        eventually(() -> assertThat(received)
                .containsExactlyInAnyOrder("Problem NoGrant [blue/app]", "Problem NoGrant [red/app]"));

        hub.delete(policyOf("red"));
        eventually(() -> assertThat(received).hasSize(3).endsWith("Recovery NoGrant [red/app]"));
    }

    @Test
    void eachPolicyHasItsOwnColumnAndSeriesUntilItIsDeleted() {
        deliver("spec: {rollout: {}}");
        eventually(() -> assertThat(page().policies())
                .allMatch(column -> Map.of("Ready", 3).equals(column.cells().get("a")))
                .map(FleetSnapshot.Column::title)
                .containsExactlyInAnyOrder("blue/app", "red/app"));
        expectSeries("blue/app", "red/app");

        hub.delete(policyOf("red"));
        expectSeries("blue/app");
    }

    private void expectSeries(String... policies) {
        eventually(() -> assertThat(meters.find("drover.rollout.revision").gauges())
                .map(gauge -> gauge.getId().getTag("policy"))
                .containsExactlyInAnyOrder(policies));
    }

    @Test
    void aTeamsBrakeShowsInTheGaugeAndOnThePage() {
        deliver("spec: {}");

        hub.delete(policyOf("red"));

        eventually(
                () -> assertThat(meters.get("drover.withdrawals.held").gauge().value())
                        .isEqualTo(6));
        eventually(() -> assertThat(page().edges().get(0).flags())
                .map(FleetSnapshot.Flag::word)
                .containsExactly("WithdrawalHeld"));
    }
}
