package dev.drover.pull.agent;

import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.hub.PullTransport;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** An agent's contact with the hub: its watches, and its Lease, which it renews only while they work. */
public final class AgentHubConnection {
    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration BETWEEN_NEWS = Duration.ofMillis(500);

    private final AgentComponents.Post post;
    private final Ticker ticker;
    private final MailboxWatches watches;
    private final HeartbeatBuilder heartbeatBuilder;
    private final Supplier<Optional<String>> whyIdle;
    private final ReconnectBackoff reconnectBackoff;
    private final Duration renewal;
    private final String holder = UUID.randomUUID().toString();
    private boolean isDialling;
    private Optional<AgentHeartbeat> told = Optional.empty();
    private long toldAt;
    private String state = "";
    private String logged = "";

    AgentHubConnection(
            AgentComponents.Post post,
            MailboxWatches watches,
            HeartbeatBuilder heartbeatBuilder,
            Supplier<Optional<String>> whyIdle) {
        this.post = post;
        this.ticker = post.store().ticker();
        this.watches = watches;
        this.heartbeatBuilder = heartbeatBuilder;
        this.whyIdle = whyIdle;
        this.renewal = MailboxIndex.renewal(post.unreachableAfter());
        this.reconnectBackoff = new ReconnectBackoff(ticker, new Random(), renewal);
    }

    /** The renewal, if one is due. It also starts the watches, when it is time to. */
    public PullTransport.Round next(Instant now) {
        if (!watches.areRunning()) {
            if (isDialling) {
                lose(watches.failure().map(ClientExceptions::describe).orElse("its watch has ended"));
            }
            if (!reconnectBackoff.left().isZero()) {
                return PullTransport.Round.after(reconnectBackoff.left());
            }
            isDialling = true;
            watches.follow();
        }
        if (watches.openSince().isEmpty()) {
            return PullTransport.Round.after(SOON);
        }
        AgentHeartbeat note = heartbeatBuilder.compose();
        Duration left = told.isEmpty()
                ? Duration.ZERO
                : (isNews(told.get(), note) ? betweenNews(note) : renewal).minus(ticker.since(toldAt));
        if (left.isNegative() || left.isZero()) {
            toldAt = ticker.nanos();
            return PullTransport.Round.of(List.of(new MailboxWrite.Renew(note, holder, post.unreachableAfter(), now)));
        }
        return PullTransport.Round.after(heartbeatBuilder.isWaiting() ? Collections.min(List.of(SOON, left)) : left);
    }

    /** The hub keeps every version of the Lease for minutes, so a large one is written less often. */
    private Duration betweenNews(AgentHeartbeat note) {
        return Collections.min(List.of(
                renewal, BETWEEN_NEWS.plusMillis(2L * note.account().strays().size())));
    }

    /** That one more edit has been carried out can go with the next renewal, unless the hub waits for that word. */
    private boolean isNews(AgentHeartbeat before, AgentHeartbeat now) {
        boolean isAwaited = post.mailbox()
                .index()
                .filter(index -> !index.removals().isEmpty() || index.works().isEmpty() || index.isBehind(now))
                .isPresent();
        return isAwaited ? !before.equals(now) : !before.withoutProgress().equals(now.withoutProgress());
    }

    public void record(MailboxWrite.Renew renew, ApiResponse response) {
        if (response.isOk()) {
            told = Optional.of(renew.note());
            reconnectBackoff.succeeded();
            boolean isBehind = post.mailbox()
                    .index()
                    .filter(index -> index.isBehind(renew.note()))
                    .isPresent();
            state = isBehind
                    ? "The mailbox is older than what the edge has had, so it is not obeyed; see `drover release`"
                    : "The hub answers";
        } else if (response.code() == 429) {
            told = told.or(() -> Optional.of(renew.note().withoutProgress())); // A new listing would add to its load.
        } else {
            watches.stop();
            lose(response.message());
        }
    }

    private void lose(String cause) {
        isDialling = false;
        told = Optional.empty();
        reconnectBackoff.failed();
        state = MessageText.oneLine("Waiting for the hub, and keeping the copies as last ordered: " + cause);
    }

    /** A line for the log, if the contact has changed since this was last asked. */
    public List<String> news() {
        String line = whyIdle.get().orElse(state);
        boolean isNews = !line.equals(logged);
        logged = line;
        return isNews ? List.of(line) : List.of();
    }
}
