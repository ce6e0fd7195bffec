package dev.drover.kube;

import dev.drover.model.DroverException;
import dev.drover.model.Marks;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Makes clients that share one Vert.x and one executor, so that a server costs sockets and no thread. */
public final class Clients implements AutoCloseable {
    private static final int THREADS =
            Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors()));

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(THREADS)
            .setInternalBlockingPoolSize(THREADS)
            .setUseDaemonThread(true)
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    private final ExecutorService executor =
            Executors.newFixedThreadPool(Math.max(4, THREADS), new DefaultThreadFactory("drover-kube", true));
    private final Fetchers fetchers = new Fetchers();
    private final Set<ApiServer> open = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier mayWrite;
    private volatile boolean isClosed;

    public Clients() {
        this(() -> true);
    }

    /** Clients that write only while the fence is open. */
    public Clients(Fence fence) {
        this(fence::isOpen);
    }

    private Clients(BooleanSupplier mayWrite) {
        this.mayWrite = mayWrite;
    }

    /** Clients that send nothing but reads, not even a dry run. */
    public static Clients readOnly() {
        return new Clients(() -> {
            throw new DroverException("this command writes nothing");
        });
    }

    /** Another client of the same server, with the same credentials. */
    public ApiServer connect(ApiServer same) {
        return connect(same.config());
    }

    /** A client whose tokens come from a credential command, and from nowhere else. */
    public ApiServer connect(Config config, EdgePlugin plugin) {
        config.setOauthTokenProvider(new KubeconfigToken(plugin.tokensFor(config), fetchers, InstantSource.system()));
        return connect(config);
    }

    /** Dials nothing yet, and takes the config over. */
    public ApiServer connect(Config config) {
        if (isClosed) {
            throw new DroverException("Drover is stopping");
        }
        try {
            Gatekeeper gatekeeper = new Gatekeeper(mayWrite, new Throttle(System::nanoTime));
            ApiServer server = new ApiServer(config, Dialling.of(config), gatekeeper, this);
            open.add(server);
            return server;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw new DroverException(
                    "the kubeconfig's address, certificates or key cannot be used (" + Failures.describe(e)
                            + "); check it with kubectl",
                    e);
        }
    }

    /** Its retries are off: the work queues do those. */
    KubernetesClient fabric8(Config config, Gatekeeper gatekeeper, Optional<KubeconfigToken> token) {
        config.setRequestRetryBackoffLimit(0);
        config.setRequestTimeout(30_000);
        config.setWatchReconnectInterval(200);
        config.setUserAgent(Marks.MANAGER);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new VertxHttpClientFactory(vertx))
                .withHttpClientBuilderConsumer(http -> {
                    token.ifPresent(
                            each -> http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, new Bearer(each)));
                    http.addOrReplaceInterceptor("GATE", gatekeeper);
                })
                .withTaskExecutor(executor)
                .build();
    }

    Executor executor() {
        return executor;
    }

    /** Says whether the client was open. */
    boolean forget(ApiServer server) {
        return open.remove(server);
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Also ends every client that it made, with its connections and its credential command. */
    @Override
    public void close() {
        isClosed = true;
        open.forEach(ApiServer::close);
        fetchers.close();
        vertx.close();
        executor.shutdown();
    }
}
