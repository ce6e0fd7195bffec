package dev.drover.itest.packaging;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static dev.drover.itest.support.Manifests.RED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.AccessReviews;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.UnavailableApiServices;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.pod.RunningPod;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.itest.support.process.OidcIssuer;
import dev.drover.sandbox.Backup;
import dev.drover.sandbox.Cluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the life of the chart's own hub, whose servers run as they are rendered. The second edge is its host. */
@Tag("slow")
class ChartHubIT extends ChartTestBase {
    /** With conda-forge's etcd 3.4, that feature breaks plain watches. */
    private static final String OWN_HUB = "--set=hub.enabled=true,hub.images.registry=example.com,"
            + "hub.apiServer.extraArgs={--feature-gates=WatchList=false}";

    private static final String PASSWORD = "correct-horse-battery";
    private static final String ENCODED = Base64.getEncoder().encodeToString(PASSWORD.getBytes(UTF_8));
    private static final String MAILBOX = "drover-edge-shop";

    /** The servers are the test's to start and stop, as pods. */
    private record Hub(String name, Path kubeconfig) implements Cluster {
        @Override
        public String version() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void stop() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void start() {
            throw new UnsupportedOperationException();
        }

        @Override
        public Backup backUp() {
            throw new UnsupportedOperationException();
        }
    }

    private final ObjectRef login = new ObjectRef("v1", "Secret", ns, "login");
    private final ObjectRef binding =
            new ObjectRef("rbac.authorization.k8s.io/v1", "RoleBinding", MAILBOX, "drover-agent");
    private final ObjectRef deleted = ObjectRef.ofNamespace("deleted");
    private final List<String> hubIds = new ArrayList<>();
    private final List<RunningPod> pods = new ArrayList<>();

    private ChartRelease release;
    private ProcessKubelet kubelet;
    private String url;
    private TestCluster own;

    @Test
    void itDeliversOutlastsAnUninstallAndIsRebuiltWithItsCaAndId() throws Exception {
        forgetLater(hubIds);
        kubelet = prepare(edge2);
        release = new ChartRelease(edge2, home, "drover");
        url = "https://" + kubelet.network.address(6443);

        install();
        deliver();
        assertIsAHub();
        joinByPull();
        assertSecretsAreEncrypted();
        reinstallElsewhereWithOidc();
        rebuildOnAnExternalEtcd();
    }

    private void install() throws Exception {
        String notes = release.run("install", OWN_HUB, "--set=hub.url=" + url).orFail();
        assertThat(notes).contains("drover-hub-admin", "expires on 2");
        startEtcd();
        start("-hub");
        RunningPod controllers = kubelet.start(release.deployment("-hub-controllers"));
        pods.add(controllers);
        RunningPod drover = start("");
        controllers.awaitProbes();

        own = fleet.connect(new Hub("the chart's hub", save("-hub-admin", "kubeconfig")));
        hubIds.add(own.uid(ObjectRef.ofNamespace("kube-system")));
        // Only Drover, with the chart's rights, can now finish the deletion of a Namespace.
        ObjectRef apiService = UnavailableApiServices.of("v1", group);
        own.apply(apiService, UnavailableApiServices.body(apiService, service));
        own.apply(deleted, Manifests.EMPTY);
        own.delete(deleted);
        assertThat(drover.container().findValuesAsText("mountPath")).containsOnly("/tmp", "/etc/drover/hub");
        assertThat(names("-hub-server")).contains("drover-hub." + home + ".svc");
        assertThat(names("-hub-etcd")).contains("drover-hub-etcd." + home + ".svc");
    }

    private void deliver() {
        deliverFrom(own, RED);
        own.apply(login, "stringData: {password: " + PASSWORD + "}");
        awaitField(edge1, settings, "/data/colour", "red");
        awaitOn(login, edge1);
        awaitField(own, web, "/status/readyReplicas", "1");

        String user = own.kubectl("--kubeconfig", save("-hub-drover", "kubeconfig"), "--server", url, "auth", "whoami")
                .orFail();
        assertThat(user).contains("system:drover").doesNotContain("system:masters");
        new AccessReviews(own, "system:drover").assertMatchDroversRole();
    }

    private void assertIsAHub() {
        eventually(() -> own.uid(new ObjectRef("v1", "ServiceAccount", ns, "default")));
        eventually(() -> own.uid(settings.named("kube-root-ca.crt")));
        eventually(
                () -> assertThat(own.has(deleted)).as("the deleted Namespace").isFalse());
        assertThat(own.listLike(new ObjectRef("apps/v1", "ReplicaSet", ns, ""))).isEmpty();

        new HubAdmissionChecks(own).assertAcceptsWhatAnEdgeWould();

        assertThat(RunningPod.get(url + "/version").code())
                .as("without credentials")
                .isEqualTo(401);
    }

    /** With its own rights, Drover makes the mailbox again and fills it. */
    private void joinByPull() {
        command(own, "join", "shop", "--pull", "--agent-kubeconfig", folder.resolve("agent"));
        own.delete(binding);
        eventually(() -> own.uid(binding));
        eventually(() -> assertThat(workWithLogin()).isPresent());
    }

    private Optional<String> workWithLogin() {
        return own.listLike(new ObjectRef("work.open-cluster-management.io/v1", "ManifestWork", MAILBOX, "")).stream()
                .filter(work -> work.path("spec").toString().contains(ENCODED))
                .map(work -> work.at("/metadata/name").asText())
                .findFirst();
    }

    private void assertSecretsAreEncrypted() {
        String works = "/registry/work.open-cluster-management.io/manifestworks/" + MAILBOX + "/";
        assertThat(inEtcd(works + workWithLogin().orElseThrow()))
                .contains("k8s:enc:secretbox:v1:")
                .doesNotContain(ENCODED);
        assertThat(inEtcd("/registry/secrets/" + ns + "/login"))
                .contains("k8s:enc:secretbox:v1:")
                .doesNotContain(PASSWORD);
        assertThat(inEtcd("/registry/configmaps/" + ns + "/settings")).contains("colour");
    }

    /** The first admin's kubeconfig serves throughout, which shows that the CA and the token are the same. */
    private void reinstallElsewhereWithOidc() throws Exception {
        JsonNode secret = own.get(login);
        String token =
                own.kubectl("create", "token", "default", "-n", ns).orFail().strip();
        stopPods();
        release.uninstall();

        OidcIssuer issuer = closeAfterTest(new OidcIssuer(folder));
        release.run(
                        "install",
                        OWN_HUB,
                        "--set=hub.url=https://hub.example.com:8443,hub.service.type=NodePort,hub.service.port=8443",
                        "--set=hub.oidc.clientID=drover,hub.oidc.issuerURL=" + issuer.url,
                        "--set-file=hub.oidc.caCert=" + issuer.certificate)
                .orFail();
        startEtcd();
        start("-hub");

        eventually(() -> assertThat(own.get(login)).isEqualTo(secret));
        assertThat(whoIs(token).orFail()).contains("system:serviceaccount:" + ns + ":default");
        eventually(() -> own.kubectl("--kubeconfig", folder.resolve("agent"), "get", "manifestworks")
                .orFail());
        String alice = issuer.token("drover", "alice", "ops");
        eventually(() -> assertThat(whoIs(alice).orFail()).contains("oidc:alice", "oidc:ops"));
        assertThat(whoIs(issuer.token("another-client", "alice", "ops")).err()).contains("Unauthorized");
    }

    private void rebuildOnAnExternalEtcd() {
        String uid = edge1.uid(settings);
        pods.remove(pods.size() - 1).process().kill();
        ChartRelease lost = release;
        Object[] flags = {
            OWN_HUB,
            "--set=hub.url=" + url + ",hub.id=" + hubIds.get(0),
            "--set-file=hub.keys.caCert=" + save("-hub-keys", "ca.crt"),
            "--set-file=hub.keys.caKey=" + save("-hub-keys", "ca.key"),
            "--set=hub.etcd.external.servers={https://drover-hub-etcd." + home + ".svc:2379}",
            "--set=hub.etcd.external.secretName=drover-hub-etcd-client,hub.etcd.external.prefix=/rebuilt"
        };
        release = new ChartRelease(edge2, home, "drover-rebuilt");
        release.run("install", flags).orFail();
        assertThat(edge2.listLike(lost.ref("apps/v1", "StatefulSet", ""))).hasSize(1);
        start("-hub");
        start("");

        eventually(
                () -> assertThat(own.uid(ObjectRef.ofNamespace("kube-system"))).isNotEqualTo(hubIds.get(0)));
        deliverFrom(own, BLUE);
        awaitCondition(own, ObjectRef.ofEdge(edge1.name()), "HubBehind");
        command(own, "release");
        awaitField(edge1, settings, "/data/colour", "blue");
        assertThat(edge1.uid(settings)).isEqualTo(uid);
        awaitGone(login);
    }

    private void startEtcd() {
        pods.add(kubelet.start(release.ref("apps/v1", "StatefulSet", "-hub-etcd"))
                .awaitProbes());
    }

    private RunningPod start(String suffix) {
        RunningPod pod = kubelet.start(release.deployment(suffix)).awaitProbes();
        pods.add(pod);
        return pod;
    }

    private void stopPods() {
        pods.forEach(pod -> pod.process().kill());
        pods.clear();
    }

    /** Asks under the hub's new name, which the certificate must have. */
    private ChildProcess.Exit whoIs(String token) {
        return own.kubectl("--tls-server-name=hub.example.com", "--token=" + token, "auth", "whoami");
    }

    private String inEtcd(String key) {
        Stream<Object> command = Stream.of(
                fleet.programs().get("etcd").resolveSibling("etcdctl"),
                "--endpoints=https://" + kubelet.network.address(2379),
                "--command-timeout=60s",
                "--cacert=" + save("-hub-etcd-client", "ca.crt"),
                "--cert=" + save("-hub-etcd-client", "tls.crt"),
                "--key=" + save("-hub-etcd-client", "tls.key"),
                "get",
                key);
        return new ChildProcess(command, Map.of()).awaitExit().orFail();
    }

    private List<String> names(String secret) throws GeneralSecurityException {
        X509Certificate certificate = (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(
                        new ByteArrayInputStream(release.file(secret, "tls.crt").getBytes(UTF_8)));
        return certificate.getSubjectAlternativeNames().stream()
                .map(name -> name.get(1).toString())
                .toList();
    }

    private Path save(String secret, String key) {
        try {
            return Files.writeString(folder.resolve(release.name() + secret + "-" + key), release.file(secret, key));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
