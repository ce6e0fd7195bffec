package dev.drover.kube.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.VertxInternals;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Creates the Vert.x HTTP clients of one API server, for {@link ApiConnection} and for fabric8, and drains their
 * connections when the client certificate changes. Any thread may call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class VertxClientFactory {
    /** How long the requests on a connection with an old client certificate may go on. Its watches then resume. */
    private static final Duration DRAIN = Duration.ofSeconds(30);

    private final Vertx vertx;
    private final RestConfig config;
    private final Dialer dialer;
    private final ConnectionMonitor.Limits pings;
    private final Set<HttpConnection> connections = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private Optional<ClientCertificate> presented;

    VertxClientFactory(Vertx vertx, RestConfig config, Dialer dialer, ConnectionMonitor.Limits pings) {
        this.vertx = vertx;
        this.config = config;
        this.dialer = dialer;
        this.pings = pings;
        this.presented = dialer.certificate();
    }

    Vertx vertx() {
        return vertx;
    }

    Dialer dialer() {
        return dialer;
    }

    HttpClient create(HttpClientOptions options) {
        Dialer.EngineOptions engineOptions = new Dialer.EngineOptions(dialer, options.isUseAlpn());
        return vertx.httpClientBuilder()
                .with(new HttpClientOptions(options).setSslEngineOptions(engineOptions))
                .with(options.getPoolOptions())
                .withConnectHandler(this::connected)
                .build();
    }

    private void connected(HttpConnection connection) {
        ChannelHandlerContext own = VertxInternals.handlerContext(connection);
        // Vert.x flushes each request alone. This lets those that are ready together share a TLS record and a packet.
        own.pipeline().addBefore(own.name(), null, new FlushConsolidationHandler(64, true));
        dialer.forwardingProxy().ifPresent(proxy -> own.pipeline().addBefore(own.name(), null, addressingTo(proxy)));
        ConnectionMonitor.attach(connection, pings);
        // Each request learns of the failure anyway. Without a handler, Vert.x would log every outage as an error.
        connection.exceptionHandler(failure -> {
            if (UnexpectedFailureLog.isBug(failure)) {
                UnexpectedFailureLog.report(failure, "the connection to " + connection.remoteAddress());
            }
        });
        connections.add(connection);
        own.channel().closeFuture().addListener(closed -> connections.remove(connection));
    }

    /** A server knows a client by the certificate of the connection, so a new certificate needs new connections. */
    synchronized void drainIfCertificateChanged() {
        Optional<ClientCertificate> now = dialer.certificate();
        if (!now.equals(presented)) {
            presented = now;
            for (HttpConnection old : Set.copyOf(connections)) {
                connections.remove(old);
                old.shutdown(DRAIN.toSeconds(), TimeUnit.SECONDS);
            }
        }
    }

    /** Addresses each request as an HTTP proxy expects it: with the whole URL, and the proxy's credentials. */
    private static ChannelOutboundHandlerAdapter addressingTo(ProxyServer proxy) {
        return new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object message, ChannelPromise done) {
                if (message instanceof HttpRequest request) {
                    request.setUri("http://" + request.headers().get("host") + request.uri());
                    proxy.authorization().ifPresent(login -> request.headers().set("proxy-authorization", login));
                }
                context.write(message, done);
            }
        };
    }

    /** A fabric8 client that connects as {@link KubeClient} does. It retries nothing, since the work queues do that. */
    KubernetesClient fabric8Client(RequestInterceptor interceptor, Executor executor) {
        // fabric8 is given no credentials and no proxy, since it refuses some that kubectl accepts.
        Config bare = Config.empty();
        bare.setMasterUrl(config.getMasterUrl());
        Optional.ofNullable(config.getNamespace()).ifPresent(bare::setNamespace);
        bare.setUserAgent(Ownership.MANAGER);
        bare.setRequestRetryBackoffLimit(0);
        bare.setRequestTimeout(30_000);
        bare.setWatchReconnectInterval(200);
        // A proxy that serves kubectl's watches need not pass WebSockets.
        bare.setOnlyHttpWatches(true);
        return new KubernetesClientBuilder()
                .withKubernetesSerialization(new KubernetesSerialization(new ObjectMapper(Json.factory()), true))
                .withConfig(bare)
                .withHttpClientFactory(fabric8Factory())
                // This replaces fabric8's own token interceptor, which answers a 401 with the same token again.
                .withHttpClientBuilderConsumer(
                        builder -> builder.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, interceptor))
                .withTaskExecutor(executor)
                .build();
    }

    /** fabric8 has no hook for its Vert.x client's options, so it gets a Vert.x proxy that supplies the client. */
    VertxHttpClientFactory fabric8Factory() {
        InvocationHandler supplier = (proxy, method, arguments) ->
                method.getName().equals("createHttpClient") && arguments[0] instanceof HttpClientOptions wanted
                        ? create(ConnectionOptions.http1Options(config)
                                .setMaxWebSockets(wanted.getMaxWebSockets())
                                .setMaxWebSocketFrameSize(wanted.getMaxWebSocketFrameSize())
                                .setMaxWebSocketMessageSize(wanted.getMaxWebSocketMessageSize()))
                        : method.invoke(vertx, arguments);
        return new VertxHttpClientFactory(
                (Vertx) Proxy.newProxyInstance(Vertx.class.getClassLoader(), new Class<?>[] {Vertx.class}, supplier));
    }
}
