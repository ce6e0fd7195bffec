package dev.drover.kube;

import dev.drover.model.DroverException;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bearer token that is fetched again before it runs out. */
final class KubeconfigToken implements OAuthTokenProvider {
    private static final Logger LOG = LoggerFactory.getLogger(KubeconfigToken.class);
    private static final Duration MARGIN = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofSeconds(5);
    private static final Duration UNSTATED_LIFE = Duration.ofMinutes(1);

    /** A token and its end, which is {@link Instant#MAX} where the source states none. */
    record Lease(String token, Instant end) {
        static Lease unlimited(String token) {
            return new Lease(token, Instant.MAX);
        }

        @Override
        public String toString() {
            return "a token until " + end;
        }
    }

    private final Supplier<Lease> source;
    private final InstantSource clock;
    private String token;
    private Instant renewal;

    /** Fetches at once, so that a source that does not work stops the start. */
    KubeconfigToken(Supplier<Lease> source, InstantSource clock) {
        this(source.get(), source, clock);
    }

    KubeconfigToken(Lease first, Supplier<Lease> source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
        this.token = first.token();
        this.renewal = renewal(first, clock.instant());
    }

    @Override
    public synchronized String getToken() {
        if (!clock.instant().isBefore(renewal)) {
            try {
                Lease next = source.get();
                token = next.token();
                renewal = renewal(next, clock.instant());
            } catch (DroverException e) {
                LOG.warn("Keeping the hub's old token: {}", e.getMessage());
                renewal = clock.instant().plus(PAUSE);
            }
        }
        return token;
    }

    private static Instant renewal(Lease lease, Instant now) {
        if (lease.end().equals(Instant.MAX)) {
            return now.plus(UNSTATED_LIFE);
        }
        // A plugin may hand out its cached token to the very end, and must not be run for every request meanwhile.
        Instant early = lease.end().minus(MARGIN);
        return early.isAfter(now.plus(PAUSE)) ? early : now.plus(PAUSE);
    }
}
