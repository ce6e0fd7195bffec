package dev.drover.itest.edge;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.EdgeConnectionTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests exec credential plugins, and credentials that change while Drover runs. */
@PushOnly("it changes the kubeconfig in an edge's Secret")
@Tag("slow")
class CredentialsIT extends EdgeConnectionTestBase {
    private static final String RBAC = "rbac.authorization.k8s.io";

    @TempDir
    static Path folder;

    @BeforeAll
    static void writeCommand() throws IOException {
        Files.writeString(folder.resolve("cloud.sh"), """
                cd "${0%/*}"
                read -r input
                printf '%s|%s|%s|%s' "$1" "$2" "$DROVER_EDGE" "$input" > asked
                read -r token < token
                printf '{"status": {"token": "%s"}}' "$token"
                """);
    }

    @Override
    protected Object[] droverFlags() {
        return new Object[] {
            "--set=drover.edge.exec.cloud=/bin/sh '" + folder.resolve("cloud.sh")
                    + "' ${edge.name} 'in ${edge.labels.region}; $HOME'",
            "--set=drover.edge.exec.noisy=/bin/sh -c 'echo s3cret; echo s3cret >&2; exit 3'"
        };
    }

    /** A token with every right, which {@link #revoke} ends. */
    private String issue(TestCluster cluster, String account) {
        cluster.apply(new ObjectRef("v1", "ServiceAccount", "default", ns + account), Manifests.EMPTY);
        applyForThisTest(cluster, new ObjectRef(RBAC + "/v1", "ClusterRoleBinding", "", ns + account), """
                roleRef: {apiGroup: %s, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, namespace: default, name: %s}]
                """.formatted(
                        RBAC, ns + account));
        return cluster.kubectl("create", "token", ns + account).orFail().strip();
    }

    /** The server takes up to 10 s to forget a token. */
    private void revoke(TestCluster cluster, String account) {
        cluster.delete(new ObjectRef("v1", "ServiceAccount", "default", ns + account));
    }

    private static void store(String file, String token) throws IOException {
        Files.move(
                Files.writeString(folder.resolve("next"), token + "\n"),
                folder.resolve(file),
                StandardCopyOption.ATOMIC_MOVE);
    }

    private void choose(String command) {
        hub.patch(secret, Json.object().set("stringData", Json.object().put("exec", command)));
    }

    @Test
    void aCommandGivesAnEdgesTokenAndRefusedTokensAreFetchedAgainForEdgeAndHub() throws IOException {
        store("token", issue(edge1, "-old"));
        store("hub-token", issue(hub, "-old"));
        Path hubConfig = Files.writeString(
                folder.resolve("hub.yaml"),
                Files.readString(hub.kubeconfig()).replaceFirst("token:.*", "tokenFile: hub-token"));
        Path cloudConfig = Files.writeString(
                folder.resolve("edge.yaml"),
                Files.readString(edge1.kubeconfig()).replaceFirst("token:.*", "exec: {command: never-run}"));
        assertThat(ChildProcess.drover(
                                List.of("join", "x", "--edge-kubeconfig", cloudConfig, "--kubeconfig", hubConfig),
                                Map.of())
                        .awaitExit()
                        .err())
                .contains("uses exec", "--exec");
        fleet.command("join", edge1.name(), "--edge-kubeconfig", cloudConfig, "--exec", "cloud");
        JsonNode data = hub.get(secret).path("data");
        assertThat(Base64.getDecoder().decode(data.path("kubeconfig").asText()))
                .asString()
                .doesNotContain("never-run");
        try {
            drover.startAs(hubConfig, droverFlags());
            setColour("red");
            propagate(EVERY_EDGE);
            awaitColour(edge1, "red");
            assertThat(folder.resolve("asked"))
                    .content()
                    .startsWith("edge-1|in eu; $HOME|edge-1|")
                    .contains("\"server\":\"https://127.0.0.1:");

            String oldOnEdge = Files.readString(folder.resolve("token")).strip();
            String oldOnHub = Files.readString(folder.resolve("hub-token")).strip();
            revoke(edge1, "-old");
            revoke(hub, "-old");
            store("token", issue(edge1, "-new"));
            store("hub-token", issue(hub, "-new"));
            awaitRefused(edge1, oldOnEdge);
            awaitRefused(hub, oldOnHub);
            setColour("blue");
            awaitColour(edge1, "blue");
            awaitTrue(policy, "Applied");
            assertThat(drover.log()).doesNotContain(oldOnEdge, oldOnHub, "No longer leading");
        } finally {
            drover.kill();
        }
    }

    private static void awaitRefused(TestCluster cluster, String token) {
        eventually(() -> assertThat(cluster.kubectl("get", "--raw=/version", "--token=" + token)
                        .code())
                .isNotZero());
    }

    @Test
    void eachChangeOfTheSecretShowsOnReadyAndStopsNoOtherEdge() throws IOException {
        setColour("red");
        propagate(EVERY_EDGE);
        awaitOn(settings, edge1, edge2);
        String uid = edge1.uid(settings);

        choose("touch s3cret");
        awaitNotReady("CredentialsInvalid", "(defined: cloud, noisy)");
        assertThat(readiness().toString()).doesNotContain("s3cret");
        choose("noisy");
        awaitNotReady("Unauthorized", "noisy for edge-1 failed with exit code 3");
        assertThat(readiness() + drover.log()).doesNotContain("s3cret");
        hub.delete(secret);
        awaitNotReady("CredentialsMissing", "does not exist");
        setColour("blue");
        awaitColour(edge2, "blue");

        useKubeconfig(edge1.kubeconfig());
        awaitColour(edge1, "blue");
        assertThat(edge1.uid(settings)).isEqualTo(uid);
    }
}
