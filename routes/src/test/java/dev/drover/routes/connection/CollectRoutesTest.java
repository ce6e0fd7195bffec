package dev.drover.routes.connection;

import static dev.drover.routes.support.RouteTestBase.POLICY;
import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.routes.support.ConnectedRouteTestBase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** collect.yaml, with a push edge. */
class CollectRoutesTest extends ConnectedRouteTestBase {
    private static final String NAMESPACE = "Namespace//drover-from-a";
    private static final String ORIGINAL = "Secret/made/db";
    private static final String MIRROR = "Secret/drover-from-a/made.db";
    private static final String ALL_SECRETS = "{kinds: [Secret], namespaces: [made], selector: {}}";
    private static final String ALL_CONFIG_MAPS = "{kinds: [ConfigMap], namespaces: [made], selector: {}}";

    @BeforeEach
    void joinAnEdgeWithASecret() {
        edge.put(ORIGINAL, "data: {password: b25l}");
        join();
    }

    private void collect(String rules) {
        hub.put(POLICY, "spec: {clusters: {selector: {}}, objects: [{names: [none]}], collect: [%s]}".formatted(rules));
    }

    private void expectPassword(String id, String encoded) {
        eventually(() -> assertThat(hub.get(id).at("/data/password").asText()).isEqualTo(encoded));
    }

    private void expectGone(String id) {
        eventually(() -> assertThat(hub.get(id).isMissingNode()).as(id).isTrue());
    }

    private List<String> problems() {
        return hub.get(POLICY)
                .at("/status/problems")
                .valueStream()
                .map(each -> "%s: %s on %s: %s"
                        .formatted(
                                each.path("reason").asText(),
                                each.path("object").asText(),
                                each.path("cluster").asText(),
                                each.path("message").asText()))
                .toList();
    }

    private void expectProblem(String pattern) {
        eventually(() -> assertThat(problems()).anyMatch(each -> each.matches(pattern)));
    }

    private List<String> mirrorWrites() {
        return hub.requests.stream()
                .filter(request -> request.matches("(POST|PATCH|DELETE) .*drover-from-.*"))
                .toList();
    }

    @Test
    void aMirrorFollowsItsOriginalIsPutRightAndGoesWithTheRule() {
        collect(ALL_SECRETS);
        expectPassword(MIRROR, "b25l");

        edge.put(ORIGINAL, "data: {password: dHdv}");
        expectPassword(MIRROR, "dHdv");

        hub.put(
                MIRROR,
                "{metadata: %s, data: {password: ZWRpdA==}}"
                        .formatted(hub.get(MIRROR).path("metadata")));
        expectPassword(MIRROR, "dHdv");

        collect("");
        expectGone(MIRROR);
    }

    @Test
    void aMirrorStaysWhileItsEdgeCannotBeListedAndGoesOnceAListShowsItsOriginalGone() {
        collect(ALL_SECRETS);
        expectPassword(MIRROR, "b25l");
        application.close();
        edge.delete(ORIGINAL);
        edge.refuse(request -> request.endsWith("/made/secrets"), 403);

        start(Map.of());
        expectProblem("Forbidden: Secret made/\\* on a: cannot collect: refused by the test");
        expectPassword(MIRROR, "b25l");

        edge.recover();
        expectGone(MIRROR);
        eventually(() -> assertThat(problems()).isEmpty());
    }

    @Test
    void whatLostItsEdgeClusterWhileDroverWasDownGoesButAUsersObjectKeepsItsNamespace() {
        application.close();
        String marks = "metadata: {labels: {drover.dev/collected-by: %s}, annotations: {drover.dev/object: %s}}";
        String ofOtherHub = "Secret/drover-from-shared/made.db";
        for (String id : List.of(
                "Namespace//drover-from-kept",
                "Namespace//drover-from-shared",
                "Namespace//drover-from-gone",
                "Secret/drover-from-gone/made.db")) {
            hub.put(id, marks.formatted("hub-1", id));
        }
        hub.put(ofOtherHub, marks.formatted("hub-2", ofOtherHub));
        hub.put("ConfigMap/drover-from-kept/notes", "{}");
        hub.put("ConfigMap/drover-from-gone/kube-root-ca.crt", "{}");

        start(Map.of());

        expectGone("Namespace//drover-from-gone");
        assertThat(mirrorWrites())
                .containsExactly(
                        "DELETE /api/v1/namespaces/drover-from-gone/secrets/made.db",
                        "DELETE /api/v1/namespaces/drover-from-gone");
    }

    @Test
    void eachObjectThatCannotBeMirroredIsAProblemAndDelaysNoOther() {
        String longName = "n".repeat(250);
        hub.put(NAMESPACE, "{}");
        hub.put("Secret/drover-from-a/made.taken", "data: {password: bWluZQ==}");
        hub.refuse(request -> request.equals("POST /api/v1/namespaces/drover-from-a/configmaps"), 403);
        edge.put("Secret/made/taken", "{}");
        edge.put("Secret/made/" + longName, "{}");
        edge.put("ConfigMap/made/refused", "{}");
        hub.put("EdgeCluster.drover.dev//b.example.com", "spec: {push: {secretName: absent}}");
        hub.put("EdgeCluster.drover.dev//c", "spec: {pull: {}}");

        collect("{kinds: [Secret, ConfigMap], namespaces: [made, kube-system], selector: {}}");

        expectPassword(MIRROR, "b25l");
        expectProblem("Conflict: Secret made/taken on a: .*Secret drover-from-a/made.taken.*");
        expectProblem("Rejected: Secret made/" + longName + " on a: .*253 characters");
        expectProblem("Rejected: ConfigMap made/refused on a: .*the hub refused a write: refused by the test");
        expectProblem("Rejected: Namespace kube-system on a: .*nothing is collected.*");
        expectProblem("Rejected: Namespace drover-from-b.example.com on b.example.com: .*no valid namespace.*");
        expectProblem("Unreachable: Secret made/\\* on c: .*out of reach.*");
        expectPassword("Secret/drover-from-a/made.taken", "bWluZQ==");
    }

    @Test
    void aRestartRewritesNeitherAMirrorNorAProblem() {
        edge.put("Secret/made/" + "n".repeat(250), "{}");
        collect(ALL_SECRETS);
        expectPassword(MIRROR, "b25l");
        expectProblem("Rejected: .*253 characters");
        application.close();
        hub.requests.clear();

        start(Map.of());
        edge.put("Secret/made/later", "data: {password: dHdv}");
        expectPassword("Secret/drover-from-a/made.later", "dHdv");

        assertThat(mirrorWrites()).containsExactly("POST /api/v1/namespaces/drover-from-a/secrets");
        assertThat(hub.requests).noneMatch(request -> request.matches("PATCH .*/propagations/.*"));
    }

    @Test
    void anEdgeGetsAHundredMirrorsAndTheNextOneWhenThereIsRoom() {
        IntStream.range(100, 200).forEach(number -> edge.put("ConfigMap/made/c" + number, "data: {password: x}"));
        collect(ALL_CONFIG_MAPS);
        IntStream.range(100, 200).forEach(number -> expectPassword("ConfigMap/drover-from-a/made.c" + number, "x"));

        collect(ALL_CONFIG_MAPS + ", " + ALL_SECRETS);
        expectProblem("Rejected: Secret made/db on a: .*100 mirrors.*");
        assertThat(hub.get(MIRROR).isMissingNode()).isTrue();

        edge.delete("ConfigMap/made/c150");
        expectPassword(MIRROR, "b25l");
        eventually(() -> assertThat(problems()).isEmpty());
    }

    @Test
    void theMirrorsThatTheHubHasAtAStartCountAgainstTheFleetsLimit() {
        application.close();
        hub.put("EdgeCluster.drover.dev//lost", "spec: {push: {secretName: absent}}");
        hub.put("Namespace//drover-from-lost", "{}");
        String large = "Secret/drover-from-lost/made.large";
        hub.put(large, "metadata: {labels: {drover.dev/collected-by: hub-1, drover.dev/bytes: '104857590'}}");
        collect(ALL_SECRETS);

        start(Map.of());
        expectProblem("Rejected: Secret made/db on a: .*100 MiB.*");
        expectProblem("Unreachable: Secret made/\\* on lost: .*its mirrors stay as they are");

        edge.put(ORIGINAL, "data: {p: eA==}");
        eventually(() -> assertThat(hub.get(MIRROR).at("/data/p").asText()).isEqualTo("eA=="));
    }

    @Test
    void anObserverSaysWhatItWouldDoAndWritesNoMirror() {
        application.close();
        collect(ALL_SECRETS);

        start(Map.of("drover.observe", "true"));

        expectProblem("Held: Secret made/db on a: .*--observe, and would create the mirror");
        assertThat(hub.get(NAMESPACE).isMissingNode()).isTrue();
        assertThat(mirrorWrites()).isEmpty();
    }
}
