package dev.drover.kube.http;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static dev.drover.kube.config.KubeconfigSamples.data;
import static dev.drover.kube.config.KubeconfigSamples.pem;
import static dev.drover.kube.config.KubeconfigSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.kube.auth.Certificates;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.EdgeExecCredential;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.config.KubeconfigSamples;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest extends KubeClientTestBase {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final int port = stub.listen(StubApiServer.tls());

    private String named(String host) {
        hosts.put(host, List.of("127.0.0.1"));
        return "server: 'https://" + host + ":" + port + "'";
    }

    @ParameterizedTest
    @CsvSource({"rsa.crt, rsa-pkcs1.key", "ec.crt, ec-sec1.key", "ed25519.crt, ed25519.key"})
    void aClientCertificateIsPresentedWhateverItsKey(String certificate, String key) {
        String user = "client-certificate-data: " + data(certificate) + ", client-key-data: " + data(key);

        assertBothClientsAreServed(connect(at(port), user));

        assertThat(stub.calls)
                .allSatisfy(call -> assertThat(call.certificates()).isEqualTo(Certificates.parse(pem(certificate))));
    }

    @Test
    void theKeyOfAnotherCertificateIsRefused() {
        String user = "client-certificate-data: " + data("ec.crt") + ", client-key-data: " + data("server.key");

        assertThatThrownBy(() -> connect(at(port), user)).hasMessageContaining("not its client certificate's");
    }

    @Test
    void tlsServerNameIsSentAndCheckedInPlaceOfTheHost() {
        assertBothClientsAreServed(connect(named("balancer.test") + TRUST + ", tls-server-name: kubernetes", TOKEN));

        assertThat(stub.calls).allSatisfy(call -> {
            assertThat(call.serverName()).isEqualTo("kubernetes");
            assertThat(call.request().authority().host()).isEqualTo("balancer.test");
        });
    }

    @Test
    void aHostWithAnUnderscoreIsReachedUnderAnotherName() {
        assertThatThrownBy(() -> connect(named("k3s_server") + TRUST, TOKEN))
                .hasMessageContainingAll("k3s_server", "set tls-server-name");
        assertBothClientsAreServed(connect(named("k3s_server") + TRUST + ", tls-server-name: kubernetes", TOKEN));
    }

    @Test
    void aServerThatCannotProveItsNameGetsNoRequest() {
        for (String cluster : List.of(
                named("balancer.test") + TRUST,
                named("edge.test") + TRUST + ", tls-server-name: other.test",
                named("edge.test") + ", certificate-authority-data: " + data("rsa.crt"),
                named("edge.test"))) {
            KubeClient server = connect(cluster, TOKEN);
            assertThat(failureOf(server, READ)).containsAnyOf("No subject alternative", "certification path");
            assertThatThrownBy(() ->
                            server.fabric8Client().secrets().inNamespace("a").list())
                    .hasStackTraceContaining("SSLHandshakeException");
        }
        assertThat(stub.calls).isEmpty();
    }

    @Test
    void insecureSkipTlsVerifyChecksNothingAndStillSendsTheName() {
        assertBothClientsAreServed(connect(named("balancer.test") + ", insecure-skip-tls-verify: yes", TOKEN));

        assertThat(stub.calls).extracting(StubApiServer.Call::serverName).containsOnly("balancer.test");
    }

    @Test
    void anIpv6AddressIsCheckedAndSentAsOne() {
        StubProxy proxy = new StubProxy(stub.vertx(), port);
        String through = ", proxy-url: 'http://127.0.0.1:" + proxy.listen("http") + "'";

        assertBothClientsAreServed(connect("server: 'https://[::1]:6443'" + TRUST + through, TOKEN));

        assertThat(proxy.asked).containsOnly("[::1]:6443 ");
        assertThat(stub.calls)
                .allSatisfy(call -> assertThat(call.request().authority()).hasToString("[::1]:6443"));
    }

    @ParameterizedTest
    @CsvSource({"SSL_CERT_FILE, trusted/ca.pem", "SSL_CERT_DIR, trusted"})
    void withoutAnAuthorityTheSystemsAreTrusted(String variable, String path) throws IOException {
        Files.createDirectory(folder.resolve("trusted"));
        write("trusted/ca.pem", "# Ours\r\n" + text("server.crt").replace("\n", "\r\n"));
        env.put(variable, folder.resolve(path).toString());

        assertBothClientsAreServed(connect(named("edge.test"), TOKEN));
    }

    @Test
    void rotatedFilesAreReadAgain() {
        write("ca", text("rsa.crt"));
        write("crt", text("rsa.crt"));
        write("key", text("rsa-pkcs1.key"));
        String user = "client-certificate: crt, client-key: key";
        KubeClient trusting = connect(at(port), user);
        KubeClient distrusting = connect(named("edge.test") + ", certificate-authority: ca", user);
        assertBothClientsAreServed(trusting);
        assertThat(failureOf(distrusting, READ)).contains("certification path");

        write("ca", text("server.crt"));
        write("crt", text("ed25519.crt"));
        write("key", text("ed25519.key"));

        await().atMost(TIMEOUT).until(() -> distrusting.send(READ).join().isOk());
        await().atMost(TIMEOUT).until(() -> presents(trusting, "ed25519.crt"));
        stub.calls.clear();
        assertBothClientsAreServed(trusting);
        assertThat(stub.calls)
                .allSatisfy(call -> assertThat(call.certificates()).isEqualTo(Certificates.parse(pem("ed25519.crt"))));
    }

    @Test
    void aPluginsCertificateIsRenewedWhenItIsRefused() {
        issue("ec.crt", "ec-sec1.key");
        KubeClient server = connect(at(port), "exec: {command: /bin/cat, args: ['" + folder.resolve("issued") + "']}");
        assertThat(presents(server, "ec.crt")).isTrue();
        assertThat(stub.lastCall().request().getHeader("authorization")).isNull();

        issue("rsa.crt", "rsa-pkcs1.key");
        stub.answer(request -> request.response()
                .setStatusCode(stub.lastCall().certificates().equals(Certificates.parse(pem("rsa.crt"))) ? 200 : 401)
                .end());

        assertThat(presents(server, "rsa.crt")).isTrue();
    }

    @Test
    void aPluginsCertificateIsRenewedAtItsExpirationTimestamp() {
        ObjectNode credential = issue("ec.crt", "ec-sec1.key");
        credential
                .withObjectProperty("status")
                .put("expirationTimestamp", Instant.now().plusSeconds(2).toString());
        write("issued", Json.write(credential));
        KubeClient server = connect(at(port), "exec: {command: /bin/cat, args: ['" + folder.resolve("issued") + "']}");

        issue("rsa.crt", "rsa-pkcs1.key");

        await().atMost(TIMEOUT).until(() -> presents(server, "rsa.crt"));
    }

    @Test
    void anEdgesCredentialCommandMayGiveACertificate() {
        issue("ed25519.crt", "ed25519.key");
        CredentialCommand command = new CredentialCommand(
                "c", List.of("/bin/cat", folder.resolve("issued").toString()));

        Config config =
                EdgeKubeconfig.parse(KubeconfigSamples.with(at(port), "").getBytes(StandardCharsets.UTF_8), env);
        KubeClient server = clients.connect(config, new EdgeExecCredential(command, "one", Map::of).tokensFor(config));

        assertThat(presents(server, "ed25519.crt")).isTrue();
    }

    private ObjectNode issue(String certificate, String key) {
        ObjectNode credential = Json.object();
        credential
                .putObject("status")
                .put("clientCertificateData", text(certificate))
                .put("clientKeyData", text(key));
        write("issued", Json.write(credential));
        return credential;
    }

    private boolean presents(KubeClient server, String certificate) {
        assertServed(server, READ);
        return stub.lastCall().certificates().equals(Certificates.parse(pem(certificate)));
    }
}
