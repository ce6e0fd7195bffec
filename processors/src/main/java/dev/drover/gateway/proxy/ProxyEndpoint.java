package dev.drover.gateway.proxy;

import static dev.drover.gateway.access.GatewayHttp.refusal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.CallerCredentials;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.access.HubUser;
import dev.drover.gateway.access.HubUserReviewer;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.api.EdgeApiRequest;
import dev.drover.kube.http.ApiReader;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.ListPageReader;
import dev.drover.placement.rules.LabelSelectorText;
import dev.drover.state.HubQueries;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Serves the edges' APIs for reading, during one term as leader. Of a request, only its rebuilt path and its Accept
 * header reach the edge, so no caller's credentials or impersonation do. Event loops call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ProxyEndpoint {
    private static final String JSON = "application/json";

    private final HubUserReviewer users;
    private final EdgeReaders readers;
    private final ProxyAuthorizer authorizer;
    private final EdgeLister lister;
    private final ProxyDeadlines deadlines;
    private final Consumer<HttpConnection> markAuthenticated;
    private final ProxyLimiter limiter = new ProxyLimiter();
    private final Set<ProxyExchange> open = ConcurrentHashMap.newKeySet();
    private volatile boolean isClosed;

    /** {@code markAuthenticated} frees a connection from the port's limits for strangers. */
    public ProxyEndpoint(
            HubQueries hub,
            HubUserReviewer users,
            EdgeReaders readers,
            ProxyDeadlines deadlines,
            Consumer<HttpConnection> markAuthenticated) {
        ReviewScanner scanner = new ReviewScanner(users);
        GrantedNamespaces grants = new GrantedNamespaces(hub, scanner);
        this.users = users;
        this.readers = readers;
        this.authorizer = new ProxyAuthorizer(hub, users, grants, readers);
        this.lister = new EdgeLister(hub, users, scanner, grants);
        this.deadlines = deadlines;
        this.markAuthenticated = markAuthenticated;
    }

    public void serve(HttpServerRequest request, ProxyTarget target) {
        ProxyExchange exchange = new ProxyExchange(request, target.edge());
        open.add(exchange);
        exchange.onEnd(() -> open.remove(exchange));
        if (isClosed) {
            exchange.fail(503, "this Drover is not the leader");
            return;
        }
        exchange.then(() -> users.authenticate(CallerCredentials.of(request)), caller -> {
            exchange.recordCaller(caller);
            markAuthenticated.accept(request.connection());
            exchange.onEnd(limiter.acquire(ProxyLimiter.ofCaller(caller, target.edge())));
            exchange.then(() -> users.impersonate(caller, request.headers()), user -> serve(exchange, target, user));
        });
    }

    private void serve(ProxyExchange exchange, ProxyTarget target, HubUser user) {
        HttpServerRequest request = exchange.request;
        exchange.recordImpersonated(user);
        if (!request.method().equals(HttpMethod.GET)) {
            throw refusal(403, "the gateway serves the edges only for reading; make the change on the hub");
        }
        if (target.isEdgeList()) {
            exchange.then(() -> listEdges(request, user), list -> exchange.respond(200, Json.write(list)));
            return;
        }
        EdgeApiRequest.Read read = target.read(Objects.requireNonNullElse(request.query(), ""));
        exchange.recordRead(read);
        exchange.then(() -> authorizer.authorize(user, target, read), access -> {
            exchange.onEnd(limiter.acquire(ProxyLimiter.ofEdge(target.edge(), access)));
            if (read instanceof EdgeApiRequest.OfResource resource && resource.isOfSecrets()) {
                outlineSecrets(exchange, readers.of(target.edge()), read);
            } else {
                relay(exchange, target, read);
            }
        });
    }

    private CompletableFuture<ObjectNode> listEdges(HttpServerRequest request, HubUser user) {
        try {
            Optional<EdgeApiRequest.OfResource> intended = Optional.ofNullable(
                            request.getParam(GatewayHttp.INTENDED_READ))
                    .map(path -> ProxyTarget.requireServed(EdgeApiRequest.parse(path), false))
                    .filter(EdgeApiRequest.OfResource.class::isInstance)
                    .map(EdgeApiRequest.OfResource.class::cast);
            return lister.list(user, LabelSelectorText.parse(request.getParam("labelSelector", "")), intended);
        } catch (DroverException | IllegalArgumentException badQuery) {
            throw refusal(
                    400,
                    badQuery instanceof DroverException known
                            ? String.valueOf(known.getMessage())
                            : "the query is malformed");
        }
    }

    private void relay(ProxyExchange exchange, ProxyTarget target, EdgeApiRequest.Read read) {
        boolean isFollowing = read instanceof EdgeApiRequest.OfResource resource && resource.isFollowing();
        ApiRequest get = ApiRequest.get(read.path())
                .accepting(accept(exchange.request, read))
                .withTimeout(deadlines.silence());
        RelayedResponse response = new RelayedResponse(exchange, isFollowing);
        CompletableFuture<ApiResponse> transfer = readers.of(target.edge()).stream(get, response);
        transfer.thenAccept(response::end);
        long begunAt = System.nanoTime();
        Vertx vertx = exchange.loop.owner();
        long timer = vertx.setPeriodic(deadlines.review().toMillis(), due -> {
            if (response.hasStalledFor(deadlines.stall())
                    || System.nanoTime() - begunAt > deadlines.lifetime().toNanos()) {
                exchange.abort();
            } else {
                exchange.then(() -> reviewAgain(exchange.request, target, read), access -> {});
            }
        });
        exchange.onEnd(() -> {
            vertx.cancelTimer(timer);
            transfer.complete(new ApiResponse(0, "the caller has left"));
        });
    }

    private CompletableFuture<ProxyAuthorizer.Access> reviewAgain(
            HttpServerRequest request, ProxyTarget target, EdgeApiRequest.Read read) {
        return users.authenticate(CallerCredentials.of(request))
                .thenCompose(caller -> users.impersonate(caller, request.headers()))
                .thenCompose(user -> authorizer.authorize(user, target, read));
    }

    /** Objects are asked for as text, since the proxy reads an edge's refusal. A client decodes whatever it is sent. */
    private static String accept(HttpServerRequest request, EdgeApiRequest.Read read) {
        String wanted = Stream.of(
                        String.join(",", request.headers().getAll("Accept")).split(",", -1))
                .filter(type -> !(read instanceof EdgeApiRequest.OfResource && type.matches("(?i).*(protobuf|cbor).*")))
                .collect(Collectors.joining(","));
        return wanted.matches("[ -~]{1,2048}") ? wanted : JSON;
    }

    /**
     * Each Secret is reduced as it arrives, so no value is held, and nothing else of the edge's response is passed on.
     */
    private void outlineSecrets(ProxyExchange exchange, ApiReader server, EdgeApiRequest.Read read) {
        ObjectNode list = Json.object();
        ArrayNode items = list.putArray("items");
        ListPageReader page = new ListPageReader(secret -> {
            if (items.add(SecretOutline.of(secret)).size() > KubeClient.PAGE_SIZE) {
                throw new DroverException("a page of Secrets may have " + KubeClient.PAGE_SIZE + " at most");
            }
        });
        CompletableFuture<ApiResponse> transfer =
                server.stream(ApiRequest.get(read.path()).withTimeout(deadlines.silence()), page);
        exchange.onEnd(() -> transfer.complete(new ApiResponse(0, "the caller has left")));
        exchange.then(() -> transfer, fromEdge -> {
            if (fromEdge.code() == 200) {
                list.putObject("metadata")
                        .put("continue", page.metadata().path("continue").asText());
                exchange.respond(200, Json.write(list));
            } else {
                RelayedResponse.passFailure(exchange, fromEdge);
            }
        });
    }

    /** Ends every request of the term. */
    public void close() {
        isClosed = true;
        open.forEach(exchange -> GatewayRequests.disconnect(exchange.request.connection()));
    }
}
