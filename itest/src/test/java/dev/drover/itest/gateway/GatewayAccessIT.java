package dev.drover.itest.gateway;

import static dev.drover.itest.gateway.OneEdgeFleet.EDGE;
import static dev.drover.itest.gateway.OneEdgeFleet.KEYS;
import static dev.drover.itest.support.AsyncAssertions.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.client.GatewayReader;
import dev.drover.gateway.client.SnapshotClient;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.NeedsProcessBackend;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TeamAccount;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.DroverProcess;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.http.KubeClient;
import dev.drover.sandbox.GatewayCertificates;
import dev.drover.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Tests who gets through the gateway's port, and how its address, certificates and credentials change. */
@Tag("slow")
@NeedsProcessBackend
class GatewayAccessIT {
    private static final ObjectRef ACCOUNT = new ObjectRef("v1", "Secret", "drover-system", "drover-gateway.edge-1");
    private static final ObjectRef PUBLISHED = new ObjectRef("v1", "ConfigMap", "drover-system", "drover-gateway");
    private static final ObjectRef STORED_ADDRESS = ACCOUNT.named("gateway.edge-1");
    private static final ObjectRef STORED_INDEX = ACCOUNT.named("mailbox.edge-1");
    private static final ObjectRef SETTINGS = new ObjectRef("v1", "ConfigMap", "shop", "settings");
    private static final ObjectRef WEB = new ObjectRef("apps/v1", "Deployment", "shop", "web");

    private static OneEdgeFleet fleet;
    private static TestCluster hub;
    private static TestCluster edge;

    @TempDir
    Path folder;

    @RegisterExtension
    final AfterTestExecutionCallback logs = test -> test.getExecutionException()
            .ifPresent(failure ->
                    System.err.printf("Drover:%n%s%nThe agent:%n%s%n", fleet.drover.log(), fleet.agent.log()));

    @BeforeAll
    static void startFleet(@TempDir Path shared) {
        fleet = new OneEdgeFleet(shared);
        hub = fleet.hub;
        edge = fleet.edge;
        hub.apply(ObjectRef.ofNamespace("shop"), Manifests.EMPTY);
        hub.apply(WEB, Manifests.deployment());
        hub.apply(ObjectRef.ofPolicy("shop"), "spec: {clusters: {selector: {}}, objects: [{namespaces: [shop]}]}");
    }

    @AfterAll
    static void stopFleet() {
        fleet.close();
    }

    @BeforeEach
    void startBehindTheGateway() {
        fleet.drover.clearLog();
        fleet.agent.clearLog();
        fleet.start();
        assertDelivers();
    }

    @Test
    void anEdgeMovesBetweenTheTransportsAndRestartsNoWorkload() {
        ObjectRef mailbox = ObjectRef.ofNamespace("drover-edge-edge-1");
        ObjectRef mailboxAccount = ACCOUNT.named("drover-agent.edge-1");
        ObjectRef pushAccount = ACCOUNT.named("edge-1");
        eventually(() ->
                assertThat(hub.get(WEB).at("/status/readyReplicas").asInt()).isOne());
        List<Object> before = workload();

        assertThat(fleet.joinPull()).contains("switched to pull");
        assertDelivers();
        assertThat(Stream.of(ACCOUNT, mailbox, mailboxAccount).filter(hub::has))
                .containsExactly(mailbox, mailboxAccount);

        assertThat(fleet.joinPull("--gateway")).contains("switched to the gateway");
        assertDelivers();
        eventually(() -> assertThat(Stream.of(ACCOUNT, mailbox, mailboxAccount).filter(hub::has))
                .containsExactly(ACCOUNT));

        fleet.command("join", "edge-1", "--edge-kubeconfig", edge.kubeconfig()).orFail();
        assertDelivers();
        assertThat(Stream.of(ACCOUNT, pushAccount).filter(hub::has)).containsExactly(pushAccount);
        eventually(() -> assertThat(edge.has(STORED_INDEX)).isFalse());

        fleet.joinPull("--gateway");
        assertDelivers();
        assertThat(Stream.of(ACCOUNT, pushAccount, mailbox).filter(hub::has)).containsExactly(ACCOUNT);
        assertThat(workload()).isEqualTo(before);
    }

    private static List<Object> workload() {
        List<JsonNode> pods = edge.listLike(new ObjectRef("v1", "Pod", "shop", ""));
        return List.of(
                edge.uid(WEB),
                edge.get(WEB).path("spec"),
                pods.stream().map(pod -> pod.at("/metadata/uid")).toList());
    }

    @Test
    void aRotationAndADeletionEachEndTheOpenConnection() throws IOException {
        Path next = folder.resolve("next.kubeconfig");
        String old = Files.readString(fleet.agent.credentials());
        fleet.command("join", "edge-1", "--pull", "--gateway", "--rotate", "--agent-kubeconfig", next)
                .orFail();
        awaitRefused(true);
        fleet.awaitReady(false);

        fleet.joinPull("--gateway");
        assertThat(fleet.agent.credentials()).hasSameTextualContentAs(next);
        assertDelivers();
        awaitRefused(false);

        hub.delete(EDGE);
        awaitRefused(true);
        eventually(() -> assertThat(hub.has(ACCOUNT)).isFalse());
        assertThat(edge.has(SETTINGS)).isTrue();
        String token = Json.parse(old).at("/users/0/user/token").asText();
        assertThat(fleet.drover.log() + fleet.agent.log()).doesNotContain(token);
    }

    private static void awaitRefused(boolean expected) {
        eventually(() -> assertThat(
                        edge.get(STORED_INDEX).at("/metadata/annotations").has("drover.dev/refused"))
                .isEqualTo(expected));
    }

    @Test
    void anAgentOutlivesANewAuthorityAWrongUrlAndItsOwnRestartAndLeavesNothingBehind() throws IOException {
        GatewayCertificates files = fleet.gateway.certificates();
        GatewayCertificates next = GatewayCertificates.create(folder);
        String authority = Files.readString(next.authority());
        fleet.agent.clearLog();

        Files.writeString(files.authority(), authority);
        eventually(
                () -> assertThat(hub.get(PUBLISHED).at("/data/ca.crt").asText()).isEqualTo(authority));
        eventually(() -> assertThat(storedAddress("/announced/ca.crt")).isEqualTo(authority));
        Files.writeString(files.certificate(), Files.readString(next.certificate()));
        Files.writeString(files.key(), Files.readString(next.key()));
        eventually(() -> assertThat(readyz(fleet.gateway.url())).isEqualTo(200));
        assertDelivers();
        assertThat(fleet.agent.log()).doesNotContain("Waiting for the hub");

        String wrong = "https://" + Ports.LOOPBACK + ":" + Ports.free(1).get(0);
        fleet.agent.kill();
        fleet.drover.start(fleet.flagsWith("drover.gateway.url=" + wrong));
        fleet.agent.start();
        eventually(() -> assertThat(storedAddress("/announced/url")).isEqualTo(wrong));
        fleet.agent.restart();
        assertDelivers();
        assertThat(storedAddress("/working/url")).isEqualTo(fleet.gateway.url());

        fleet.command("unjoin", "edge-1", "--keep").orFail();
        assertThat(Stream.of(EDGE, ACCOUNT).filter(hub::has)).isEmpty();
        eventually(() -> assertThat(Stream.of(STORED_INDEX, STORED_ADDRESS).filter(edge::has))
                .isEmpty());
    }

    private static String storedAddress(String pointer) {
        byte[] stored = Base64.getDecoder()
                .decode(edge.get(STORED_ADDRESS).at("/data/addresses").asText());
        return Json.tryParse(new String(stored, UTF_8)).at(pointer).asText();
    }

    /** Trusts only the authority that the gateway's file has now. A POST is not repeated after a 503. */
    private static int readyz(String url) {
        String authority =
                GatewayAddress.readAuthority(fleet.gateway.certificates().authority());
        try (KubeClient client = fleet.clients.connect(new GatewayAddress(url, authority).applyTo(new RestConfig()))) {
            return client.send(ApiRequest.create("/readyz", Json.object()))
                    .join()
                    .code();
        }
    }

    @Test
    void agentsAndCommandsFindTheLeaderThroughAProxyAndNginx() throws IOException {
        int standbyPort = Ports.free(1).get(0);
        DroverProcess standby = new DroverProcess(hub.kubeconfig());
        try (GatewayProxies proxies = new GatewayProxies(List.of(standbyPort, fleet.gateway.port()), folder)) {
            String url = "drover.gateway.url=" + proxies.url();
            String authority = "drover.gateway.ca=" + KEYS.resolve("server.crt");
            fleet.drover.start(fleet.flagsWith(url, authority));
            Path behindProxy = folder.resolve("agent.kubeconfig");
            fleet.command("join", "edge-1", "--pull", "--gateway", "--agent-kubeconfig", behindProxy)
                    .orFail();
            JsonNode config = Json.parse(Files.readString(behindProxy));
            ((ObjectNode) config.at("/clusters/0/cluster")).put("proxy-url", proxies.proxyUrl());
            standby.start(fleet.flagsWith(url, authority, "drover.gateway.port=" + standbyPort));
            assertThat(readyz("https://" + Ports.LOOPBACK + ":" + standbyPort)).isEqualTo(503);

            fleet.agent.startAs(Files.writeString(behindProxy, config.toString()));
            assertDelivers();
            assertThat(proxies.tunnels()).isPositive();
            // nginx takes turns, so one of two commands meets the standby first.
            fleet.command("plan").orFail();
            assertThat(fleet.command("status", "--edge", "edge-1").orFail()).contains("shop/settings");
            assertThat(proxies.requests()).contains("503 /fleet/snapshots", "200 /fleet/snapshots");

            fleet.drover.process().close();
            assertDelivers();
        } finally {
            standby.process().close();
        }
    }

    @Test
    void commandsReadAGatewayEdgeWithTheCallersOwnCredentials() throws IOException {
        Path change = Files.writeString(folder.resolve("change.yaml"), """
                {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {colour: green}}
                """);
        assertThat(fleet.command("plan", "-f", change).orFail()).contains("edge-1", "shop/settings", "green");

        hub.kubectl("create", "clusterrolebinding", "ops", "--clusterrole=cluster-admin", "--group=ops")
                .orFail();
        Path byCertificate = fleet.kubeconfigOf("{client-certificate: '%s', client-key: '%s'}"
                .formatted(KEYS.resolve("user.crt"), KEYS.resolve("rsa-pkcs1.key")));
        assertThat(fleet.commandAs(byCertificate, "status", "--edge", "edge-1").orFail())
                .contains("shop/web");
        assertThat(fleet.drover.log()).contains("carol reads the copies");

        String token = TestCluster.yaml(Files.readString(hub.kubeconfig()))
                .at("/users/0/user/token")
                .asText();
        Path credential = Files.writeString(folder.resolve("credential.json"), """
                {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}
                """.formatted(token));
        Path byPlugin = fleet.kubeconfigOf("""
                {as: dave, as-groups: [ops], exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never,
                 command: /bin/cat, args: ['%s']}}""".formatted(credential));
        assertThat(fleet.commandAs(byPlugin, "explain", "deployment/web", "-n", "shop")
                        .orFail())
                .contains("edge-1");
        assertThat(fleet.drover.log()).contains("dave reads the copies");

        fleet.drover.kill();
        ChildProcess.Exit withoutDrover = fleet.command("plan");
        assertThat(withoutDrover.code()).isOne();
        assertThat(withoutDrover.out() + withoutDrover.err())
                .contains("cannot reach the gateway at " + fleet.gateway.url());
    }

    @Test
    void everyAccountReadsTheAddressAndNoMore() throws IOException {
        String published = hub.uid(PUBLISHED);
        hub.delete(PUBLISHED);
        eventually(() -> assertThat(hub.uid(PUBLISHED)).isNotEqualTo(published));

        TeamAccount anyone = TeamAccount.of(hub, "shop", "default", folder);
        assertThat(anyone.kubectl("get", "configmap", "drover-gateway", "-n", "drover-system", "-o", "yaml")
                        .orFail())
                .contains(fleet.gateway.url());
        assertThat(anyone.kubectl("get", "configmaps", "-n", "drover-system").err())
                .contains("forbidden");

        RestConfig config =
                RestConfig.of(HubKubeconfig.load(Optional.of(anyone.kubeconfig()), Optional.empty(), Map.of()));
        GatewayAddress address =
                GatewayAddress.read(hub.get(PUBLISHED).path("data")).orElseThrow();
        SnapshotClient client = new SnapshotClient(fleet.clients, config, () -> address, GatewayReader.PATIENCE);
        assertThatThrownBy(() -> client.read(List.of("edge-1"), (name, bytes) -> {}))
                .hasMessageContaining("system:serviceaccount:shop:default may not list manifestworks");
    }

    @Test
    void theCrdOfAnEarlierReleaseGivesNoEdgeAMailboxByMistake() {
        String field = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/pull/properties";
        ObjectRef other = EDGE.named("other");
        fleet.drover.kill();
        hub.kubectl(
                        "patch",
                        "crd",
                        "edgeclusters.drover.dev",
                        "--type=json",
                        "-p",
                        "[{\"op\": \"remove\", \"path\": \"" + field + "\"}]")
                .orFail();
        try {
            eventually(() -> assertThat(hub.dryRun(other, "spec: {pull: {gateway: true}}")
                            .orThrow()
                            .at("/spec/pull"))
                    .isEmpty());
            ChildProcess.Exit join = fleet.command("join", "other", "--pull", "--gateway", "--agent-kubeconfig", "-");
            assertThat(join.err()).contains("a release without the gateway", "drover install");
            assertThat(hub.has(other)).isFalse();

            hub.apply(other, "spec: {push: {secretName: other}}");
            join = fleet.command("join", "other", "--pull", "--gateway", "--agent-kubeconfig", "-");
            assertThat(join.err()).contains("a release without the gateway");
            assertThat(hub.get(other).path("spec").has("push")).isTrue();
            assertThat(hub.has(ACCOUNT.named("drover-gateway.other"))).isFalse();
        } finally {
            hub.delete(other);
            fleet.command("install").orFail();
        }
    }

    /** Makes an edit, and waits until the edge has it and has reported it. */
    private static void assertDelivers() {
        String colour = UUID.randomUUID().toString();
        hub.apply(SETTINGS, "data: {colour: '" + colour + "'}");
        eventually(
                () -> assertThat(edge.get(SETTINGS).at("/data/colour").asText()).isEqualTo(colour));
        fleet.awaitReady(true);
    }
}
