package dev.drover.cli.daemon;

import dev.drover.app.HubApplication;
import dev.drover.app.UserRouteReader;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.hub.HubConnection;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.kube.http.RequestFailedException;
import dev.drover.kube.leader.LeaderElection;
import dev.drover.kube.leader.LeaderElection.Standing;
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

/** Stands by until it holds the Lease, runs the pipeline for as long as it does, and then begins again. */
public final class LeaderLoop {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderLoop.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Optional<String> NOT_RUNNING = Optional.of("the routes are not running");

    private final BlockingKubeClient hub;
    private final Settings settings;
    private final List<UserRouteReader.Source> userRoutes;
    private final DaemonRuntime daemon;
    private volatile @Nullable HubApplication application;
    private volatile Optional<String> obstacle = NOT_RUNNING;
    private volatile PageState pageState = PageState.STARTING;

    /** Until it has led or stood by once, a refusal by the hub ends the process. After that, it is waited out. */
    private boolean hasStarted;

    private String lastSaid = "";

    public LeaderLoop(
            BlockingKubeClient hub, Settings settings, List<UserRouteReader.Source> userRoutes, DaemonRuntime daemon) {
        this.hub = hub;
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.daemon = daemon;
    }

    /** Why it is not ready. A standby that could take over is ready, or a rolling update would never end. */
    public Optional<String> obstacle() {
        HubApplication running = application;
        return running == null ? obstacle : running.obstacle();
    }

    /** What the fleet page can show. */
    public PageState outlook() {
        return pageState;
    }

    private static PageState outlookOf(HubApplication running, LeaderElection election) {
        return election.fence().isRenewalLate()
                ? running.outlook().withHubLost("The hub has stopped taking renewals of the Lease.")
                : running.outlook();
    }

    /** Returns once it is told to stop. The address is that of the HTTP endpoints. */
    public void run(String holder, String address) {
        resetMeters();
        while (!daemon.isStopping()) {
            try {
                bid(holder, "; the fleet page, /healthz, /readyz and /metrics are at http://" + address + "/");
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof RequestFailedException failed)) {
                    throw new DroverException(ClientExceptions.describe(e), e);
                }
                waitOut(failed.reply());
                daemon.rest(PAUSE);
            }
        }
    }

    private void bid(String holder, String endpoints) {
        String identity = hub.server().identity(PATIENCE).join();
        try (LeaderElection election = new LeaderElection(hub.server(), identity, this::hubId, holder)) {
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

    private String hubId(String identity) {
        return settings.hubId().orElse(identity);
    }

    /** Says whether it has won. */
    private boolean standBy(LeaderElection election, String identity, String endpoints) {
        while (!daemon.isStopping()) {
            Standing standing = election.standing();
            if (standing instanceof Standing.Leading || standing instanceof Standing.Over) {
                return standing instanceof Standing.Leading;
            }
            if (standing instanceof Standing.Failing failing) {
                waitOut(failing.reply());
            } else if (standing instanceof Standing.Following following) {
                if (!hasStarted) {
                    rehearse(election, identity);
                }
                obstacle = Optional.empty();
                pageState = PageState.standby(following.holder());
                say("Standing by, since " + following.holder() + " holds the Lease" + endpoints);
            }
            daemon.rest(GLANCE);
        }
        return false;
    }

    /** A broken route must show now, and not when the leader has gone. This also shortens the takeover. */
    private void rehearse(LeaderElection election, String identity) {
        try (KubeClientFactory clients = new KubeClientFactory(election.fence())) {
            HubConnection unused = new HubConnection(clients.connect(hub.server()), identity, () -> {});
            HubApplication.check(unused, clients, settings, userRoutes, new SimpleMeterRegistry());
        }
        hasStarted = true;
    }

    /** Each term has clients and a store of its own, so that nothing of an earlier one can write, or be believed. */
    private void lead(LeaderElection election, String identity, String endpoints) {
        obstacle = NOT_RUNNING;
        pageState = PageState.STARTING;
        AtomicBoolean isReplaced = new AtomicBoolean();
        try (KubeClientFactory clients = new KubeClientFactory(election.fence())) {
            KubeClient server = clients.connect(hub.server());
            if (!server.identity(PATIENCE).join().equals(identity)) {
                return; // It has become another cluster while this process stood by.
            }
            HubConnection led = new HubConnection(server, identity, () -> isReplaced.set(true));
            try (HubApplication running = HubApplication.start(led, clients, settings, userRoutes, daemon.meters())) {
                application = running;
                hasStarted = true;
                say("Running" + endpoints);
                while (!daemon.isStopping() && !isReplaced.get() && election.standing() instanceof Standing.Leading) {
                    pageState = outlookOf(running, election);
                    daemon.rest(GLANCE);
                }
                obstacle = running.obstacle().or(() -> NOT_RUNNING);
                pageState = pageState.standing() == PageState.Standing.HUB_LOST ? pageState : PageState.STARTING;
                application = null;
                if (isReplaced.get()) {
                    say("The hub is not as it was; starting afresh");
                } else if (election.standing() instanceof Standing.Over over) {
                    say("No longer leading, since " + over.why() + "; starting afresh");
                }
            }
        } finally {
            resetMeters();
        }
    }

    private void waitOut(ApiResponse response) {
        DroverException fault = response.isAbsent(ObjectKey.ofNamespace(Ownership.SYSTEM_NAMESPACE))
                ? new DroverException(
                        "the hub has no namespace " + Ownership.SYSTEM_NAMESPACE + "; run `drover install`")
                : hub.failure(response);
        if (!hasStarted && !response.isOutage()) {
            throw fault;
        }
        obstacle = Optional.of(response.code() == 0 ? "the hub does not answer" : String.valueOf(fault.getMessage()));
        pageState = pageState.withHubLost(String.valueOf(fault.getMessage()));
        say("Waiting for the hub; all copies stay as they are: " + fault.getMessage());
    }

    private void resetMeters() {
        daemon.resetMeters();
        Gauge.builder("drover.leader", () -> application == null ? 0 : 1)
                .description("1 while this process holds the Lease and runs the routes")
                .register(daemon.meters());
    }

    private void say(String line) {
        if (!line.equals(lastSaid)) {
            lastSaid = line;
            LOG.info("{}", MessageText.oneLine(line));
        }
    }
}
