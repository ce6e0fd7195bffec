package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.monitor.FleetQueryService;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import dev.drover.state.CacheSyncState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The answers to the fleet page's queries, from a single service throughout, which must not keep an old count. */
class FleetQueryRoutesTest extends RouteTestBase {
    private static final ObjectKey KEY = MemoryHub.key(POLICY);

    private final FleetQueryService queryService =
            new FleetQueryService(wiring.reports, wiring.previousPolicies, wiring.history);

    private void expectCell(String edge, Map<String, Integer> states) {
        eventually(() -> assertThat(
                        queryService.snapshot().policies().get(0).cells().get(edge))
                .isEqualTo(states));
    }

    private FleetSnapshot.Row rowOfB() {
        return queryService.snapshot().edges().get(1);
    }

    private void refuseOnB() {
        Problem problem = new Problem(ProblemReason.REJECTED, "no room");
        edges.faults.put("b", CompletableFuture.completedFuture(new RequestOutcome.Refused(problem, List.of())));
    }

    @Test
    void aCellItsEdgeAndItsPolicyHaveAllTheirProblemsThoughTheStatusListsTwenty() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        refuseOnB();
        IntStream.range(0, 25).forEach(index -> hub.put("ConfigMap/shop/c" + index, "data: {a: b}"));
        expectCell("b", Map.of("Ready", 2, "Failed", 25));
        expectCell("a", Map.of("Ready", 27));
        assertThat(queryService.problems(KEY, "b").first())
                .hasSize(25)
                .isSorted()
                .allMatch(entry -> entry.problem().message().equals("no room"));
        assertThat(queryService.problems(KEY, "a").first()).isEmpty();
        assertThat(queryService.problems(KEY, "stranger").first()).isEmpty();
        eventually(() -> assertThat(hub.status(POLICY).path("problems")).hasSize(20));
        assertThat(queryService.problemsOfPolicy(KEY).total()).isEqualTo(25);
        assertThat(queryService.problemsOnEdge("b")).isEqualTo(queryService.problemsOfPolicy(KEY));
        assertThat(queryService.snapshot().policies().get(0).conditions())
                .extracting(FleetSnapshot.Condition::reason)
                .containsOnly("Rejected");
    }

    @Test
    void anEdgeThatIsBehindOrLostAndAKindThatCannotBeListedAreNeverReady() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        edges.faults.put("b", new CompletableFuture<>());
        hub.put(SETTINGS, "data: {colour: blue}");
        assertThat(queryService.snapshot().policies().get(0).cells().get("b"))
                .isEqualTo(Map.of("Ready", 1, "Pending", 1));

        wiring.edgeStates.recordHealth("b", new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "it is away"));
        expectCell("b", Map.of("Unreachable", 2));
        assertThat(rowOfB().flags()).extracting(FleetSnapshot.Flag::word).containsExactly("Unreachable");

        wiring.hubCache.setListing(
                MemoryHub.key("Deployment.apps/shop/web").kind(), CacheSyncState.failed(ProblemReason.HELD, "denied"));
        expectCell("a", Map.of("Ready", 2, "Held", 1));
        assertThat(queryService.problems(KEY, "a").first())
                .extracting(ProblemEntry::object)
                .containsExactly("Deployment");
        edges.faults
                .remove("b")
                .complete(new RequestOutcome.Refused(new Problem(ProblemReason.REJECTED, "late"), List.of()));
    }

    @Test
    void aCopyThatStaysOnADrainingEdgeShowsThere() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        refuseOnB();
        hub.put("EdgeCluster.drover.dev//b", "spec: {drain: true, unschedulable: true}");
        expectCell("b", null);
        eventually(() -> assertThat(queryService.problemsOnEdge("b").first())
                .contains(new ProblemEntry(
                        "b", "ConfigMap shop/settings", new Problem(ProblemReason.REJECTED, "no room"))));
        assertThat(rowOfB().leftovers()).isPositive();
        assertThat(rowOfB().flags()).extracting(FleetSnapshot.Flag::word).containsExactly("Draining", "Cordoned");
    }

    @Test
    void anEdgeThatDoesNotAnswerHasNoReadyCopyThoughTheStatusStillCountsThem() {
        deliverSettings();
        eventually(() -> assertThat(queryService.snapshot().policies().get(0).conditions())
                .isNotEmpty()
                .allMatch(FleetSnapshot.Condition::isTrue));

        wiring.edgeStates.recordHealth("b", new EdgeHealth(EdgeHealth.State.SILENT, "Unreachable", "no answer"));

        expectCell("b", Map.of("Silent", 2));
        assertThat(queryService.snapshot().policies().get(0).conditions())
                .extracting(FleetSnapshot.Condition::reason)
                .containsExactly("Silent");
    }

    @Test
    void whatIsUnwantedOnALostEdgeStaysBehindThere() {
        deliverSettings();
        lose("b");

        hub.delete(POLICY);

        eventually(() -> assertThat(queryService.problemsOnEdge("b").first())
                .extracting(ProblemEntry::object)
                .containsExactlyInAnyOrder("ConfigMap shop/settings", "Namespace shop"));
        assertThat(rowOfB().leftovers()).isEqualTo(2);
    }

    @Test
    void aNamespaceThatOnlyItsContentsNeededStaysBehindWithThem() {
        hub.put(SETTINGS, "data: {colour: red}");
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [settings]}]}");
        expectColour("b", "red");
        lose("b");
        assertThat(rowOfB().leftovers()).isZero();

        hub.delete(SETTINGS);

        eventually(() -> assertThat(rowOfB().leftovers()).isEqualTo(2));
    }
}
