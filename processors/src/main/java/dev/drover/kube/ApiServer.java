package dev.drover.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One API server. Nothing here blocks, no write is made twice, and no answer is handled on an event loop. */
public final class ApiServer implements AutoCloseable {
    static final int PAGE = 500;

    /** A write that has waited longer than this may no longer be wanted, so it goes back to be decided again. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    private static final Reply THROTTLED = Reply.of(429, "the server asks for fewer requests (HTTP 429)");

    private final RestConfig config;
    private final HttpClients http;
    private final Wire wire;
    private final Clients clients;
    private final Executor executor;
    private final String address;
    private final Gatekeeper gatekeeper;
    private final Throttle throttle;
    private final Optional<KubeconfigToken> token;
    private final Audits audits = new Audits();
    private @Nullable KubernetesClient client;

    ApiServer(RestConfig config, HttpClients http, Gatekeeper gatekeeper, Clients clients) {
        this.config = config;
        this.http = http;
        this.token = config.token();
        this.wire = new Wire(http, Dialling.of(config), gatekeeper, token, clients.warnings());
        this.clients = clients;
        this.executor = clients.executor();
        this.address = config.getMasterUrl().replaceAll("/+$", "");
        this.gatekeeper = gatekeeper;
        this.throttle = gatekeeper.throttle();
    }

    Config config() {
        return config;
    }

    public String address() {
        return address;
    }

    /** For Camel's own Kubernetes components, which must be given a client. It is made when first asked for. */
    public synchronized KubernetesClient client() {
        if (client == null) {
            client = Fabric8Clients.kubernetes(config, http, gatekeeper, clients.warnings(), executor);
        }
        return client;
    }

    /** Sends a request. The result never fails: no answer is a {@link Reply} too. */
    public CompletableFuture<Reply> send(Request request) {
        return inTurn(request, System.nanoTime());
    }

    /**
     * Sends a read whose answer goes to the reader as it comes. The result never fails, may end on an event loop, and
     * ends the request if the caller completes it.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    CompletableFuture<Reply> stream(Request request, Transfer.Reader reader) {
        CompletableFuture<Reply> result = new CompletableFuture<>();
        afterPause()
                .thenCompose(over -> withToken(request, () -> {
                    CompletableFuture<Reply> transfer = Transfer.start(wire, request, reader);
                    result.thenAccept(transfer::complete);
                    return transfer;
                }))
                .thenAccept(reply -> {
                    if (reply.code() == 429) {
                        throttle.begin(reply.body());
                    }
                    result.complete(reply);
                })
                .exceptionally(failure -> {
                    result.complete(Reply.unanswered(UnexpectedFailures.report(failure, request)));
                    return null;
                });
        return result;
    }

    /** Waits out a pause that the server asked for. A read that meets one is repeated, while its time lasts. */
    private CompletableFuture<Reply> inTurn(Request request, long began) {
        boolean isRead = request.method().equals("GET");
        Duration pause = throttle.remaining();
        if (pause.isZero()) {
            return authorised(request).thenCompose(reply -> {
                if (!isRead && reply.isOk()) {
                    audits.wrote(request.path(), began);
                }
                boolean isPaused = reply.code() == 429 && throttle.begin(reply.body());
                return isPaused && isRead ? inTurn(request, began) : CompletableFuture.completedFuture(reply);
            });
        }
        Duration wait = pause.plusNanos(System.nanoTime() - began);
        if (wait.compareTo(isRead ? request.timeout() : LONGEST_WAIT) < 0) {
            return afterPause().thenCompose(over -> inTurn(request, began));
        }
        // A write keeps its place in the edge's lane meanwhile, or every copy behind it would fail too.
        return isRead
                ? CompletableFuture.completedFuture(THROTTLED)
                : afterPause().thenApply(over -> THROTTLED);
    }

    /** Ends at once unless the server has asked for a pause. */
    private CompletableFuture<Void> afterPause() {
        Duration pause = throttle.remaining();
        return pause.isZero()
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.runAsync(
                        () -> {}, CompletableFuture.delayedExecutor(pause.toNanos(), TimeUnit.NANOSECONDS, executor));
    }

    Audits audits() {
        return audits;
    }

    /** A read that is refused is repeated once, since the refusal has the token fetched again. */
    private CompletableFuture<Reply> authorised(Request request) {
        if (token.isEmpty()) {
            return exchange(request);
        }
        return withToken(
                request,
                () -> exchange(request)
                        .thenCompose(
                                reply -> reply.code() == 401 && request.method().equals("GET")
                                        ? withToken(request, () -> exchange(request))
                                        : CompletableFuture.completedFuture(reply)));
    }

    private CompletableFuture<Reply> withToken(Request request, Supplier<CompletableFuture<Reply>> then) {
        if (token.isEmpty()) {
            return then.get();
        }
        return token.get()
                .ready()
                .orTimeout(request.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .thenCompose(ready -> then.get())
                .exceptionallyAsync(failure -> Reply.of(401, withoutToken(failure)), executor);
    }

    private String withoutToken(Throwable failure) {
        return failure.getCause() instanceof TimeoutException
                ? token.orElseThrow().subject() + " has not answered"
                : Failures.describe(failure);
    }

    private CompletableFuture<Reply> exchange(Request request) {
        return Transfer.start(wire, request, null).thenApplyAsync(reply -> reply, executor);
    }

    /** Every object in a collection, read consistently and in pages. Fails unless the listing is complete. */
    public CompletableFuture<List<ObjectNode>> list(Resource resource, String namespace) {
        return list(resource, resource.preferredVersion(), namespace, "");
    }

    /** Lists the objects of a kind in one namespace that match a label selector. */
    public CompletableFuture<List<ObjectNode>> listLabelled(Resource resource, String namespace, String selector) {
        return list(
                resource, resource.preferredVersion(), namespace, "labelSelector=" + ApiPaths.escape(selector) + "&");
    }

    /** Whether the collection at a path has no object. */
    public CompletableFuture<Boolean> isEmpty(String collection) {
        return send(Request.get(collection + "?limit=1")).thenApply(reply -> {
            ObjectNode list = reply.orThrow();
            return list.has("items")
                    && list.path("items").isEmpty()
                    && list.at("/metadata/continue").asText().isEmpty();
        });
    }

    /**
     * One object, by a listing of its name. A get would do, but the right to get every resource is also the right to
     * run commands in pods, through {@code nodes/proxy}.
     */
    public CompletableFuture<Optional<ObjectNode>> find(Resource resource, String version, ObjectKey key) {
        String selector = "metadata.name=" + key.name().replaceAll("[\\\\,=]", "\\\\$0");
        return list(resource, version, key.namespace(), "fieldSelector=" + ApiPaths.escape(selector) + "&")
                .thenApply(found -> found.stream()
                        .filter(each -> ObjectKey.of(each).equals(key))
                        .findFirst());
    }

    /** A damaged mark on a copy may name a namespace that cannot exist, and must not fail the reads beside it. */
    private CompletableFuture<List<ObjectNode>> list(
            Resource resource, String version, String namespace, String query) {
        if (!ApiPaths.isSegment(namespace)) {
            return CompletableFuture.completedFuture(List.of());
        }
        String path = ApiPaths.collection(resource, version, namespace) + "?" + query;
        return page(resource, version, path, "", new ArrayList<>());
    }

    private CompletableFuture<List<ObjectNode>> page(
            Resource resource, String version, String path, String from, List<ObjectNode> all) {
        return send(Request.get(path + "limit=" + PAGE + "&continue=" + ApiPaths.escape(from)))
                .thenCompose(reply -> {
                    if (!reply.isOk()) {
                        throw new RequestFailed(reply);
                    }
                    ListReader items = new ListReader(item -> all.add(typed(item, resource, version)));
                    items.take(reply.body().getBytes(StandardCharsets.UTF_8));
                    String next = items.metadata().path("continue").asText();
                    return next.isEmpty()
                            ? CompletableFuture.completedFuture(all)
                            : page(resource, version, path, next, all);
                });
    }

    /** The items in a list of a built-in kind come without their type. */
    public static ObjectNode typed(ObjectNode item, Resource resource, String version) {
        return item.put("apiVersion", resource.kind().apiVersion(version))
                .put("kind", resource.kind().name());
    }

    /** What tells this cluster from every other: the UID of its kube-system Namespace. */
    public CompletableFuture<String> identity(Duration timeout) {
        return send(Request.get(ApiPaths.namespace("kube-system")).within(timeout))
                .thenApply(reply -> reply.orThrow().at("/metadata/uid").asText());
    }

    @Override
    public synchronized void close() {
        if (clients.forget(this)) {
            wire.close();
            Optional.ofNullable(client).ifPresent(KubernetesClient::close);
        }
    }
}
