package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.VertxInternals;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.TokenRefreshExecutor;
import dev.drover.kube.http.ConnectionMonitor.Limits;
import dev.drover.kube.http.HostResolver.Lookup;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Creates {@link KubeClient}s that share one Vert.x and one executor, so none has its own thread. Thread-safe. */
public final class KubeClientFactory implements AutoCloseable {
    private static final int THREADS =
            Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors()));

    private final Vertx vertx = VertxInternals.newVertx(options(), new DialerTransport())
            .exceptionHandler(failure -> UnexpectedFailureLog.report(failure, "an event loop"));
    private final ExecutorService executor =
            Executors.newFixedThreadPool(Math.max(4, THREADS), new DefaultThreadFactory("drover-kube", true));
    private final ExecutorService lookups =
            Executors.newCachedThreadPool(new DefaultThreadFactory("drover-resolver", true));
    private final ServerWarnings warnings = new ServerWarnings();
    private final TokenRefreshExecutor refreshExecutor = new TokenRefreshExecutor();
    private final Set<KubeClient> open = ConcurrentHashMap.newKeySet();
    private final BooleanSupplier mayWrite;
    private volatile boolean isClosed;

    public KubeClientFactory() {
        this(() -> true);
    }

    /** Clients that write only while the fence is open. */
    public KubeClientFactory(LeaderFence fence) {
        this(fence::isOpen);
    }

    private KubeClientFactory(BooleanSupplier mayWrite) {
        this.mayWrite = mayWrite;
    }

    private static VertxOptions options() {
        return new VertxOptions()
                .setEventLoopPoolSize(THREADS)
                .setInternalBlockingPoolSize(THREADS)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false));
    }

    /** Clients that send nothing but reads, not even a dry run. */
    public static KubeClientFactory readOnly() {
        return new KubeClientFactory(() -> {
            throw new DroverException("this command writes nothing");
        });
    }

    /** Redirects the servers' Warning headers, which are otherwise logged. The consumer runs on an event loop. */
    public void sendWarningsTo(Consumer<String> lines) {
        warnings.sendTo(lines);
    }

    /** Another client of the same server, with the same credentials. */
    public KubeClient connect(KubeClient same) {
        return connect(same.config());
    }

    /** A client whose credentials come from a credential command, and from nowhere else. */
    public KubeClient connect(Config config, RefreshingToken.Source tokens) {
        config.setOauthTokenProvider(new RefreshingToken(tokens, refreshExecutor, InstantSource.system()));
        return connect(config);
    }

    /** Creates a client that owns the config from here on. It does not connect until its first request. */
    public KubeClient connect(Config config) {
        return connect(RestConfig.of(config), InetAddress::getAllByName, Limits.DEFAULT);
    }

    KubeClient connect(RestConfig config, Lookup lookup, Limits pings) {
        VertxClientFactory http = httpClients(config, lookup, pings);
        ConnectionOptions options = ConnectionOptions.of(config);
        RetryAfterThrottle throttle = new RetryAfterThrottle(System::nanoTime);
        RequestInterceptor interceptor = new RequestInterceptor(options, config.token(), mayWrite, throttle, warnings);
        KubeClient server = new KubeClient(config, http, interceptor, this);
        open.add(server);
        return server;
    }

    /** An HTTP client for a server that is not an API server, such as an OIDC issuer. */
    public HttpClient.Builder httpClientBuilder(RestConfig config) {
        VertxClientFactory http = httpClients(config, InetAddress::getAllByName, Limits.DEFAULT);
        return http.fabric8Factory().newBuilder();
    }

    /** A dialer of WebSockets with frames of at most this size. It may read files, so call it off the event loops. */
    public WebSocketDialer webSocketDialer(RestConfig config, int frameBytes) {
        return new WebSocketDialer(httpClients(config, InetAddress::getAllByName, Limits.DEFAULT), config, frameBytes);
    }

    private VertxClientFactory httpClients(RestConfig config, Lookup lookup, Limits pings) {
        if (isClosed) {
            throw new DroverException("Drover is stopping");
        }
        try {
            return new VertxClientFactory(vertx, config, Dialer.of(config, new HostResolver(lookup, lookups)), pings);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            String problem = "the kubeconfig's address, certificates or key cannot be used";
            throw new DroverException(problem + " (" + ClientExceptions.describe(e) + "); check it with kubectl", e);
        }
    }

    ServerWarnings warnings() {
        return warnings;
    }

    Executor executor() {
        return executor;
    }

    /** Stops tracking a client, and returns whether it was still open. */
    boolean forget(KubeClient server) {
        return open.remove(server);
    }

    /** The shared Vert.x, for servers and timers. It opens client connections only for a {@link KubeClient}. */
    public Vertx vertx() {
        return vertx;
    }

    /** Also closes every client that this factory created, with its connections and its credential command. */
    @Override
    public void close() {
        isClosed = true;
        open.forEach(KubeClient::close);
        refreshExecutor.close();
        vertx.close();
        lookups.shutdown();
        executor.shutdown();
    }
}
