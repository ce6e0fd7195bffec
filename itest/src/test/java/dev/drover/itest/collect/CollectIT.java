package dev.drover.itest.collect;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TeamAccount;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guide's example on a push edge and a gateway edge, with the rights that deploy/camel-k grants. */
@Tag("slow")
@PullEdges(gateway = "edge-2", isFixed = true)
class CollectIT extends FleetTestBase {
    private static final Path EXAMPLE = ChildProcess.PROJECT.resolve("config/examples/guides/collect.yaml");
    private static final Path RBAC = ChildProcess.PROJECT.resolve("deploy/camel-k/rbac.yaml");
    private static final Path COLLECT_RBAC = RBAC.resolveSibling("rbac-collect.yaml");
    private static final String LABEL = "labels: {example.com/report: hub}";

    private final ObjectRef invoices = ObjectRef.ofPolicy("invoices");
    private final ObjectRef password = new ObjectRef("v1", "Secret", "invoices", "db-password");
    private final ObjectRef report = new ObjectRef("v1", "ConfigMap", "invoices", "report");
    private final ObjectRef copy = report.named("copy");
    private final ObjectRef token = password.named("token");

    @TempDir
    Path folder;

    private static ObjectRef mirror(TestCluster edge, ObjectRef original) {
        return new ObjectRef("v1", original.kind(), "drover-from-" + edge.name(), "invoices." + original.name());
    }

    private void awaitPassword(TestCluster edge, String plain) {
        awaitField(hub, mirror(edge, password), "/data", "{password: '%s'}".formatted(Json.base64(plain)));
    }

    private void awaitAbsent(ObjectRef ref) {
        eventually(() -> assertThat(hub.has(ref)).as("the hub has %s", ref).isFalse());
    }

    @Test
    void mirrorsFollowTheirOriginalsThroughEditsAndARestartAndGoWithTheRule() throws IOException {
        hub.kubectl("apply", "--filename", RBAC, "--filename", COLLECT_RBAC).orFail();
        try {
            Path account = TeamAccount.of(hub, "drover-system", "drover-camel-k", folder)
                    .kubeconfig();
            drover.process().close();
            drover.startAs(account);

            mirrorTheDataOfWhatMatches();
            putRightWhatIsEditedOnTheHub();
            rewriteNothingAtARestart(account);
            deleteEverythingWithTheRule();
            assertThat(drover.process().output()).doesNotContainIgnoringCase("forbidden");
        } finally {
            drover.process().close();
            hub.kubectl("delete", "--wait=false", "--ignore-not-found", "-f", RBAC, "-f", COLLECT_RBAC, "-f", EXAMPLE);
        }
    }

    private void mirrorTheDataOfWhatMatches() {
        hub.kubectl("apply", "--filename", EXAMPLE).orFail();
        fleet.edges.forEach(edge -> deleteLater(edge, ObjectRef.ofNamespace("invoices")));
        hub.patch(invoices, "spec: {rollout: {}}");
        hub.apply(copy, "metadata: {%s}".formatted(LABEL));
        awaitOn(copy, edge1, edge2);
        for (TestCluster edge : fleet.edges) {
            edge.apply(new ObjectRef("v1", "ServiceAccount", "invoices", "app"), "{}");
            edge.apply(token, """
                    metadata: {%s, annotations: {kubernetes.io/service-account.name: app}}
                    type: kubernetes.io/service-account-token
                    """.formatted(LABEL));
            edge.apply(password, "{type: kubernetes.io/basic-auth, stringData: {password: %s}}".formatted(edge));
            edge.apply(report, """
                    {metadata: {%s}, immutable: true, data: {text: é, none: ''}, binaryData: {raw: AAE=, nil: ''}}
                    """.formatted(LABEL));
        }
        for (TestCluster edge : fleet.edges) {
            awaitPassword(edge, edge.name());
            assertField(hub, mirror(edge, password), "/type", "Opaque");
            awaitField(hub, mirror(edge, report), "/binaryData", "{raw: AAE=, nil: ''}");
            assertField(hub, mirror(edge, report), "/data", "{text: é, none: ''}");
            assertThat(List.of(mirror(edge, copy), mirror(edge, token))).noneMatch(hub::has);
        }
    }

    private void putRightWhatIsEditedOnTheHub() {
        hub.patch(mirror(edge1, password), "stringData: {password: edited, extra: added}");
        hub.patch(mirror(edge2, password), "{immutable: true, stringData: {password: edited}}");
        hub.delete(mirror(edge2, report));

        fleet.edges.forEach(edge -> awaitPassword(edge, edge.name()));
        awaitField(hub, mirror(edge2, report), "/data/text", "é");
    }

    private void rewriteNothingAtARestart(Path account) {
        awaitTrue(invoices, "Ready");
        drover.process().close();
        List<JsonNode> before = reportMirrors();
        Map<String, Long> writes = hub.writes("");
        edge1.delete(password);
        edge2.patch(password, "stringData: {password: rotated}");

        drover.startAs(account);

        awaitAbsent(mirror(edge1, password));
        awaitPassword(edge2, "rotated");
        assertThat(reportMirrors()).isEqualTo(before);
        assertThat(hub.writes("").get("secrets")).isEqualTo(writes.get("secrets") + 1);
    }

    private List<JsonNode> reportMirrors() {
        return fleet.edges.stream().map(edge -> hub.get(mirror(edge, report))).toList();
    }

    private void deleteEverythingWithTheRule() {
        edge2.patch(report, "metadata: {labels: null}");
        awaitAbsent(mirror(edge2, report));
        JsonNode revisions = hub.get(invoices).at("/status/revisions");
        List<JsonNode> copies = fleet.edges.stream().map(edge -> edge.get(copy)).toList();

        hub.patch(invoices, "spec: {collect: null}");

        for (TestCluster edge : fleet.edges) {
            awaitAbsent(mirror(edge, report));
            ObjectRef mirrors = ObjectRef.ofNamespace("drover-from-" + edge.name());
            eventually(() ->
                    assertThat(hub.get(mirrors).at("/status/phase").asText()).isNotEqualTo("Active"));
        }
        assertThat(hub.get(invoices).at("/status/revisions")).isNotEmpty().isEqualTo(revisions);
        assertThat(fleet.edges).map(edge -> edge.get(copy)).isEqualTo(copies);
    }
}
