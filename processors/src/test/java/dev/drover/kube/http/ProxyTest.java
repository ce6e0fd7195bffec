package dev.drover.kube.http;

import static dev.drover.kube.config.KubeconfigSamples.TOKEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.delivery.rules.Action;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.EdgeKubeconfig;
import dev.drover.kube.config.KubeconfigSamples;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest extends KubeClientTestBase {
    private static final String EDGE = "server: 'https://edge.test'" + TRUST;

    private final int port = stub.listen(StubApiServer.tls());
    private final StubProxy proxy = new StubProxy(stub.vertx(), port);

    private String url(String scheme, String login) {
        return scheme + "://" + login + "127.0.0.1:" + proxy.listen(scheme);
    }

    @ParameterizedTest
    @CsvSource({
        "http, '', ''",
        "http, ann:p%40ss+:w@, ann:p@ss+:w",
        "https, ann:s3cret@, ann:s3cret",
        "https, zo%C3%AB:%E2%82%AC1@, zoë:€1",
        "socks5, '', ''",
        "socks5, zo%C3%AB:%E2%82%AC1@, zoë:€1",
        "socks5, ann:s3cret@, ann:s3cret"
    })
    void theProxyGetsItsLoginAndResolvesTheServersName(String scheme, String login, String decoded) {
        assertBothClientsAreServed(connect(EDGE + ", proxy-url: '" + url(scheme, login) + "'", TOKEN));

        assertThat(proxy.asked).containsExactly("edge.test:443 " + decoded, "edge.test:443 " + decoded);
        assertThat(lookedUp).isEmpty();
        assertThat(stub.calls.get(0).request().version()).isEqualTo(HttpVersion.HTTP_2);
        assertThat(stub.calls).allSatisfy(call -> {
            assertThat(call.request().getHeader("authorization")).isEqualTo("Bearer s3cret");
            assertThat(call.request().getHeader("proxy-authorization")).isNull();
        });
    }

    @Test
    void aWatchOfAUsersRouteNeedsNoWebSocket() {
        stub.answer(request -> request.response()
                .setChunked(true)
                .write("{\"type\":\"ADDED\",\"object\":" + StubApiServer.SECRET + "}\n"));
        CompletableFuture<String> seen = new CompletableFuture<>();
        KubeClient server = connect(EDGE + ", proxy-url: '" + url("https", "") + "'", TOKEN);

        server.fabric8Client().secrets().inNamespace("a").watch(new Watcher<>() {
            @Override
            public void eventReceived(Action action, Secret secret) {
                seen.complete(secret.getMetadata().getName());
            }

            @Override
            public void onClose(WatcherException cause) {
                seen.completeExceptionally(cause);
            }
        });

        assertThat(seen).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("b");
        assertThat(stub.lastCall().request().getHeader("accept-encoding")).isEqualTo("identity");
    }

    @Test
    void anHttpsProxyWithAnotherNameOnItsCertificateGetsNoPassword() {
        hosts.put("proxy.test", hosts.get("edge.test"));
        String url = url("https", "ann:s3cret@").replace("127.0.0.1", "proxy.test");
        KubeClient server = connect(EDGE + ", proxy-url: '" + url + "'", TOKEN);

        assertThat(failureOf(server, READ))
                .contains("the proxy https://proxy.test:", "No subject alternative DNS name")
                .doesNotContain("s3cret");
        assertThatThrownBy(
                        () -> server.fabric8Client().secrets().inNamespace("a").list())
                .hasStackTraceContaining("the proxy https://proxy.test:");
        assertThat(proxy.asked).isEmpty();
    }

    @Test
    void aProxyThatRefusesIsNamedWithoutItsPassword() {
        proxy.status = "407 Proxy Authentication Required";

        assertThat(failureOf(connect(EDGE + ", proxy-url: '" + url("http", "ann:s3cret@") + "'", TOKEN), WRITE))
                .matches("the proxy http://127.0.0.1:\\d+ failed: .*407 Proxy Authentication Required");
        assertThat(stub.calls).isEmpty();
    }

    @Test
    void theEnvironmentNamesAProxyForAnEdgesSecretToo() {
        env.put("https_proxy", url("http", ""));

        assertBothClientsAreServed(connect(RestConfig.of(
                EdgeKubeconfig.parse(KubeconfigSamples.with(EDGE, TOKEN).getBytes(StandardCharsets.UTF_8), env))));

        assertThat(proxy.asked).hasSize(2);
    }

    @Test
    void noProxyExemptsAServerFromTheEnvironmentsProxyButNotFromItsOwn() {
        String url = url("http", "");
        String cluster = "server: 'https://edge.test:" + port + "'" + TRUST;
        env.put("HTTPS_PROXY", url);
        env.put("NO_PROXY", ".test");

        assertBothClientsAreServed(connect(cluster, TOKEN));
        assertThat(proxy.asked).isEmpty();

        assertBothClientsAreServed(connect(cluster + ", proxy-url: '" + url + "'", TOKEN));
        assertThat(proxy.asked).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theProxyOfAPlainHttpServerIsSentWholeRequests(boolean speaksTls) {
        int own = stub.listen(speaksTls ? StubApiServer.tls() : new HttpServerOptions());
        env.put("HTTP_PROXY", (speaksTls ? "https" : "http") + "://ann:pw@127.0.0.1:" + own);
        env.put(
                "SSL_CERT_FILE",
                write("ca", KubeconfigSamples.text("server.crt")).toString());

        assertBothClientsAreServed(connect("server: 'http://edge.test:8001'", TOKEN));

        assertThat(stub.calls).hasSize(2).allSatisfy(call -> {
            assertThat(call.request().uri()).startsWith("http://edge.test:8001/");
            assertThat(call.request().getHeader("proxy-authorization")).isEqualTo("Basic YW5uOnB3");
        });
    }
}
