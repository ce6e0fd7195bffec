package dev.drover.pull.gateway;

import dev.drover.core.EdgeHealth;
import dev.drover.core.Ticker;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.gateway.protocol.MessageChannel;
import dev.drover.pull.hub.AgentHealthTracker;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** When an edge's agent was last heard from, and whether two agents take turns. Callers hold the edge's lock. */
final class AgentPresence {

    /** One text for every cause, so that a restart of Drover does not rewrite the status of a lost edge. */
    private static final String LOST = "its agent is not connected to the gateway";

    private final Ticker ticker;
    private final AgentHealthTracker health;
    private @Nullable MessageChannel channel;
    private @Nullable Boolean wasReady;
    private String holder = "";
    private String formerHolder = "";
    private OptionalLong holderConflictAt = OptionalLong.empty();

    AgentPresence(Ticker ticker, Duration unreachableAfter) {
        this.ticker = ticker;
        this.health = new AgentHealthTracker(ticker, unreachableAfter, LOST, LOST);
    }

    /** Records the holder of a new connection, and returns whether it is that of the last. */
    boolean recordHolder(String next) {
        if (next.equals(holder)) {
            return true;
        }
        holderConflictAt = next.equals(formerHolder) ? OptionalLong.of(ticker.nanos()) : holderConflictAt;
        formerHolder = holder;
        holder = next;
        return false;
    }

    /** Whether the edge's stored status said Ready when that was first asked. */
    boolean wasReady(BooleanSupplier isStoredAsReady) {
        if (wasReady == null) {
            wasReady = isStoredAsReady.getAsBoolean();
        }
        return wasReady;
    }

    /** From now on, each frame on this connection confirms the heartbeat that came over it. */
    void follow(MessageChannel next) {
        channel = next;
    }

    /** Silence counts from {@code countedSince} at the earliest, and not at all while that is empty. */
    EdgeHealth evaluate(
            EdgeHealth before, @Nullable AgentHeartbeat heartbeat, EdgeHealth reported, OptionalLong countedSince) {
        ObservedAgentLease lease = channel == null || heartbeat == null
                ? null
                : new ObservedAgentLease(
                        heartbeat,
                        "",
                        holder,
                        formerHolder,
                        OptionalLong.of(channel.heardAt()),
                        holderConflictAt,
                        Instant.EPOCH);
        return health.evaluate(before, lease, reported, countedSince);
    }
}
