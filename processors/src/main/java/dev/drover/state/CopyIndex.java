package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RemovalMode;
import dev.drover.delivery.rules.Action;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.state.table.CopiesBySource;
import dev.drover.state.table.CopyTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The in-memory record of every copy that is wanted or that an edge holds, indexed by edge and by hub object. The edge
 * watches and the routes write it from their own threads, each change under the one lock. A record is immutable, so
 * most reads take no lock.
 *
 * <p>Each change raises {@link #changedAt} for the copy's hub object and for its edge, after the new record is visible.
 * Whoever caches a result reads that version first, and the records afterwards.
 */
public final class CopyIndex implements CopyQueries {
    private final CopyTable<CopyState> records = new CopyTable<>(SharedCopyStates::new);
    private final CopiesBySource bySource = new CopiesBySource();

    private final LeftoverIndex leftovers = new LeftoverIndex(records);

    /**
     * The hub's name of each Namespace that is renamed on an edge. An entry outlasts the records, since a copy's last
     * exchange may drop its record just as the copy is wanted again.
     */
    private final Map<CopyKey, String> hubNames = new ConcurrentHashMap<>();

    /** For copies on pull edges, the policies that the mailbox named at the start. The copy may not name them. */
    private final Map<CopyKey, List<ObjectKey>> mailboxPolicies = new ConcurrentHashMap<>();

    /** After a restart, only this tells what an autoscaler scales that is deleted on the hub and not yet withdrawn. */
    private final ScaleTargetIndex<CopyKey> autoscalers = new ScaleTargetIndex<>();

    @GuardedBy("this")
    private long changes;

    @Override
    public Optional<CopyState> get(CopyKey key) {
        return Optional.ofNullable(records.get(key));
    }

    @Override
    public ObjectKey sourceOf(CopyKey key) {
        return get(key).map(CopyState::source).orElseGet(() -> {
            String name = hubNames.get(namespaceOf(key));
            return name == null ? key.object() : key.object().withNamespace(name);
        });
    }

    private static CopyKey namespaceOf(CopyKey key) {
        return new CopyKey(key.edge(), ObjectKey.ofNamespace(key.object().ownNamespace()));
    }

    /** Starts a record of the copy if there is none. */
    public CopyState track(CopyKey key) {
        return get(key).orElseGet(() -> start(key, sourceOf(key)));
    }

    /** Starts a record of the copy, with this hub object, if there is none. */
    public CopyState track(CopyKey key, ObjectKey source) {
        return get(key).orElseGet(() -> start(key, source));
    }

    /** Starts a record of a copy that a mailbox lists on behalf of these policies, if there is none. */
    public void trackFromMailbox(CopyKey key, ObjectKey source, List<ObjectKey> policies) {
        track(key, source);
        mailboxPolicies.put(key, policies);
    }

    /** Tracks a copy that placement wants. This hub object outranks the one that the copy's annotations name. */
    public void assign(CopyKey key, ObjectKey source) {
        if (!source.ownNamespace().equals(key.object().ownNamespace())) {
            hubNames.put(namespaceOf(key), source.ownNamespace());
        }
        if (!track(key, source).source().equals(source)) {
            reassign(key, source);
        }
    }

    @Override
    public boolean wasInMailboxFor(CopyKey key, ObjectKey policy) {
        return mailboxPolicies.getOrDefault(key, List.of()).contains(policy);
    }

    @Override
    public Set<CopyKey> autoscalersOf(CopyKey workload) {
        return autoscalers.autoscalersOf(workload);
    }

    /** Forgets which workload an autoscaler's copy scaled, and returns that workload's copy. */
    public Optional<CopyKey> forgetAutoscaler(CopyKey autoscaler) {
        return autoscalers.forget(autoscaler);
    }

    private synchronized CopyState start(CopyKey key, ObjectKey source) {
        return get(key).orElseGet(() -> {
            bySource.add(key, source);
            return put(key, CopyState.of(source));
        });
    }

    private synchronized void reassign(CopyKey key, ObjectKey source) {
        CopyState copy = track(key, source);
        bySource.remove(key, copy.source(), ++changes);
        bySource.add(key, source);
        put(key, copy.withSource(source));
    }

    /** Records whether the copy is wanted. The mode counts only for an unwanted copy. */
    public void recordVerdict(CopyKey key, PlacementVerdict verdict, RemovalMode mode, long now) {
        update(key, copy -> copy.withVerdict(verdict, mode, now));
    }

    /** Records, on an agent, what the mailbox says of the copy. A copy that it omits is unknown while it exists. */
    public void recordMailboxVerdict(CopyKey key, boolean isWanted, boolean isRemoved, long now) {
        update(key, copy -> copy.withMailboxVerdict(isWanted, isRemoved, now));
    }

    public void recordRender(CopyKey key, CopyState.Rendering rendering, boolean isFromRevision) {
        if (isFromRevision) {
            recordRevisionRender(key, rendering);
        } else {
            update(key, copy -> copy.with(rendering));
        }
    }

    /** Records that the copy is delivered from the revision of its edge, and which change it waits for. */
    public void keepAtRevision(CopyKey key, @Nullable Problem heldChange) {
        update(key, copy -> copy.withFromRevision(new CopyState.FromRevision(copy.rendering(true), heldChange)));
    }

    /** Does nothing if the copy has ceased to be delivered from a revision. */
    private void recordRevisionRender(CopyKey key, CopyState.Rendering rendering) {
        update(
                key,
                copy -> copy.fromRevision() == null
                        ? copy
                        : copy.withFromRevision(new CopyState.FromRevision(
                                rendering, copy.fromRevision().heldChange())));
    }

    /** Records that the copy follows what the hub holds now. */
    public void leaveRevision(CopyKey key) {
        update(key, copy -> copy.withFromRevision(null));
    }

    /** Records the result of a reconcile, and returns the new record. Empty if the copy is not tracked. */
    public Optional<CopyState> recordDelivery(CopyKey key, DeliveryState delivery) {
        return update(key, copy -> copy.with(delivery));
    }

    /** Records what is left to do for a copy on a pull edge, as planned from its agent's report. */
    public void recordPullDelivery(CopyKey key, DesiredState desired, Action action, @Nullable Problem ofWrite) {
        update(key, copy -> {
            DeliveryState next = DeliveryState.ofPullCopy(copy.observed(), desired, action, ofWrite);
            return next.equals(copy.delivery()) ? copy : copy.with(next);
        });
    }

    /** Drops all that is known of the copy's delivery but its problem, so that the copy does not count as in sync. */
    public void resetDelivery(CopyKey key) {
        update(
                key,
                copy -> copy.with(DeliveryState.NONE.withProblem(copy.delivery().problem())));
    }

    public void recordProblem(CopyKey key, @Nullable Problem problem) {
        update(key, copy -> copy.withProblem(problem));
    }

    public void markWaitingForNamespace(CopyKey key) {
        update(key, copy -> copy.with(copy.delivery().parked(Action.Need.NAMESPACE)));
    }

    public void stopWaiting(CopyKey key) {
        update(key, copy -> copy.withProblem(copy.delivery().problem()));
    }

    /** Permits the copy's deletion, unless its verdict has changed since {@code confirmed} was read. */
    public void grantDeletion(CopyKey key, CopyState.Desire.Unwanted confirmed, long now) {
        update(key, copy -> copy.desire().equals(confirmed) ? copy.with(confirmed.permitted(now)) : copy);
    }

    /** Records why the copy may not be deleted, unless its verdict has changed since {@code asked} was read. */
    public void denyDeletion(CopyKey key, CopyState.Desire.Unwanted asked, Problem problem) {
        update(key, copy -> copy.desire().equals(asked) ? copy.withProblem(problem) : copy);
    }

    /** A change that returns the same instance is no change, and raises no version. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized Optional<CopyState> update(CopyKey key, UnaryOperator<CopyState> change) {
        return get(key).map(copy -> {
            CopyState next = change.apply(copy);
            return next == copy ? copy : put(key, next);
        });
    }

    @GuardedBy("this")
    private CopyState put(CopyKey key, CopyState copy) {
        leftovers.update(key, records.put(key, copy, ++changes), copy);
        bySource.recordChange(copy.source(), ++changes);
        return copy;
    }

    public void forget(CopyKey key) {
        forgetIf(key, copy -> true);
    }

    /** Forgets the hub's names of the Namespaces on an edge whose EdgeCluster has been deleted. */
    public void forgetNamespaceNames(String edge) {
        hubNames.keySet().removeIf(namespace -> namespace.edge().equals(edge));
    }

    /** Drops the record unless the edge holds the copy. */
    public void forgetIfAbsent(CopyKey key) {
        forgetIf(key, copy -> copy.observed() == null);
    }

    /** Drops the record if the copy is unwanted and gone from its edge. Returns whether the record was dropped. */
    public boolean forgetIfWithdrawn(CopyKey key) {
        return forgetIf(key, CopyState::isWithdrawn);
    }

    /** As {@link #forgetIfWithdrawn(CopyKey)}, but keeps the record while the watch has yet to show a write. */
    public boolean forgetIfWithdrawn(CopyKey key, Ticker ticker) {
        return forgetIf(key, copy -> copy.isWithdrawn() && !copy.isAwaitingWatch(ticker));
    }

    private synchronized boolean forgetIf(CopyKey key, Predicate<CopyState> test) {
        Optional<CopyState> found = get(key).filter(test);
        found.ifPresent(copy -> {
            records.remove(key, ++changes);
            bySource.remove(key, copy.source(), ++changes);
            leftovers.update(key, copy, null);
            mailboxPolicies.remove(key);
        });
        return found.isPresent();
    }

    @Override
    public long changedAt(ObjectKey source) {
        return bySource.changedAt(source);
    }

    @Override
    public long changedAt(String edge) {
        return records.changedAt(edge);
    }

    /** Records a copy as an edge's watch shows it. Returns what kind of change that is, if any. */
    public synchronized Optional<ChangeEvent.Type> recordObserved(CopyKey key, ObservedCopy observed) {
        CopyState copy = track(key, observed.source());
        ObservedCopy before = copy.observed();
        AutoscalerKinds.targetOf(key.object(), observed.provenance().metadata())
                .ifPresent(workload -> autoscalers.put(key, new CopyKey(key.edge(), workload)));
        put(key, copy.withObserved(observed, versionOf(observed.resourceVersion())));
        DeliveryState.Write write = copy.delivery().write();
        boolean wasAwaited = write != null && copy.observedVersion() < write.version();
        if (before == null || wasAwaited || !before.spec().equals(observed.spec())) {
            return Optional.of(ChangeEvent.Type.CHANGED);
        }
        return before.statusDigest().equals(observed.statusDigest())
                ? Optional.empty()
                : Optional.of(ChangeEvent.Type.STATUS);
    }

    /** Records that a copy is gone from its edge, or is no longer this hub's. Returns whether that is a change. */
    public synchronized boolean recordGone(CopyKey key) {
        Optional<CopyState> held = get(key).filter(copy -> copy.observed() != null);
        // The deletion has a resource version of its own, later than the last one that was observed.
        held.ifPresent(copy -> put(key, copy.withObserved(null, copy.observedVersion() + 1)));
        return held.isPresent();
    }

    /** A resource version as a number, or 0 from an agent's report or a server whose versions are not numbers. */
    public static long versionOf(String resourceVersion) {
        try {
            return resourceVersion.isEmpty() ? 0 : Long.parseLong(resourceVersion);
        } catch (NumberFormatException opaque) {
            return 0;
        }
    }

    @Override
    public synchronized List<CopyKey> of(ObjectKey source) {
        List<CopyKey> keys = new ArrayList<>();
        bySource.keysOf(source)
                .forEach(object -> records.collect(object, copy -> copy.source().equals(source), keys));
        return Collections.unmodifiableList(keys);
    }

    @Override
    public Stream<CopyKey> on(String edge, BiPredicate<ObjectKey, CopyState> test) {
        return records.on(edge, test);
    }

    @Override
    public Stream<CopyKey> in(CopyKey namespace, BiPredicate<ObjectKey, CopyState> test) {
        return records.in(namespace.edge(), namespace.object().name(), test);
    }

    @Override
    public Stream<CopyKey> all(BiPredicate<ObjectKey, CopyState> test) {
        return records.all(test);
    }

    @Override
    public void forEach(String edge, BiConsumer<CopyKey, CopyState> action) {
        records.forEach(edge, action);
    }

    @Override
    public int count(String edge) {
        return records.count(edge);
    }

    @Override
    public synchronized Stream<CopyKey> unwanted() {
        return leftovers.unwanted();
    }

    @Override
    public synchronized Stream<CopyKey> unwantedIn(String namespace) {
        return leftovers.unwantedIn(namespace);
    }

    @Override
    public synchronized Stream<Map.Entry<CopyKey, Problem>> stuck() {
        return leftovers.stuck();
    }

    @Override
    public synchronized Stream<Map.Entry<CopyKey, Problem>> stuck(String edge) {
        return leftovers.stuckOn(edge);
    }

    @Override
    public synchronized Stream<Map.Entry<CopyKey, Problem>> stuckIn(String namespace) {
        return leftovers.stuckIn(namespace);
    }

    /** Follows the namespaces for which {@link #stuckIn} has changed. */
    public synchronized ChangeLog<String>.Cursor newStuckCursor() {
        return leftovers.newStuckCursor();
    }
}
