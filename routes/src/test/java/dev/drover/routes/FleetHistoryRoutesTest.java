package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.monitor.FleetQueryService;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FoundObject;
import dev.drover.monitor.rules.FoundObject.ImageUse;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.Since;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RolloutRouteTestBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The fleet page's lists of copies, its search and its timeline, as the routes fill them. */
class FleetHistoryRoutesTest extends RolloutRouteTestBase {
    private static final String WEB = "Deployment.apps/shop/web";
    private static final ObjectKey KEY = MemoryHub.key(POLICY);
    private static final String SPEC = "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}], %s}";

    private final FleetQueries page = new FleetQueryService(wiring.reports, wiring.previousPolicies, wiring.history);

    /** Without replicas, a copy is ready once its status has its generation. */
    private void deploy(String image) {
        hub.put(WEB, "spec: {replicas: 0, template: {spec: {containers: [{name: app, image: '" + image + "'}]}}}");
    }

    private void observe(String edge) {
        soon(() -> assertThat(edges.get(edge, WEB).isObject()).isTrue());
        edges.edit(edge, WEB, copy -> copy.putObject("status").put("observedGeneration", 9));
    }

    private void expectImages(String... expected) {
        soon(() -> assertThat(page.copiesOf(MemoryHub.key(WEB), "", 0).items())
                .map(copy -> "%s %s %s %d"
                        .formatted(
                                copy.copy().edge(),
                                copy.images().applied(),
                                copy.images().awaited(),
                                copy.revision()))
                .containsExactlyInAnyOrder(expected));
    }

    private List<String> timeline() {
        return page.timeline(Optional.empty(), "", 0).items().stream()
                .map(event -> String.join(
                                " ",
                                event.topic().type().name(),
                                event.topic().detail(),
                                String.join(",", event.objects().first()),
                                String.join(",", event.edges().first()),
                                event.message())
                        .replaceAll(" +", " ")
                        .strip())
                .toList();
    }

    private ListedCopy firstOn(String edge) {
        return page.copiesOn(edge, Optional.of(KEY), 0).items().get(0);
    }

    @Test
    void eachEdgeShowsItsOwnImageAndOneThatIsHeldBackOnlyAsAwaited() {
        deploy("web:${edge.name}");
        hub.put(POLICY, SPEC.formatted("overrides: [{substitute: true}]"));
        expectImages("a [web:a] [] 0", "b [web:b] [] 0", "c [web:c] [] 0");

        hub.put("EdgeCluster.drover.dev//c", "spec: {suspend: true}");
        deploy("web:2");
        expectImages("a [web:2] [] 0", "b [web:2] [] 0", "c [web:c] [web:2] 0");

        assertThat(page.search("WEB:2", 0).items())
                .flatMap(FoundObject::images)
                .containsExactly(new ImageUse("web:2", 2, 1));
        assertThat(page.search("deployment shop/w", 0).items())
                .singleElement()
                .matches(found -> found.imageCount() == 2);
        assertThat(page.search("web:a", 0).items()).isEmpty();
        assertThat(page.copiesOf(MemoryHub.key(WEB), "web:c", 0).total()).isOne();

        eventually(() ->
                assertThat(page.search("namespace", 0).items().get(0).states()).isEqualTo(Map.of("Ready", 3)));
        wiring.edgeStates.recordHealth("a", new EdgeHealth(EdgeHealth.State.SILENT, "Unreachable", "it timed out"));
        assertThat(page.search("namespace", 0).items().get(0).states()).isEqualTo(Map.of("Ready", 2, "Silent", 1));
    }

    @Test
    void aValueOfAnEdgesSecretIsNeverAnImage() {
        hub.put("Secret/drover-system/values", "data: {tag: aHVudGVyMg==}");
        hub.put("EdgeCluster.drover.dev//a", "spec: {valuesSecretName: values}");
        hub.put("Secret/shop/db", "stringData: {spec: x, image: '${edge.secret.tag}'}");
        deploy("web:${edge.secret.tag}");
        hub.put(POLICY, SPEC.formatted("overrides: [{substitute: true}]"));
        eventually(
                () -> assertThat(edges.get("a", "Secret/shop/db").has("data")).isTrue());
        eventually(() -> assertThat(firstOn("a").state()).isEqualTo("Failed"));

        assertThat(page.copiesOn("a", Optional.empty(), 0).items())
                .map(ListedCopy::images)
                .containsOnly(ListedCopy.Images.NONE);
        assertThat(page.search("hunter2", 0).items()).isEmpty();
    }

    @Test
    void anEdgeThatARolloutKeepsShowsTheOlderRevisionAndTheTimelineHasTheWaves() {
        String rollout = "rollout: {waves: [{matchLabels: {name: b}}], %s}";
        paint("red");
        deploy("web:1");
        hub.put(POLICY, SPEC.formatted(rollout.formatted("")));
        List.of("b", "a", "c").forEach(this::observe);
        soon(() -> assertThat(timeline()).contains("ROLLOUT Complete Revision 1 is rolled out"));

        hub.put(POLICY, SPEC.formatted(rollout.formatted("approve: [2]")));
        deploy("web:2");
        expectImages("a [web:1] [] 1", "b [web:2] [] 2", "c [web:1] [] 1");
        observe("b");

        soon(() -> assertThat(timeline())
                .anyMatch(line -> line.startsWith("EDITED Deployment shop/web"))
                .containsSubsequence(
                        "ROLLOUT Approval Revision 2 waits for approval in wave 2",
                        "ROLLOUT Passed Revision 2 passed wave 1 of 2",
                        "ROLLOUT Revision Revision 2 was stored")
                .noneMatch(line -> line.contains("Revision 2 is rolled out")));
        assertThat(page.contextOf(page.problems(KEY, "a").first().get(0)).commands())
                .containsExactly("drover rollout status shop");
    }

    @Test
    void aFailureAndItsRecoveryKeepTheirTimesThoughNobodyAskedThen() {
        paint("red");
        hub.put(POLICY, EVERYWHERE);
        expectColours("red", "red", "red");
        eventually(() -> assertThat(page.copiesOn("b", Optional.empty(), 0).items())
                .allMatch(copy -> copy.state().equals("Ready") && copy.since().isPresent()));

        long before = wiring.clock.millis();
        setReady("b", SETTINGS, false);
        eventually(() -> assertThat(meters.find("drover.problems").gauges()).isNotEmpty());
        long after = wiring.clock.millis();
        clockShift.set(Duration.ofHours(3));

        Since since = firstOn("b").since().orElseThrow();
        assertThat(since.isExact()).isTrue();
        assertThat(since.time()).isBetween(before, after);
        assertThat(page.snapshot().policies().get(0).since().cells())
                .containsOnlyKeys("b")
                .containsValue(since);
        assertThat(page.contextOf(page.problemsOnEdge("b").first().get(0)).since())
                .contains(since);

        assertThat(page.readySince("b")).isEmpty();
        assertThat(page.readySince("a").get(KEY).time()).isLessThanOrEqualTo(after);

        setReady("b", SETTINGS, true);
        lose("c");
        eventually(
                () -> assertThat(timeline()).contains("RECOVERED ConfigMap shop/settings b", "FLAG_SET Unreachable c"));
        assertThat(timeline())
                .filteredOn(line -> line.startsWith("PROBLEM"))
                .singleElement()
                .asString()
                .startsWith("PROBLEM NotReady ConfigMap shop/settings b");
    }
}
