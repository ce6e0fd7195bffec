package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.DroverException;
import dev.drover.core.HubObject;
import dev.drover.report.rules.Conditions;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RevisionRouteTestBase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** Which hub objects have their content in the cache, and what becomes of their copies until they do. */
class ContentRoutesTest extends RevisionRouteTestBase {
    private static final String SECRET = "Secret/shop/db";
    private static final String LABELLED =
            "spec: {clusters: {selector: {}}, objects: [{selector: {matchLabels: {app: web}}}], %s}";

    private HubObject cached(String id) {
        return wiring.hubCache.get(MemoryHub.key(id)).orElseThrow();
    }

    private void expectContent(String id, boolean isKept) {
        soon(() -> assertThat(cached(id).hasContent()).as(id).isEqualTo(isKept));
    }

    private void expectPassword(String edge) {
        soon(() -> assertThat(edges.get(edge, SECRET).at("/data/password").asText())
                .isEqualTo("aHVzaA=="));
    }

    @Test
    void anUnselectedSecretLeavesNoValueInTheCache() {
        hub.put(SECRET, """
                metadata:
                  labels: {app: db}
                  annotations: {kubectl.kubernetes.io/last-applied-configuration: 'aHVzaA=='}
                  managedFields: [{manager: kubectl, fieldsV1: {'f:data': {'f:password': {}}}}]
                data: {password: aHVzaA==}""");

        assertThat(cached(SECRET).content().text()).doesNotContain("aHVzaA", "password");
        assertThat(cached(SECRET).labels()).containsEntry("app", "db");
    }

    @Test
    void aNewPolicyReadsItsObjectsOfOneKindTogetherAndTheirContentGoesWithIt() {
        IntStream.range(0, 50).forEach(number -> hub.put(SETTINGS + number, "data: {colour: red}"));
        hub.put(POLICY, EVERYWHERE);

        soon(() -> assertThat(hub.status(POLICY).at("/copies/ready").asInt()).isEqualTo(51 * 3));
        assertThat(hub.contentReads)
                .singleElement()
                .satisfies(keys -> assertThat(keys).hasSize(50));
        assertThat(edges.get("a", SETTINGS + 7).at("/data/colour").asText()).isEqualTo("red");

        hub.delete(POLICY);
        expectContent(SETTINGS + 7, false);
    }

    @Test
    void anObjectThatIsSelectedWhenItIsFirstSeenIsNotReadAgain() {
        hub.put(POLICY, EVERYWHERE);
        paint("red");

        expectColour("a", "red");
        assertThat(hub.contentReads).isEmpty();
    }

    @Test
    void whileTheContentCannotBeReadACopyStaysAndThePolicySaysWhy() {
        deliverRedAndRetire();
        hub.contentAnswer = CompletableFuture.failedFuture(new DroverException("the hub is busy"));
        edges.writes.clear();
        hub.edit(POLICY, EVERYWHERE);

        expectProblem(POLICY, "cannot be read: the hub is busy");
        assertThat(Conditions.isTrue(hub.status(POLICY), "Ready")).isFalse();
        assertThat(edges.writes).noneMatch(write -> write.contains("ConfigMap"));
        assertThat(colours()).containsOnly("red");

        hub.contentAnswer = CompletableFuture.completedFuture(null);
        expectColours("blue", "blue", "blue");
        soon(() -> assertThat(Conditions.isTrue(hub.status(POLICY), "Ready")).isTrue());
    }

    /** Leaves red copies on the edges, which a suspended policy keeps, of blue settings that no policy selects. */
    private void deliverRedAndRetire() {
        hub.put(POLICY, EVERYWHERE);
        paint("red");
        expectColours("red", "red", "red");
        hub.edit(POLICY, LABELLED.formatted("suspend: true"));
        expectContent(SETTINGS, false);
        paint("blue");
    }

    @Test
    void aDependencyIsReadOnceAWorkloadNamesItAndDroppedOnceNoneDoes() {
        hub.put(SECRET, "data: {password: aHVzaA==}");
        hub.put(POLICY, LABELLED.formatted("dependencies: true"));
        hub.put("Deployment.apps/shop/web", """
                metadata: {labels: {app: web}}
                spec: {template: {spec: {containers: [{envFrom: [{secretRef: {name: db}}]}]}}}""");
        expectPassword("a");

        hub.delete("Deployment.apps/shop/web");
        expectContent(SECRET, false);
    }

    @Test
    void aRevisionStillGetsASecretWhoseContentWasDropped() {
        hub.put(SECRET, "{metadata: {labels: {app: web}}, data: {password: aHVzaA==}}");
        hub.put(POLICY, LABELLED.formatted("rollout: {waves: [{matchLabels: {name: a}}], soak: 0}"));
        expectPassed(1);
        hub.edit(POLICY, LABELLED.formatted("rollout: {waves: [{matchLabels: {name: a}}], approve: [2]}"));
        hub.put(EXTRA, "metadata: {labels: {app: web}}"); // Without it, an edge that lost the Secret would be current.
        hub.edit(SECRET, "data: {password: aHVzaA==}");
        expectOn("a", SECRET, false);
        assertThat(cached(SECRET).hasContent()).isTrue();

        wiring.hubCache.dropContent(cached(SECRET)); // As after a restart.
        edges.delete("c", SECRET);

        expectPassword("c");
    }

    @Test
    void aUsersSourceGetsWholeObjectsThatNoPolicySelects() throws Exception {
        paint("red");
        List<Object> received = new CopyOnWriteArrayList<>();
        RouteBuilder.addRoutes(
                context,
                routes -> routes.from("kamelet:hub-source?kinds=ConfigMap")
                        .process(exchange -> received.add(String.valueOf(
                                exchange.getMessage().getBody(Map.class).get("data")))));

        eventually(() -> assertThat(received).containsExactly("{colour=red}"));
        paint("blue");
        eventually(() -> assertThat(received).containsExactly("{colour=red}", "{colour=blue}"));
    }
}
