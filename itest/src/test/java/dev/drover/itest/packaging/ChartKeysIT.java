package dev.drover.itest.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.pod.ChartRelease;
import dev.drover.itest.support.pod.ProcessKubelet;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests what upgrades do to the keys and certificates of the chart's hub and gateway, and which pods they restart. */
@Tag("slow")
class ChartKeysIT extends ChartTestBase {
    private static final String OWN_HUB = "--set=hub.enabled=true,hub.images.registry=example.com";
    private static final String API_SERVER = "Deployment drover-hub";
    private static final String SERVER = "Secret drover-hub-server";
    private static final String ADMIN = "Secret drover-hub-admin";

    private ChartRelease release;

    @Test
    void anUpgradeChangesOnlyWhatItsValuesAskForAndNeverTheEncryptionKey() throws IOException {
        prepare(edge2);
        release = new ChartRelease(edge2, home, "drover");
        release.run("install", OWN_HUB, "--set=hub.etcd.storage.size=8Gi").orFail();

        // The claim is not bound, so the API server would refuse the default size in place of its own.
        assertThat(changedBy("hub.etcd.storage.size=")).isEmpty();
        assertThat(changedBy("replicas=3")).isEmpty();
        assertThat(changedBy("hub.url=https://[2001:db8::1]:6443")).containsOnly(SERVER, ADMIN, API_SERVER);
        // Less than half of this is left.
        assertThat(changedBy("hub.certificateDays=1500")).containsOnly(SERVER, API_SERVER);
        assertThat(changedBy("hub.tokenGeneration=2"))
                .containsOnly(
                        SERVER,
                        ADMIN,
                        API_SERVER,
                        "Secret drover-hub-drover",
                        "Deployment drover",
                        "Secret drover-hub-controllers",
                        "Deployment drover-hub-controllers");

        assertThat(release.run("upgrade", "--set=replicas=1").err()).contains("this release runs a hub");

        String other = Base64.getEncoder().encodeToString(new byte[32]);
        assertThat(upgrade("--set=hub.keys.encryptionKey=" + other).err())
                .contains("is not the key in the Secret drover-hub-keys")
                .doesNotContain(other);

        Map<String, JsonNode> before = state();
        StringBuilder backup = new StringBuilder("--set-file=");
        Map<String, String> values = Map.of(
                "ca.crt", "caCert", "ca.key", "caKey", "signing.key", "signingKey", "encryption.key", "encryptionKey");
        for (String key : values.keySet()) {
            Path file = Files.writeString(folder.resolve(key), release.file("-hub-keys", key));
            backup.append("hub.keys.%s=%s,".formatted(values.get(key), file));
        }
        edge2.delete(release.secret("-hub-keys"));
        assertThat(upgrade().err()).contains("the hub has data, but the Secret drover-hub-keys is gone");
        upgrade(backup).orFail();
        assertThat(changedSince(before)).isEmpty();
    }

    @Test
    void theGatewaysAuthorityOutlastsUpgradesAndTheRelease() {
        prepare(edge2);
        release = new ChartRelease(edge2, home, "drover");
        String gateway = "--set=gateway.enabled=true";
        String server = "Secret drover-gateway-server";
        assertThat(release.run("install", OWN_HUB, gateway).orFail()).contains("--pull --gateway", "drover-gateway-ca");
        String authority = release.file("-gateway-ca", "ca.crt");

        assertThat(changedBy("replicas=3")).isEmpty();
        assertThat(changedBy("gateway.extraHosts={192.0.2.7}")).containsOnly(server);
        assertThat(changedBy("gateway.certificateDays=1500")).containsOnly(server);
        assertThat(changedBy("gateway.url=https://edges.example.com")).containsOnly(server, "Deployment drover");

        release.uninstall();
        release.run("install", OWN_HUB, gateway).orFail();

        assertThat(release.file("-gateway-server", "ca.crt")).isEqualTo(authority);

        edge2.delete(release.secret("-gateway-ca"));

        assertThat(upgrade().err()).contains("the Secret drover-gateway-ca, which is gone");
    }

    /** Follows docs/guides/argo-cd.md. */
    @Test
    void secretsThatAreAppliedApartServeARenderWithoutAClusterAndAreKeptWhenMadeAgain() throws IOException {
        ProcessKubelet kubelet = prepare(edge2);
        release = new ChartRelease(edge2, home, "drover");
        applySecrets();
        Object[] flags = {OWN_HUB, "--set=hub.createSecrets=false", "--namespace", home};
        String manifests = ChartRelease.template(flags).orFail();
        assertThat(ChartRelease.template(flags).orFail()).isEqualTo(manifests);
        apply(manifests);
        kubelet.start(release.ref("apps/v1", "StatefulSet", "-hub-etcd")).awaitProbes();

        Map<String, JsonNode> before = state();
        applySecrets();
        assertThat(changedSince(before)).isEmpty();
        assertThat(ChartRelease.objects(manifests).stream()
                        .flatMap(object -> object.findValuesAsText("secretName").stream()))
                .isNotEmpty()
                .allMatch(name -> before.containsKey("Secret " + name));
    }

    private void applySecrets() throws IOException {
        apply(release.run(
                        "template",
                        OWN_HUB,
                        "--dry-run=server",
                        "--take-ownership",
                        "--show-only=templates/hub/secrets.yaml")
                .orFail());
    }

    private void apply(String manifests) throws IOException {
        Path file = Files.writeString(folder.resolve("manifests.yaml"), manifests);
        edge2.kubectl("apply", "--server-side", "--filename", file).orFail();
    }

    private ChildProcess.Exit upgrade(Object... flags) {
        return release.run(
                "upgrade",
                Stream.concat(Stream.of("--reuse-values", "--disable-openapi-validation"), Stream.of(flags))
                        .toArray());
    }

    private Set<String> changedBy(String value) {
        Map<String, JsonNode> before = state();
        upgrade("--set=" + value).orFail();
        return changedSince(before);
    }

    private Set<String> changedSince(Map<String, JsonNode> before) {
        Map<String, JsonNode> now = state();
        assertThat(now.keySet()).isEqualTo(before.keySet()).contains("Secret drover-hub-keys");
        return now.keySet().stream()
                .filter(name -> !now.get(name).equals(before.get(name)))
                .collect(Collectors.toSet());
    }

    /** The data of each Secret but Helm's own, and the template of each workload's pods. */
    private Map<String, JsonNode> state() {
        List<ObjectRef> kinds =
                List.of(release.secret(""), release.deployment(""), release.ref("apps/v1", "StatefulSet", ""));
        return kinds.stream()
                .flatMap(kind -> edge2.listLike(kind).stream()
                        .filter(object -> !object.path("type").asText().startsWith("helm.sh/"))
                        .map(object -> Map.entry(
                                kind.kind() + " " + object.at("/metadata/name").asText(),
                                object.has("data") ? object.path("data") : object.at("/spec/template"))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
