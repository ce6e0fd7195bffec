package dev.drover.kube.auth;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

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
 * Caches a bearer token, and fetches a new one in the background before it expires or after a 401. An exec plugin can
 * return a client certificate beside the token or in its place; in that case the token is empty. Any thread may call
 * this class, and only the fetch, on a {@link Runner}'s thread, blocks.
 */
public final class RefreshingToken implements OAuthTokenProvider {
    private static final Logger LOG = LoggerFactory.getLogger(RefreshingToken.class);
    private static final Duration REFRESH_MARGIN = Duration.ofMinutes(1);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(5);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(30);

    /** A token and its expiry, which is {@link Instant#MAX} if the source states none. */
    public record Credential(String token, Instant expiry, Optional<ClientCertificate> certificate) {
        public static Credential unlimited(String token) {
            return new Credential(token, Instant.MAX, Optional.empty());
        }

        @Override
        public String toString() {
            return "a token until " + expiry;
        }
    }

    /** A token file, exec plugin or OIDC issuer. Its fetch may block. The lifetime is for tokens with no expiry. */
    public record Source(String displayName, Supplier<Credential> fetch, Duration defaultLifetime) {}

    /** Runs a fetch on a thread that may block. */
    interface Runner {
        Runner AT_ONCE = (fetch, hasFailedBefore) -> TokenRefreshExecutor.spawn(fetch);

        void run(Runnable fetch, boolean hasFailedBefore);
    }

    private final Source source;
    private final Runner runner;
    private final InstantSource clock;

    @GuardedBy("this")
    private Credential credential = new Credential("", Instant.MIN, Optional.empty());

    @GuardedBy("this")
    private Instant fetchedAt = Instant.EPOCH;

    @GuardedBy("this")
    private Instant refreshAt = Instant.MIN;

    @GuardedBy("this")
    private CompletableFuture<Void> fetching = completedFuture(null);

    @GuardedBy("this")
    private @Nullable RuntimeException failure;

    @GuardedBy("this")
    private int failures;

    @GuardedBy("this")
    private int fetchesSinceAccepted;

    @GuardedBy("this")
    private boolean isRefused;

    /** Fetches nothing until a token is first needed. */
    public RefreshingToken(Source source, Runner runner, InstantSource clock) {
        this.source = source;
        this.runner = runner;
        this.clock = clock;
    }

    /** For the hub: starts with a credential that is already fetched, so that a broken source fails the start. */
    public static RefreshingToken startingWith(Credential first, String displayName, Supplier<Credential> fetch) {
        RefreshingToken token = new RefreshingToken(
                new Source(displayName, fetch, Duration.ofMinutes(1)), Runner.AT_ONCE, InstantSource.system());
        token.store(first);
        return token;
    }

    public String displayName() {
        return source.displayName();
    }

    /** Returns the latest token, without waiting for a refresh. */
    @Override
    public synchronized String getToken() {
        refreshIfDue();
        return credential.token();
    }

    public synchronized Optional<ClientCertificate> certificate() {
        return credential.certificate();
    }

    /** Completes when there is a usable token, and fails if the source returns none. */
    public synchronized CompletableFuture<Void> ready() {
        refreshIfDue();
        // After a failed fetch, report that failure without waiting, so that the reason in status stays the same.
        return isUsable() || failure != null ? outcome() : fetching.thenCompose(done -> outcome());
    }

    public synchronized void onAccepted(String token) {
        if (token.equals(credential.token())) {
            isRefused = false;
            fetchesSinceAccepted = 0;
        }
    }

    public synchronized void onRejected(String token) {
        if (token.equals(credential.token())) {
            isRefused = true;
            if (failure == null) {
                refreshAt = Collections.min(List.of(refreshAt, fetchedAt.plus(backoff(fetchesSinceAccepted))));
            }
        }
    }

    @GuardedBy("this")
    private boolean isUsable() {
        return !isRefused && clock.instant().isBefore(credential.expiry());
    }

    private synchronized CompletableFuture<Void> outcome() {
        return failure == null || isUsable() ? completedFuture(null) : failedFuture(failure);
    }

    @GuardedBy("this")
    private void refreshIfDue() {
        if (!fetching.isDone() || clock.instant().isBefore(refreshAt)) {
            return;
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        fetching = done;
        Runnable fetch = () -> {
            try {
                store(source.fetch().get());
            } catch (RuntimeException e) {
                recordFailure(UnexpectedFailureLog.report(e, source.displayName()));
            } finally {
                done.complete(null);
            }
        };
        runner.run(fetch, failure != null);
    }

    private synchronized void store(Credential next) {
        credential = next;
        fetchedAt = clock.instant();
        failure = null;
        failures = 0;
        fetchesSinceAccepted++;
        isRefused = false;
        // A plugin may return its cached token until it expires, and must not be run for every request meanwhile.
        refreshAt = next.expiry().equals(Instant.MAX)
                ? fetchedAt.plus(source.defaultLifetime())
                : Collections.max(List.of(refreshTime(next.expiry()), fetchedAt.plus(MIN_INTERVAL)));
    }

    /** A token is refreshed a minute before it expires, or halfway through a shorter life. */
    @GuardedBy("this")
    private Instant refreshTime(Instant end) {
        Duration halfLife = Duration.between(fetchedAt, end).dividedBy(2);
        return end.minus(Collections.min(List.of(REFRESH_MARGIN, halfLife)));
    }

    private synchronized void recordFailure(RuntimeException cause) {
        if (failures == 0 && !credential.expiry().equals(Instant.MIN)) {
            LOG.warn("Keeping the old credentials: {}", cause.getMessage());
        }
        failure = cause;
        refreshAt = clock.instant().plus(backoff(++failures));
    }

    /** Zero, then 2 s, then doubling up to the limit. */
    private static Duration backoff(int times) {
        Duration doubled = Duration.ofSeconds(1L << Math.min(times, 5));
        return times == 0 ? Duration.ZERO : Collections.min(List.of(doubled, MAX_BACKOFF));
    }
}
