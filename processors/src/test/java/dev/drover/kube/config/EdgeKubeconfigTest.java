package dev.drover.kube.config;

import static dev.drover.kube.config.KubeconfigSamples.SERVER;
import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static dev.drover.kube.config.KubeconfigSamples.data;
import static dev.drover.kube.config.KubeconfigSamples.pem;
import static dev.drover.kube.config.KubeconfigSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.core.DroverException;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(20)
class EdgeKubeconfigTest {
    private static final String CLEAN = with(SERVER, TOKEN);

    @TempDir
    Path folder;

    static Stream<String> spellings() {
        return Stream.of(
                CLEAN,
                CLEAN.replace("\n", "\r\n"),
                "\uFEFF" + CLEAN,
                "---\n# nothing\n---\n" + CLEAN + "---\n",
                CLEAN.replace("current-context: one", "current-context: &n one").replace("name: one", "name: *n"),
                with(SERVER + ", certificate-authority: ''", TOKEN + ", exec: null"),
                """
                {
                \t"current-context": "a",
                \t"clusters": [{"name": "a", "cluster": {"server": "https:\\/\\/127.0.0.1:6443"}}],
                \t"users": [
                \t\t{
                \t\t\t"name": "a",
                \t\t\t"user": {
                \t\t\t\t"token": "s3cret"
                \t\t\t}
                \t\t}
                \t],
                \t"contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}]
                }""");
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingOfOneKubeconfigGivesTheSameSettings(String text) {
        Config config = parse(text);
        assertThat(config.getMasterUrl()).isEqualTo("https://127.0.0.1:6443/");
        assertThat(config.getOauthToken()).isEqualTo("s3cret");
        assertThat(config.isTrustCerts()).isFalse();
    }

    @Test
    void aSecretOfAFileThatPowerShellWroteIsRead() {
        byte[] file = ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE);

        assertThat(EdgeKubeconfig.parse(file, Map.of()).getOauthToken()).isEqualTo("s3cret");
    }

    @Test
    void aTokenOfDigitsStaysAsItWasTyped() {
        assertThat(parse(with(SERVER, "token: 0012e3")).getOauthToken()).isEqualTo("0012e3");
    }

    @Test
    void noCredentialIsSentOverPlainHttp() {
        assertThat(parse(with("server: 'http://127.0.0.1:8001'", TOKEN)).getOauthToken())
                .isNull();
    }

    @Test
    void aCredentialPluginIsRefusedAndNotRun() {
        Path marker = folder.resolve("ran");
        assertRefused(with(SERVER, "exec: {command: touch, args: ['" + marker + "']}"), "exec");
        assertThat(marker).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "auth-provider: {name: s3cret}   | auth-provider",
                "tokenFile: s3cret               | tokenFile",
                "client-key: s3cret              | client-key",
                "client-certificate: s3cret      | client-certificate",
                "client-key-data: s3cret!        | base64",
                "client-key-data: s3cretAA       | client certificate or key",
                "token: \"s3cret\\nHost: other\" | line break",
                "token: \"s3cret                 | not valid YAML",
                "token: *s3cret                  | not valid YAML"
            })
    void aUserThatCannotBeUsedIsRefusedByField(String user, String cause) {
        assertRefused(with(SERVER, user), cause);
    }

    @Test
    void aClusterThatCannotBeUsedIsRefusedByField() {
        assertRefused(with("", TOKEN), "server");
        assertRefused(with("server: 's3cret:6443'", TOKEN), "server");
        assertRefused(with("server: 'https://me:s3cret@127.0.0.1'", TOKEN), "server");
        assertRefused(with(SERVER + ", certificate-authority: s3cret", TOKEN), "certificate-authority");
        assertRefused(with(SERVER + ", certificate-authority-data: s3cretAA", TOKEN), "PEM certificate");
        assertRefused(with(SERVER + ", proxy-url: s3cret", TOKEN), "proxy-url");
    }

    @Test
    void aDocumentThatNamesNoClusterNeverFallsBackToOne() {
        assertRefused("", "no contexts");
        assertRefused("s3cret", "not a kubeconfig");
        assertRefused(CLEAN + "---\n" + CLEAN, "several");
        assertRefused(CLEAN.replace("current-context: one", ""), "no current-context");
        assertRefused(CLEAN.replace("current-context: one", "current-context: s3cret"), "no context");
        assertRefused(CLEAN.replace("{cluster: one", "{cluster: s3cret"), "lacks the cluster");
        assertRefused(CLEAN.replace("user: one}", "user: s3cret}"), "lacks the user");
    }

    @Test
    void aDocumentBuiltToExhaustTheReaderIsRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [s3cret]\n");
        for (int n = 1; n < 25; n++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(n, n, n - 1, n - 1));
        }
        assertRefused(bomb + CLEAN, "repeats too much");
        assertRefused("a: &a [*a]\n" + CLEAN, "repeats too much");
        assertRefused("a: " + "[".repeat(500_000), "nests");
        assertRefused(CLEAN + "#".repeat(KubeconfigDocument.MAX_BYTES), "8 MiB");
    }

    @ParameterizedTest
    @CsvSource({
        "ec.crt, ec-sec1.key",
        "ec.crt, ec-pkcs8.key",
        "ec.crt, ec-with-parameters.key",
        "rsa.crt, rsa-pkcs1.key"
    })
    void clientKeysWorkInEveryUsualEncoding(String certificate, String key) throws Exception {
        String user = "client-certificate-data: " + data(certificate) + ", client-key-data: " + data(key);
        assertThat(parse(with(SERVER, user)).certificate().orElseThrow().get().getCertificateChain(""))
                .hasSize(1);
    }

    @Test
    void joiningReadsInTheFilesBesideTheKubeconfig() throws IOException {
        Files.write(folder.resolve("ec.crt"), pem("ec.crt"));
        Files.write(folder.resolve("ec.key"), pem("ec-sec1.key"));
        Files.writeString(folder.resolve("token"), "from-file\n");
        Path file = Files.writeString(
                folder.resolve("config"),
                with(
                        SERVER + ", certificate-authority: ec.crt",
                        "tokenFile: token, client-certificate: ec.crt, client-key: ec.key"));

        Config config = parse(EdgeKubeconfig.selfContained(file, Optional.empty()));

        assertThat(config.getOauthToken()).isEqualTo("from-file");
        assertThat(config.getCaCertData()).isEqualTo(data("ec.crt"));
        assertThat(config.getClientKeyData()).isEqualTo(data("ec-sec1.key"));
    }

    @Test
    void joiningLeavesOtherContextsCredentialsBehind() throws IOException {
        String two = CLEAN.replace("users:\n", "users:\n- {name: two, user: {token: chosen}}\n")
                + "- {name: two, context: {cluster: one, user: two}}\n";
        Path file = Files.writeString(folder.resolve("config"), two);
        assertThat(EdgeKubeconfig.selfContained(file, Optional.of("two")))
                .contains("chosen")
                .doesNotContain("s3cret");
    }

    @Test
    void joiningRefusesWhatTheHubWouldRefuseLater() throws IOException {
        Path file = Files.writeString(folder.resolve("config"), with(SERVER, "exec: {command: aws}"));
        assertThatThrownBy(() -> EdgeKubeconfig.selfContained(file, Optional.empty()))
                .hasMessageContaining("exec");
    }

    private static RestConfig parse(String text) {
        return RestConfig.of(EdgeKubeconfig.parse(text.getBytes(StandardCharsets.UTF_8), Map.of()));
    }

    private static void assertRefused(String text, String cause) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(DroverException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("s3cret", "\n")
                .hasNoCause();
    }
}
