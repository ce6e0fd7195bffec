package dev.drover.gateway.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.drover.core.Json;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.server.ListenerLimits;
import dev.drover.gateway.server.TestGateway;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.KubeconfigSamples;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.kube.http.StubApiServer;
import dev.drover.kube.http.StubProxy;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests an agent's dialer against real gateways, with a stub of its edge that stores one Secret. */
class AgentDialerTest {
    private static final String TOKEN = TestGateway.TOKEN;

    @TempDir
    Path folder;

    private final StubApiServer edge = new StubApiServer();
    private final KubeClientFactory clients = new KubeClientFactory();
    private final List<AutoCloseable> opened = new ArrayList<>(List.of(clients, edge));
    private final AtomicInteger writes = new AtomicInteger();
    private volatile String secret = "";
    private volatile boolean isEdgeDown;
    private KubeClient edgeClient;

    @BeforeEach
    void startEdge() {
        edge.answer(request -> request.body().onSuccess(body -> {
            if (!isEdgeDown && request.method().equals(HttpMethod.PATCH)) {
                secret = body.toString();
                writes.incrementAndGet();
            }
            request.response()
                    .setStatusCode(isEdgeDown ? 500 : secret.isEmpty() ? 404 : 200)
                    .end(secret);
        }));
        RestConfig config = new RestConfig();
        config.setMasterUrl("http://127.0.0.1:" + edge.listen(new HttpServerOptions()));
        edgeClient = clients.connect(config);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void onlyAGatewayTokenMakesADialer() {
        assertThat(AgentDialer.of(clients, gateway("https://a.test").config("eyJhbGciOi"), "a", edgeClient))
                .isEmpty();
    }

    @Test
    void anAgentMovesToTheAnnouncedUrlAndRemembersItUntilItGetsANewKubeconfig() {
        TestGateway next = gateway("https://unused.test");
        TestGateway first = gateway(next.url());
        RestConfig kubeconfig = joined(first, TOKEN);
        dialer(kubeconfig).dial().join();
        await().until(() -> writes.get() == 1);
        assertThat(Json.parse(secret).at("/metadata/labels/drover.dev~1cache").asText())
                .isEqualTo("gateway.a");

        String rotated = AgentToken.generate();
        String learnt = secret;
        List.of(first, next).forEach(gateway -> gateway.join("a", rotated));
        dialer(joined(first, rotated)).dial().join();
        await().until(() -> writes.get() == 2);
        assertThat(next.sessions.threads).isEmpty();

        secret = learnt;
        next.join("a", TOKEN);
        dialer(kubeconfig).dial().join();
        await().until(() -> next.sessions.open.equals(List.of("a")));
    }

    @Test
    void aWrongUrlAndAWrongAuthorityStrandNoAgent() {
        TestGateway other = gateway("https://unused.test");
        other.join("a", AgentToken.generate());
        TestGateway gateway = gateway(other.url());
        AgentDialer dialer = dialer(joined(gateway, TOKEN));
        dialer.dial().join();
        await().until(() -> writes.get() == 1);
        gateway.write("ca.crt", KubeconfigSamples.text("server-next.crt"));
        gateway.letFilesAge();
        await().until(() -> writes.get() == 2);

        assertThat(dialer.dial()).succeedsWithin(Duration.ofSeconds(20));

        gateway.server.endTerm();
        Throwable failure = catchThrowable(dialer.dial()::join);
        assertThat(ClientExceptions.code(failure))
                .as("not the other gateway's refusal")
                .isEqualTo(503);
    }

    /** A Vert.x client has room for 50 WebSockets, which failed dials must not use up. */
    @Test
    void anAgentIsAdmittedAfterManyDialsOfAStandby() {
        TestGateway gateway = gateway("https://a.test");
        gateway.server.endTerm();
        AgentDialer dialer = dialer(gateway.config(TOKEN));
        for (int dial = 0; dial < 60; dial++) {
            assertThat(ClientExceptions.code(catchThrowable(dialer.dial()::join)))
                    .isEqualTo(503);
        }

        gateway.lead();
        assertThat(dialer.dial()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void anEdgeThatIsDownDelaysNoDial() {
        isEdgeDown = true;
        assertThat(dialer(joined(gateway("https://a.test"), TOKEN)).dial()).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void whatAnEdgeRefusedToStoreIsStoredLater() {
        List<Runnable> retries = new CopyOnWriteArrayList<>();
        GatewayAddress own = new GatewayAddress("https://a.test", "");
        AddressStore store = new AddressStore(edgeClient, "a", "origin");
        AddressCache cache = new AddressCache(new KnownAddresses(own, own, true, true), store, retries::add);
        cache.get().join();
        cache.recordAdmission(own);
        cache.recordAnnouncement(own);
        isEdgeDown = true;
        cache.recordAnnouncement(new GatewayAddress("https://b.test", ""));
        await().until(() -> retries.size() == 1);
        assertThat(writes).as("an unchanged address is not stored").hasValue(0);

        isEdgeDown = false;
        retries.get(0).run();
        await().until(() -> writes.get() == 1);
        assertThat(store.read().join().orElseThrow().announced().url()).isEqualTo("https://b.test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https", "socks5"})
    void aProxyAndAServerNameApplyAsTheyDoForTheHub(String scheme) {
        TestGateway gateway = gateway("https://a.test");
        StubProxy proxy = new StubProxy(edge.vertx(), gateway.port);
        RestConfig kubeconfig = gateway.config(TOKEN);
        kubeconfig.setMasterUrl("https://gateway.test:8443");
        kubeconfig.tlsServerName = Optional.of("edge.test");
        kubeconfig.environment = Map.of("HTTPS_PROXY", scheme + "://me:pw@127.0.0.1:" + proxy.listen(scheme));

        dialer(kubeconfig).dial().join();

        assertThat(proxy.asked).containsExactly("gateway.test:8443 me:pw");
    }

    @ParameterizedTest
    @ValueSource(strings = {"401 Unauthorized", "403 Forbidden", "407 Proxy Authentication Required"})
    void aProxysRefusalIsNoRefusalOfTheToken(String status) {
        TestGateway gateway = gateway("https://a.test");
        StubProxy proxy = new StubProxy(edge.vertx(), gateway.port);
        proxy.status = status;
        RestConfig kubeconfig = gateway.config(TOKEN);
        kubeconfig.setHttpsProxy("http://127.0.0.1:" + proxy.listen("http"));

        Throwable failure = catchThrowable(dialer(kubeconfig).dial()::join);

        assertThat(ClientExceptions.describe(failure)).contains(status);
        assertThat(ClientExceptions.isAuthFailure(failure)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void anotherServersStatusIsNoRefusalOfTheToken(int code) {
        StubApiServer other = new StubApiServer();
        opened.add(other);
        other.answer(request ->
                request.response().setStatusCode(code).end(GatewayHttp.status(code, "Unauthorized", "who?")));
        RestConfig kubeconfig = gateway("https://a.test").config(TOKEN);
        kubeconfig.setMasterUrl("https://127.0.0.1:" + other.listen(StubApiServer.tls()));

        Throwable failure = catchThrowable(dialer(kubeconfig).dial()::join);

        assertThat(ClientExceptions.describe(failure)).endsWith("answers HTTP " + code + ": who?");
        assertThat(ClientExceptions.isAuthFailure(failure)).isFalse();
    }

    private TestGateway gateway(String publishedUrl) {
        TestGateway gateway =
                new TestGateway(folder.resolve("gateway-" + opened.size()), ListenerLimits.standard(), publishedUrl);
        opened.add(gateway);
        return gateway.lead();
    }

    /** The kubeconfig of a join at a time when the gateway published its own address. */
    private static RestConfig joined(TestGateway gateway, String token) {
        RestConfig kubeconfig = gateway.config(token);
        kubeconfig.clusterExtensions = JoinedAddress.extensions(GatewayAddress.of(kubeconfig));
        return kubeconfig;
    }

    private AgentDialer dialer(RestConfig kubeconfig) {
        AgentDialer dialer =
                AgentDialer.of(clients, kubeconfig, "a", edgeClient).orElseThrow();
        opened.add(0, dialer);
        return dialer;
    }
}
