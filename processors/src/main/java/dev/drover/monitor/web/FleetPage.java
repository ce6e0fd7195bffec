package dev.drover.monitor.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.monitor.rules.EdgeListing;
import dev.drover.monitor.rules.FleetQueries;
import dev.drover.monitor.rules.FleetSnapshot;
import dev.drover.monitor.rules.PageState;
import io.netty.util.NetUtil;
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
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves the fleet page's static files and its JSON endpoints. {@link WebServer} calls it on an event loop. */
final class FleetPage implements AutoCloseable {
    private static final List<String> FILES = List.of("""
            index.html icon.svg page.css grid.css panel.css rollout.css timeline.css
            address.js commands.js dom.js facts.js feed.js focus.js grid.js keys.js list.js main.js objects.js panel.js
            problems.js rollout.js selector.js states.js summary.js time.js timeline.js view.js""".split("\\s+"));
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "svg", "image/svg+xml", "css", "text/css", "js", "text/javascript");

    private static final String REFUSAL = "The fleet page answers only on loopback, as localhost or 127.0.0.1."
            + " Use `kubectl port-forward`, or list this host in the property drover.http.allowed-hosts.";

    private final Supplier<PageState> pageStates;
    private final Set<String> allowedHosts;
    private final PageQueryExecutor queryExecutor;
    private final Map<String, Buffer> files = new HashMap<>();

    FleetPage(Supplier<PageState> pageStates, Set<String> allowedHosts) {
        this.allowedHosts = allowedHosts;
        this.pageStates = pageStates;
        this.queryExecutor = new PageQueryExecutor(
                System::nanoTime, () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
        FILES.forEach(name -> files.put("/" + name, read(name)));
    }

    /** Answers a request for one of the page's paths. Returns false for any other path. */
    boolean serve(HttpServerRequest request) {
        String path = "/".equals(request.path()) ? "/index.html" : String.valueOf(request.path());
        Buffer file = files.get(path);
        if (file == null && !path.equals("/fleet.json") && !PanelRequest.PATHS.contains(path)) {
            return false;
        }
        HostAndPort authority = request.authority();
        if (!allows(allowedHosts, request.remoteAddress().hostAddress(), authority == null ? "" : authority.host())) {
            refuse(request, 403, REFUSAL);
        } else if (file != null) {
            String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
            request.response()
                    .putHeader("Content-Type", type + "; charset=utf-8")
                    .end(file);
        } else if (!isWellEncoded(request)) {
            refuse(request, 400, "The query is not well encoded.");
        } else if (!request.getParam("offset", "0").matches("[0-9]{1,9}")) {
            refuse(request, 400, "The offset is not a number of items.");
        } else {
            int offset = Integer.parseInt(request.getParam("offset", "0"));
            if (path.equals("/fleet.json")) {
                serveFleet(request, offset);
            } else {
                servePanel(request, PanelRequest.of(path, name -> request.getParam(name, ""), offset));
            }
        }
        return true;
    }

    /**
     * Whether a request may read the page. The check of the peer's IP address keeps out other pods and machines. The
     * check of the {@code Host} header, given without its port, stops DNS rebinding of a web site's name to loopback.
     *
     * @param allowedHosts in lower case. A request for one of these is answered whoever sends it; {@code *} is any host
     */
    static boolean allows(Set<String> allowedHosts, String peer, String host) {
        String name = host.toLowerCase(Locale.ROOT);
        return allowedHosts.contains("*")
                || allowedHosts.contains(name)
                || (isLoopback(peer) && (name.equals("localhost") || isLoopback(name)));
    }

    /** Takes only an IP address, and looks no name up. */
    private static boolean isLoopback(String text) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(text);
        return address != null && address.isLoopbackAddress();
    }

    private static boolean isWellEncoded(HttpServerRequest request) {
        try {
            request.params();
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    /** All filters are applied to one snapshot, so that a viewer who types does not have the fleet counted again. */
    private void serveFleet(HttpServerRequest request, int offset) {
        String open = request.getParam("open", "");
        EdgeListing.EdgeFilter filter = new EdgeListing.EdgeFilter(
                request.getParam("edges", ""), request.getParam("policies", ""), request.getParam("state", ""), offset);
        PageState pageState = pageStates.get();
        answer(
                request,
                pageState,
                List.of(filter.edges(), filter.policies(), filter.state(), String.valueOf(offset), open),
                () -> {
                    FleetSnapshot snapshot = queryExecutor.snapshot(
                            keyOf(pageState),
                            () -> pageState
                                    .queries()
                                    .map(FleetQueries::snapshot)
                                    .orElse(FleetSnapshot.EMPTY));
                    return PageJson.fleet(pageState, snapshot, filter, open);
                });
    }

    private void servePanel(HttpServerRequest request, PanelRequest asked) {
        PageState pageState = pageStates.get();
        FleetQueries queries = pageState.queries().orElse(null);
        Optional<String> mistake = asked.mistake();
        if (mistake.isPresent()) {
            refuse(request, 400, mistake.get());
        } else if (queries == null) {
            refuse(request, 503, "This process does not run the routes.");
        } else {
            answer(request, pageState, asked.cacheKey(), () -> asked.answer(queries));
        }
    }

    /**
     * The cache key includes the page state, so no answer outlives the state that it was computed in. The key holds
     * only a hash of the queries, so that it does not keep the caches of an earlier leadership term alive.
     */
    private static List<String> keyOf(PageState pageState) {
        int term = pageState.queries().map(System::identityHashCode).orElse(0);
        return List.of(pageState.phase().name(), pageState.detail(), String.valueOf(term));
    }

    private void answer(
            HttpServerRequest request, PageState pageState, List<String> parameters, Supplier<JsonNode> query) {
        List<String> cacheKey =
                Stream.concat(keyOf(pageState).stream(), parameters.stream()).toList();
        Future.fromCompletionStage(queryExecutor.submit(cacheKey, query), Vertx.currentContext())
                .onSuccess(answer -> send(request, answer))
                .onFailure(cause -> refuse(request, 503, "Drover cannot answer just now."));
    }

    private void send(HttpServerRequest request, PageQueryExecutor.Answer answer) {
        HttpServerResponse response = request.response()
                .putHeader("ETag", answer.tag())
                // The page counts down by Drover's clock, since the viewer's may be wrong.
                .putHeader("Drover-Time", String.valueOf(System.currentTimeMillis()))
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
