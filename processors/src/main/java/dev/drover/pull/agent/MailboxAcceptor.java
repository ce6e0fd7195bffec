package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MessageText;
import dev.drover.core.Ownership;
import dev.drover.core.Ticker;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.pull.cache.MailboxCacheSync;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.RestoreGuard;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The bean {@code acceptor}: chooses the mailbox that an agent applies. That is the mailbox on the hub, if it is
 * complete and no older than the last, or else the mailbox that is stored on the edge. A mailbox is stored before it is
 * applied, so that no restart can take the edge back.
 *
 * <p>Only the single exchange of the queue {@code mailbox} changes it. Other queues read its volatile fields.
 */
public final class MailboxAcceptor {
    /** How often the Secrets are checked, in case someone has deleted them. */
    private static final Duration STORE_CHECK_INTERVAL = Duration.ofMinutes(1);

    private static final Duration CLAIM_TIMEOUT = Duration.ofSeconds(10);
    private static final EdgeHealth UNKNOWN_FORMAT = new EdgeHealth(
            EdgeHealth.State.DOWN,
            "UnknownFormat",
            "its agent does not know the mailbox's format, and keeps the edge as it is; upgrade the agent");

    /** A claim of the ledger that is under way, for an index with this count. */
    private record Claim(long count, long since) {}

    private final AgentMailbox mailbox;
    private final EdgeStateQueries edgeStates;
    private final RestoreGuard restoreGuard;
    private final Ticker ticker;
    private final AgentDesiredState desiredState;
    private final OfflineMailboxStore offlineStore;
    private final TakeoverGuard takeoverGuard = new TakeoverGuard();
    private final HubRefusalTracker refusal = new HubRefusalTracker();

    private volatile boolean hasLoaded;
    private volatile boolean isStoreIntact;
    private volatile boolean isErased;

    /** Whether the edge may hold Secrets of the offline store, even damaged ones that are no complete mailbox. */
    private volatile boolean mayHaveSecrets = true;

    private volatile boolean hasDecided;
    private volatile Optional<MailboxSnapshot> stored = Optional.empty();
    private volatile Optional<EdgeHealth> fault = Optional.empty();
    private volatile Optional<Claim> pendingClaim = Optional.empty();
    private long storedAt;

    public MailboxAcceptor(
            AgentMailbox mailbox,
            AgentDesiredState desiredState,
            OfflineMailboxStore offlineStore,
            EdgeStateQueries edgeStates,
            RestoreGuard restoreGuard,
            Ticker ticker) {
        this.mailbox = mailbox;
        this.edgeStates = edgeStates;
        this.restoreGuard = restoreGuard;
        this.ticker = ticker;
        this.desiredState = desiredState;
        this.offlineStore = offlineStore;
    }

    /** The newest index that the agent knows of, whether or not it is applied. */
    public Optional<MailboxIndex> latestIndex() {
        return mailbox.index()
                .or(() -> stored.map(MailboxSnapshot::index).filter(index -> prefersStoredIndex()))
                .or(mailbox::firstIndex);
    }

    /** The first index may be from the hub, and the stored index from a hub that the edge has left. */
    private boolean prefersStoredIndex() {
        return mailbox.firstIndex().isEmpty() || desiredState.snapshot().isPresent();
    }

    /** Whether the edge answers, so that the stored mailbox can be read and written. */
    public boolean isEdgeReady() {
        return edgeStates.get(mailbox.edge()).isOpen();
    }

    public CompletableFuture<Void> loadStored() {
        return hasLoaded
                ? CompletableFuture.completedFuture(null)
                : refusal.load().thenCompose(loaded -> offlineStore.read()).thenAccept(found -> {
                    stored = found;
                    isStoreIntact = found.isPresent();
                    hasLoaded = true;
                    mailbox.link().recordStored(found.filter(this::isOurs));
                });
    }

    /** Stops applying while the hub refuses the agent. After a takeover by push, also erases the stored mailbox. */
    public CompletableFuture<Void> stopIfDismissedOrRefused() {
        if (refusal.isRefused()) {
            desiredState.clear();
        }
        if (!takeoverGuard.isDismissed() || !mayHaveSecrets) {
            return refusal.save();
        }
        desiredState.clear();
        return offlineStore.erase().thenRun(() -> {
            stored = Optional.empty();
            mayHaveSecrets = false;
            mailbox.link().recordStored(stored);
        });
    }

    /** The mailbox to apply from now on, if there is one yet. */
    Optional<MailboxSnapshot> choose() {
        // The link's failure is read before the refusal, so that a 401 or 403 in between is not taken for an outage.
        boolean hasFailed = mailbox.link().failure().isPresent();
        boolean isSynced = mailbox.isSynced();
        mailbox.index()
                .filter(index -> isSynced && index.hub().equals(mailbox.hubId()))
                .ifPresent(takeoverGuard::observeIndex);
        if (takeoverGuard.isDismissed() || refusal.isRefused()) {
            hasDecided = true;
            pendingClaim = Optional.empty();
            return Optional.empty();
        }
        Optional<MailboxSnapshot> last = stored.filter(this::isOurs);
        // Until the first list ends, the stored mailbox may be out of date, and the hub may yet refuse the agent.
        if (!isSynced && !hasFailed) {
            return desiredState.snapshot();
        }
        Optional<MailboxSnapshot> chosen = mailbox.observed()
                .complete()
                .filter(complete -> isSynced && isOurs(complete) && !refuses(complete.index()))
                .or(() -> last);
        hasDecided |= chosen.isEmpty();
        return chosen;
    }

    private boolean isOurs(MailboxSnapshot snapshot) {
        return snapshot.index().hub().equals(mailbox.hubId());
    }

    /** Whether an index is from a hub that has lost changes which this edge has had. */
    boolean refuses(MailboxIndex index) {
        return index.isBehind(count(), serial());
    }

    long serial() {
        Optional<Long> afterTakeover = takeoverGuard.threshold().map(TakeoverGuard.Threshold::serial);
        return afterTakeover.or(() -> storedIndex().map(MailboxIndex::serial)).orElse(0L);
    }

    private Optional<MailboxIndex> storedIndex() {
        return stored.filter(this::isOurs).map(MailboxSnapshot::index);
    }

    /** The highest value of the hub's counter that the agent has applied, or has seen on a copy. */
    long count() {
        Optional<Long> afterTakeover = takeoverGuard.threshold().map(TakeoverGuard.Threshold::count);
        long applied = afterTakeover
                .or(() -> storedIndex().map(index -> index.count().value()))
                .orElse(0L);
        return restoreGuard.foreignCounts().stream()
                .reduce(Math.max(applied, pendingClaim.map(Claim::count).orElse(0L)), Math::max);
    }

    /** Whether this mailbox starts the agent's work on the edge. An edge that is leaving may get no ledger again. */
    boolean isFirstToStore(MailboxSnapshot chosen) {
        return desiredState.snapshot().isEmpty()
                && stored.filter(last -> last.id().equals(chosen.id())).isEmpty()
                && !chosen.index().hubInfo().isLeaving();
    }

    /** Lets the next probe write the agent's claim into the ledger. Fails once the probes have had enough time. */
    public void requestClaim(MailboxSnapshot chosen) {
        long since = pendingClaim.map(Claim::since).orElseGet(ticker::nanos);
        pendingClaim = Optional.of(new Claim(chosen.index().count().value(), since));
        desiredState.prepareLedgerWrite(chosen.index());
        if (ticker.hasPassed(CLAIM_TIMEOUT, since)) {
            throw new DroverException("the edge's ledger cannot be written");
        }
    }

    /** Stores a mailbox on the edge or, once the edge has left the fleet, erases the stored mailbox. */
    public CompletableFuture<MailboxSnapshot> store(MailboxSnapshot chosen) {
        mayHaveSecrets = true;
        boolean hasLeft = chosen.index().hubInfo().isLeaving()
                && edgeStates.get(mailbox.edge()).hasLeft();
        boolean isDone = hasLeft
                ? isErased
                : !isErased && desiredState.isApplied(chosen.id()) && !ticker.hasPassed(STORE_CHECK_INTERVAL, storedAt);
        CompletableFuture<Void> step = isDone
                ? CompletableFuture.completedFuture(null)
                : (hasLeft ? offlineStore.erase() : offlineStore.write(chosen, isStoreIntact))
                        .thenRun(() -> storedAt = ticker.nanos());
        return step.thenApply(done -> {
            isErased = hasLeft;
            isStoreIntact = true;
            stored = Optional.of(chosen);
            fault = Optional.empty();
            return chosen;
        });
    }

    /** Returns the copies whose desired state has changed. */
    public List<CopyKey> apply(MailboxSnapshot chosen) {
        List<CopyKey> changed = desiredState.isApplied(chosen.id()) ? List.of() : desiredState.apply(chosen);
        hasDecided = true;
        pendingClaim = Optional.empty();
        return changed;
    }

    void recordStoreFailure(Throwable cause) {
        fault = Optional.of(new EdgeHealth(
                EdgeHealth.State.DOWN,
                "CacheFailed",
                MessageText.oneLine("its agent cannot keep the mailbox in Secrets in " + Ownership.SYSTEM_NAMESPACE
                        + " on the edge, and takes no change until it can: " + ClientExceptions.describe(cause))));
    }

    /** Why the agent cannot follow its mailbox, though it reaches the edge. */
    Optional<EdgeHealth> fault() {
        MailboxIndex.Stored onHub = mailbox.observed().stored();
        return onHub != null && onHub.index() == null ? Optional.of(UNKNOWN_FORMAT) : fault;
    }

    boolean hasDecided() {
        return hasDecided;
    }

    /** Why the agent changes nothing on the edge, if it does not. */
    Optional<String> whyIdle() {
        if (takeoverGuard.isDismissed()) {
            return Optional.of("Drover has taken the edge over by push, so the agent changes nothing"
                    + " until it is a pull edge again");
        }
        String refused =
                "The hub refuses the agent's credentials, so the agent changes nothing until they are accepted";
        return refusal.isRefused() ? Optional.of(refused) : Optional.empty();
    }

    boolean hasLeft() {
        return isErased;
    }

    /** Empty until the agent knows that the hub does not refuse it, since the edge may have another owner. */
    Optional<Ledger> claim(Ledger ledger) {
        Optional<Ledger> claimed = takeoverGuard.claim(ledger);
        return claimed.filter(any -> (hasDecided || pendingClaim.isPresent()) && !refusal.isRefused());
    }

    /**
     * Tracks whether the hub's last answer was to refuse the agent's credentials. The edge may then have another owner,
     * so the agent changes nothing. The refusal is stored on the edge, so that neither a restart nor an outage ends it.
     * Only the queue {@code mailbox} loads and saves it, and any thread may ask it.
     */
    private final class HubRefusalTracker {
        private volatile boolean isRefused;
        private boolean isSaved;

        CompletableFuture<Void> load() {
            return offlineStore.isMarkedRefused().thenAccept(isMarked -> {
                isSaved = isMarked;
                isRefused |= isMarked;
            });
        }

        /** Takes the hub's latest answer into account, and says whether the agent is refused. */
        boolean isRefused() {
            MailboxCacheSync hub = mailbox.link();
            if (hub.syncedSince().isPresent()) {
                isRefused = false;
            } else if (hub.failure().filter(ClientExceptions::isAuthFailure).isPresent()) {
                isRefused = true;
            }
            return isRefused;
        }

        /** Writes to the edge only if the hub's answer has changed. */
        CompletableFuture<Void> save() {
            boolean now = isRefused();
            return now == isSaved
                    ? CompletableFuture.completedFuture(null)
                    : offlineStore.markRefused(now).thenRun(() -> isSaved = now);
        }
    }
}
