package dev.drover.cli;

import dev.drover.agent.Agent;
import dev.drover.camel.AgentPipeline;
import dev.drover.camel.Settings;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.mailbox.Index;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an agent's routes, and starts them afresh for another hub id or for new credentials. */
final class AgentLife {
    private static final Logger LOG = LoggerFactory.getLogger(AgentLife.class);
    private static final Duration GLANCE = Duration.ofMillis(500);

    private final HubOptions options;
    private final Settings settings;
    private final Daemon daemon;
    private volatile @Nullable AgentPipeline pipeline;
    private String known = "";

    AgentLife(HubOptions options, Settings settings, Daemon daemon) {
        this.options = options;
        this.settings = settings;
        this.daemon = daemon;
    }

    Optional<String> obstacle() {
        AgentPipeline running = pipeline;
        return running == null ? Optional.of("the routes are not running") : running.obstacle();
    }

    /** Returns once it is told to stop. */
    void run(Agent.Station first, int port) {
        known = fingerprint();
        Agent.Station station = first;
        Optional<Index> index = Agent.findIndex(station);
        LOG.info(
                "Serving {} from {}; /healthz, /readyz and /metrics are at http://{}:{}/",
                station.edge(),
                station.hub().address(),
                settings.httpHost(),
                port);
        while (!daemon.isStopping()) {
            daemon.resetMeters();
            Agent agent = new Agent(station, index, settings.unreachableAfter(), System::nanoTime);
            try (AgentPipeline running = new AgentPipeline(agent, settings, daemon.meters())) {
                pipeline = running;
                station = awaitChange(agent).orElse(station);
                index = agent.receiver().latest();
                pipeline = null;
            }
        }
    }

    /** The clients to go on with. Empty on a stop. */
    private Optional<Agent.Station> awaitChange(Agent agent) {
        Agent.Station station = agent.station();
        while (!daemon.isStopping()) {
            Optional<ApiServer> hub = withNewCredentials(station.clients());
            if (hub.isPresent() || agent.isSuperseded()) {
                LOG.info("Starting afresh {}", hub.isPresent() ? "with new credentials" : "for the mailbox's index");
                return Optional.of(
                        station.anew(hub.orElseGet(() -> station.clients().connect(station.hub()))));
            }
            daemon.rest(GLANCE);
        }
        return Optional.empty();
    }

    private Optional<ApiServer> withNewCredentials(Clients clients) {
        String before = known;
        known = fingerprint();
        try {
            return known.equals(before) ? Optional.empty() : Optional.of(clients.connect(options.config()));
        } catch (DroverException e) {
            LOG.warn("Going on with the credentials that it has: {}", Text.oneLine(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    /** Of the hub's kubeconfig. One that is a pipe, or cannot be read just now, has not changed. */
    private String fingerprint() {
        try {
            Optional<Path> file = options.file().filter(Files::isRegularFile);
            return file.isEmpty()
                    ? known
                    : new Document(Files.readString(file.get(), StandardCharsets.ISO_8859_1)).hash();
        } catch (IOException e) {
            return known;
        }
    }
}
