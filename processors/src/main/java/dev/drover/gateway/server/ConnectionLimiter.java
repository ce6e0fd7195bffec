package dev.drover.gateway.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.netty.channel.Channel;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the port's connections within their limits. Where a limit is reached, a new connection displaces the oldest
 * unauthenticated one of the most crowded stage. Strangers that idle in one stage thus displace each other, and no
 * agent that passes through. The accepting thread and the event loops call it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class ConnectionLimiter {
    /** How far a connection has come towards showing its credentials. */
    enum Stage {
        SILENT,
        WAITING,
        HANDSHAKING
    }

    /** With this many handshakes waiting, further clients stay in the system's backlog, where they cost nothing. */
    static final int MAX_WAITING = 256;

    private final ListenerLimits limits;

    /** Oldest first. */
    @GuardedBy("this")
    private final Map<Stage, Set<Channel>> unauthenticated = new EnumMap<>(Stage.class);

    @GuardedBy("this")
    private final Set<Channel> authenticated = new HashSet<>();

    @GuardedBy("this")
    private @Nullable Channel listener;

    private final LongAdder turnedAway = new LongAdder();

    ConnectionLimiter(ListenerLimits limits) {
        this.limits = limits;
    }

    /** Returns false if authenticated connections alone fill the port. */
    synchronized boolean add(Channel channel) {
        listener = channel.parent();
        int strangers = unauthenticated.values().stream().mapToInt(Set::size).sum();
        if (strangers >= limits.unauthenticated() || strangers + authenticated.size() >= limits.connections()) {
            countTurnedAway();
            if (strangers == 0) {
                return false;
            }
            Channel oldest = Collections.max(unauthenticated.values(), Comparator.comparingInt(Set::size))
                    .iterator()
                    .next();
            remove(oldest);
            oldest.close();
        }
        channelsIn(Stage.SILENT).add(channel);
        return true;
    }

    synchronized void advance(Channel channel, Stage stage) {
        if (remove(channel)) {
            channelsIn(stage).add(channel);
            updateAccepting();
        }
    }

    synchronized void markAuthenticated(Channel channel) {
        if (remove(channel)) {
            authenticated.add(channel);
        }
    }

    /** Returns whether the channel was still counted. */
    synchronized boolean remove(Channel channel) {
        boolean wasCounted = authenticated.remove(channel)
                || unauthenticated.values().stream().anyMatch(set -> set.remove(channel));
        updateAccepting();
        return wasCounted;
    }

    @GuardedBy("this")
    private void updateAccepting() {
        if (listener != null) {
            listener.config().setAutoRead(channelsIn(Stage.WAITING).size() < MAX_WAITING);
        }
    }

    @GuardedBy("this")
    private Set<Channel> channelsIn(Stage stage) {
        return unauthenticated.computeIfAbsent(stage, same -> new LinkedHashSet<>());
    }

    void countTurnedAway() {
        turnedAway.increment();
    }

    /** How many connections a limit has ended since the last call. */
    long takeTurnedAway() {
        return turnedAway.sumThenReset();
    }
}
