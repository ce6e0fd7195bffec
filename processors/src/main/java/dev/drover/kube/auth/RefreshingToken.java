package dev.drover.kube.auth;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.kube.UnexpectedFailureLog;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bearer token that is fetched again, in the background, before it runs out and when it is refused. An exec plugin
 * can give a client certificate with the token or in its place, and the token is then empty.
 */
public final class RefreshingToken implements OAuthTokenProvider {
    private static final Logger LOG = LoggerFactory.getLogger(RefreshingToken.class);
    private static final Duration MARGIN = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /** A token and its end, which is {@link Instant#MAX} where the source states none. */
    public record Lease(String token, Instant end, Optional<ClientCertificate> certificate) {
        Lease(String token, Instant end) {
            this(token, end, Optional.empty());
        }

        public static Lease unlimited(String token) {
            return new Lease(token, Instant.MAX);
        }

        @Override
        public String toString() {
            return "a token until " + end;
        }
    }

    /**
     * Where tokens come from.
     *
     * @param subject what messages call it
     * @param fetch may block
     * @param unstatedLife how long a token is kept whose end is not stated
     */
    public record Source(String subject, Supplier<Lease> fetch, Duration unstatedLife) {}

    /** Runs a fetch on a thread that may block. */
    interface Runner {
        Runner AT_ONCE = (fetch, hasFailedBefore) -> TokenRefreshExecutor.spawn(fetch);

        void run(Runnable fetch, boolean hasFailedBefore);
    }

    private final Source source;
    private final Runner runner;
    private final InstantSource clock;

    @GuardedBy("this")
    private Lease lease = new Lease("", Instant.MIN);

    @GuardedBy("this")
    private Instant fetched = Instant.EPOCH;

    @GuardedBy("this")
    private Instant renewal = Instant.MIN;

    @GuardedBy("this")
    private CompletableFuture<Void> fetching = CompletableFuture.completedFuture(null);

    @GuardedBy("this")
    private @Nullable RuntimeException failure;

    @GuardedBy("this")
    private int failures;

    @GuardedBy("this")
    private int fetchesSinceAccepted;

    @GuardedBy("this")
    private boolean isRefused;

    /** Fetches nothing until it is used. */
    public RefreshingToken(Source source, Runner runner, InstantSource clock) {
        this.source = source;
        this.runner = runner;
        this.clock = clock;
    }

    /** The hub's, whose first token has been fetched already, so that a source that does not work stops the start. */
    public static RefreshingToken startingWith(Lease first, String subject, Supplier<Lease> fetch) {
        RefreshingToken token = new RefreshingToken(
                new Source(subject, fetch, Duration.ofMinutes(1)), Runner.AT_ONCE, InstantSource.system());
        token.take(first);
        return token;
    }

    public String subject() {
        return source.subject();
    }

    /** The latest token. It never waits for a better one. */
    @Override
    public synchronized String getToken() {
        renewIfDue();
        return lease.token();
    }

    public synchronized Optional<ClientCertificate> certificate() {
        return lease.certificate();
    }

    /** Ends when there is a token worth sending, and fails if the source gives none. */
    public synchronized CompletableFuture<Void> ready() {
        renewIfDue();
        // A source that has failed is not waited for again, so that the reason on show stays the same.
        return isGood() || failure != null ? outcome() : fetching.thenCompose(done -> outcome());
    }

    public synchronized void accepted(String token) {
        if (token.equals(lease.token())) {
            isRefused = false;
            fetchesSinceAccepted = 0;
        }
    }

    public synchronized void refused(String token) {
        if (token.equals(lease.token())) {
            isRefused = true;
            if (failure == null) {
                renewal = Collections.min(List.of(renewal, fetched.plus(backoff(fetchesSinceAccepted))));
            }
        }
    }

    @GuardedBy("this")
    private boolean isGood() {
        return !isRefused && clock.instant().isBefore(lease.end());
    }

    private synchronized CompletableFuture<Void> outcome() {
        return failure == null || isGood()
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.failedFuture(failure);
    }

    @GuardedBy("this")
    private void renewIfDue() {
        if (!fetching.isDone() || clock.instant().isBefore(renewal)) {
            return;
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        fetching = done;
        runner.run(
                () -> {
                    try {
                        take(source.fetch().get());
                    } catch (RuntimeException e) {
                        fail(UnexpectedFailureLog.report(e, source.subject()));
                    } finally {
                        done.complete(null);
                    }
                },
                failure != null);
    }

    private synchronized void take(Lease next) {
        lease = next;
        fetched = clock.instant();
        failure = null;
        failures = 0;
        fetchesSinceAccepted++;
        isRefused = false;
        // A plugin may hand out its cached token to the very end, and must not be run for every request meanwhile.
        renewal = next.end().equals(Instant.MAX)
                ? fetched.plus(source.unstatedLife())
                : Collections.max(List.of(early(next.end()), fetched.plus(PAUSE)));
    }

    /** A short-lived token is kept for half of its life. */
    @GuardedBy("this")
    private Instant early(Instant end) {
        return end.minus(
                Collections.min(List.of(MARGIN, Duration.between(fetched, end).dividedBy(2))));
    }

    private synchronized void fail(RuntimeException cause) {
        if (failures == 0 && !lease.end().equals(Instant.MIN)) {
            LOG.warn("Keeping the old credentials: {}", cause.getMessage());
        }
        failure = cause;
        renewal = clock.instant().plus(backoff(++failures));
    }

    /** Nothing, then 2 s, and twice as long each time. */
    private static Duration backoff(int times) {
        return times == 0
                ? Duration.ZERO
                : Collections.min(List.of(Duration.ofSeconds(1L << Math.min(times, 5)), LONGEST_PAUSE));
    }
}
