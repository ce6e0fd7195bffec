package dev.drover.agent;

import dev.drover.kube.Reply;
import dev.drover.mailbox.Errand;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Mailroom;
import dev.drover.mailbox.Receipt;
import dev.drover.mailbox.Work;
import dev.drover.model.CopyKey;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Text;
import dev.drover.model.Ticker;
import dev.drover.store.Copies;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Keeps the status of each ManifestWork true, with one write for all that has changed in it meanwhile. */
public final class Reporter {
    /** So long does a report wait for the other copies of its work to come to rest. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** After a connection, every copy is judged at once. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(10);

    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(500);

    /** For the statuses of one work together, in characters. They share the server's limit with its copies. */
    private static final int ROOM = 384 * 1024;

    /** The two connections that a report rests on. After a break in either, none can be vouched for. */
    private record Spell(int edge, OptionalLong hub) {}

    /** The hub's watch can be behind a write. */
    private record Sent(Errand.Answer answer, long version) {}

    private final Agent.Post post;
    private final Ticker ticker;
    private final Orders orders;
    private final Receipts receipts;
    private final Set<ObjectKey> touched = ConcurrentHashMap.newKeySet();
    private final Map<String, Work> upToDate = new HashMap<>();
    private final Map<String, Sent> sent = new HashMap<>();
    private final Map<String, Long> waitingSince = new HashMap<>();
    private Spell spell = new Spell(0, OptionalLong.empty());
    private long spellBegan;
    private long lastRound;
    private int unanswered;
    private boolean isAnyPutOff;
    private volatile Optional<Spell> vouched = Optional.empty();
    private volatile Optional<Health> fault = Optional.empty();

    Reporter(Agent.Post post, Orders orders, Receipts receipts) {
        this.post = post;
        this.ticker = post.store().ticker();
        this.orders = orders;
        this.receipts = receipts;
        this.lastRound = ticker.nanos() - BETWEEN_ROUNDS.toNanos();
    }

    public void touch(CopyKey copy) {
        touched.add(copy.object());
    }

    private Spell spellNow() {
        return new Spell(
                post.store().edges().get(post.edge()).connections(),
                post.tidings().openSince());
    }

    /** Whether the reports have been brought up to date since the agent last connected to either side. */
    boolean vouches() {
        return vouched.filter(spellNow()::equals).isPresent();
    }

    Optional<Health> fault() {
        return fault;
    }

    Mailroom.Round next(Instant now) {
        Duration rest = BETWEEN_ROUNDS.minus(ticker.since(lastRound));
        if (!rest.isNegative()) {
            return Mailroom.Round.after(rest);
        }
        if (!spell.equals(spellNow())) {
            spell = spellNow();
            spellBegan = ticker.nanos();
            upToDate.clear();
            sent.clear();
            waitingSince.clear();
        }
        Map<String, Work> works = post.mailbox().works();
        Stream.of(upToDate, sent, waitingSince).forEach(known -> known.keySet().retainAll(works.keySet()));
        Set<ObjectKey> changed = new HashSet<>(touched);
        touched.removeAll(changed);
        upToDate.values().removeIf(work -> work.letters().stream().anyMatch(letter -> changed.contains(letter.key())));
        isAnyPutOff = false;
        List<Errand> answers = works.values().stream()
                .<Errand>flatMap(work -> answer(work, now).stream())
                .toList();
        unanswered = answers.size();
        conclude();
        return answers.isEmpty() && !waitingSince.isEmpty() ? Mailroom.Round.after(SOON) : Mailroom.Round.of(answers);
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<Errand.Answer> answer(Work work, Instant now) {
        if (upToDate.get(work.name()) == work) {
            return Optional.empty();
        }
        Optional<Errand.Answer> own = Optional.ofNullable(sent.get(work.name()))
                .filter(last -> work.version() <= last.version())
                .map(Sent::answer);
        Map<ObjectKey, Receipt> stored = own.map(Errand.Answer::receipts).orElse(work.receipts());
        Map<ObjectKey, Receipt> due = new HashMap<>();
        boolean isMoving = false;
        int room = Math.min(
                Receipt.LIMIT * 3 / 4, ROOM / Math.max(1, work.letters().size()));
        for (Letter letter : work.letters()) {
            boolean isInMotion = receipts.isInMotion(letter.key()) || !isObeyed(letter);
            isMoving |= isInMotion;
            if (letter.hub().equals(post.store().hubId()) && (!isInMotion || stored.containsKey(letter.key()))) {
                due.put(letter.key(), receipts.of(letter.key(), room).asRead(letter));
            }
        }
        if (due.equals(stored) && (isMoving || own.isPresent() || work.isAnswered())) {
            waitingSince.remove(work.name());
            upToDate.put(work.name(), work);
            return Optional.empty();
        }
        boolean isRefresh = !due.entrySet().containsAll(stored.entrySet());
        if (isMoving && isPatient(work, isRefresh)) {
            isAnyPutOff |= isRefresh;
            return Optional.empty();
        }
        waitingSince.remove(work.name());
        return Optional.of(new Errand.Answer(work, due, now));
    }

    private boolean isObeyed(Letter letter) {
        return orders.letter(letter.key())
                .filter(own -> own.seal().equals(letter.seal()))
                .isPresent();
    }

    private boolean isPatient(Work work, boolean isRefresh) {
        boolean isFirstLook = isRefresh
                && !vouches()
                && !ticker.hasPassed(FIRST_PATIENCE, spellBegan)
                && work.letters().stream().anyMatch(letter -> receipts.isInMotion(letter.key()));
        return !ticker.hasPassed(PATIENCE, waitingSince.computeIfAbsent(work.name(), same -> ticker.nanos()))
                || isFirstLook;
    }

    /** Takes the hub's answer to a report. A work that has gone needs none. */
    public void record(Errand.Answer answer, Reply reply) {
        lastRound = ticker.nanos();
        if (reply.isOk()) {
            sent.put(answer.work().name(), new Sent(answer, Copies.versionOf(reply.resourceVersion())));
        }
        if (reply.isOk()
                || reply.isAbsent(new ObjectKey(Kind.WORK, "", answer.work().name()))) {
            unanswered--;
            conclude();
        } else if (!reply.isOutage() && !reply.isConflict()) {
            fault = Optional.of(new Health(
                    Health.State.DOWN,
                    "ReportRefused",
                    Text.oneLine("the hub refuses its agent's reports: " + reply.message())));
        }
    }

    private void conclude() {
        if (unanswered == 0) {
            fault = Optional.empty();
            if (!isAnyPutOff || ticker.hasPassed(FIRST_PATIENCE, spellBegan)) {
                vouched = Optional.of(spell);
            }
        }
    }
}
