package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.delivery.rules.Action;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every copy that is wanted or held, by edge and by hub object. */
public final class CopyIndex implements CopyQueries {
    /** The copies of one hub object. */
    private static final class Family {
        final Set<CopyKey> keys = new HashSet<>();
        volatile long changedAt;
    }

    private final Map<String, Map<ObjectKey, CopyState>> byEdge = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Family> bySource = new ConcurrentHashMap<>();
    private final Set<CopyKey> unwanted = new HashSet<>();
    private final Map<String, Map<CopyKey, Problem>> stuck = new HashMap<>();
    private final Map<String, Long> edgeVersions = new ConcurrentHashMap<>();
    /**
     * The hub's name of each Namespace that has gone by another on an edge. It outlasts the records, since a copy's
     * last exchange may drop its record just as it is wanted again.
     */
    private final Map<CopyKey, String> hubNames = new ConcurrentHashMap<>();

    /** For copies on pull edges, the policies that the mailbox named at the start. The copy may not name them. */
    private final Map<CopyKey, List<ObjectKey>> postedPolicies = new ConcurrentHashMap<>();

    private final EdgeAutoscalerIndex autoscalers = new EdgeAutoscalerIndex();

    /** The version of every edge that has no copies. */
    private volatile long emptyEdgeVersion;

    private long changes;

    @Override
    public Optional<CopyState> get(CopyKey key) {
        return Optional.ofNullable(byEdge.getOrDefault(key.edge(), Map.of()).get(key.object()));
    }

    @Override
    public ObjectKey sourceOf(CopyKey key) {
        return get(key).map(CopyState::source).orElseGet(() -> {
            String name = hubNames.get(homeOf(key));
            return name == null ? key.object() : key.object().movedTo(name);
        });
    }

    private static CopyKey homeOf(CopyKey key) {
        return new CopyKey(key.edge(), ObjectKey.ofNamespace(key.object().home()));
    }

    /** Starts a record of the copy if there is none. */
    public CopyState track(CopyKey key) {
        return get(key).orElseGet(() -> start(key, sourceOf(key)));
    }

    /** Likewise, for a caller that has been told its hub object. */
    public CopyState track(CopyKey key, ObjectKey source) {
        return get(key).orElseGet(() -> start(key, source));
    }

    /** Likewise, for a copy that a mailbox orders on behalf of these policies. */
    public void trackPosted(CopyKey key, ObjectKey source, List<ObjectKey> policies) {
        track(key, source);
        postedPolicies.put(key, policies);
    }

    /** Likewise, for a target of a hub object. That outranks what the copy's own marks have said. */
    public void assign(CopyKey key, ObjectKey source) {
        if (!source.home().equals(key.object().home())) {
            hubNames.put(homeOf(key), source.home());
        }
        if (!track(key, source).source().equals(source)) {
            reassign(key, source);
        }
    }

    @Override
    public boolean wasPostedFor(CopyKey key, ObjectKey policy) {
        return postedPolicies.getOrDefault(key, List.of()).contains(policy);
    }

    @Override
    public Set<CopyKey> autoscalersOf(CopyKey workload) {
        return autoscalers.of(workload);
    }

    /** Forgets which workload an autoscaler's copy scaled, and returns that workload's copy. */
    public Optional<CopyKey> forgetAutoscaler(CopyKey autoscaler) {
        return autoscalers.forget(autoscaler);
    }

    private synchronized CopyState start(CopyKey key, ObjectKey source) {
        return get(key).orElseGet(() -> {
            joinFamily(key, source);
            return put(key, CopyState.of(source));
        });
    }

    private synchronized void reassign(CopyKey key, ObjectKey source) {
        CopyState copy = track(key, source);
        leaveFamily(key, copy.source());
        joinFamily(key, source);
        put(key, copy.from(source));
    }

    private void joinFamily(CopyKey key, ObjectKey source) {
        bySource.computeIfAbsent(source, same -> new Family()).keys.add(key);
    }

    private void leaveFamily(CopyKey key, ObjectKey source) {
        bySource.computeIfPresent(source, (same, family) -> {
            family.changedAt = ++changes;
            return family.keys.remove(key) && family.keys.isEmpty() ? null : family;
        });
    }

    /** Records whether the copy is wanted. {@code shouldOrphan} asks for an unwanted copy to be released. */
    public void recordVerdict(CopyKey key, PlacementVerdict verdict, boolean shouldOrphan, long now) {
        update(key, copy -> copy.judged(verdict, shouldOrphan, now));
    }

    /** Records, on an agent, what the mailbox says of the copy. A copy that it omits is unknown while it exists. */
    public void recordMailboxVerdict(CopyKey key, boolean isWanted, boolean isRemoved, long now) {
        update(key, copy -> copy.withMailboxVerdict(isWanted, isRemoved, now));
    }

    public void recordRender(CopyKey key, CopyState.Rendering rendering) {
        update(key, copy -> copy.with(rendering));
    }

    /** Records the result of a reconcile, and returns the new record. Empty if the copy is not tracked. */
    public Optional<CopyState> recordDelivery(CopyKey key, DeliveryState delivery) {
        return update(key, copy -> copy.with(delivery));
    }

    /** Records what is left to do for a copy on a pull edge, as planned from its agent's report. */
    public void recordPullDelivery(CopyKey key, DesiredState desired, Action action, @Nullable Problem ofWrite) {
        update(key, copy -> {
            DeliveryState next = DeliveryState.ofPullCopy(copy.seen(), desired, action, ofWrite);
            return next.equals(copy.progress()) ? copy : copy.with(next);
        });
    }

    /** Drops all that is known of the copy's delivery but its problem, so that the copy does not count as in sync. */
    public void resetDelivery(CopyKey key) {
        update(
                key,
                copy -> copy.with(DeliveryState.NONE.withProblem(copy.progress().problem())));
    }

    public void recordProblem(CopyKey key, @Nullable Problem problem) {
        update(key, copy -> copy.with(copy.progress().withProblem(problem)));
    }

    public void markWaitingForNamespace(CopyKey key) {
        update(key, copy -> copy.with(copy.progress().parked(Action.Need.NAMESPACE)));
    }

    /** Permits the copy's deletion, unless its verdict has changed since {@code confirmed} was read. */
    public void grantDeletion(CopyKey key, CopyState.Wish.Unwanted confirmed, long now) {
        update(key, copy -> copy.wish().equals(confirmed) ? copy.with(confirmed.permitted(now)) : copy);
    }

    /** Records why the copy may not be deleted, unless its verdict has changed since {@code asked} was read. */
    public void denyDeletion(CopyKey key, CopyState.Wish.Unwanted asked, Problem problem) {
        update(
                key,
                copy -> copy.wish().equals(asked) ? copy.with(copy.progress().withProblem(problem)) : copy);
    }

    /** A change that returns the same instance is no change, and raises no version. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized Optional<CopyState> update(CopyKey key, UnaryOperator<CopyState> change) {
        return get(key).map(copy -> {
            CopyState next = change.apply(copy);
            return next == copy ? copy : put(key, next);
        });
    }

    private CopyState put(CopyKey key, CopyState copy) {
        CopyState before = byEdge.computeIfAbsent(key.edge(), same -> new ConcurrentHashMap<>())
                .put(key.object(), copy);
        if (before != null && !(before.isWanted() && copy.isWanted())) {
            index(
                    key,
                    copy.isWanted() ? null : copy.progress().problem(),
                    copy.wish() instanceof CopyState.Wish.Unwanted);
        }
        Objects.requireNonNull(bySource.get(copy.source())).changedAt = ++changes;
        edgeVersions.put(key.edge(), ++changes);
        return copy;
    }

    private void index(CopyKey key, @Nullable Problem obstacle, boolean isUnwanted) {
        if (obstacle == null) {
            stuck.computeIfPresent(key.edge(), (same, all) -> all.remove(key) != null && all.isEmpty() ? null : all);
        } else {
            stuck.computeIfAbsent(key.edge(), same -> new HashMap<>()).put(key, obstacle);
        }
        if (isUnwanted) {
            unwanted.add(key);
        } else {
            unwanted.remove(key);
        }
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
        forgetIf(key, copy -> copy.seen() == null);
    }

    /** Drops the record if the copy is unwanted and gone from its edge. Returns whether the record was dropped. */
    public boolean forgetIfWithdrawn(CopyKey key) {
        return forgetIf(key, CopyState::isWithdrawn);
    }

    /** As {@link #forgetIfWithdrawn(CopyKey)}, but keeps the record while the watch has yet to show a write. */
    public boolean forgetIfWithdrawn(CopyKey key, Ticker ticker) {
        return forgetIf(key, copy -> copy.isWithdrawn() && !copy.isAwaited(ticker));
    }

    private synchronized boolean forgetIf(CopyKey key, Predicate<CopyState> test) {
        Optional<CopyState> found = get(key).filter(test);
        found.ifPresent(copy -> {
            byEdge.computeIfPresent(
                    key.edge(), (same, all) -> all.remove(key.object()) != null && all.isEmpty() ? null : all);
            leaveFamily(key, copy.source());
            index(key, null, false);
            postedPolicies.remove(key);
            if (byEdge.containsKey(key.edge())) {
                edgeVersions.put(key.edge(), ++changes);
            } else {
                emptyEdgeVersion = ++changes;
                edgeVersions.remove(key.edge());
            }
        });
        return found.isPresent();
    }

    @Override
    public long changedAt(ObjectKey source) {
        Family family = bySource.get(source);
        return family == null ? 0 : family.changedAt;
    }

    @Override
    public long changedAt(String edge) {
        return edgeVersions.getOrDefault(edge, emptyEdgeVersion);
    }

    /** Records what a watch shows, and says what changed. */
    public synchronized Optional<ChangeEvent.Type> saw(CopyKey key, ObservedCopy observed) {
        CopyState copy = track(key, observed.source());
        ObservedCopy before = copy.seen();
        autoscalers.saw(key, observed);
        put(key, copy.seeing(observed, versionOf(observed.resourceVersion())));
        DeliveryState.Write write = copy.progress().write();
        boolean wasAwaited = write != null && copy.seenVersion() < write.version();
        if (before == null || wasAwaited || !before.shape().equals(observed.shape())) {
            return Optional.of(ChangeEvent.Type.CHANGED);
        }
        return before.condition().equals(observed.condition())
                ? Optional.empty()
                : Optional.of(ChangeEvent.Type.STATUS);
    }

    /** Records that a copy is no longer there, or no longer this hub's, and says whether that is news. */
    public synchronized boolean lost(CopyKey key) {
        Optional<CopyState> held = get(key).filter(copy -> copy.seen() != null);
        // Its deletion has a version of its own, later than the last that was seen.
        held.ifPresent(copy -> put(key, copy.seeing(null, copy.seenVersion() + 1)));
        return held.isPresent();
    }

    /** A resource version as a number, or 0 from a server whose versions are not numbers. */
    public static long versionOf(String resourceVersion) {
        try {
            return Long.parseLong(resourceVersion);
        } catch (NumberFormatException opaque) {
            return 0;
        }
    }

    @Override
    public synchronized List<CopyKey> of(ObjectKey source) {
        Family family = bySource.get(source);
        return family == null ? List.of() : List.copyOf(family.keys);
    }

    @Override
    public Stream<CopyKey> on(String edge, BiPredicate<ObjectKey, CopyState> test) {
        return byEdge.getOrDefault(edge, Map.of()).entrySet().stream()
                .filter(entry -> test.test(entry.getKey(), entry.getValue()))
                .map(entry -> new CopyKey(edge, entry.getKey()));
    }

    @Override
    public Stream<CopyKey> all(BiPredicate<ObjectKey, CopyState> test) {
        return byEdge.keySet().stream().flatMap(edge -> on(edge, test));
    }

    @Override
    public void forEach(String edge, BiConsumer<CopyKey, CopyState> action) {
        byEdge.getOrDefault(edge, Map.of()).forEach((object, copy) -> action.accept(new CopyKey(edge, object), copy));
    }

    @Override
    public int count(String edge) {
        return byEdge.getOrDefault(edge, Map.of()).size();
    }

    @Override
    public synchronized List<CopyKey> unwanted() {
        return List.copyOf(unwanted);
    }

    @Override
    public synchronized Map<CopyKey, Problem> stuck() {
        Map<CopyKey, Problem> all = new HashMap<>();
        stuck.values().forEach(all::putAll);
        return all;
    }

    @Override
    public synchronized Map<CopyKey, Problem> stuck(String edge) {
        return Map.copyOf(stuck.getOrDefault(edge, Map.of()));
    }
}
