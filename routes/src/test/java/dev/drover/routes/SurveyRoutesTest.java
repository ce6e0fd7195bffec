package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Finding;
import dev.drover.model.Health;
import dev.drover.model.ObjectKey;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Survey;
import dev.drover.plan.Outcome;
import dev.drover.store.Listing;
import dev.drover.store.Surveyor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the fleet page is told, by one surveyor throughout, which must not hold on to an old count. */
class SurveyRoutesTest extends RouteTestBase {
    private static final ObjectKey KEY = MemoryHub.key(POLICY);

    private final Surveyor surveyor = new Surveyor(store);

    private void expectCell(String edge, Map<String, Integer> states) {
        eventually(() -> assertThat(surveyor.survey().policies().get(0).cells().get(edge))
                .isEqualTo(states));
    }

    private Survey.Row rowOfB() {
        return surveyor.survey().edges().get(1);
    }

    private void refuseOnB() {
        Problem problem = new Problem(Reason.REJECTED, "no room");
        edges.faults.put("b", CompletableFuture.completedFuture(new Outcome.Refused(problem, List.of())));
    }

    @Test
    void aCellItsEdgeAndItsPolicyHaveAllTheirProblemsThoughTheStatusListsTwenty() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        refuseOnB();
        IntStream.range(0, 25).forEach(index -> hub.put("ConfigMap/shop/c" + index, "data: {a: b}"));
        expectCell("b", Map.of("Ready", 2, "Failed", 25));
        expectCell("a", Map.of("Ready", 27));
        assertThat(surveyor.problems(KEY, "b").first())
                .hasSize(25)
                .isSorted()
                .allMatch(finding -> finding.problem().message().equals("no room"));
        assertThat(surveyor.problems(KEY, "a").first()).isEmpty();
        assertThat(surveyor.problems(KEY, "stranger").first()).isEmpty();
        eventually(() -> assertThat(hub.status(POLICY).path("problems")).hasSize(20));
        assertThat(surveyor.problemsOfPolicy(KEY).total()).isEqualTo(25);
        assertThat(surveyor.problemsOnEdge("b")).isEqualTo(surveyor.problemsOfPolicy(KEY));
        assertThat(surveyor.survey().policies().get(0).conditions())
                .extracting(Survey.Condition::reason)
                .containsOnly("Rejected");
    }

    @Test
    void anEdgeThatIsBehindOrLostAndAKindThatCannotBeListedAreNeverReady() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        edges.faults.put("b", new CompletableFuture<>());
        hub.put(SETTINGS, "data: {colour: blue}");
        assertThat(surveyor.survey().policies().get(0).cells().get("b")).isEqualTo(Map.of("Ready", 1, "Pending", 1));

        store.edges().update("b", state -> state.with(new Health(Health.State.DOWN, "Unreachable", "it is away")));
        expectCell("b", Map.of("Unreachable", 2));
        assertThat(rowOfB().notes()).extracting(Survey.Note::word).containsExactly("Unreachable");

        store.hub().setListing(MemoryHub.key("Deployment.apps/shop/web").kind(), Listing.failed(Reason.HELD, "denied"));
        expectCell("a", Map.of("Ready", 2, "Held", 1));
        assertThat(surveyor.problems(KEY, "a").first())
                .extracting(Finding::object)
                .containsExactly("Deployment");
        edges.faults.remove("b").complete(new Outcome.Refused(new Problem(Reason.REJECTED, "late"), List.of()));
    }

    @Test
    void aCopyThatStaysOnADrainingEdgeShowsThere() {
        deliverSettings();
        expectCell("b", Map.of("Ready", 2));

        refuseOnB();
        hub.put("EdgeCluster.drover.dev//b", "spec: {drain: true, unschedulable: true}");
        expectCell("b", null);
        eventually(() -> assertThat(surveyor.problemsOnEdge("b").first())
                .contains(new Finding("b", "ConfigMap shop/settings", new Problem(Reason.REJECTED, "no room"))));
        assertThat(rowOfB().leftovers()).isPositive();
        assertThat(rowOfB().notes()).extracting(Survey.Note::word).containsExactly("Draining", "Cordoned");
    }

    @Test
    void anEdgeThatDoesNotAnswerHasNoReadyCopyThoughTheStatusStillCountsThem() {
        deliverSettings();
        eventually(() -> assertThat(surveyor.survey().policies().get(0).conditions())
                .isNotEmpty()
                .allMatch(Survey.Condition::isTrue));

        store.edges().update("b", state -> state.with(new Health(Health.State.SILENT, "Unreachable", "no answer")));

        expectCell("b", Map.of("Silent", 2));
        assertThat(surveyor.survey().policies().get(0).conditions())
                .extracting(Survey.Condition::reason)
                .containsExactly("Silent");
    }

    @Test
    void whatIsUnwantedOnALostEdgeStaysBehindThere() {
        deliverSettings();
        lose("b");

        hub.delete(POLICY);

        eventually(() -> assertThat(surveyor.problemsOnEdge("b").first())
                .extracting(Finding::object)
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
