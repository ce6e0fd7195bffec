package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemSample;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.PageState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves the fleet page's static files and its two JSON endpoints. {@link WebServer} calls it on an event loop. */
final class FleetPage implements AutoCloseable {
    private static final List<String> FILES = List.of(
            "index.html",
            "icon.svg",
            "page.css",
            "grid.css",
            "main.js",
            "dom.js",
            "feed.js",
            "grid.js",
            "keys.js",
            "panel.js",
            "states.js",
            "summary.js",
            "view.js");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "svg", "image/svg+xml", "css", "text/css", "js", "text/javascript");

    private static final String REFUSAL = "The fleet page answers only on loopback, as localhost or 127.0.0.1."
            + " Use `kubectl port-forward`, or list this host in the property drover.http.allowed-hosts.";

    private final Supplier<PageState> pageStates;
    private final PageAccess access;
    private final PageQueryExecutor queryExecutor;
    private final Map<String, Buffer> files = new HashMap<>();

    FleetPage(Supplier<PageState> pageStates, PageAccess access) {
        this.access = access;
        this.pageStates = pageStates;
        this.queryExecutor = new PageQueryExecutor(
                System::nanoTime, () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        FILES.forEach(name -> files.put("/" + name, read(name)));
    }

    /** Answers a request for one of the page's paths. Returns false for any other path. */
    boolean serve(HttpServerRequest request) {
        String path = "/".equals(request.path()) ? "/index.html" : String.valueOf(request.path());
        Buffer file = files.get(path);
        if (file == null && !path.equals("/fleet.json") && !path.equals("/problems.json")) {
            return false;
        }
        HostAndPort authority = request.authority();
        if (!access.allows(request.remoteAddress().hostAddress(), authority == null ? "" : authority.host())) {
            refuse(request, 403, REFUSAL);
        } else if (file != null) {
            String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
            request.response()
                    .putHeader("Content-Type", type + "; charset=utf-8")
                    .end(file);
        } else if (path.equals("/fleet.json")) {
            PageState pageState = pageStates.get();
            answer(request, pageState, List.of(), () -> PageJson.fleet(pageState));
        } else {
            serveProblems(request);
        }
        return true;
    }

    private void serveProblems(HttpServerRequest request) {
        String policy;
        String edge;
        try {
            policy = request.getParam("policy", "");
            edge = request.getParam("edge", "");
        } catch (IllegalArgumentException e) {
            refuse(request, 400, "The query is not well encoded.");
            return;
        }
        Optional<ObjectKey> key = ObjectKey.parse(policy);
        PageState pageState = pageStates.get();
        FleetQueries queries = pageState.queries().orElse(null);
        if (key.isEmpty() && (edge.isEmpty() || !policy.isEmpty())) {
            refuse(request, 400, "Name an edge, a policy's id, or both.");
        } else if (queries == null) {
            refuse(request, 503, "This process does not run the routes.");
        } else {
            answer(request, pageState, List.of(policy, edge), () -> PageJson.problems(find(queries, key, edge)));
        }
    }

    private static ProblemSample find(FleetQueries queries, Optional<ObjectKey> policy, String edge) {
        return policy.map(key -> edge.isEmpty() ? queries.problemsOfPolicy(key) : queries.problems(key, edge))
                .orElseGet(() -> queries.problemsOnEdge(edge));
    }

    /**
     * The cache key includes the page state, so no answer outlives the state that it was computed in. The key holds
     * only a hash of the queries, so that it does not keep the caches of an earlier leadership term alive.
     */
    private void answer(
            HttpServerRequest request, PageState pageState, List<String> parameters, Supplier<JsonNode> query) {
        int term = pageState.queries().map(System::identityHashCode).orElse(0);
        Stream<String> state = Stream.of(pageState.phase().name(), pageState.detail(), String.valueOf(term));
        List<String> cacheKey = Stream.concat(state, parameters.stream()).toList();
        Future.fromCompletionStage(queryExecutor.submit(cacheKey, query), Vertx.currentContext())
                .onSuccess(answer -> send(request, answer))
                .onFailure(cause -> refuse(request, 503, "Drover cannot answer just now."));
    }

    private void send(HttpServerRequest request, PageQueryExecutor.Answer answer) {
        HttpServerResponse response = request.response()
                .putHeader("ETag", answer.tag())
                .putHeader("Age", String.valueOf(queryExecutor.ageOf(answer).toSeconds()));
        // A proxy that compresses marks the tag as weak.
        if (Objects.requireNonNullElse(request.getHeader("If-None-Match"), "").contains(answer.tag())) {
            response.setStatusCode(304).end();
        } else {
            response.putHeader("Content-Type", "application/json").end(answer.body());
        }
    }

    private static void refuse(HttpServerRequest request, int code, String why) {
        WebServer.send(request, code, "text/plain", why + "\n");
    }

    private static Buffer read(String name) {
        try (InputStream file = FleetPage.class.getResourceAsStream("/drover/page/" + name)) {
            return Buffer.buffer(Objects.requireNonNull(file, name).readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        queryExecutor.close();
    }
}
