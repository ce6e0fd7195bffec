package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.monitor.rules.PageState;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** The HTTP server for the fleet page, {@code /healthz}, {@code /readyz} and {@code /metrics}. */
public final class WebServer implements AutoCloseable {
    private static final String JSON = "application/json";

    /** The page may load only its own files and data. Not even a script's mistake can turn text into markup. */
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    private final Supplier<Optional<String>> whyNotReady;
    private final Supplier<String> metrics;
    private final Optional<FleetPage> page;
    private final HttpServer server;

    /**
     * Each supplier is called on an event loop.
     *
     * @param pageState empty for an agent, which has no page
     * @param allowedHosts the hosts, besides loopback, under which the page is served
     */
    public WebServer(
            Vertx vertx,
            Supplier<Optional<String>> whyNotReady,
            Supplier<String> metrics,
            Optional<Supplier<PageState>> pageState,
            Set<String> allowedHosts) {
        this.whyNotReady = whyNotReady;
        this.metrics = metrics;
        this.page = pageState.map(states -> new FleetPage(states, allowedHosts));
        this.server = vertx.createHttpServer();
    }

    /** Returns the port, which the system chooses if it is given as 0. */
    public int listen(String host, int port) {
        try {
            return server.requestHandler(this::answer)
                    .listen(port, host)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            String cause = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            String failure = MessageText.oneLine("cannot listen on " + host + ":" + port + " (" + cause + ")");
            String advice = "; choose another port with --http-port, or another address with drover.http.host";
            throw new DroverException(failure + advice, e);
        }
    }

    private void answer(HttpServerRequest request) {
        request.response()
                .putHeader("Content-Security-Policy", CONTENT_POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader("Cache-Control", "no-store");
        if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
            request.response().putHeader("Allow", "GET, HEAD");
            send(request, 405, "text/plain", "Drover answers only GET and HEAD.\n");
        } else if (!page.map(each -> each.serve(request)).orElse(false)) {
            answerProbesAndMetrics(request);
        }
    }

    private void answerProbesAndMetrics(HttpServerRequest request) {
        switch (String.valueOf(request.path())) {
            case "/healthz" -> send(request, 200, JSON, health(Optional.empty()));
            case "/readyz" -> {
                Optional<String> why = whyNotReady.get();
                send(request, why.isEmpty() ? 200 : 503, JSON, health(why));
            }
            case "/metrics" -> send(request, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.get());
            default -> {
                String pagePath = page.isPresent() ? "its page at /, and " : "";
                send(request, 404, "text/plain", "Drover serves " + pagePath + "/healthz, /readyz and /metrics.\n");
            }
        }
    }

    /** In the form of MicroProfile Health, which Camel K's operator parses. */
    private static String health(Optional<String> whyNotReady) {
        ObjectNode health = Json.object().put("status", whyNotReady.isEmpty() ? "UP" : "DOWN");
        ArrayNode checks = health.putArray("checks");
        whyNotReady.ifPresent(why -> checks.addObject()
                .put("name", "hub")
                .put("status", "DOWN")
                .putObject("data")
                .put("message", why));
        return Json.write(health) + "\n";
    }

    static void send(HttpServerRequest request, int code, String type, String body) {
        request.response().setStatusCode(code).putHeader("Content-Type", type).end(body);
    }

    @Override
    public void close() {
        server.close();
        page.ifPresent(FleetPage::close);
    }
}
