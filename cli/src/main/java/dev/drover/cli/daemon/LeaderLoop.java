package dev.drover.cli.daemon;

import dev.drover.app.HubApplication;
import dev.drover.app.UserRouteReader;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.gateway.access.HubAccess;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.kube.leader.LeaderElection;
import dev.drover.kube.leader.LeaderElection.State;
import dev.drover.monitor.rules.PageState;
import dev.drover.settings.Settings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The main loop of {@code drover run}: it stands by until it holds the Lease, runs the Camel routes while it does, and
 * starts over. It runs on the main thread; the HTTP server reads the volatile fields.
 */
public final class LeaderLoop {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLoop.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
    private static final Optional<String> NOT_RUNNING = Optional.of("the routes are not running");

    private final BlockingKubeClient hub;
    private final Settings settings;
    private final List<UserRouteReader.Source> userRoutes;
    private final DaemonRuntime daemon;
    private volatile @Nullable HubApplication application;
    private volatile Optional<String> notReadyReason = NOT_RUNNING;
    private volatile PageState pageState = PageState.STARTING;

    /** Until this process has led or stood by once, a refusal by the hub ends it. Later refusals are waited out. */
    private boolean hasStarted;

    private String lastLogged = "";

    public LeaderLoop(
            BlockingKubeClient hub, Settings settings, List<UserRouteReader.Source> userRoutes, DaemonRuntime daemon) {
        this.hub = hub;
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.daemon = daemon;
    }

    /** Why /readyz fails. A standby that could take over is ready, or a rolling update would never end. */
    public Optional<String> notReadyReason() {
        HubApplication running = application;
        return running == null ? notReadyReason : running.whyNotReady();
    }

    public PageState pageState() {
        return pageState;
    }

    /** Returns when the process is told to stop. The address is that of the HTTP endpoints. */
    public void run(String holder, String address) {
        resetMeters();
        while (!daemon.isStopping()) {
            try {
                runElection(holder, "; the fleet page, /healthz, /readyz and /metrics are at http://" + address + "/");
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof RequestFailedException failed)) {
                    throw new DroverException(ClientExceptions.describe(e), e);
                }
                waitOut(failed.response());
                daemon.sleep(RETRY_DELAY);
            }
        }
    }

    private void runElection(String holder, String endpoints) {
        String identity = hub.server().clusterUid(TIMEOUT).join();
        try (LeaderElection election = new LeaderElection(
                hub.server(), identity, id -> settings.hubId().orElse(id), holder)) {
            boolean shouldResign = true;
            try {
                if (standBy(election, identity, endpoints)) {
                    lead(election, identity, endpoints);
                }
                shouldResign = daemon.isStopping();
            } finally {
                if (shouldResign) {
                    election.resign();
                }
            }
        }
    }

    /** Waits for the election's result, and returns whether this process has won. */
    private boolean standBy(LeaderElection election, String identity, String endpoints) {
        while (!daemon.isStopping()) {
            State state = election.state();
            if (state instanceof State.Leading || state instanceof State.Ended) {
                return state instanceof State.Leading;
            }
            if (state instanceof State.Failing failing) {
                waitOut(failing.response());
            } else if (state instanceof State.Following following) {
                if (!hasStarted) {
                    checkRoutes(election, identity);
                }
                notReadyReason = Optional.empty();
                pageState = PageState.standby(following.holder());
                logOnce("Standing by, since " + following.holder() + " holds the Lease" + endpoints);
            }
            daemon.sleep(POLL_INTERVAL);
        }
        return false;
    }

    /** Loads the routes on a standby, so that a broken route shows before the leader goes. It also speeds takeover. */
    private void checkRoutes(LeaderElection election, String identity) {
        try (KubeClientFactory clients = new KubeClientFactory(election.fence())) {
            HubConnection unused = new HubConnection(clients.connect(hub.server()), identity, () -> {});
            HubApplication.check(unused, clients, settings, userRoutes, new SimpleMeterRegistry());
        }
        hasStarted = true;
    }

    /** Each term has its own clients and caches, so that nothing of an earlier term can write or be trusted. */
    private void lead(LeaderElection election, String identity, String endpoints) {
        notReadyReason = NOT_RUNNING;
        pageState = PageState.STARTING;
        AtomicBoolean isReplaced = new AtomicBoolean();
        try (KubeClientFactory clients = new KubeClientFactory(election.fence())) {
            KubeClient server = clients.connect(hub.server());
            if (!server.clusterUid(TIMEOUT).join().equals(identity)) {
                return; // The hub became another cluster while this process stood by.
            }
            HubConnection led = new HubConnection(server, identity, () -> isReplaced.set(true));
            daemon.gateway()
                    .ifPresent(gateway -> gateway.publish(HubAccess.of(led)).join());
            try (HubApplication running = HubApplication.start(led, clients, settings, userRoutes, daemon.meters())) {
                daemon.gateway().ifPresent(running::serveAgents);
                application = running;
                hasStarted = true;
                logOnce("Running" + endpoints);
                while (!daemon.isStopping() && !isReplaced.get() && election.state() instanceof State.Leading) {
                    pageState = election.fence().isRenewalLate()
                            ? running.pageState().withHubLost("The hub has stopped taking renewals of the Lease.")
                            : running.pageState();
                    daemon.sleep(POLL_INTERVAL);
                }
                notReadyReason = running.whyNotReady().or(() -> NOT_RUNNING);
                pageState = pageState.phase() == PageState.Phase.HUB_LOST ? pageState : PageState.STARTING;
                application = null;
                if (isReplaced.get()) {
                    logOnce("The hub is not as it was; starting afresh");
                } else if (election.state() instanceof State.Ended over) {
                    logOnce("No longer leading, since " + over.why() + "; starting afresh");
                }
            }
        } finally {
            resetMeters();
        }
    }

    private void waitOut(ApiResponse response) {
        DroverException fault = response.isAbsent(ObjectKey.ofNamespace(Ownership.SYSTEM_NAMESPACE))
                ? BlockingKubeClient.noSystemNamespace()
                : hub.failure(response);
        if (!hasStarted && !response.isOutage()) {
            throw fault;
        }
        String cause = String.valueOf(fault.getMessage());
        notReadyReason = Optional.of(response.code() == 0 ? "the hub does not answer" : cause);
        pageState = pageState.withHubLost(cause);
        logOnce("Waiting for the hub; all copies stay as they are: " + cause);
    }

    private void resetMeters() {
        daemon.resetMeters();
        Gauge.builder("drover.leader", () -> application == null ? 0 : 1)
                .description("1 while this process holds the Lease and runs the routes")
                .register(daemon.meters());
    }

    private void logOnce(String line) {
        if (!line.equals(lastLogged)) {
            lastLogged = line;
            LOG.info("{}", MessageText.oneLine(line));
        }
    }
}
