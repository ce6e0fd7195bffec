package dev.drover.cli.rollout;

import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.DroverException;
import dev.drover.core.Ticker;
import dev.drover.hub.ReadOnlyHubWatcher;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;

/**
 * Reads a policy's status again and again, and tells whether it describes the hub's objects yet. Just after {@code
 * kubectl apply}, it still describes the previous revision. Only the command's own thread calls it.
 */
public final class RolloutFollower implements AutoCloseable {
    /** After so long, a command stops waiting for the hub's first lists, and goes by the status alone. */
    private static final Duration LIST_TIMEOUT = Duration.ofSeconds(30);

    private static final Duration UNLIMITED = Duration.ofDays(36_500);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);

    private final PolicyReader reader;
    private final Ticker ticker;
    private final long start;
    private final int firstSeen;
    private Optional<HubDigestWatcher> watcher;
    private PolicyRolloutStatus status;
    private Freshness freshness = Freshness.UNKNOWN;
    private boolean isHubServing = true;

    /** Throws if the hub has no such policy with a rollout. */
    public RolloutFollower(PolicyReader reader, Ticker ticker) {
        this.reader = reader;
        this.ticker = ticker;
        this.start = ticker.nanos();
        this.status = reader.read();
        this.firstSeen = status.history().presentNumber();
        this.watcher = watch(reader, ticker);
    }

    private static Optional<HubDigestWatcher> watch(PolicyReader reader, Ticker ticker) {
        try {
            ReadOnlyHubWatcher hub =
                    new ReadOnlyHubWatcher(reader.hub().server(), reader.key().namespace(), ticker);
            return Optional.of(new HubDigestWatcher(reader.key(), hub));
        } catch (CompletionException noDiscovery) {
            return Optional.empty();
        }
    }

    public PolicyRolloutStatus status() {
        return status;
    }

    public Freshness freshness() {
        return freshness;
    }

    /** Whether the hub answered the last poll. If it did not, the status is an earlier one. */
    public boolean isHubServing() {
        return isHubServing;
    }

    public boolean hasRunFor(Duration time) {
        return ticker.hasPassed(time, start);
    }

    /** Whether a running Drover would have stored what the hub held at the start by now. */
    public boolean isCutOverdue() {
        return hasRunFor(HubDigests.LONGEST_CUT);
    }

    /** Reads the hub again and again, until the test passes or throws. The test must limit the time itself. */
    public void pollUntil(BooleanSupplier isDone) {
        ConditionWaiter.until(UNLIMITED, POLL_INTERVAL, () -> {
            poll();
            return isDone.getAsBoolean();
        });
    }

    private void poll() {
        HubDigests digests = watcher.map(HubDigestWatcher::poll)
                .filter(each -> !each.equals(HubDigests.LISTING) || !hasRunFor(LIST_TIMEOUT))
                .orElse(HubDigests.UNREADABLE);
        Optional<PolicyRolloutStatus> next = reader.poll();
        isHubServing = next.isPresent();
        status = next.orElse(status);
        if (freshness != Freshness.CURRENT) {
            freshness = digests.compare(
                    status, firstSeen, ticker.since(start), watcher.flatMap(each -> each.byObservedVersions(status)));
        }
        if (freshness == Freshness.CURRENT) {
            close();
        }
    }

    /** Returns the status once its present revision is the hub's. Throws if Drover does not cut that revision. */
    public PolicyRolloutStatus awaitCurrent() {
        pollUntil(() -> freshness == Freshness.CURRENT || (freshness == Freshness.OUTDATED && isCutOverdue()));
        int present = status.history().presentNumber();
        if (present == 0) {
            throw status.noRevision();
        }
        if (freshness == Freshness.OUTDATED) {
            throw new DroverException("the hub holds a change of " + status.title() + " that Drover has not stored as a"
                    + " revision; check that `drover run` is running, or act on the revision before that change with"
                    + " --revision " + present);
        }
        return status;
    }

    /** Ends the watches of the hub's objects. */
    @Override
    public void close() {
        watcher.ifPresent(HubDigestWatcher::close);
        watcher = Optional.empty();
    }
}
