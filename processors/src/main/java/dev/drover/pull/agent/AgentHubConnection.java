package dev.drover.pull.agent;

import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxWrite.Batch;
import dev.drover.pull.format.MailboxWrite.RenewLease;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;

/**
 * The bean {@code hubConnection}: keeps an agent's link to the hub running, and renews its Lease while that works.
 * Only the single exchange of the queue {@code lease} calls it.
 */
public final class AgentHubConnection {
    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration MIN_CHANGE_INTERVAL = Duration.ofMillis(500);

    private final AgentMailbox mailbox;
    private final Ticker ticker;
    private final MailboxLink link;
    private final HeartbeatBuilder heartbeatBuilder;
    private final MailboxAcceptor acceptor;
    private final Duration unreachableAfter;
    private final ReconnectBackoff reconnectBackoff;
    private final Duration renewalInterval;
    private final String holder = UUID.randomUUID().toString();
    private boolean isConnecting;
    private Optional<AgentHeartbeat> lastSent = Optional.empty();
    private long lastSentAt;
    private String state = "";
    private String logged = "";

    public AgentHubConnection(
            AgentMailbox mailbox,
            Duration unreachableAfter,
            Ticker ticker,
            HeartbeatBuilder heartbeatBuilder,
            MailboxAcceptor acceptor) {
        this.mailbox = mailbox;
        this.ticker = ticker;
        this.link = mailbox.link();
        this.unreachableAfter = unreachableAfter;
        this.heartbeatBuilder = heartbeatBuilder;
        this.acceptor = acceptor;
        this.renewalInterval = MailboxIndex.renewalInterval(unreachableAfter);
        this.reconnectBackoff = new ReconnectBackoff(ticker, new Random(), renewalInterval);
    }

    /** Plans the renewal, if one is due. Also starts the link, once the backoff has passed. */
    Batch planRenewal(Instant now) {
        if (!link.isRunning()) {
            if (isConnecting) {
                recordFailure(link.failure().map(ClientExceptions::describe).orElse("its connection has ended"));
            }
            if (!reconnectBackoff.remaining().isZero()) {
                return Batch.after(reconnectBackoff.remaining());
            }
            isConnecting = true;
            link.start();
        }
        if (!link.canRenew()) {
            return Batch.after(SOON);
        }
        AgentHeartbeat heartbeat = heartbeatBuilder.build();
        Duration left = lastSent.isEmpty()
                ? Duration.ZERO
                : (isUrgentChange(lastSent.get(), heartbeat) ? changeInterval(heartbeat) : renewalInterval)
                        .minus(ticker.since(lastSentAt));
        if (left.isNegative() || left.isZero()) {
            lastSentAt = ticker.nanos();
            return Batch.of(List.of(new RenewLease(heartbeat, holder, unreachableAfter, now)));
        }
        return Batch.after(heartbeatBuilder.isWaiting() ? Collections.min(List.of(SOON, left)) : left);
    }

    /** The hub keeps every version of the Lease for minutes, so a large Lease is written less often. */
    private Duration changeInterval(AgentHeartbeat heartbeat) {
        int unlisted = heartbeat.inventory().unlisted().size();
        return Collections.min(List.of(renewalInterval, MIN_CHANGE_INTERVAL.plusMillis(2L * unlisted)));
    }

    /** Mere progress to the next index can wait for the next renewal, unless the hub is waiting for it. */
    private boolean isUrgentChange(AgentHeartbeat before, AgentHeartbeat now) {
        boolean isHubWaiting = mailbox.index()
                .filter(index -> !index.removals().isEmpty() || index.works().isEmpty() || index.isBehind(now))
                .isPresent();
        return isHubWaiting ? !before.equals(now) : !before.withoutProgress().equals(now.withoutProgress());
    }

    void recordResponse(RenewLease renew, ApiResponse response) {
        if (response.isOk()) {
            lastSent = Optional.of(renew.heartbeat());
            reconnectBackoff.succeeded();

            MailboxIndex index = mailbox.index().orElse(null);
            state = index != null && index.isBehind(renew.heartbeat())
                    ? "The mailbox is older than what the edge has had, so it is not obeyed; see `drover release`"
                    : "The hub answers";
        } else if (response.code() == 429) {
            // The watches go on, since a new list would add to the hub's load.
            lastSent = lastSent.or(() -> Optional.of(renew.heartbeat().withoutProgress()));
        } else {
            link.stop();
            recordFailure(response.message());
        }
    }

    private void recordFailure(String cause) {
        isConnecting = false;
        lastSent = Optional.empty();
        reconnectBackoff.failed();
        state = MessageText.oneLine("Waiting for the hub, and keeping the copies as last ordered: " + cause);
    }

    /** A line for the log, if the connection's state differs from the last line. */
    public List<String> logLines() {
        String line = acceptor.whyIdle().orElse(state);
        boolean hasChanged = !line.equals(logged);
        logged = line;
        return hasChanged ? List.of(line) : List.of();
    }
}
