package dev.drover.pull.hub;

import dev.drover.core.EdgeHealth;
import dev.drover.core.EdgeHealth.State;
import dev.drover.core.MatchResult;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.edge.HubFacts;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Derives a pull edge's health from the times at which its agent was heard from, on this process's own clock. On a
 * gateway edge, any frame on the connection counts as a renewal of the Lease. Callers hold the edge's lock.
 */
public final class AgentHealthTracker {
    private static final Duration MIN_CHECK_DELAY = Duration.ofMillis(200);
    private static final Duration MAX_CHECK_DELAY = Duration.ofSeconds(5);
    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(1);
    private static final String NEVER =
            "its agent has not been heard from; start it with what `drover join --pull` gives";
    private static final String SILENT = "its agent has stopped renewing its Lease";
    private static final EdgeHealth STARTING =
            new EdgeHealth(State.UNHEARD, ProblemReason.UNREACHABLE.text(), "its agent has yet to take up its orders");
    private static final EdgeHealth TWO_AGENTS = new EdgeHealth(
            State.DOWN,
            "TwoAgents",
            "two agents use its credentials, as after cloning a disk; give each cluster its own name, and rotate");

    private final Ticker ticker;
    private final Duration unreachableAfter;
    private final Duration downAfter;

    /** The time after which two renewals have been missed. */
    private final Duration silentAfter;

    private final String whenNeverHeard;
    private final String whenSilent;
    private long lastReadyAt;

    AgentHealthTracker(Ticker ticker, Duration unreachableAfter) {
        this(ticker, unreachableAfter, NEVER, SILENT);
    }

    /** The last two arguments are the messages of an edge that is lost. */
    public AgentHealthTracker(Ticker ticker, Duration unreachableAfter, String whenNeverHeard, String whenSilent) {
        this.whenNeverHeard = whenNeverHeard;
        this.whenSilent = whenSilent;
        this.ticker = ticker;
        this.unreachableAfter = unreachableAfter;
        this.downAfter = downAfter(unreachableAfter);
        this.silentAfter =
                MailboxIndex.renewalInterval(unreachableAfter).multipliedBy(5).dividedBy(2);
        this.lastReadyAt = ticker.nanos();
    }

    /** The silence that makes an edge lost. It leaves time for the status write, so that Ready is False in time. */
    public static Duration downAfter(Duration unreachableAfter) {
        return unreachableAfter.minus(Collections.min(List.of(unreachableAfter.dividedBy(10), Duration.ofSeconds(2))));
    }

    /** An agent counts as starting while it only lacks an index, or the hub's answer about a duplicate EdgeCluster. */
    public static EdgeHealth reported(
            @Nullable AgentHeartbeat heartbeat, String hubId, WriteFreeze writeFreeze, HubFacts hubFacts) {
        if (heartbeat == null) {
            return STARTING;
        }
        AgentHeartbeat.Identity identity = heartbeat.identity();
        boolean isStarting = heartbeat.health().is(State.READY)
                ? !identity.hub().equals(hubId) && !writeFreeze.isObserving()
                : !identity.servedBy().isEmpty() && hubFacts.hasEdge(identity.servedBy()) != MatchResult.YES;
        return isStarting ? STARTING : heartbeat.health();
    }

    /** {@code reported} is the health that the Lease reports. */
    public EdgeHealth evaluate(
            EdgeHealth before, @Nullable ObservedAgentLease lease, EdgeHealth reported, OptionalLong syncedSince) {
        OptionalLong renewedAt = lease == null ? OptionalLong.empty() : lease.renewedAt();
        boolean isAlive = isWithin(silentAfter, renewedAt);
        if (lease != null && isWithin(unreachableAfter, lease.holderConflictAt())) {
            return TWO_AGENTS;
        }
        if (isAlive && reported.is(State.READY)) {
            lastReadyAt = renewedAt.orElseThrow();
            return reported;
        }
        if (isAlive && reported.is(State.DOWN)) {
            return reported;
        }
        // Missed renewals count only while the mailboxes are watched, since the fault may lie on Drover's side.
        long from = syncedSince.orElseGet(ticker::nanos);
        lastReadyAt = from - lastReadyAt > 0 ? from : lastReadyAt;
        String reason = isAlive && reported.is(State.SILENT) ? reported.reason() : ProblemReason.UNREACHABLE.text();
        String cause = isAlive ? reported.message() : lease == null ? whenNeverHeard : whenSilent;
        if (before.is(State.DOWN) || ticker.hasPassed(downAfter, lastReadyAt)) {
            return new EdgeHealth(State.DOWN, reason, cause);
        }
        return before.is(State.UNHEARD) ? before : new EdgeHealth(State.SILENT, reason, cause);
    }

    /** For a preview, which cannot wait for a renewal, and so uses the hub's timestamp of the last renewal. */
    EdgeHealth evaluateOnce(@Nullable ObservedAgentLease lease, EdgeHealth reported, Instant now) {
        if (lease == null
                || lease.writtenAt().plus(unreachableAfter).plus(MAX_CLOCK_SKEW).isBefore(now)) {
            return new EdgeHealth(State.DOWN, ProblemReason.UNREACHABLE.text(), lease == null ? NEVER : SILENT);
        }
        return reported.is(State.READY) ? reported : new EdgeHealth(State.DOWN, reported.reason(), reported.message());
    }

    private boolean isWithin(Duration span, OptionalLong time) {
        return time.isPresent() && !ticker.hasPassed(span, time.getAsLong());
    }

    /** How soon the passing of time alone could change the health. */
    Duration nextCheck(EdgeHealth health) {
        Duration left = health.is(State.DOWN)
                ? MAX_CHECK_DELAY
                : (health.is(State.READY) ? silentAfter : downAfter).minus(ticker.since(lastReadyAt));
        return Collections.min(List.of(Collections.max(List.of(left, MIN_CHECK_DELAY)), MAX_CHECK_DELAY));
    }
}
