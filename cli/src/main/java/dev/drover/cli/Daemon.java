package dev.drover.cli;

import dev.drover.camel.Settings;
import dev.drover.camel.UserRoutes;
import dev.drover.kube.Holder;
import dev.drover.web.WebServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of {@code drover run}: the checks at its start, its HTTP server, and its end on a signal. */
final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Connection hub;
    private final Settings settings;
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private final Candidate candidate;
    private final WebServer web;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread onSignal = new Thread(this::stopAndExit, "drover-stop");

    Daemon(Connection hub, Settings settings, List<UserRoutes.Source> userRoutes) {
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        this.hub = hub;
        this.settings = settings;
        this.candidate = new Candidate(hub, settings, userRoutes, meters, stop);
        this.web = new WebServer(hub.clients().vertx(), candidate::obstacle, meters::scrape, candidate::outlook);
    }

    /** Returns once it is told to stop. */
    void run() {
        Runtime.getRuntime().addShutdownHook(onSignal);
        int port = web.listen(settings.httpHost(), settings.httpPort());
        InstallCommand.PLURALS.forEach(hub::requireInstalled);
        candidate.run(Holder.name(settings.httpHost(), port), settings.httpHost() + ":" + port);
    }

    /** Left alone, Java would report a signal as a failure, however well the stop went. */
    private void stopAndExit() {
        LOG.info("Stopping");
        stop.complete(null);
        try {
            Runtime.getRuntime().halt(stopped.await(PATIENCE.toSeconds(), TimeUnit.SECONDS) ? 0 : 1);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The port is part of the Lease holder's name, so it is given up only when nothing writes any more. */
    @Override
    public void close() {
        web.close();
        stopped.countDown();
        if (!stop.isDone()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }
}
