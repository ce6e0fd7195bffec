package dev.drover.rollout;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.team.Teams;
import dev.drover.hub.StatusWriter;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.revision.RevisionDraft;
import dev.drover.spi.Dialect;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutSummary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reconciles each policy that has a rollout or comes after others, by deciding what its edges may take. Each team has a
 * lock, and the admins share one. All that this class keeps of a policy is changed under that policy's lock, so the
 * policies that one comes after are under the same. The gate and status read the result on any thread.
 */
public final class RolloutReconciler {
    /**
     * The copies to requeue, whether the policy's status has news, the write to the hub that is due, and when to
     * reconcile the policy again, if at all.
     */
    public record Result(
            List<CopyKey> woken, boolean isStatusDue, Optional<RolloutWrite> write, Optional<Duration> requeueAfter) {
        static Result postponed(Duration delay) {
            return new Result(List.of(), false, Optional.empty(), Optional.of(delay));
        }
    }

    /** What only the reconciler keeps of one policy. */
    private static final class Planners {
        final RolloutState state;
        Optional<PolicyRollout> rollout = Optional.empty();
        Optional<String> cycle = Optional.empty();

        /** No reconcile starts before this reading of the ticker, so that a large policy uses only part of a core. */
        long notBefore;

        Planners(RolloutState state, long now) {
            this.state = state;
            this.notBefore = now;
        }
    }

    private static final Duration ACTIVE_INTERVAL = Duration.ofMillis(500);
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration IDLE_INTERVAL_PER_POLICY = Duration.ofMillis(50);
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(50);

    /** After a reconcile, a policy pauses for this many times as long as the reconcile took. */
    private static final int PAUSE_FACTOR = 3;

    /** A longer pause would delay the cut of a revision. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final RolloutContext context;
    private final RolloutCleaner cleaner;
    private final Map<ObjectKey, RolloutState> states = new ConcurrentHashMap<>();

    private final Map<ObjectKey, Planners> planners = new ConcurrentHashMap<>();

    private final Map<ObjectKey, EdgeRolloutProgress> edgeProgress = new ConcurrentHashMap<>();

    private final Map<ObjectKey, RolloutWriteTracker> writeTrackers = new ConcurrentHashMap<>();

    /** By the policies' namespace. A lock lives for as long as a thread refers to it. */
    private final LoadingCache<String, Lock> locks =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build(namespace -> new ReentrantLock());

    public RolloutReconciler(RolloutContext context) {
        this.context = context;
        this.cleaner = new RolloutCleaner(context);
    }

    /** Empty if the policy has just gone. */
    Optional<RolloutState> stateOf(ObjectKey policy) {
        return context.hub.get(policy).map(object -> {
            RolloutState known = states.get(policy);
            return known != null && known.uid.equals(object.uid())
                    ? known
                    : states.compute(
                            policy,
                            (same, old) ->
                                    old != null && old.uid.equals(object.uid()) ? old : new RolloutState(object.uid()));
        });
    }

    /** The policies whose admissions may change with the copies of this object. */
    public List<ObjectKey> affectedPolicies(ObjectKey object) {
        List<Policy> policies = context.policiesBearingOn(object);
        if (policies.isEmpty()) {
            return List.of();
        }
        Set<ObjectKey> selecting = context.placements.policyMatches().of(object).policyKeys();
        // Any of the policies may have wanted a copy that is to go.
        boolean isLeaving = context.copies.of(object).stream()
                .anyMatch(key -> context.copies.matches(key, copy -> !copy.isWanted()));
        return policies.stream()
                .filter(policy -> isLeaving
                        || selecting.contains(policy.key())
                        || policy.after().stream().anyMatch(selecting::contains))
                .map(Policy::key)
                .toList();
    }

    /** The policy that a hub object belongs to, if the object is a rollout record, a pack or a RolloutRequest. */
    public Optional<ObjectKey> policyOfStored(ObjectKey object) {
        return context.storedRollouts.policyOf(object);
    }

    /**
     * Empty until the policy's rollout has been reconciled. The hub's objects are read again here, so that no status
     * says Ready for a change that the last reconcile has not seen.
     */
    @SuppressWarnings("ReferenceEquality")
    public Optional<RolloutSummary> summary(Policy policy) {
        Optional<RolloutState> state = policy.rollout().flatMap(any -> stateOf(policy.key()));
        Problem unlisted = context.hub.syncState(Kind.CONFIG_MAP).problem();
        if (state.isPresent() && unlisted != null) {
            String cause = "its revisions are stored in ConfigMaps, and " + unlisted.message();
            return state.get()
                    .published()
                    .map(RolloutState.Published::summary)
                    .or(() -> context.hub
                            .get(policy.key())
                            .map(object -> RolloutSummary.of(dialectOf(object).savedHistory(object))))
                    .map(last -> last.withUnsaved(cause));
        }
        return state.flatMap(RolloutState::published).map(last -> {
            boolean isUpToDate = last.summary().unsaved().isPresent()
                    || (last.policy() == policy
                            && context.drafter
                                    .draft(policy, last.present())
                                    .map(RevisionDraft::revision)
                                    .equals(last.present()));
            return isUpToDate ? last.summary() : last.summary().withUnsaved(RolloutSummaryBuilder.UNCUT);
        });
    }

    /** A team's policy does not wait for its lock, so that a team occupies at most one of the queue's threads. */
    public Result reconcile(ObjectKey key) {
        if (!Teams.isTeamPolicy(key)) {
            return withLock(key, () -> reconcileLocked(key));
        }
        Lock lock = locks.get(key.namespace());
        if (!lock.tryLock()) {
            return Result.postponed(SHORTEST_INTERVAL);
        }
        try {
            return reconcileLocked(key);
        } finally {
            lock.unlock();
        }
    }

    private <T> T withLock(ObjectKey policy, Supplier<T> step) {
        Lock lock = locks.get(policy.namespace());
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }

    private Result reconcileLocked(ObjectKey key) {
        RolloutWriteTracker writes =
                writeTrackers.computeIfAbsent(key, same -> new RolloutWriteTracker(context.hub, context.ticker));
        Planners own = plannersOf(key).orElse(null);
        Policy policy = context.hub.policies().get(key);
        HubObject object = context.hub.get(key).orElse(null);
        if (own == null || policy == null || object == null) {
            return forget(key, writes);
        }
        long began = context.ticker.nanos();
        if (began - own.notBefore < 0) {
            return Result.postponed(Duration.ofNanos(own.notBefore - began));
        }
        Optional<RolloutSummary> summary = own.state.published().map(RolloutState.Published::summary);
        Optional<String> cycle = own.cycle;
        own.cycle = PolicyDependencyGraph.cycle(policy, context.hub.policies());
        Optional<EdgeRolloutProgress> perEdge = edgeProgressOf(policy);
        List<CopyKey> woken = new ArrayList<>(policy.rollout().isEmpty() ? endRollout(key, own) : List.of());
        PolicyRollout.Step step = perEdge.flatMap(
                        each -> rolloutOf(each.snapshot().policy(), object, own)
                                .map(rollout -> rollout.reconcile(object, each, writes)))
                .orElse(PolicyRollout.Step.UNKNOWN);
        woken.addAll(step.woken());
        woken.addAll(replaceOthers(own, perEdge));
        long pause = context.ticker.since(began).toNanos() * PAUSE_FACTOR;
        own.notBefore = context.ticker.nanos() + Math.min(pause, LONGEST_PAUSE.toNanos());

        Optional<HubObject> live = policy.rollout().map(any -> object);
        boolean isIdle = policy.rollout().isEmpty() ? perEdge.isPresent() : step.isIdle();
        Duration delay = own.rollout
                .flatMap(PolicyRollout::timeToCut)
                .map(left -> left.isNegative()
                        ? ACTIVE_INTERVAL
                        : Collections.min(List.of(left.plus(SHORTEST_INTERVAL), ACTIVE_INTERVAL)))
                .orElse(isIdle ? idleInterval(policy) : ACTIVE_INTERVAL);
        return new Result(
                woken.stream()
                        .distinct()
                        .sorted(Comparator.comparing(copy -> !copy.object().isContainer()))
                        .toList(),
                !summary.equals(own.state.published().map(RolloutState.Published::summary)) || !cycle.equals(own.cycle),
                step.write().or(() -> cleaner.next(key, live, writes)),
                Optional.of(delay));
    }

    /**
     * An idle rollout with no window and no {@code after} is moved on by events alone. Teams' policies of that sort are
     * checked less often the more policies there are, so that together they cost at most 20 reconciles a second.
     */
    private Duration idleInterval(Policy policy) {
        boolean needsOnlyEvents = Teams.isTeamPolicy(policy.key())
                && policy.after().isEmpty()
                && policy.rollout().stream()
                        .allMatch(rollout -> rollout.windows().isEmpty());
        Duration shared = IDLE_INTERVAL_PER_POLICY.multipliedBy(
                context.hub.policiesWithRollout().size());
        return needsOnlyEvents && shared.compareTo(IDLE_INTERVAL) > 0 ? shared : IDLE_INTERVAL;
    }

    /**
     * For a preview: decides what a policy's edges may take, as if the hub's present content were a revision. Returns
     * the copies that a running Drover would requeue.
     */
    public List<CopyKey> simulate(ObjectKey key) {
        return withLock(key, () -> simulateLocked(key));
    }

    private List<CopyKey> simulateLocked(ObjectKey key) {
        Policy policy = Objects.requireNonNull(context.hub.policies().get(key));
        HubObject object = context.hub.get(key).orElseThrow();
        Planners own = plannersOf(key).orElseThrow();
        own.cycle = PolicyDependencyGraph.cycle(policy, context.hub.policies());
        Optional<EdgeRolloutProgress> perEdge = edgeProgressOf(policy);
        Optional<List<CopyKey>> woken =
                perEdge.flatMap(each -> rolloutOf(policy, object, own).map(rollout -> rollout.simulate(object, each)));
        replaceOthers(own, perEdge);
        return woken.orElse(List.of());
    }

    /** Records the hub's answer to a write, and returns the failure to log, if it is a new one. */
    public Optional<String> recordResult(ObjectKey key, RolloutWrite write, StatusWriter.Result result) {
        boolean isWritten = result.outcome() == StatusWriter.Outcome.WRITTEN;
        return withLock(key, () -> {
            Optional.ofNullable(planners.get(key))
                    .flatMap(own -> own.rollout)
                    .ifPresent(rollout -> Optional.ofNullable(
                                    context.hub.policies().get(key))
                            .ifPresent(policy -> rollout.recordResult(policy, write, isWritten)));
            return Optional.ofNullable(writeTrackers.get(key)).flatMap(writes -> writes.record(write, result));
        });
    }

    /** Empty if the policy is gone, or has neither a rollout nor an {@code after}. */
    @SuppressWarnings("ReferenceEquality")
    private Optional<Planners> plannersOf(ObjectKey key) {
        Policy policy = context.hub.policies().get(key);
        boolean isNeeded = policy != null
                && (policy.rollout().isPresent() || !policy.after().isEmpty());
        RolloutState state = isNeeded ? stateOf(key).orElse(null) : null;
        if (state == null) {
            return Optional.empty();
        }
        return Optional.of(planners.compute(
                key,
                (same, old) -> old != null && old.state == state ? old : new Planners(state, context.ticker.nanos())));
    }

    private Dialect dialectOf(HubObject policy) {
        return context.hub.dialects().of(policy.key().kind()).orElseThrow();
    }

    private Optional<PolicyRollout> rolloutOf(Policy policy, HubObject object, Planners own) {
        if (own.rollout.isEmpty() && policy.rollout().isPresent()) {
            own.rollout = Optional.of(
                    new PolicyRollout(context, own.state, dialectOf(object).savedProgress(object)));
        }
        return own.rollout;
    }

    /** Admissions that stay the same are put into force again, for a copy that was held on an outdated one. */
    private List<CopyKey> replaceOthers(Planners own, Optional<EdgeRolloutProgress> perEdge) {
        RolloutState state = own.state;
        Stream.of(state.directives, state.hooks, state.after)
                .forEach(admissions ->
                        admissions.forgetGone(copy -> context.copies.get(copy).isEmpty()));
        PolicyOrderPlanner order = new PolicyOrderPlanner(context, this::edgeProgressOf, this::stateOf);
        List<CopyKey> woken = new ArrayList<>(state.directives.replace(state.directives.current()));
        woken.addAll(state.hooks.replace(state.hooks.current()));
        woken.addAll(state.after.replace(
                perEdge.map(each -> order.plan(each.snapshot(), own.cycle)).orElseGet(state.after::current)));
        return woken;
    }

    /** Returns the copies that the rollout was holding. */
    private List<CopyKey> endRollout(ObjectKey key, Planners own) {
        own.rollout = Optional.empty();
        own.state.publish(Optional.empty());
        List<CopyKey> woken = new ArrayList<>(own.state.directives.replace(Map.of()));
        woken.addAll(own.state.hooks.replace(Map.of()));
        context.undos.put(key, Set.of()).forEach(object -> woken.addAll(context.copies.of(object)));
        return woken;
    }

    private Result forget(ObjectKey key, RolloutWriteTracker writes) {
        List<CopyKey> woken = Optional.ofNullable(planners.remove(key))
                .map(own -> endRollout(key, own))
                .orElse(List.of());
        states.remove(key);
        edgeProgress.remove(key);
        boolean hasWork = cleaner.hasWork(key);
        if (!hasWork) {
            writeTrackers.remove(key);
        }
        Optional<RolloutWrite> write = hasWork ? cleaner.next(key, Optional.empty(), writes) : Optional.empty();
        Duration delay = writes.isWatchBehind() ? SHORTEST_INTERVAL : IDLE_INTERVAL;
        return new Result(woken, false, write, hasWork ? Optional.of(delay) : Optional.empty());
    }

    private Optional<EdgeRolloutProgress> edgeProgressOf(Policy policy) {
        return RolloutSnapshot.of(policy, context.placements)
                .map(now -> edgeProgress.compute(policy.key(), (same, last) -> {
                    if (last == null || !last.snapshot().isSameAs(now)) {
                        return new EdgeRolloutProgress(context, now);
                    }
                    last.dropStale();
                    return last;
                }));
    }
}
