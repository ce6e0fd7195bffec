package dev.drover.cli.daemon;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.drover.app.AgentApplication;
import dev.drover.cli.hub.HubOptions;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.gateway.api.GatewayDialer;
import dev.drover.gateway.client.AgentDialer;
import dev.drover.kube.http.KubeClient;
import dev.drover.pull.agent.AgentClients;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.settings.Settings;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a pull agent's Camel routes, and restarts them when the hub id or the hub credentials change. It runs on the
 * main thread; the HTTP server calls {@link #notReadyReason}.
 */
public final class AgentSupervisor {
    private static final Logger LOG = LoggerFactory.getLogger(AgentSupervisor.class);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    private final HubOptions options;
    private final Settings settings;
    private final DaemonRuntime daemon;
    private volatile @Nullable AgentApplication application;
    private String lastHash = "";

    public AgentSupervisor(HubOptions options, Settings settings, DaemonRuntime daemon) {
        this.options = options;
        this.settings = settings;
        this.daemon = daemon;
    }

    public Optional<String> notReadyReason() {
        AgentApplication running = application;
        return running == null ? Optional.of("the routes are not running") : running.whyNotReady();
    }

    /** Returns when the process is told to stop. */
    public void run(AgentClients first, int port) {
        lastHash = kubeconfigHash();
        AgentClients clients = first;
        Optional<MailboxIndex> index = clients.findIndex();
        String hub = clients.hub().address();
        String url = "http://" + settings.httpHost() + ":" + port + "/";
        LOG.info("Serving {} from {}; /healthz, /readyz and /metrics are at {}", clients.edge(), hub, url);
        while (!daemon.isStopping()) {
            daemon.resetMeters();
            try (AgentApplication running = new AgentApplication(clients, index, settings, daemon.meters())) {
                application = running;
                clients = awaitChange(running, clients).orElse(clients);
                index = running.latestIndex();
                application = null;
            }
        }
    }

    /** Waits for a reason to restart, and returns the clients to go on with. Empty if the process is stopping. */
    private Optional<AgentClients> awaitChange(AgentApplication agent, AgentClients clients) {
        while (!daemon.isStopping()) {
            Optional<AgentClients> renewed = withNewCredentials(clients);
            if (renewed.isPresent()) {
                LOG.info("Starting afresh with new credentials");
                return renewed;
            }
            if (agent.isSuperseded()) {
                LOG.info("Starting afresh for the mailbox's index");
                return Optional.of(clients.reconnect(clients.factory().connect(clients.hub()), clients.gateway()));
            }
            daemon.sleep(POLL_INTERVAL);
        }
        return Optional.empty();
    }

    /** A new kubeconfig may also move the agent between its mailbox and the gateway. */
    private Optional<AgentClients> withNewCredentials(AgentClients clients) {
        String before = lastHash;
        lastHash = kubeconfigHash();
        if (lastHash.equals(before)) {
            return Optional.empty();
        }
        try {
            Config config = options.config();
            KubeClient hub = clients.factory().connect(config);
            Optional<GatewayDialer> gateway = AgentDialer.of(
                            clients.factory(), config, clients.edge(), clients.server())
                    .map(dialer -> dialer);
            if (clients.gateway().orElse(null) instanceof AgentDialer replaced) {
                replaced.close();
            }
            return Optional.of(clients.reconnect(hub, gateway));
        } catch (DroverException e) {
            String cause = MessageText.oneLine(String.valueOf(e.getMessage()));
            LOG.warn("Going on with the credentials that it has: {}", cause);
            return Optional.empty();
        }
    }

    /** A hash of the hub's kubeconfig. A file that is a pipe, or cannot be read just now, counts as unchanged. */
    private String kubeconfigHash() {
        try {
            Optional<Path> file = options.file().filter(Files::isRegularFile);
            return file.isEmpty() ? lastHash : new CanonicalJson(Files.readString(file.get(), ISO_8859_1)).hash();
        } catch (IOException e) {
            return lastHash;
        }
    }
}
