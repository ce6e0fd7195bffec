package dev.drover.pull.hub;

import dev.drover.core.EdgeHealth;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.pull.cache.ObservedAgentLease;
import dev.drover.pull.format.MailboxIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Judges one pull edge's health from when its agent's Lease is seen to change, on this process's own clock. */
final class AgentHealthTracker {
    private static final Duration SHORTEST_LOOK = Duration.ofMillis(200);
    private static final Duration LONGEST_LOOK = Duration.ofSeconds(5);
    private static final Duration LONGEST_CLOCK_ERROR = Duration.ofMinutes(1);
    private static final String NEVER =
            "its agent has not been heard from; start it with what `drover join --pull` gives";
    private static final String SILENT = "its agent has stopped renewing its Lease";
    private static final EdgeHealth TWO_AGENTS = new EdgeHealth(
            EdgeHealth.State.DOWN,
            "TwoAgents",
            "two agents use its credentials, as after cloning a disk; give each cluster its own name, and rotate");

    private final Ticker ticker;
    private final Duration unreachableAfter;
    private final Duration allowance;

    /** Two renewals have been missed. */
    private final Duration silence;

    private long lastGood;

    AgentHealthTracker(Ticker ticker, Duration unreachableAfter) {
        this.ticker = ticker;
        this.unreachableAfter = unreachableAfter;
        // The rest is for the status write, so that Ready is False within the stated time.
        this.allowance =
                unreachableAfter.minus(Collections.min(List.of(unreachableAfter.dividedBy(10), Duration.ofSeconds(2))));
        this.silence = MailboxIndex.renewal(unreachableAfter).multipliedBy(5).dividedBy(2);
        this.lastGood = ticker.nanos();
    }

    /**
     * Silence counts only while the mailboxes are followed, since the fault may lie on Drover's side.
     *
     * @param said what the Lease's note comes to
     */
    EdgeHealth judge(
            EdgeHealth before, @Nullable ObservedAgentLease lease, EdgeHealth said, OptionalLong followedSince) {
        OptionalLong heardAt = lease == null ? OptionalLong.empty() : lease.heardAt();
        boolean isAlive = isWithin(silence, heardAt);
        if (lease != null && isWithin(unreachableAfter, lease.clashedAt())) {
            return TWO_AGENTS;
        }
        if (isAlive && said.is(EdgeHealth.State.READY)) {
            lastGood = heardAt.orElseThrow();
            return said;
        }
        if (isAlive && said.is(EdgeHealth.State.DOWN)) {
            return said;
        }
        long from = followedSince.orElseGet(ticker::nanos);
        lastGood = from - lastGood > 0 ? from : lastGood;
        String reason = isAlive && said.is(EdgeHealth.State.SILENT) ? said.reason() : ProblemReason.UNREACHABLE.word();
        String cause = isAlive ? said.message() : lease == null ? NEVER : SILENT;
        if (before.is(EdgeHealth.State.DOWN) || ticker.hasPassed(allowance, lastGood)) {
            return new EdgeHealth(EdgeHealth.State.DOWN, reason, cause);
        }
        return before.is(EdgeHealth.State.UNHEARD) ? before : new EdgeHealth(EdgeHealth.State.SILENT, reason, cause);
    }

    /** For a command, which cannot wait for a renewal. It goes by the time that the hub's server put on the last. */
    EdgeHealth glance(@Nullable ObservedAgentLease lease, EdgeHealth said, Instant now) {
        if (lease == null
                || lease.writtenAt()
                        .plus(unreachableAfter)
                        .plus(LONGEST_CLOCK_ERROR)
                        .isBefore(now)) {
            return new EdgeHealth(
                    EdgeHealth.State.DOWN, ProblemReason.UNREACHABLE.word(), lease == null ? NEVER : SILENT);
        }
        return said.is(EdgeHealth.State.READY)
                ? said
                : new EdgeHealth(EdgeHealth.State.DOWN, said.reason(), said.message());
    }

    private boolean isWithin(Duration span, OptionalLong time) {
        return time.isPresent() && !ticker.hasPassed(span, time.getAsLong());
    }

    /** How soon the passing of time alone could change the verdict. */
    Duration nextLook(EdgeHealth health) {
        Duration left = health.is(EdgeHealth.State.DOWN)
                ? LONGEST_LOOK
                : (health.is(EdgeHealth.State.READY) ? silence : allowance).minus(ticker.since(lastGood));
        return Collections.min(List.of(Collections.max(List.of(left, SHORTEST_LOOK)), LONGEST_LOOK));
    }
}
