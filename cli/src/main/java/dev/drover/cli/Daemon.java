package dev.drover.cli;

import dev.drover.camel.Pipeline;
import dev.drover.camel.Settings;
import dev.drover.camel.UserRoutes;
import dev.drover.hub.Hub;
import dev.drover.kube.Failures;
import dev.drover.kube.RequestFailed;
import dev.drover.model.DroverException;
import dev.drover.web.WebServer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code drover run}: the checks at its start, its HTTP server, its pipeline, and its end on a signal. */
final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Connection hub;
    private final Settings settings;
    private final List<UserRoutes.Source> userRoutes;
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final WebServer web;
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread onSignal = new Thread(this::stopAndExit, "drover-stop");
    private volatile @Nullable Pipeline pipeline;

    Daemon(Connection hub, Settings settings, List<UserRoutes.Source> userRoutes) {
        this.hub = hub;
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.web = new WebServer(hub.clients().vertx(), this::obstacle, meters::scrape);
    }

    /** Returns once it is told to stop. */
    void run() {
        Runtime.getRuntime().addShutdownHook(onSignal);
        int port = web.listen(settings.httpHost(), settings.httpPort());
        InstallCommand.PLURALS.forEach(hub::requireInstalled);
        do {
            // Nothing that was learnt of one hub holds for another, so a rebuilt hub gets a new pipeline.
            CompletableFuture<Void> replaced = new CompletableFuture<>();
            try (Pipeline running = start(() -> replaced.complete(null))) {
                pipeline = running;
                LOG.info("Running; /healthz, /readyz and /metrics are at {}:{}", settings.httpHost(), port);
                CompletableFuture.anyOf(stop, replaced).join();
                pipeline = null;
                LOG.info(stop.isDone() ? "Stopping" : "The hub is not as it was; starting afresh");
            }
        } while (!stop.isDone());
    }

    private Pipeline start(Runnable onReplaced) {
        meters.clear();
        new JvmMemoryMetrics().bindTo(meters);
        new JvmThreadMetrics().bindTo(meters);
        try {
            String identity = hub.server().identity(PATIENCE).join();
            return Pipeline.start(
                    new Hub(hub.server(), identity, onReplaced), hub.clients(), settings, userRoutes, meters);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RequestFailed failed
                    ? hub.failure(failed.reply())
                    : new DroverException(Failures.describe(e), e);
        }
    }

    private Optional<String> obstacle() {
        Pipeline running = pipeline;
        return running == null ? Optional.of("the routes are not running") : running.obstacle();
    }

    /** Left alone, Java would report a signal as a failure, however well the stop went. */
    private void stopAndExit() {
        stop.complete(null);
        try {
            Runtime.getRuntime().halt(stopped.await(PATIENCE.toSeconds(), TimeUnit.SECONDS) ? 0 : 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        web.close();
        stopped.countDown();
        if (!stop.isDone()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }
}
