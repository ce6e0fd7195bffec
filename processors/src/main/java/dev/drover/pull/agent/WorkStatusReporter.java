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
    private static final Duration MAX_BATCH_DELAY = Duration.ofSeconds(2);

    /** After a connection, every copy is judged at once. */
    private static final Duration MAX_FIRST_BATCH_DELAY = Duration.ofSeconds(10);

    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration MIN_BATCH_INTERVAL = Duration.ofMillis(500);

    /** For the statuses of one work together, in characters. They share the server's limit with its copies. */
    private static final int MAX_STATUS_CHARS = 384 * 1024;

    /** The two connections that a report rests on. After a break in either, none can be vouched for. */
    private record Session(int edge, OptionalLong hub) {}

    /** The hub's watch can be behind a write. */
    private record Sent(MailboxWrite.PutStatus write, long version) {}

    private final AgentComponents.Post post;
    private final Ticker ticker;
    private final AgentDesiredState desiredState;
    private final AgentStatusBuilder statusBuilder;
    private final Set<ObjectKey> touched = ConcurrentHashMap.newKeySet();
    private final Map<String, ManifestWork> upToDate = new HashMap<>();
    private final Map<String, Sent> sent = new HashMap<>();
    private final Map<String, Long> waitingSince = new HashMap<>();
    private Session session = new Session(0, OptionalLong.empty());
    private long sessionStart;
    private long lastWriteAt;
    private int pendingWrites;
    private boolean isAnyDeferred;
    private volatile Optional<Session> syncedSession = Optional.empty();
    private volatile Optional<EdgeHealth> fault = Optional.empty();

    WorkStatusReporter(AgentComponents.Post post, AgentDesiredState desiredState, AgentStatusBuilder statusBuilder) {
        this.post = post;
        this.ticker = post.store().ticker();
        this.desiredState = desiredState;
        this.statusBuilder = statusBuilder;
        this.lastWriteAt = ticker.nanos() - MIN_BATCH_INTERVAL.toNanos();
    }

    public void recordChange(CopyKey copy) {
        touched.add(copy.object());
    }

    private Session currentSession() {
        return new Session(
                post.store().edgeStates().get(post.edge()).connections(),
                post.tidings().syncedSince());
    }

    /** Whether the reports have been brought up to date since the agent last connected to either side. */
    boolean isSynced() {
        return syncedSession.filter(currentSession()::equals).isPresent();
    }

    Optional<EdgeHealth> fault() {
        return fault;
    }

    MailboxWrite.Batch plan(Instant now) {
        Duration rest = MIN_BATCH_INTERVAL.minus(ticker.since(lastWriteAt));
        if (!rest.isNegative()) {
            return MailboxWrite.Batch.after(rest);
        }
        if (!session.equals(currentSession())) {
            session = currentSession();
            sessionStart = ticker.nanos();
            upToDate.clear();
            sent.clear();
            waitingSince.clear();
        }
        Map<String, ManifestWork> works = post.mailbox().works();
        Stream.of(upToDate, sent, waitingSince).forEach(known -> known.keySet().retainAll(works.keySet()));
        Set<ObjectKey> changed = new HashSet<>(touched);
        touched.removeAll(changed);
        upToDate.values()
                .removeIf(work -> work.manifests().stream().anyMatch(manifest -> changed.contains(manifest.key())));
        isAnyDeferred = false;
        List<MailboxWrite> writes = works.values().stream()
                .<MailboxWrite>flatMap(work -> planStatus(work, now).stream())
                .toList();
        pendingWrites = writes.size();
        finishBatch();
        return writes.isEmpty() && !waitingSince.isEmpty()
                ? MailboxWrite.Batch.after(SOON)
                : MailboxWrite.Batch.of(writes);
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<MailboxWrite.PutStatus> planStatus(ManifestWork work, Instant now) {
        if (upToDate.get(work.name()) == work) {
            return Optional.empty();
        }
        Optional<MailboxWrite.PutStatus> own = Optional.ofNullable(sent.get(work.name()))
                .filter(last -> work.version() <= last.version())
                .map(Sent::write);
        Map<ObjectKey, AgentCopyStatus> stored =
                own.map(MailboxWrite.PutStatus::statuses).orElse(work.statuses());
        Map<ObjectKey, AgentCopyStatus> due = new HashMap<>();
        boolean isMoving = false;
        int maxChars = Math.min(
                AgentCopyStatus.MAX_CHARS * 3 / 4,
                MAX_STATUS_CHARS / Math.max(1, work.manifests().size()));
        for (WorkManifest manifest : work.manifests()) {
            boolean isInProgress = statusBuilder.isInProgress(manifest.key()) || !isApplied(manifest);
            isMoving |= isInProgress;
            if (manifest.hub().equals(post.store().hubCache().id())
                    && (!isInProgress || stored.containsKey(manifest.key()))) {
                due.put(
                        manifest.key(),
                        statusBuilder.of(manifest.key(), maxChars).asRead(manifest));
            }
        }
        if (due.equals(stored) && (isMoving || own.isPresent() || work.isStatusCurrent())) {
            waitingSince.remove(work.name());
            upToDate.put(work.name(), work);
            return Optional.empty();
        }
        boolean isRefresh = !due.entrySet().containsAll(stored.entrySet());
        if (isMoving && shouldDefer(work, isRefresh)) {
            isAnyDeferred |= isRefresh;
            return Optional.empty();
        }
        waitingSince.remove(work.name());
        return Optional.of(new MailboxWrite.PutStatus(work, due, now));
    }

    private boolean isApplied(WorkManifest manifest) {
        return desiredState
                .manifest(manifest.key())
                .filter(own -> own.digest().equals(manifest.digest()))
                .isPresent();
    }

    private boolean shouldDefer(ManifestWork work, boolean isRefresh) {
        boolean isFirstSync = isRefresh
                && !isSynced()
                && !ticker.hasPassed(MAX_FIRST_BATCH_DELAY, sessionStart)
                && work.manifests().stream().anyMatch(manifest -> statusBuilder.isInProgress(manifest.key()));
        return !ticker.hasPassed(MAX_BATCH_DELAY, waitingSince.computeIfAbsent(work.name(), same -> ticker.nanos()))
                || isFirstSync;
    }

    /** Takes the hub's answer to a report. A work that has gone needs none. */
    public void recordResponse(MailboxWrite.PutStatus answer, ApiResponse response) {
        lastWriteAt = ticker.nanos();
        if (response.isOk()) {
            sent.put(answer.work().name(), new Sent(answer, CopyIndex.versionOf(response.resourceVersion())));
        }
        if (response.isOk()
                || response.isAbsent(new ObjectKey(Kind.WORK, "", answer.work().name()))) {
            pendingWrites--;
            finishBatch();
        } else if (!response.isOutage() && !response.isConflict()) {
            fault = Optional.of(new EdgeHealth(
                    EdgeHealth.State.DOWN,
                    "ReportRefused",
                    MessageText.oneLine("the hub refuses its agent's reports: " + response.message())));
        }
    }

    private void finishBatch() {
        if (pendingWrites == 0) {
            fault = Optional.empty();
            if (!isAnyDeferred || ticker.hasPassed(MAX_FIRST_BATCH_DELAY, sessionStart)) {
                syncedSession = Optional.of(session);
            }
        }
    }
}
