package dev.drover.pull.agent;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MatchResult;
import dev.drover.core.MessageText;
import dev.drover.core.Ownership;
import dev.drover.core.copy.StartedJob;
import dev.drover.edge.HubFacts;
import dev.drover.kube.ClientExceptions;
import dev.drover.ledger.Ledger;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.state.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Decides which consignment an agent obeys: the mailbox's, if that is whole and no older than the last, or else the one
 * that it has kept. One is kept on the edge before it is obeyed, so that no restart can take the edge back.
 */
public final class MailboxAcceptor implements HubFacts {
    /** How often the Secrets are checked, in case someone has deleted them. */
    private static final Duration STORE_CHECK_INTERVAL = Duration.ofMinutes(1);

    private final AgentComponents.Post post;
    private final Store store;
    private final AgentDesiredState desiredState;
    private final OfflineMailboxStore offlineStore;
    private final TakeoverGuard takeoverGuard = new TakeoverGuard();
    private final HubRefusalTracker refusal;
    private final long startedAt;
    private volatile boolean hasLoaded;
    private volatile boolean isStoreIntact;
    private volatile boolean isErased;
    private volatile boolean hasDecided;
    private volatile Optional<MailboxSnapshot> stored = Optional.empty();
    private volatile Optional<EdgeHealth> fault = Optional.empty();
    private long storedAt;

    MailboxAcceptor(AgentComponents.Post post, AgentDesiredState desiredState, OfflineMailboxStore offlineStore) {
        this.post = post;
        this.store = post.store();
        this.desiredState = desiredState;
        this.offlineStore = offlineStore;
        this.refusal = new HubRefusalTracker(post.tidings(), offlineStore);
        this.startedAt = store.ticker().nanos();
    }

    /** The newest index that there is word of, whether or not it is obeyed. */
    public Optional<MailboxIndex> latestIndex() {
        return post.mailbox()
                .index()
                .or(() -> stored.map(MailboxSnapshot::index).filter(index -> prefersStoredIndex()))
                .or(post::first);
    }

    /** The first index may be the mailbox's, and the kept one that of a hub that the edge has left. */
    private boolean prefersStoredIndex() {
        return post.first().isEmpty() || desiredState.snapshot().isPresent();
    }

    /** Whether the edge answers, so that what it keeps can be read and written. */
    public boolean isEdgeReady() {
        return store.edgeStates().get(post.edge()).isOpen();
    }

    public CompletableFuture<Void> loadStored() {
        return hasLoaded
                ? CompletableFuture.completedFuture(null)
                : refusal.load().thenCompose(loaded -> offlineStore.read()).thenAccept(found -> {
                    stored = found;
                    isStoreIntact = found.isPresent();
                    hasLoaded = true;
                });
    }

    /** Stops obeying while the hub refuses the agent. Once push has taken the edge over, also removes what is kept. */
    public CompletableFuture<Void> stopIfDismissedOrRefused() {
        if (refusal.isRefused()) {
            desiredState.clear();
        }
        if (!takeoverGuard.isDismissed() || stored.isEmpty()) {
            return refusal.save();
        }
        desiredState.clear();
        return offlineStore.erase().thenRun(() -> stored = Optional.empty());
    }

    /** The consignment to obey from now on, if there is one yet. */
    public Optional<MailboxSnapshot> choose() {
        boolean isSynced = post.tidings().syncedSince().isPresent();
        post.mailbox()
                .index()
                .filter(index -> isSynced && index.hub().equals(store.hubCache().id()))
                .ifPresent(takeoverGuard::observeIndex);
        if (takeoverGuard.isDismissed() || refusal.isRefused()) {
            hasDecided = true;
            return Optional.empty();
        }
        Optional<MailboxSnapshot> last = stored.filter(this::isOurs);
        if (awaitsHub()) {
            return desiredState.snapshot();
        }
        Optional<MailboxSnapshot> chosen = post.mailbox()
                .complete()
                .filter(complete -> isSynced && isOurs(complete) && !refuses(complete.index()))
                .or(() -> last);
        hasDecided |= chosen.isEmpty();
        return chosen;
    }

    /** The cache may be out of date, or the agent refused. So at a start the mailbox's first listing must end first. */
    private boolean awaitsHub() {
        return post.tidings().syncedSince().isEmpty()
                && post.tidings().failure().isEmpty();
    }

    private boolean isOurs(MailboxSnapshot snapshot) {
        return snapshot.index().hub().equals(store.hubCache().id());
    }

    /** Whether an index is from a hub that has lost changes which this edge has had. */
    boolean refuses(MailboxIndex index) {
        return index.isBehind(count(), serial());
    }

    long serial() {
        return takeoverGuard
                .threshold()
                .map(TakeoverGuard.Threshold::serial)
                .or(() -> stored.filter(this::isOurs).map(each -> each.index().serial()))
                .orElse(0L);
    }

    /** The highest count that has been obeyed, or seen on a copy. */
    long count() {
        long applied = takeoverGuard
                .threshold()
                .map(TakeoverGuard.Threshold::count)
                .or(() -> stored.filter(this::isOurs)
                        .map(each -> each.index().count().value()))
                .orElse(0L);
        return store.restoreGuard().foreignCounts().stream().reduce(applied, Math::max);
    }

    /** Keeps it on the edge or, once the edge has left the fleet, removes what is kept. */
    public CompletableFuture<MailboxSnapshot> store(MailboxSnapshot chosen) {
        boolean hasLeft = chosen.index().hubInfo().isLeaving()
                && store.edgeStates().get(post.edge()).hasLeft();
        boolean isDone = hasLeft
                ? isErased
                : !isErased && isApplied(chosen) && !store.ticker().hasPassed(STORE_CHECK_INTERVAL, storedAt);
        CompletableFuture<Void> step = isDone
                ? CompletableFuture.completedFuture(null)
                : (hasLeft ? offlineStore.erase() : offlineStore.write(chosen, isStoreIntact))
                        .thenRun(() -> storedAt = store.ticker().nanos());
        return step.thenApply(done -> {
            isErased = hasLeft;
            isStoreIntact = true;
            stored = Optional.of(chosen);
            fault = Optional.empty();
            return chosen;
        });
    }

    private boolean isApplied(MailboxSnapshot snapshot) {
        return desiredState
                .snapshot()
                .filter(now -> now.id().equals(snapshot.id()))
                .isPresent();
    }

    /** Returns the copies whose orders have changed. */
    public List<CopyKey> apply(MailboxSnapshot chosen) {
        List<CopyKey> changed = isApplied(chosen) ? List.of() : desiredState.apply(chosen);
        hasDecided = true;
        return changed;
    }

    /** Takes a failure to read or write the Secrets. */
    public void recordStoreFailure(Throwable cause) {
        fault = Optional.of(new EdgeHealth(
                EdgeHealth.State.DOWN,
                "CacheFailed",
                MessageText.oneLine("its agent cannot keep the mailbox in Secrets in " + Ownership.SYSTEM_NAMESPACE
                        + " on the edge, and takes no change until it can: " + ClientExceptions.describe(cause))));
    }

    /** Why the agent cannot follow its mailbox, though it reaches the edge. */
    Optional<EdgeHealth> fault() {
        MailboxIndex.Stored stored = post.mailbox().stored();
        return stored != null && stored.index() == null
                ? Optional.of(new EdgeHealth(
                        EdgeHealth.State.DOWN,
                        "UnknownFormat",
                        "its agent does not know the mailbox's format, and keeps the edge as it is; upgrade the agent"))
                : fault;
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
        return Optional.of(
                        "The hub refuses the agent's credentials, so the agent changes nothing until they are accepted")
                .filter(line -> refusal.isRefused());
    }

    boolean hasLeft() {
        return isErased;
    }

    @Override
    public String identity() {
        return latestIndex().map(index -> index.hubInfo().cluster()).orElse("");
    }

    /** The edge's silence is its own doing, whatever has become of the hub. */
    @Override
    public OptionalLong reachedSince() {
        return OptionalLong.of(startedAt);
    }

    @Override
    public MatchResult hasEdge(String name) {
        return MatchResult.of(latestIndex()
                .filter(index -> index.hubInfo().succeeds().equals(name))
                .isEmpty());
    }

    @Override
    public Predicate<String> liveJobs() {
        Set<String> dead = Set.copyOf(desiredState
                .snapshot()
                .map(now -> now.index().hubInfo().deadJobs())
                .orElse(List.of()));
        return uid -> !dead.contains(uid);
    }

    @Override
    public Optional<List<StartedJob>> startedJobs(String edge) {
        return desiredState.snapshot().flatMap(now -> now.index().hubInfo().startedJobs());
    }

    /** Until the agent knows that the hub does not refuse it, it leaves the ledger alone. */
    @Override
    public Optional<Ledger> sign(Ledger ledger) {
        return takeoverGuard.sign(ledger).filter(signed -> hasDecided && !refusal.isRefused());
    }
}
