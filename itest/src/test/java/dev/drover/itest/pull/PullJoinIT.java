package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.GuideTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PushOnly;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.pod.RunningPod;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what {@code install} and {@code join --pull} create for pull edges, and follows the guides to agents. */
@PushOnly("it runs an agent of its own")
@Tag("slow")
class PullJoinIT extends FleetTestBase {
    private static final String AGENT = "drover-agent";
    private static final String WORKS = "group: work.open-cluster-management.io, resource: manifestworks";
    private static final String INDEXES = "group: drover.dev, resource: mailboxindexes";
    private static final String LEASES = "group: coordination.k8s.io, resource: leases";

    private final String shop = ns + "-a";
    private final String other = ns + "-b";
    private final ObjectRef definition = gadgets.named("manifestworks.work.open-cluster-management.io");
    private final ObjectRef agent = new ObjectRef("apps/v1", "Deployment", AGENT, AGENT);

    @TempDir
    Path folder;

    @AfterEach
    void forgetEdges() {
        Stream.of(shop, other).map(ObjectRef::ofEdge).forEach(hub::delete);
    }

    @Test
    void credentialsOpenOneMailboxForYearsAndDieWithARotationOrTheEdgeCluster() throws IOException {
        Path first = join(hub, shop, "--label", "site=a");
        Path others = join(hub, other);
        assertThat(join(hub, shop, "--label", "size=small")).hasSameTextualContentAs(first);
        assertField(hub, ObjectRef.ofEdge(shop), "/metadata/labels", "{site: a, size: small}");
        JsonNode claims = claims(first);
        assertThat(claims.path("exp").asLong() - claims.path("iat").asLong())
                .isEqualTo(Duration.ofDays(3650).toSeconds());
        assertRightsEndAtTheMailbox();
        List.of(first, others)
                .forEach(credentials -> readMailbox(hub, credentials).orFail());

        Path second = join(hub, shop, "--rotate");
        hub.delete(ObjectRef.ofEdge(other));

        readMailbox(hub, second).orFail();
        awaitRevoked(hub, first);
        awaitRevoked(hub, others);
        eventually(() -> assertThat(hub.has(ObjectRef.ofNamespace("drover-edge-" + other)))
                .isFalse());
    }

    private void assertRightsEndAtTheMailbox() {
        AccessReviews rights = new AccessReviews(hub, "system:serviceaccount:drover-system:drover-agent." + shop);
        String within = "{namespace: drover-edge-" + shop + ", %s}";
        List<String> allowed = List.of(
                "verb: watch, " + WORKS,
                "verb: patch, subresource: status, " + WORKS,
                "verb: watch, " + INDEXES,
                "verb: create, name: drover-agent, " + LEASES);
        assertThat(allowed)
                .allMatch(right -> rights.allow(within.formatted(right)))
                .noneMatch(right -> rights.allow("{namespace: drover-edge-%s, %s}".formatted(other, right)))
                .noneMatch(right -> rights.allow("{namespace: drover-system, %s}".formatted(right)));
        assertThat(List.of(
                        "verb: patch, " + WORKS,
                        "verb: delete, " + WORKS,
                        "verb: patch, " + INDEXES,
                        "verb: create, name: another, " + LEASES,
                        "verb: create, resource: configmaps",
                        "verb: get, resource: secrets",
                        "verb: get, group: drover.dev, resource: edgeclusters"))
                .noneMatch(right -> rights.allow(within.formatted(right)));
    }

    @Test
    @NeedsProcessBackend
    void aManagedHubKeepsItsOwnManifestWorksAndStillGivesLastingTokens() throws IOException {
        try (Sandbox sandbox = Sandbox.start(0, "--service-account-max-token-expiration=24h")) {
            TestCluster managed = fleet.connect(sandbox.hub());
            assertAnAccountForPushOnlyStillInstalls(managed);
            assertThat(command(managed, "install")).contains("ManifestWork, ").hasLineCount(1);

            // As an operator does: it replaces the schema, and keeps the labels.
            managed.patch(definition, """
                    spec:
                      versions:
                        - name: v1
                          served: true
                          storage: true
                          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                    """);
            JsonNode theirs = managed.get(definition).path("spec");
            assertThat(command(managed, "install")).contains("Left the ManifestWork CRD as it is");
            assertThat(managed.get(definition).path("spec")).isEqualTo(theirs);

            Path first = join(managed, shop);
            assertThat(claims(first).has("exp")).as("it expires").isFalse();
            assertThat(join(managed, shop)).hasSameTextualContentAs(first);
            Path second = join(managed, shop, "--rotate");
            readMailbox(managed, second).orFail();
            awaitRevoked(managed, first);
            assertThat(managed.listLike(new ObjectRef("v1", "Secret", "drover-system", "")))
                    .hasSize(1);
        }
    }

    private void assertAnAccountForPushOnlyStillInstalls(TestCluster cluster) throws IOException {
        cluster.apply(new ObjectRef("rbac.authorization.k8s.io/v1", "ClusterRole", "", "installer"), """
                rules:
                  - apiGroups: ["", apiextensions.k8s.io]
                    resources: [namespaces, customresourcedefinitions]
                    resourceNames: [drover-system, edgeclusters.drover.dev, propagations.drover.dev]
                    verbs: [create, patch]
                """);
        cluster.kubectl("create", "clusterrolebinding", "installer", "--clusterrole=installer", "--user=installer")
                .orFail();
        JsonNode kubeconfig = TestCluster.yaml(Files.readString(cluster.kubeconfig()));
        kubeconfig.withObject("/users/0/user").put("as", "installer");
        Path file = Files.writeString(folder.resolve("installer"), Json.write(kubeconfig));
        eventually(() -> assertThat(ChildProcess.drover(List.of("install", "--kubeconfig", file), Map.of())
                        .awaitExit()
                        .orFail())
                .contains("Installed EdgeCluster, Propagation and", "Left out what pull edges need"));
    }

    @Test
    void theOnboardingScriptJoinsAListAndGoesOnAfterABadLine() throws IOException {
        Path list = Files.writeString(
                folder.resolve("list"), "\uFEFF# shops\r\n%s site=a\tring=b\r\nBad\n\n%s".formatted(shop, other));
        Path program = Files.writeString(
                folder.resolve("drover"), """
                #!/bin/sh
                exec '%s/bin/java' -XX:TieredStopAtLevel=1 -jar '%s/cli/target/drover.jar' "$@"
                """.formatted(System.getProperty("java.home"), ChildProcess.PROJECT));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        Path manifests = folder.resolve("manifests");
        Map<String, String> env = Map.of(
                "PATH",
                folder + ":" + System.getenv("PATH"),
                "KUBECONFIG",
                hub.kubeconfig().toString());
        ChildProcess.Exit exit = new ChildProcess(
                        Stream.of("bash", GuideTestBase.EXAMPLES.resolve("onboard.sh"), list, manifests, "--gateway"),
                        env)
                .awaitExit();

        assertThat(exit.code()).isOne();
        assertThat(exit.err()).containsOnlyOnce("has not joined").contains("Bad has not joined");
        assertThat(manifests.toFile().list()).containsExactlyInAnyOrder(shop + ".yaml", other + ".yaml");
        assertField(hub, ObjectRef.ofEdge(shop), "/metadata/labels", "{site: a, ring: b}");
        assertThat(deploymentIn(manifests.resolve(shop + ".yaml")))
                .isEqualTo(deploymentIn(manifests.resolve(other + ".yaml")));
    }

    @Test
    @NeedsProcessBackend
    void anEdgeSwitchesToTheManifestsAgentWhichIsUpgradedAndOutlastsItsUnjoin() throws IOException {
        Path manifest = folder.resolve("agent.yaml");
        Path example = GuideTestBase.EXAMPLES.resolve("agents.yaml");
        hub.apply(settings, Manifests.RED);
        propagate(only(edge2));
        awaitOn(settings, edge2);
        String uid = edge2.uid(settings);
        edge2.apply(
                ObjectRef.ofNamespace(AGENT), "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");

        try (ProcessKubelet kubelet = new ProcessKubelet(edge2, AGENT, Map.of(), folder)) {
            assertThat(fleet.command("join", edge2, "--pull", "--gateway", "--agent-manifest", manifest))
                    .contains("switched to the gateway");
            assertThat(hub.has(new ObjectRef("v1", "Secret", "drover-system", edge2.name())))
                    .isFalse();
            edge2.kubectl("apply", "--filename", manifest).orFail();
            RunningPod pod = kubelet.start(agent).awaitProbes();
            hub.apply(settings, Manifests.BLUE);
            awaitField(edge2, settings, "/data/colour", "blue");
            assertThat(edge2.uid(settings)).isEqualTo(uid);

            upgrade(example, manifest);
            assertThat(pod.process().output()).doesNotContainIgnoringCase("forbidden");
            assertThat(fleet.command("unjoin", edge2, "--yes")).contains("Remove its agent");
            awaitGone(settings);
            edge2.uid(agent);
            assertThat(hub.has(new ObjectRef("v1", "Secret", "drover-system", "drover-gateway." + edge2.name())))
                    .isFalse();
        } finally {
            hub.kubectl("delete", "--filename", example, "--ignore-not-found", "--wait=false")
                    .orFail();
            edge2.kubectl("delete", "namespace,clusterrolebinding", AGENT, "--ignore-not-found", "--wait=false");
            edge2.kubectl("delete", "secrets", "--namespace=drover-system", "--selector=drover.dev/cache");
            hub.delete(ObjectRef.ofEdge(edge2.name()));
        }
    }

    private void upgrade(Path example, Path manifest) {
        String uid = edge2.uid(agent);
        fleet.command(
                "join",
                edge2,
                "--pull",
                "--gateway",
                "--agent-manifest",
                manifest,
                "--agent-image=drover:next",
                "--label=agent=managed",
                "--label=ring=canary");
        hub.kubectl("apply", "--filename", example).orFail();
        hub.kubectl("apply", "--filename", manifest, "--selector=app.kubernetes.io/component=agent")
                .orFail();

        awaitField(edge2, agent, "/spec/template/spec/containers/0/image", "drover:next");
        awaitTrue(ObjectRef.ofPolicy("agents"), "Applied");
        assertThat(edge2.uid(agent)).isEqualTo(uid);
        assertThat(hub.has(new ObjectRef("v1", "Secret", AGENT, AGENT)))
                .as("the Secret is on the hub")
                .isFalse();
        assertThat(hub.get(ObjectRef.ofEdge(edge2.name()))
                        .at("/status/agentVersion")
                        .asText())
                .isNotEmpty();
    }

    @Test
    void anEdgeThatSwitchesToPushLosesItsMailboxAndCredentials() throws IOException {
        join(hub, shop, "--label", "site=a");
        try {
            assertThat(fleet.command("join", shop, "--edge-kubeconfig", hub.kubeconfig()))
                    .contains("switched to push", "Remove its agent");
            assertField(hub, ObjectRef.ofEdge(shop), "/metadata/labels", "{site: a}");
            assertField(hub, ObjectRef.ofEdge(shop), "/spec/push/secretName", shop);
            assertNoTenancy(shop);
        } finally {
            hub.delete(new ObjectRef("v1", "Secret", "drover-system", shop));
        }
    }

    private void assertNoTenancy(String edge) {
        for (String kind : List.of("Secret", "ServiceAccount")) {
            assertThat(hub.has(new ObjectRef("v1", kind, "drover-system", "drover-agent." + edge)))
                    .as(kind)
                    .isFalse();
        }
        JsonNode mailbox = hub.get(ObjectRef.ofNamespace("drover-edge-" + edge));
        assertThat(mailbox.at("/status/phase").asText()).isNotEqualTo("Active");
    }

    /** Returns a new file with the agent's kubeconfig. */
    private Path join(TestCluster cluster, String name, Object... flags) throws IOException {
        Path file = Files.createTempFile(folder, name, "");
        command(
                cluster,
                Stream.concat(Stream.of("join", name, "--pull", "--agent-kubeconfig", file), Stream.of(flags))
                        .toArray());
        return file;
    }

    private static String command(TestCluster cluster, Object... arguments) {
        Map<String, String> env = Map.of("KUBECONFIG", cluster.kubeconfig().toString());
        return ChildProcess.drover(List.of(arguments), env).awaitExit().orFail();
    }

    private static ChildProcess.Exit readMailbox(TestCluster cluster, Path credentials) {
        return cluster.kubectl("--kubeconfig", credentials, "get", "manifestworks");
    }

    /** An API server remembers a good token for ten seconds. */
    private static void awaitRevoked(TestCluster cluster, Path credentials) {
        eventually(() -> assertThat(readMailbox(cluster, credentials).err()).contains("must be logged in"));
    }

    private static JsonNode claims(Path credentials) throws IOException {
        String token =
                Json.parse(Files.readString(credentials)).findValue("token").asText();
        byte[] claims = Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]);
        return Json.parse(claims, 0, claims.length);
    }

    private static String deploymentIn(Path manifest) throws IOException {
        String text = Files.readString(manifest);
        return text.substring(text.indexOf("kind: Deployment"));
    }
}
