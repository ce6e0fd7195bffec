package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.routes.support.MemoryHub;
import dev.drover.routes.support.RouteTestBase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The objects of the release shop/web in another namespace. Records are written in the order in which Helm does. */
class HelmReleaseRoutesTest extends RouteTestBase {
    private static final String ANNOTATED =
            "metadata: {annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: shop%s}}\n";
    private static final String RECORD = "Secret/shop/sh.helm.release.v1.web.v";
    private static final String FIRST = "ConfigMap/other/first";
    private static final String SECOND = "ConfigMap/other/second";
    private static final String RULES = "spec: {clusters: {selector: %s}, objects: [{helmRelease: shop/web}]%s}";

    @BeforeEach
    void createOtherNamespace() {
        hub.put("Namespace//other", "{}");
    }

    private void record(int revision, String status, String... ids) throws IOException {
        String manifest = Stream.of(ids)
                .map(MemoryHub::key)
                .map(key -> "---\n{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}}\n"
                        .formatted(key.kind().apiVersion("v1"), key.kind().name(), key.namespace(), key.name()))
                .collect(Collectors.joining());
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(Json.write(Json.object().put("manifest", manifest)).getBytes(StandardCharsets.UTF_8));
        }
        Base64.Encoder base64 = Base64.getEncoder();
        putRecord(revision, status, base64.encodeToString(base64.encode(packed.toByteArray())));
    }

    private void putRecord(int revision, String status, String data) {
        hub.put(
                RECORD + revision,
                "{type: helm.sh/release.v1, metadata: {labels: {status: %s}}, data: {release: '%s'}}"
                        .formatted(status, data));
    }

    private void install(String moreOfPolicy) throws IOException {
        hub.put(POLICY, RULES.formatted("{}", moreOfPolicy));
        record(1, "pending-install", FIRST);
        hub.put(FIRST, ANNOTATED.formatted(""));
        expectOnB(FIRST, true);
        record(1, "deployed", FIRST);
    }

    private void expectOnB(String id, boolean isThere) {
        eventually(() -> assertThat(edges.get("b", id).has("kind")).as(id).isEqualTo(isThere));
    }

    private void expectReady(int copies) {
        eventually(() -> {
            assertThat(hub.status(POLICY).at("/copies/desired").asInt()).isEqualTo(copies);
            assertThat(hub.status(POLICY).at("/copies/ready").asInt()).isEqualTo(copies);
        });
    }

    @Test
    void anAnnotatedObjectIsSentOnlyOnceARecordListsItAndHoldsNoPolicyUp() throws IOException {
        hub.put(SECOND, ANNOTATED.formatted(""));
        install("");
        expectReady(2);
        assertThat(hub.status(POLICY).has("problems")).isFalse();
        expectOnB(SECOND, false);

        record(2, "pending-upgrade", SECOND);
        expectOnB(SECOND, true);
        expectReady(4);

        record(1, "superseded", FIRST);
        record(2, "deployed", SECOND);
        expectOnB(FIRST, false);
        expectReady(2);
    }

    @Test
    void onlyTheCurrentRecordsOfAReleaseThatAPolicyNamesAreKeptInMemory() throws IOException {
        record(1, "superseded", SECOND);
        record(2, "deployed", FIRST);
        hub.put(FIRST, ANNOTATED.formatted("") + "data: {colour: red}");
        assertThat(Stream.of(RECORD + 1, RECORD + 2, FIRST)).noneMatch(this::hasContent);

        hub.put(POLICY, RULES.formatted("{}", ""));

        expectReady(2);
        assertThat(edges.get("b", FIRST).at("/data/colour").asText()).isEqualTo("red");
        assertThat(Stream.of(RECORD + 1, RECORD + 2).filter(this::hasContent)).containsExactly(RECORD + 2);
    }

    private boolean hasContent(String id) {
        return wiring.hubCache.get(MemoryHub.key(id)).orElseThrow().hasContent();
    }

    @Test
    void aDamagedOrMissingRecordWithdrawsNothingUntilThePolicyLetsGo() throws IOException {
        install("");

        putRecord(1, "deployed", "damaged");
        expectProblem(POLICY, "record is missing, unreadable");
        record(1, "deployed", FIRST);
        eventually(() -> assertThat(hub.status(POLICY).has("problems")).isFalse());
        hub.delete(RECORD + 1);
        expectProblem(POLICY, "record is missing, unreadable");

        hub.edit(POLICY, RULES.formatted("{matchLabels: {name: a}}", ""));
        expectOnB(FIRST, false);
        assertThat(edges.get("a", FIRST).has("kind")).isTrue();
    }

    @Test
    void anObjectThatHelmKeepsStaysWithItsDependenciesAndHoldsNoRolloutUp() throws IOException {
        String web = "Deployment.apps/other/web";
        install(", dependencies: true, rollout: {waves: [{matchLabels: {name: a}}]}");
        hub.put(SECOND, "{}");
        hub.put(
                web,
                ANNOTATED.formatted(", helm.sh/resource-policy: keep")
                        + "spec: {template: {spec: {containers: [{name: c}],"
                        + " volumes: [{configMap: {name: second}}]}}}");
        record(1, "deployed", FIRST, web);
        eventually(() -> assertThat(edges.get("a", SECOND).has("kind")).isTrue());
        eventually(() -> assertThat(
                        hub.status(POLICY).at("/rollout/waiting/reason").asText())
                .isEqualTo("NotReady"));

        record(2, "deployed", FIRST);
        record(1, "superseded", FIRST, web);
        hub.put(FIRST, ANNOTATED.formatted("") + "data: {colour: blue}");

        eventually(() -> assertThat(edges.get("b", FIRST).has("data")).isTrue());
        eventually(() -> assertThat(hub.status(POLICY).path("problems").findValuesAsText("object"))
                .contains("Deployment other/web", "ConfigMap other/second"));
        assertThat(edges.writes).noneMatch(write -> write.startsWith("Delete"));
    }

    @Test
    void aCanaryThatIsNotReadyStillHoldsTheRolloutUpWhenTheRecordIsLost() throws IOException {
        String web = "Deployment.apps/other/web";
        String inRelease = "ConfigMap/shop/settings";
        install(", rollout: {waves: [{matchLabels: {name: a}}]}");
        hub.put(web, ANNOTATED.formatted("") + "spec: {template: {spec: {containers: [{name: c}]}}}");
        record(1, "deployed", FIRST, web);
        eventually(() -> assertThat(edges.get("a", web).has("kind")).isTrue());

        hub.delete(RECORD + 1);
        expectProblem(POLICY, "record is missing, unreadable");
        String before = hub.status(POLICY).at("/rollout/revision").asText();
        hub.put(inRelease, ANNOTATED.formatted(""));

        eventually(() -> {
            assertThat(edges.get("a", inRelease).has("kind")).isTrue();
            assertThat(hub.status(POLICY).at("/rollout/revision").asText()).isNotEqualTo(before);
            assertThat(hub.status(POLICY).at("/rollout/waiting/reason").asText())
                    .isEqualTo("NotReady");
        });
        assertThat(edges.get("b", inRelease).has("kind")).isFalse();
    }
}
