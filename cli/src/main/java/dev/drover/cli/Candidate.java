package dev.drover.cli;

import dev.drover.camel.Pipeline;
import dev.drover.camel.Settings;
import dev.drover.camel.UserRoutes;
import dev.drover.hub.Hub;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.Election;
import dev.drover.kube.Election.Standing;
import dev.drover.kube.Failures;
import dev.drover.kube.Reply;
import dev.drover.kube.RequestFailed;
import dev.drover.model.DroverException;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Outlook;
import dev.drover.model.Text;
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
final class Candidate {
    private static final Logger LOG = LoggerFactory.getLogger(Candidate.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Optional<String> NOT_RUNNING = Optional.of("the routes are not running");

    private final Connection hub;
    private final Settings settings;
    private final List<UserRoutes.Source> userRoutes;
    private final Daemon daemon;
    private volatile @Nullable Pipeline pipeline;
    private volatile Optional<String> obstacle = NOT_RUNNING;
    private volatile Outlook outlook = Outlook.STARTING;

    /** Until it has led or stood by once, a refusal by the hub ends the process. After that, it is waited out. */
    private boolean hasStarted;

    private String lastSaid = "";

    Candidate(Connection hub, Settings settings, List<UserRoutes.Source> userRoutes, Daemon daemon) {
        this.hub = hub;
        this.settings = settings;
        this.userRoutes = userRoutes;
        this.daemon = daemon;
    }

    /** Why it is not ready. A standby that could take over is ready, or a rolling update would never end. */
    Optional<String> obstacle() {
        Pipeline running = pipeline;
        return running == null ? obstacle : running.obstacle();
    }

    /** What the fleet page can show. */
    Outlook outlook() {
        return outlook;
    }

    private static Outlook outlookOf(Pipeline running, Election election) {
        return election.fence().isRenewalLate()
                ? running.outlook().withHubLost("The hub has stopped taking renewals of the Lease.")
                : running.outlook();
    }

    /** Returns once it is told to stop. The address is that of the HTTP endpoints. */
    void run(String holder, String address) {
        resetMeters();
        while (!daemon.isStopping()) {
            try {
                bid(holder, "; the fleet page, /healthz, /readyz and /metrics are at http://" + address + "/");
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof RequestFailed failed)) {
                    throw new DroverException(Failures.describe(e), e);
                }
                waitOut(failed.reply());
                daemon.rest(PAUSE);
            }
        }
    }

    private void bid(String holder, String endpoints) {
        String identity = hub.server().identity(PATIENCE).join();
        try (Election election = new Election(hub.server(), identity, this::hubId, holder)) {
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
    private boolean standBy(Election election, String identity, String endpoints) {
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
                outlook = Outlook.standby(following.holder());
                say("Standing by, since " + following.holder() + " holds the Lease" + endpoints);
            }
            daemon.rest(GLANCE);
        }
        return false;
    }

    /** A broken route must show now, and not when the leader has gone. This also shortens the takeover. */
    private void rehearse(Election election, String identity) {
        try (Clients clients = new Clients(election.fence())) {
            Hub unused = new Hub(clients.connect(hub.server()), identity, () -> {});
            Pipeline.check(unused, clients, settings, userRoutes, new SimpleMeterRegistry());
        }
        hasStarted = true;
    }

    /** Each term has clients and a store of its own, so that nothing of an earlier one can write, or be believed. */
    private void lead(Election election, String identity, String endpoints) {
        obstacle = NOT_RUNNING;
        outlook = Outlook.STARTING;
        AtomicBoolean isReplaced = new AtomicBoolean();
        try (Clients clients = new Clients(election.fence())) {
            ApiServer server = clients.connect(hub.server());
            if (!server.identity(PATIENCE).join().equals(identity)) {
                return; // It has become another cluster while this process stood by.
            }
            Hub led = new Hub(server, identity, () -> isReplaced.set(true));
            try (Pipeline running = Pipeline.start(led, clients, settings, userRoutes, daemon.meters())) {
                pipeline = running;
                hasStarted = true;
                say("Running" + endpoints);
                while (!daemon.isStopping() && !isReplaced.get() && election.standing() instanceof Standing.Leading) {
                    outlook = outlookOf(running, election);
                    daemon.rest(GLANCE);
                }
                obstacle = running.obstacle().or(() -> NOT_RUNNING);
                outlook = outlook.standing() == Outlook.Standing.HUB_LOST ? outlook : Outlook.STARTING;
                pipeline = null;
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

    private void waitOut(Reply reply) {
        DroverException fault = reply.isAbsent(ObjectKey.ofNamespace(Marks.SYSTEM_NAMESPACE))
                ? new DroverException("the hub has no namespace " + Marks.SYSTEM_NAMESPACE + "; run `drover install`")
                : hub.failure(reply);
        if (!hasStarted && !reply.isOutage()) {
            throw fault;
        }
        obstacle = Optional.of(reply.code() == 0 ? "the hub does not answer" : String.valueOf(fault.getMessage()));
        outlook = outlook.withHubLost(String.valueOf(fault.getMessage()));
        say("Waiting for the hub; all copies stay as they are: " + fault.getMessage());
    }

    private void resetMeters() {
        daemon.resetMeters();
        Gauge.builder("drover.leader", () -> pipeline == null ? 0 : 1)
                .description("1 while this process holds the Lease and runs the routes")
                .register(daemon.meters());
    }

    private void say(String line) {
        if (!line.equals(lastSaid)) {
            lastSaid = line;
            LOG.info("{}", Text.oneLine(line));
        }
    }
}
