package dev.drover.kube.http;

import static dev.drover.kube.ApiPaths.escape;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The asynchronous client of one Kubernetes API server. Any thread may call it, and no call blocks. It never makes a
 * write twice, and completes responses on the {@code drover-kube} pool, except those of {@link #stream}.
 */
public final class KubeClient implements ApiReader, AutoCloseable {
    public static final int PAGE_SIZE = 500;

    /** A write that has been throttled for longer may be stale, so it fails and its caller decides again. */
    private static final Duration MAX_WRITE_WAIT = Duration.ofSeconds(2);

    private static final ApiResponse THROTTLED = ApiResponse.of(429, "the server asks for fewer requests (HTTP 429)");

    private final RestConfig config;
    private final VertxClientFactory http;
    private final ApiConnection connection;
    private final KubeClientFactory clients;
    private final Executor executor;
    private final String address;
    private final RequestInterceptor interceptor;
    private final RetryAfterThrottle throttle;
    private final Optional<RefreshingToken> token;
    private final WatchStallMonitor stallMonitor = new WatchStallMonitor();

    @GuardedBy("this")
    private @Nullable KubernetesClient fabric8Client;

    @GuardedBy("this")
    private @Nullable KubeClient pacedClient;

    @GuardedBy("this")
    private boolean isClosed;

    KubeClient(RestConfig config, VertxClientFactory http, RequestInterceptor interceptor, KubeClientFactory clients) {
        this.config = config;
        this.http = http;
        this.token = config.token();
        this.connection = new ApiConnection(http, interceptor);
        this.clients = clients;
        this.executor = clients.executor();
        this.address = config.getMasterUrl().replaceAll("/+$", "");
        this.interceptor = interceptor;
        this.throttle = interceptor.throttle();
    }

    Config config() {
        return config;
    }

    @Override
    public String address() {
        return address;
    }

    /** A fabric8 client of the same server, for Camel's Kubernetes components. It is created on first use. */
    public synchronized KubernetesClient fabric8Client() {
        if (fabric8Client == null) {
            fabric8Client = http.fabric8Client(interceptor, executor);
        }
        return fabric8Client;
    }

    @Override
    public CompletableFuture<ApiResponse> send(ApiRequest request) {
        return sendThrottled(request, System.nanoTime());
    }

    /**
     * A {@link PacedReader} gets a second connection, with a throttle of its own. A reader that stalls, a large log or
     * a 429 for someone's list therefore holds up none of this client's other requests.
     */
    @Override
    public CompletableFuture<ApiResponse> stream(ApiRequest request, HttpCall.Reader reader) {
        return (reader instanceof PacedReader ? pacedClient() : this).streamHere(request, reader);
    }

    private synchronized KubeClient pacedClient() {
        if (pacedClient == null) {
            pacedClient = isClosed ? this : new KubeClient(config, http, interceptor.forPacedReads(), clients);
        }
        return pacedClient;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private CompletableFuture<ApiResponse> streamHere(ApiRequest request, HttpCall.Reader reader) {
        CompletableFuture<ApiResponse> result = new CompletableFuture<>();
        afterPause()
                .thenCompose(over -> withToken(request, () -> {
                    CompletableFuture<ApiResponse> transfer = HttpCall.start(connection, request, reader);
                    result.thenAccept(transfer::complete);
                    return transfer;
                }))
                .thenAccept(response -> {
                    if (response.code() == 429) {
                        throttle.startPause(response.body());
                    }
                    result.complete(response);
                })
                .exceptionally(failure -> {
                    result.complete(ApiResponse.noResponse(UnexpectedFailureLog.report(failure, request)));
                    return null;
                });
        return result;
    }

    /** Waits out any pause that the server asked for. A read that gets a 429 is repeated until its timeout. */
    private CompletableFuture<ApiResponse> sendThrottled(ApiRequest request, long began) {
        boolean isRead = request.isRead();
        Duration pause = throttle.remaining();
        if (pause.isZero()) {
            return sendAuthenticated(request).thenCompose(response -> {
                if (!isRead && response.isOk()) {
                    stallMonitor.onWrite(request.path(), began);
                }
                boolean isPaused = response.code() == 429 && throttle.startPause(response.body());
                return isPaused && isRead ? sendThrottled(request, began) : completedFuture(response);
            });
        }
        Duration wait = pause.plusNanos(System.nanoTime() - began);
        if (wait.compareTo(isRead ? request.timeout() : MAX_WRITE_WAIT) < 0) {
            return afterPause().thenCompose(over -> sendThrottled(request, began));
        }
        // A write keeps its slot in the edge's queue meanwhile, or every copy behind it would fail too.
        return isRead ? completedFuture(THROTTLED) : afterPause().thenApply(over -> THROTTLED);
    }

    /** Completes at once unless the server has asked for a pause. */
    private CompletableFuture<Void> afterPause() {
        Duration pause = throttle.remaining();
        Executor later = CompletableFuture.delayedExecutor(pause.toNanos(), NANOSECONDS, executor);
        return pause.isZero() ? completedFuture(null) : CompletableFuture.runAsync(() -> {}, later);
    }

    @Override
    public WatchStallMonitor stallMonitor() {
        return stallMonitor;
    }

    /** A read that gets a 401 is repeated once, since the 401 triggers a token refresh. */
    private CompletableFuture<ApiResponse> sendAuthenticated(ApiRequest request) {
        if (token.isEmpty()) {
            return exchange(request);
        }
        Function<ApiResponse, CompletableFuture<ApiResponse>> repeatIfRejected =
                response -> response.code() == 401 && request.isRead()
                        ? withToken(request, () -> exchange(request))
                        : completedFuture(response);
        return withToken(request, () -> exchange(request).thenCompose(repeatIfRejected));
    }

    private CompletableFuture<ApiResponse> withToken(
            ApiRequest request, Supplier<CompletableFuture<ApiResponse>> then) {
        if (token.isEmpty()) {
            return then.get();
        }
        return token.get()
                .ready()
                .orTimeout(request.timeout().toMillis(), MILLISECONDS)
                .thenCompose(ready -> then.get())
                .exceptionallyAsync(failure -> ApiResponse.of(401, describeTokenFailure(failure)), executor);
    }

    private String describeTokenFailure(Throwable failure) {
        return failure.getCause() instanceof TimeoutException
                ? token.orElseThrow().displayName() + " has not answered"
                : ClientExceptions.describe(failure);
    }

    private CompletableFuture<ApiResponse> exchange(ApiRequest request) {
        return HttpCall.start(connection, request, null).thenApplyAsync(response -> response, executor);
    }

    /**
     * Like {@link #list}, but holds no page in memory: each object is passed on as it arrives, on an event loop. After
     * a failure, some objects may have been passed on.
     */
    public CompletableFuture<Void> forEach(ApiResource resource, String namespace, Consumer<ObjectNode> onEach) {
        if (!ApiPaths.isSegment(namespace)) {
            return completedFuture(null);
        }
        String version = resource.preferredVersion();
        String path = ApiPaths.collection(resource, version, namespace) + "?limit=" + PAGE_SIZE + "&continue=";
        return streamPages(path, "", item -> onEach.accept(withTypeMeta(item, resource, version)), System.nanoTime());
    }

    private CompletableFuture<Void> streamPages(String path, String from, Consumer<ObjectNode> onEach, long began) {
        ApiRequest request = ApiRequest.get(path + escape(from));
        ListPageReader page = new ListPageReader(onEach);
        Function<ApiResponse, CompletableFuture<Void>> proceed = response -> {
            if (response.isOk()) {
                String next = page.metadata().path("continue").asText();
                return next.isEmpty() ? completedFuture(null) : streamPages(path, next, onEach, System.nanoTime());
            }
            Duration pause = throttle.remaining();
            boolean hasTime = pause.plusNanos(System.nanoTime() - began).compareTo(request.timeout()) < 0;
            if (response.code() == 429 && !pause.isZero() && hasTime) {
                return streamPages(path, from, onEach, began);
            }
            throw new RequestFailedException(response);
        };
        return stream(request, page).thenComposeAsync(proceed, executor);
    }

    /** Runs a task on the {@code drover-kube} pool, as when an event loop must not wait for a lock. */
    public void execute(Runnable task) {
        executor.execute(task);
    }

    /** Whether the collection at a path has no object. */
    public CompletableFuture<Boolean> isEmpty(String collection) {
        return send(ApiRequest.get(collection + "?limit=1")).thenApply(response -> {
            ObjectNode list = response.orThrow();
            return list.has("items")
                    && list.path("items").isEmpty()
                    && list.at("/metadata/continue").asText().isEmpty();
        });
    }

    /** Adds apiVersion and kind, which the items in a list of a built-in kind lack. */
    public static ObjectNode withTypeMeta(ObjectNode item, ApiResource resource, String version) {
        return item.put("apiVersion", resource.kind().apiVersion(version))
                .put("kind", resource.kind().name());
    }

    /** The UID of the kube-system Namespace, which tells this cluster from every other. */
    public CompletableFuture<String> clusterUid(Duration timeout) {
        return get(ApiPaths.namespace("kube-system"), timeout)
                .thenApply(response -> response.orThrow().at("/metadata/uid").asText());
    }

    @Override
    public synchronized void close() {
        if (clients.forget(this)) {
            isClosed = true;
            connection.close();
            Optional.ofNullable(pacedClient).ifPresent(paced -> paced.connection.close());
            Optional.ofNullable(fabric8Client).ifPresent(KubernetesClient::close);
        }
    }
}
