package dev.drover.kube.leader;

import dev.drover.core.Ticker;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.LeaderFence;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to acquire the hub's Lease, and the term of leadership that may follow. A process starts a new election
 * afterwards. fabric8's elector runs on the {@code drover-lease} thread, and the leader loop polls {@link #state}.
 */
public final class LeaderElection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);

    /** A standby reads the Lease at intervals of 1 to 2.2 times this period. */
    private static final Duration RETRY_PERIOD = Duration.ofMillis(600);

    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

    public sealed interface State {
        record Undecided() implements State {}

        record Leading() implements State {}

        record Following(String holder) implements State {}

        /** The Lease cannot be read or written. The election goes on. */
        record Failing(ApiResponse response) implements State {}

        record Ended(String why) implements State {}
    }

    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("drover-lease", true));
    private final LeaderFence fence;
    private final LeaseLock lease;
    private final LeaderElector elector;
    private final CompletableFuture<?> running;

    /**
     * Starts the election.
     *
     * @param identity the UID of the hub's kube-system Namespace
     * @param hubIdOf maps such a UID to the hub id, which is the Lease's name
     */
    public LeaderElection(KubeClient hub, String identity, UnaryOperator<String> hubIdOf, String holder) {
        Ticker ticker = System::nanoTime;
        this.fence = new LeaderFence(ticker, InstantSource.system());
        this.lease = new LeaseLock(hub, hubIdOf.apply(identity), hubIdOf, holder, fence, ticker);
        LeaderElectionConfig config = new LeaderElectionConfigBuilder()
                .withName(lease.describe())
                .withLock(lease)
                .withLeaseDuration(LeaseView.DURATION)
                .withRenewDeadline(LeaderFence.RENEW_DEADLINE)
                .withRetryPeriod(RETRY_PERIOD)
                // Callbacks come too late for a process that was frozen. The fence does their job.
                .withLeaderCallbacks(new LeaderCallbacks(() -> {}, () -> {}, leader -> {}))
                .build();
        this.elector = new LeaderElector(hub.fabric8Client(), config, thread);
        this.running = elector.start();
        running.exceptionally(failure -> {
            if (!running.isCancelled()) {
                LOG.warn("The bid for the Lease has ended: {}", ClientExceptions.describe(failure));
            }
            return null;
        });
    }

    public LeaderFence fence() {
        return fence;
    }

    public State state() {
        if (running.isDone()) {
            fence.shut();
        }
        if (fence.isOpen()) {
            return new State.Leading();
        }
        State last = lease.state();
        boolean isOverdue = fence.hasShut() && !(last instanceof State.Ended);
        return isOverdue ? new State.Ended("the Lease could not be renewed in time") : last;
    }

    /** Releases the Lease, if this process holds it. Call this only once nothing writes any more. */
    public void resign() {
        fence.shut();
        Runnable release = () -> {
            running.cancel(false);
            elector.release();
        };
        CompletableFuture.runAsync(release, thread)
                .orTimeout(RELEASE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.info("The Lease is left to run out, since the hub does not take its release");
                    return null;
                })
                .join();
    }

    /** Ends the election without releasing the Lease, so that the same process wins it again at once. */
    @Override
    public void close() {
        fence.shut();
        // A cancel waits for a request in flight, so it runs on the elector's own thread.
        thread.execute(() -> running.cancel(false));
        thread.shutdown();
    }
}
