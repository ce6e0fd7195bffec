package dev.drover.cli.daemon;

import dev.drover.gateway.server.GatewayServer;
import dev.drover.gateway.server.ListenerLimits;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.web.WebServer;
import dev.drover.settings.GatewaySettings;
import dev.drover.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Provides the servers, the meter registry and the graceful stop on a signal that {@code run} and {@code agent}
 * share. The main thread owns it; the shutdown hook only requests the stop and waits.
 */
public final class DaemonRuntime implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonRuntime.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final Vertx vertx;
    private final Settings settings;
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread onSignal = new Thread(this::stopAndExit, "drover-stop");
    private Optional<WebServer> web = Optional.empty();
    private Optional<GatewayServer> gateway = Optional.empty();

    public DaemonRuntime(Vertx vertx, Settings settings) {
        this.vertx = vertx;
        this.settings = settings;
    }

    /** Starts the HTTP server and returns its port. Given a page state, the server also serves the fleet page. */
    public int listen(Supplier<Optional<String>> notReadyReason, Optional<Supplier<PageState>> pageState) {
        OutOfMemoryExit.install();
        Runtime.getRuntime().addShutdownHook(onSignal);
        WebServer server = new WebServer(vertx, notReadyReason, meters::scrape, pageState, settings.allowedHosts());
        web = Optional.of(server);
        return server.listen(settings.httpHost(), settings.httpPort());
    }

    /** Opens the gateway's port, which answers 503 until a term as leader begins. */
    public void openGateway(GatewaySettings gatewaySettings) {
        GatewayServer server = new GatewayServer(gatewaySettings, ListenerLimits.standard(), System::nanoTime);
        gateway = Optional.of(server);
        server.listen();
    }

    Optional<GatewayServer> gateway() {
        return gateway;
    }

    MeterRegistry meters() {
        return meters;
    }

    /** Drops the meters of routes that have stopped. */
    void resetMeters() {
        meters.clear();
        new JvmMemoryMetrics().bindTo(meters);
        new JvmThreadMetrics().bindTo(meters);
    }

    boolean isStopping() {
        return stop.isDone();
    }

    /** Sleeps for the given time, or until a stop is requested. */
    void sleep(Duration span) {
        try {
            stop.get(span.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException expected) {
            // No stop was requested.
        } catch (InterruptedException | ExecutionException e) {
            stop.complete(null);
        }
    }

    /** Sets the exit code, since Java would report a signal as a failure even after a clean stop. */
    private void stopAndExit() {
        LOG.info("Stopping");
        stop.complete(null);
        try {
            Runtime.getRuntime().halt(stopped.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS) ? 0 : 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The port is part of the Lease holder's name, so it is given up only when nothing writes any more. */
    @Override
    public void close() {
        gateway.ifPresent(GatewayServer::close);
        web.ifPresent(WebServer::close);
        stopped.countDown();
        if (!stop.isDone()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }
}
