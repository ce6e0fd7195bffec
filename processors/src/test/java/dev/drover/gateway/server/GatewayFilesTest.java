package dev.drover.gateway.server;

import static dev.drover.kube.config.KubeconfigSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.http.KubeClientFactory;
import io.vertx.core.http.WebSocketBase;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests how the gateway reads its certificate files, follows their changes, and publishes its address. */
class GatewayFilesTest {
    private static final String URL = "https://gateway.test";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "ec.crt, ec-pkcs8.key",
        "ec.crt, ec-sec1.key",
        "ec.crt, ec-with-parameters.key",
        "rsa.crt, rsa-pkcs1.key",
        "ed25519.crt, ed25519.key"
    })
    void everyUsualKeyServesAlsoAsWindowsSavesIt(String certificate, String key) throws IOException {
        UnaryOperator<String> windows = name -> "\uFEFF" + text(name).replace("\n", "\r\n");
        writeFiles(windows.apply(certificate), windows.apply(key), windows.apply(certificate));
        try (KubeClientFactory clients = new KubeClientFactory();
                GatewayServer server = newServer(0)) {
            RestConfig config = new RestConfig();
            config.setMasterUrl("https://127.0.0.1:" + server.listen());
            config.setTrustCerts(true); // These certificates name no host.

            assertThat(clients.connect(config)
                            .send(ApiRequest.create("/", Json.object()))
                            .join()
                            .code())
                    .isEqualTo(503);
        }
    }

    @Test
    void oneFileMayHoldAllThreeAndOnlyItsCertificateIsPublished() throws IOException {
        String all = "subject=CN = server\n" + text("server.key") + text("server.crt");
        writeFiles(all, all, all);

        assertThat(new GatewayFiles(TestGateway.settings(folder, 0, URL), () -> 0).address())
                .isEqualTo(new GatewayAddress(URL, text("server.crt")));
    }

    static Stream<Arguments> mistakes() {
        String certificate = text("server.crt");
        return Stream.of(
                Arguments.of("tls.crt", null, "drover.gateway.tls-cert", "does not exist"),
                Arguments.of("tls.crt", text("server.key"), "drover.gateway.tls-cert", "has no certificate"),
                Arguments.of(
                        "tls.crt", certificate + certificate.substring(0, 200), "drover.gateway.tls-cert", "cut short"),
                Arguments.of("tls.key", null, "drover.gateway.tls-key", "does not exist"),
                Arguments.of("tls.key", text("ec-sec1.key"), "drover.gateway.tls-key", "does not have the key"),
                Arguments.of(
                        "tls.key",
                        text("server.key").replace("PRIVATE", "ENCRYPTED PRIVATE"),
                        "drover.gateway.tls-key",
                        "no passphrase"),
                Arguments.of("ca.crt", "", "drover.gateway.ca", "has no certificate"),
                Arguments.of("ca.crt", certificate.repeat(100), "drover.gateway.ca", "leave the property empty"));
    }

    @ParameterizedTest(name = "{2} {3}")
    @MethodSource("mistakes")
    void aBadFileIsNamedWithItsProperty(String file, String content, String property, String problem)
            throws IOException {
        writeFiles(text("server.crt"), text("server.key"), text("server.crt"));
        Files.delete(folder.resolve(file));
        if (content != null) {
            Files.writeString(folder.resolve(file), content);
        }

        assertThatThrownBy(() -> newServer(0))
                .isInstanceOf(DroverException.class)
                .hasMessageContainingAll(property, file, problem)
                .hasMessageNotContaining("BEGIN");
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        try (TestGateway first = new TestGateway(folder);
                GatewayServer second = newServer(first.port)) {
            assertThatThrownBy(second::listen).hasMessageContainingAll("127.0.0.1:" + first.port, "--gateway-port");
        }
    }

    @Test
    void aNewPairServesOnceBothFilesAreThereAndDropsNoConnection() {
        try (TestGateway gateway = new TestGateway(folder).lead()) {
            gateway.join("b", TestGateway.TOKEN);
            WebSocketBase open =
                    gateway.dial("b", gateway.config(TestGateway.TOKEN)).join();
            RestConfig trustingNext = new GatewayAddress(gateway.url(), text("server-next.crt"))
                    .applyTo(gateway.config(TestGateway.TOKEN));

            gateway.write("tls.crt", text("server-next.crt"));
            gateway.write("ca.crt", text("server.crt") + text("server-next.crt"));
            gateway.letFilesAge();
            await().until(() -> gateway.announced.size() == 2);
            assertThat(gateway.dial("a", gateway.config(TestGateway.TOKEN))).succeedsWithin(Duration.ofSeconds(20));

            gateway.write("tls.key", text("server-next.key"));
            await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> {
                gateway.letFilesAge();
                return gateway.dial("a", trustingNext).join() != null;
            });
            assertThat(open.isClosed()).isFalse();
        }
    }

    @Test
    void theAddressIsWrittenOnlyWhenTheHubHasAnother() {
        try (TestGateway gateway = new TestGateway(folder)) {
            gateway.server.publish(gateway.hub.access()).join();
            gateway.server.publish(gateway.hub.access()).join();
            assertThat(gateway.hub.writes()).isOne();
            ObjectNode published = gateway.hub.get(GatewayAddress.KEY).orElseThrow();
            assertThat(GatewayAddress.read(published.path("data")))
                    .contains(new GatewayAddress(URL, text("server.crt")));

            gateway.store(published);
            AddressPublisher publisher = new AddressPublisher(gateway.hub.access());
            GatewayAddress address = new GatewayAddress(URL, text("server.crt"));
            publisher.republishIfChanged(address, gateway.cache);
            gateway.hub.requests.clear();
            publisher.republishIfChanged(address, gateway.cache);
            assertThat(gateway.hub.requests).isEmpty();

            gateway.delete(GatewayAddress.KEY);
            publisher.republishIfChanged(address, gateway.cache);
            gateway.store(new GatewayAddress("https://other.test", "").toConfigMap());
            publisher.republishIfChanged(address, gateway.cache);
            assertThat(gateway.hub.writes()).isEqualTo(2);
            assertThat(gateway.hub.get(GatewayAddress.KEY).orElseThrow().path("data"))
                    .isEqualTo(address.toJson());
        }
    }

    private GatewayServer newServer(int port) {
        return new GatewayServer(TestGateway.settings(folder, port, URL), ListenerLimits.standard(), () -> 0);
    }

    private void writeFiles(String certificate, String key, String authority) throws IOException {
        Files.writeString(folder.resolve("tls.crt"), certificate);
        Files.writeString(folder.resolve("tls.key"), key);
        Files.writeString(folder.resolve("ca.crt"), authority);
    }
}
