package dev.drover.agent;

import dev.drover.kube.Failures;
import dev.drover.kube.Reply;
import dev.drover.mailbox.AgentNote;
import dev.drover.mailbox.Errand;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.MailboxWatches;
import dev.drover.mailbox.Mailroom;
import dev.drover.model.Text;
import dev.drover.model.Ticker;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;

/** An agent's contact with the hub: its watches, and its Lease, which it renews only while they work. */
public final class Uplink {
    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration BETWEEN_NEWS = Duration.ofMillis(500);

    private final Agent.Post post;
    private final Ticker ticker;
    private final MailboxWatches watches;
    private final Notary notary;
    private final Supplier<Optional<String>> whyIdle;
    private final Redial redial;
    private final Duration renewal;
    private final String holder = UUID.randomUUID().toString();
    private boolean isDialling;
    private Optional<AgentNote> told = Optional.empty();
    private long toldAt;
    private String state = "";
    private String logged = "";

    Uplink(Agent.Post post, MailboxWatches watches, Notary notary, Supplier<Optional<String>> whyIdle) {
        this.post = post;
        this.ticker = post.store().ticker();
        this.watches = watches;
        this.notary = notary;
        this.whyIdle = whyIdle;
        this.renewal = Index.renewal(post.unreachableAfter());
        this.redial = new Redial(ticker, new Random(), renewal);
    }

    /** The renewal, if one is due. It also starts the watches, when it is time to. */
    public Mailroom.Round next(Instant now) {
        if (!watches.areRunning()) {
            if (isDialling) {
                lose(watches.failure().map(Failures::describe).orElse("its watch has ended"));
            }
            if (!redial.left().isZero()) {
                return Mailroom.Round.after(redial.left());
            }
            isDialling = true;
            watches.follow();
        }
        if (watches.openSince().isEmpty()) {
            return Mailroom.Round.after(SOON);
        }
        AgentNote note = notary.compose();
        Duration left = told.isEmpty()
                ? Duration.ZERO
                : (isNews(told.get(), note) ? betweenNews(note) : renewal).minus(ticker.since(toldAt));
        if (left.isNegative() || left.isZero()) {
            toldAt = ticker.nanos();
            return Mailroom.Round.of(List.of(new Errand.Renew(note, holder, post.unreachableAfter(), now)));
        }
        return Mailroom.Round.after(notary.isWaiting() ? Collections.min(List.of(SOON, left)) : left);
    }

    /** The hub keeps every version of the Lease for minutes, so a large one is written less often. */
    private Duration betweenNews(AgentNote note) {
        return Collections.min(List.of(
                renewal, BETWEEN_NEWS.plusMillis(2L * note.account().strays().size())));
    }

    /** That one more edit has been carried out can go with the next renewal, unless the hub waits for that word. */
    private boolean isNews(AgentNote before, AgentNote now) {
        boolean isAwaited = post.mailbox()
                .index()
                .filter(index -> !index.removals().isEmpty() || index.works().isEmpty() || index.isBehind(now))
                .isPresent();
        return isAwaited ? !before.equals(now) : !before.withoutProgress().equals(now.withoutProgress());
    }

    public void record(Errand.Renew renew, Reply reply) {
        if (reply.isOk()) {
            told = Optional.of(renew.note());
            redial.succeeded();
            boolean isBehind = post.mailbox()
                    .index()
                    .filter(index -> index.isBehind(renew.note()))
                    .isPresent();
            state = isBehind
                    ? "The mailbox is older than what the edge has had, so it is not obeyed; see `drover release`"
                    : "The hub answers";
        } else if (reply.code() == 429) {
            told = told.or(() -> Optional.of(renew.note().withoutProgress())); // A new listing would add to its load.
        } else {
            watches.stop();
            lose(reply.message());
        }
    }

    private void lose(String cause) {
        isDialling = false;
        told = Optional.empty();
        redial.failed();
        state = Text.oneLine("Waiting for the hub, and keeping the copies as last ordered: " + cause);
    }

    /** A line for the log, if the contact has changed since this was last asked. */
    public List<String> news() {
        String line = whyIdle.get().orElse(state);
        boolean isNews = !line.equals(logged);
        logged = line;
        return isNews ? List.of(line) : List.of();
    }
}
