package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.kube.http.ApiResponse;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.hub.PullTransport;
import dev.drover.state.CopyIndex;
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
public final class WorkStatusReporter {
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
    private record Sent(MailboxWrite.Answer answer, long version) {}

    private final AgentComponents.Post post;
    private final Ticker ticker;
    private final AgentDesiredState desiredState;
    private final AgentStatusBuilder statusBuilder;
    private final Set<ObjectKey> touched = ConcurrentHashMap.newKeySet();
    private final Map<String, ManifestWork> upToDate = new HashMap<>();
    private final Map<String, Sent> sent = new HashMap<>();
    private final Map<String, Long> waitingSince = new HashMap<>();
    private Spell spell = new Spell(0, OptionalLong.empty());
    private long spellBegan;
    private long lastRound;
    private int unanswered;
    private boolean isAnyPutOff;
    private volatile Optional<Spell> vouched = Optional.empty();
    private volatile Optional<EdgeHealth> fault = Optional.empty();

    WorkStatusReporter(AgentComponents.Post post, AgentDesiredState desiredState, AgentStatusBuilder statusBuilder) {
        this.post = post;
        this.ticker = post.store().ticker();
        this.desiredState = desiredState;
        this.statusBuilder = statusBuilder;
        this.lastRound = ticker.nanos() - BETWEEN_ROUNDS.toNanos();
    }

    public void touch(CopyKey copy) {
        touched.add(copy.object());
    }

    private Spell spellNow() {
        return new Spell(
                post.store().edgeStates().get(post.edge()).connections(),
                post.tidings().openSince());
    }

    /** Whether the reports have been brought up to date since the agent last connected to either side. */
    boolean vouches() {
        return vouched.filter(spellNow()::equals).isPresent();
    }

    Optional<EdgeHealth> fault() {
        return fault;
    }

    PullTransport.Round next(Instant now) {
        Duration rest = BETWEEN_ROUNDS.minus(ticker.since(lastRound));
        if (!rest.isNegative()) {
            return PullTransport.Round.after(rest);
        }
        if (!spell.equals(spellNow())) {
            spell = spellNow();
            spellBegan = ticker.nanos();
            upToDate.clear();
            sent.clear();
            waitingSince.clear();
        }
        Map<String, ManifestWork> works = post.mailbox().works();
        Stream.of(upToDate, sent, waitingSince).forEach(known -> known.keySet().retainAll(works.keySet()));
        Set<ObjectKey> changed = new HashSet<>(touched);
        touched.removeAll(changed);
        upToDate.values()
                .removeIf(work -> work.letters().stream().anyMatch(manifest -> changed.contains(manifest.key())));
        isAnyPutOff = false;
        List<MailboxWrite> answers = works.values().stream()
                .<MailboxWrite>flatMap(work -> answer(work, now).stream())
                .toList();
        unanswered = answers.size();
        conclude();
        return answers.isEmpty() && !waitingSince.isEmpty()
                ? PullTransport.Round.after(SOON)
                : PullTransport.Round.of(answers);
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<MailboxWrite.Answer> answer(ManifestWork work, Instant now) {
        if (upToDate.get(work.name()) == work) {
            return Optional.empty();
        }
        Optional<MailboxWrite.Answer> own = Optional.ofNullable(sent.get(work.name()))
                .filter(last -> work.version() <= last.version())
                .map(Sent::answer);
        Map<ObjectKey, AgentCopyStatus> stored =
                own.map(MailboxWrite.Answer::receipts).orElse(work.receipts());
        Map<ObjectKey, AgentCopyStatus> due = new HashMap<>();
        boolean isMoving = false;
        int room = Math.min(
                AgentCopyStatus.LIMIT * 3 / 4, ROOM / Math.max(1, work.letters().size()));
        for (WorkManifest manifest : work.letters()) {
            boolean isInMotion = statusBuilder.isInMotion(manifest.key()) || !isObeyed(manifest);
            isMoving |= isInMotion;
            if (manifest.hub().equals(post.store().hubCache().id())
                    && (!isInMotion || stored.containsKey(manifest.key()))) {
                due.put(manifest.key(), statusBuilder.of(manifest.key(), room).asRead(manifest));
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
        return Optional.of(new MailboxWrite.Answer(work, due, now));
    }

    private boolean isObeyed(WorkManifest manifest) {
        return desiredState
                .letter(manifest.key())
                .filter(own -> own.seal().equals(manifest.seal()))
                .isPresent();
    }

    private boolean isPatient(ManifestWork work, boolean isRefresh) {
        boolean isFirstLook = isRefresh
                && !vouches()
                && !ticker.hasPassed(FIRST_PATIENCE, spellBegan)
                && work.letters().stream().anyMatch(manifest -> statusBuilder.isInMotion(manifest.key()));
        return !ticker.hasPassed(PATIENCE, waitingSince.computeIfAbsent(work.name(), same -> ticker.nanos()))
                || isFirstLook;
    }

    /** Takes the hub's answer to a report. A work that has gone needs none. */
    public void record(MailboxWrite.Answer answer, ApiResponse response) {
        lastRound = ticker.nanos();
        if (response.isOk()) {
            sent.put(answer.work().name(), new Sent(answer, CopyIndex.versionOf(response.resourceVersion())));
        }
        if (response.isOk()
                || response.isAbsent(new ObjectKey(Kind.WORK, "", answer.work().name()))) {
            unanswered--;
            conclude();
        } else if (!response.isOutage() && !response.isConflict()) {
            fault = Optional.of(new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    "ReportRefused",
                    MessageText.oneLine("the hub refuses its agent's reports: " + response.message())));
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
