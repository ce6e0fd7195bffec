package dev.drover.cli;

import dev.drover.agent.Agent;
import dev.drover.camel.AgentPipeline;
import dev.drover.camel.Settings;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs an agent's routes, and starts them afresh for another hub id or for new credentials. */
final class AgentLife {
    private static final Logger LOG = LoggerFactory.getLogger(AgentLife.class);
    private static final Duration GLANCE = Duration.ofMillis(500);

    private final Supplier<Agent.Station> stations;
    private final Optional<Path> credentials;
    private final Settings settings;
    private final Daemon daemon;
    private volatile @Nullable AgentPipeline pipeline;
    private String inUse = "";

    AgentLife(Supplier<Agent.Station> stations, Optional<Path> credentials, Settings settings, Daemon daemon) {
        this.stations = stations;
        this.credentials = credentials;
        this.settings = settings;
        this.daemon = daemon;
    }

    Optional<String> obstacle() {
        AgentPipeline running = pipeline;
        return running == null ? Optional.of("the routes are not running") : running.obstacle();
    }

    /** Returns once it is told to stop. */
    void run(int port) {
        inUse = fingerprint();
        Agent.Station station = stations.get();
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
                station = awaitChange(running).orElse(station);
                index = running.successor().or(agent.receiver()::latest);
                pipeline = null;
            }
        }
    }

    /** The clients to go on with. Empty on a stop. */
    private Optional<Agent.Station> awaitChange(AgentPipeline running) {
        String refused = "";
        while (!daemon.isStopping()) {
            String now = fingerprint();
            if (running.successor().isPresent() || !now.equals(inUse)) {
                try {
                    Agent.Station next = stations.get();
                    LOG.info(
                            now.equals(inUse)
                                    ? "Starting afresh for the mailbox's index"
                                    : "Starting afresh with new credentials");
                    inUse = now;
                    return Optional.of(next);
                } catch (DroverException e) {
                    if (!refused.equals(e.getMessage())) {
                        refused = String.valueOf(e.getMessage());
                        LOG.warn("Going on with the credentials that it has: {}", Text.oneLine(refused));
                    }
                }
            }
            daemon.rest(GLANCE);
        }
        return Optional.empty();
    }

    /** A file that is being replaced, and cannot be read just now, has not changed yet. */
    private String fingerprint() {
        try {
            // Reading a pipe again would block, or find it empty.
            return credentials.filter(Files::isRegularFile).isEmpty()
                    ? inUse
                    : new Document(new String(Files.readAllBytes(credentials.get()), StandardCharsets.UTF_8)).hash();
        } catch (IOException e) {
            return inUse;
        }
    }
}
