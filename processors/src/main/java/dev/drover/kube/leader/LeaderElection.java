package dev.drover.kube.leader;

import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.LeaderFence;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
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

/** One bid for the hub's Lease, and the term that may follow. After that, a process enters a new one. */
public final class LeaderElection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);

    /** A standby reads the Lease every 1 to 2.2 times this. */
    private static final Duration PERIOD = Duration.ofMillis(600);

    private static final Duration FAREWELL = Duration.ofSeconds(3);

    /** Where this process stands. */
    public sealed interface Standing {
        record Undecided() implements Standing {}

        record Leading() implements Standing {}

        record Following(String holder) implements Standing {}

        /** The Lease cannot be read or written. The bid goes on. */
        record Failing(ApiResponse reply) implements Standing {}

        record Over(String why) implements Standing {}
    }

    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("drover-lease", true));
    private final LeaderFence fence;
    private final LeaseLock lease;
    private final LeaderElector elector;
    private final CompletableFuture<?> running;

    /**
     * Starts to bid.
     *
     * @param identity the hub's, as {@link KubeClient#identity} gave it
     * @param naming gives the hub id, which names the Lease, for such an identity
     */
    public LeaderElection(KubeClient hub, String identity, UnaryOperator<String> naming, String holder) {
        Ticker ticker = System::nanoTime;
        this.fence = new LeaderFence(ticker, InstantSource.system());
        this.lease = new LeaseLock(hub, naming.apply(identity), naming, holder, fence, ticker);
        this.elector = new LeaderElector(
                hub.client(),
                new LeaderElectionConfigBuilder()
                        .withName(lease.describe())
                        .withLock(lease)
                        .withLeaseDuration(LeaseView.DURATION)
                        .withRenewDeadline(LeaderFence.SPAN)
                        .withRetryPeriod(PERIOD)
                        // These come too late for a process that was frozen. The fence does their job.
                        .withLeaderCallbacks(new LeaderCallbacks(() -> {}, () -> {}, leader -> {}))
                        .build(),
                thread);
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

    public Standing standing() {
        if (running.isDone()) {
            fence.shut();
        }
        if (fence.isOpen()) {
            return new Standing.Leading();
        }
        Standing last = lease.standing();
        return fence.hasShut() && !(last instanceof Standing.Over)
                ? new Standing.Over("the Lease could not be renewed in time")
                : last;
    }

    /** Hands the Lease over, if this process holds it. Call it once nothing writes any more. */
    public void resign() {
        fence.shut();
        CompletableFuture.runAsync(
                        () -> {
                            running.cancel(false);
                            elector.release();
                        },
                        thread)
                .orTimeout(FAREWELL.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.info("The Lease is left to run out, since the hub does not take its release");
                    return null;
                })
                .join();
    }

    /** Keeps the Lease, so that the same process wins it again at once. */
    @Override
    public void close() {
        fence.shut();
        // A cancel waits for a request under way, so it is made on the elector's own thread.
        thread.execute(() -> running.cancel(false));
        thread.shutdown();
    }
}
