package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.MailboxWrite.Batch;
import dev.drover.pull.format.MailboxWrite.PutStatus;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.WorkManifest;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateQueries;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Keeps the status of each ManifestWork up to date, with one write for all of its copies that have changed. Only the
 * single exchange of the queue {@code reports} plans writes. Any thread may record a change or read the health.
 */
public final class WorkStatusReporter {
    /** How long a report waits for the other copies of its work to finish. */
    private static final Duration MAX_BATCH_DELAY = Duration.ofSeconds(2);

    /** The wait after a new connection, when every copy is reconciled at once. */
    private static final Duration MAX_FIRST_BATCH_DELAY = Duration.ofSeconds(10);

    private static final Duration SOON = Duration.ofMillis(250);
    private static final Duration MIN_BATCH_INTERVAL = Duration.ofMillis(500);

    /** For all statuses in one work. They share the API server's size limit with the work's manifests. */
    private static final int MAX_STATUS_CHARS = 384 * 1024;

    /** The connections to the edge and to the hub. After a break in either, every report must be checked again. */
    private record Session(int edge, OptionalLong hub) {}

    /** A write that the watch of the hub may not show yet. */
    private record Sent(PutStatus write, long version) {}

    /** A work whose status was right when its copies had this many changes in all. */
    private record Checked(ManifestWork work, long changes) {}

    private final AgentMailbox mailbox;
    private final EdgeStateQueries edgeStates;
    private final Ticker ticker;
    private final AgentDesiredState desiredState;
    private final AgentStatusBuilder statusBuilder;

    /** How often each copy has been reconciled. */
    private final Map<ObjectKey, Long> changeCounts = new ConcurrentHashMap<>();

    private final Map<String, Checked> upToDate = new HashMap<>();
    private final Map<String, Sent> sent = new HashMap<>();
    private final Map<String, Long> waitingSince = new HashMap<>();
    private Session session = new Session(0, OptionalLong.empty());
    private long sessionStart;
    private long lastWriteAt;
    private int pendingWrites;
    private boolean isAnyDeferred;
    private volatile Optional<Session> syncedSession = Optional.empty();
    private volatile Optional<EdgeHealth> fault = Optional.empty();

    public WorkStatusReporter(
            AgentMailbox mailbox,
            AgentDesiredState desiredState,
            AgentStatusBuilder statusBuilder,
            EdgeStateQueries edgeStates,
            Ticker ticker) {
        this.edgeStates = edgeStates;
        this.mailbox = mailbox;
        this.ticker = ticker;
        this.desiredState = desiredState;
        this.statusBuilder = statusBuilder;
        this.lastWriteAt = ticker.nanos() - MIN_BATCH_INTERVAL.toNanos();
    }

    void recordChange(CopyKey copy) {
        changeCounts.merge(copy.object(), 1L, Long::sum);
    }

    private Session currentSession() {
        return new Session(
                edgeStates.get(mailbox.edge()).connections(), mailbox.link().syncedSince());
    }

    /** Whether the reports have been brought up to date since the agent last connected to either side. */
    boolean isSynced() {
        return syncedSession.filter(currentSession()::equals).isPresent();
    }

    Optional<EdgeHealth> fault() {
        return fault;
    }

    Batch plan(Instant now) {
        Duration rest = MIN_BATCH_INTERVAL.minus(ticker.since(lastWriteAt));
        if (!rest.isNegative()) {
            return Batch.after(rest);
        }
        if (!session.equals(currentSession())) {
            session = currentSession();
            sessionStart = ticker.nanos();
            upToDate.clear();
            sent.clear();
            waitingSince.clear();
        }
        Map<String, ManifestWork> works = mailbox.observed().works();
        Stream.of(upToDate, sent, waitingSince).forEach(known -> known.keySet().retainAll(works.keySet()));
        changeCounts.keySet().retainAll(ManifestWork.keys(works.values()));
        isAnyDeferred = false;
        List<MailboxWrite> writes = works.values().stream()
                .<MailboxWrite>flatMap(work -> planStatus(work, now).stream())
                .toList();
        pendingWrites = writes.size();
        finishBatch();
        return writes.isEmpty() && !waitingSince.isEmpty() ? Batch.after(SOON) : Batch.of(writes);
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<PutStatus> planStatus(ManifestWork work, Instant now) {
        // Counted before the copies are read, so that a change during the reading leaves the work out of date.
        long changes = work.manifests().stream()
                .mapToLong(manifest -> changeCounts.getOrDefault(manifest.key(), 0L))
                .sum();
        Checked checked = upToDate.get(work.name());
        if (checked != null && checked.work() == work && checked.changes() == changes) {
            return Optional.empty();
        }
        Optional<PutStatus> own = Optional.ofNullable(sent.get(work.name()))
                .filter(last -> work.version() <= last.version())
                .map(Sent::write);
        Map<ObjectKey, AgentCopyStatus> stored = own.map(PutStatus::statuses).orElse(work.statuses());
        Map<ObjectKey, AgentCopyStatus> due = new HashMap<>();
        boolean isAnyInProgress = false;
        int share = MAX_STATUS_CHARS / Math.max(1, work.manifests().size());
        int maxChars = Math.min(AgentCopyStatus.MAX_CHARS * 3 / 4, share);
        for (WorkManifest manifest : work.manifests()) {
            ObjectKey key = manifest.key();
            boolean isInProgress = statusBuilder.isInProgress(key) || !isApplied(manifest);
            isAnyInProgress |= isInProgress;
            if (manifest.hub().equals(mailbox.hubId()) && (!isInProgress || stored.containsKey(key))) {
                due.put(key, statusBuilder.of(key, maxChars).asRead(manifest));
            }
        }
        if (due.equals(stored) && (isAnyInProgress || own.isPresent() || work.isStatusCurrent())) {
            waitingSince.remove(work.name());
            upToDate.put(work.name(), new Checked(work, changes));
            return Optional.empty();
        }
        boolean isRefresh = !due.entrySet().containsAll(stored.entrySet());
        if (isAnyInProgress && shouldDefer(work, isRefresh)) {
            isAnyDeferred |= isRefresh;
            return Optional.empty();
        }
        waitingSince.remove(work.name());
        return Optional.of(new PutStatus(work, due, now));
    }

    private boolean isApplied(WorkManifest manifest) {
        Optional<WorkManifest> applied = desiredState.manifest(manifest.key());
        return applied.isPresent() && applied.get().digest().equals(manifest.digest());
    }

    private boolean shouldDefer(ManifestWork work, boolean isRefresh) {
        boolean isFirstSync = isRefresh
                && !isSynced()
                && !ticker.hasPassed(MAX_FIRST_BATCH_DELAY, sessionStart)
                && work.manifests().stream().anyMatch(manifest -> statusBuilder.isInProgress(manifest.key()));
        return !ticker.hasPassed(MAX_BATCH_DELAY, waitingSince.computeIfAbsent(work.name(), same -> ticker.nanos()))
                || isFirstSync;
    }

    /** A work that has been deleted needs no report. */
    void recordResponse(PutStatus write, ApiResponse response) {
        lastWriteAt = ticker.nanos();
        String name = write.work().name();
        if (response.isOk()) {
            sent.put(name, new Sent(write, CopyIndex.versionOf(response.resourceVersion())));
        }
        if (response.isOk() || response.isAbsent(new ObjectKey(Kind.MANIFEST_WORK, "", name))) {
            pendingWrites--;
            finishBatch();
        } else if (!response.isOutage() && !response.isConflict()) {
            String message = MessageText.oneLine("the hub refuses its agent's reports: " + response.message());
            fault = Optional.of(new EdgeHealth(EdgeHealth.State.DOWN, "ReportRefused", message));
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
