package dev.drover.itest.edge;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.RED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.LedgerRefs;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.report.rules.Conditions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests edges that cannot be used, or can only be used in part. */
class EdgesIT extends FleetTestBase {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private void useCredentials(String edge, String kubeconfig) {
        String encoded = Base64.getEncoder().encodeToString(kubeconfig.getBytes(StandardCharsets.UTF_8));
        applyForThisTest(
                hub, new ObjectRef("v1", "Secret", "drover-system", edge), "data: {kubeconfig: " + encoded + "}");
        applyForThisTest(hub, ObjectRef.ofEdge(edge), "spec: {push: {secretName: " + edge + "}}");
    }

    private void awaitNotReady(String edge, String reason, String cause) {
        eventually(() -> assertThat(
                        Conditions.find(hub.get(ObjectRef.ofEdge(edge)).path("status"), "Ready")
                                .toString())
                .contains("\"False\"", reason, cause));
    }

    @Test
    void theHubItselfAndAClusterThatIsServedAlreadyAreNeverWrittenThrough() throws IOException {
        hub.apply(settings, RED);
        hub.apply(
                policy, "spec: {onConflict: Adopt, clusters: %s, objects: [%s]}".formatted(EVERY_EDGE, wholeNamespace));
        awaitTrue(policy, "Applied");
        String uid = edge1.uid(settings);

        useCredentials("alias", Files.readString(edge1.kubeconfig()));
        useCredentials("itself", Files.readString(hub.kubeconfig()));
        awaitNotReady("alias", "Duplicate", "edge-1 already serves");
        awaitNotReady("itself", "Duplicate", "the hub itself");

        List.of("alias", "itself").forEach(edge -> hub.patch(ObjectRef.ofEdge(edge), "spec: {drain: true}"));
        letDroverCatchUp();
        assertThat(edge1.uid(settings)).isEqualTo(uid);
        assertThat(hub.get(settings).path("metadata").has("labels")).isFalse();
    }

    @Test
    void aKubeconfigInASecretRunsNoCommand(@TempDir Path folder) throws IOException {
        Path marker = folder.resolve("ran");
        String exec = "exec: {apiVersion: client.authentication.k8s.io/v1, command: touch, args: ['" + marker + "']}";
        useCredentials(
                "sly", Files.readString(edge1.kubeconfig()).replaceFirst("token:.*", Matcher.quoteReplacement(exec)));
        awaitNotReady("sly", "CredentialsInvalid", "exec");
        assertThat(marker).doesNotExist();
    }

    @Test
    @PushOnly("it changes the kubeconfig in an edge's Secret")
    void anEdgeThatAnswersTheProbeAndForbidsTheRestIsNotReadyUntilItsCredentialsAreReplaced() throws IOException {
        applyForThisTest(
                edge1,
                new ObjectRef(RBAC + "/v1", "ClusterRole", "", ns),
                "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]");
        applyForThisTest(edge1, new ObjectRef(RBAC + "/v1", "ClusterRoleBinding", "", ns), """
                roleRef: {apiGroup: %1$s, kind: ClusterRole, name: %2$s}
                subjects: [{apiGroup: %1$s, kind: User, name: %2$s}]
                """.formatted(RBAC, ns));
        ObjectRef secret = new ObjectRef("v1", "Secret", "drover-system", edge1.name());
        String limited = Files.readString(edge1.kubeconfig()).replace("    token:", "    as: " + ns + "\n    token:");
        try {
            hub.patch(secret, Json.object().set("stringData", Json.object().put("kubeconfig", limited)));
            awaitNotReady(edge1.name(), "Forbidden", "namespaces");
        } finally {
            fleet.join(edge1);
        }
        hub.apply(settings, RED);
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
    }

    @Test
    void aCopyThatItsFinalizerKeepsOnAnEdgeShowsThereOnceItsPolicyIsGone() {
        hub.apply(settings, RED);
        propagate(only(edge1));
        awaitTrue(policy, "Applied");
        edge1.patch(settings, "metadata: {finalizers: [example.com/slow]}");
        hub.delete(policy);
        ObjectRef edge = ObjectRef.ofEdge(edge1.name());
        eventually(() -> assertThat(hub.get(edge).at("/status/problems").toString())
                .contains(settings.toString(), "Held", "example.com/slow"));
        edge1.patch(settings, "metadata: {finalizers: null}");
        awaitGone(namespace);
        eventually(() ->
                assertThat(hub.get(edge).at("/status/problems").toString()).doesNotContain(ns));
    }

    @Test
    void aLedgerThatIsDeletedIsWrittenAgainSoThatARestartStillFindsEveryKind() {
        defineGadgets(hub, Manifests.ANY_SCHEMA);
        defineGadgets(edge1, Manifests.ANY_SCHEMA);
        hub.apply(gadget, "spec: {watts: 40}");
        propagate(only(edge1));
        awaitOn(gadget, edge1);
        ObjectRef ledger = LedgerRefs.ofEdge(hub);
        edge1.delete(ledger);
        eventually(
                () -> assertThat(edge1.get(ledger).at("/data/kinds").asText()).contains(group));

        drover.kill();
        hub.delete(gadgets);
        eventually(() -> assertThat(hub.has(gadgets)).isFalse());
        drover.start();
        awaitGone(gadget);
    }
}
