package dev.drover.kube.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Builds fabric8 clients with the same resolver, proxy, TLS settings and credentials as {@link KubeClient}. */
final class Fabric8Clients {
    private Fabric8Clients() {}

    /** A fabric8 client that does not retry a request, since the work queues do that. */
    static KubernetesClient kubernetes(
            RestConfig config, VertxClientFactory http, RequestInterceptor interceptor, Executor executor) {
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
                .withHttpClientFactory(factory(config, http))
                // This replaces fabric8's own token interceptor, which answers a 401 with the same token again.
                .withHttpClientBuilderConsumer(
                        builder -> builder.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, interceptor))
                .withTaskExecutor(executor)
                .build();
    }

    /** fabric8 has no hook for its Vert.x client's options, so it gets a Vert.x proxy that supplies the client. */
    static HttpClient.Factory factory(RestConfig config, VertxClientFactory http) {
        InvocationHandler supplier = (proxy, method, arguments) ->
                method.getName().equals("createHttpClient") && arguments[0] instanceof HttpClientOptions wanted
                        ? http.create(ConnectionOptions.http1Options(config)
                                .setMaxWebSockets(wanted.getMaxWebSockets())
                                .setMaxWebSocketFrameSize(wanted.getMaxWebSocketFrameSize())
                                .setMaxWebSocketMessageSize(wanted.getMaxWebSocketMessageSize()))
                        : method.invoke(http.vertx(), arguments);
        return new VertxHttpClientFactory(
                (Vertx) Proxy.newProxyInstance(Vertx.class.getClassLoader(), new Class<?>[] {Vertx.class}, supplier));
    }
}
