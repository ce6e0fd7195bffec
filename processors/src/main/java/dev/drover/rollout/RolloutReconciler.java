package dev.drover.rollout;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.report.ReportBuilder;
import dev.drover.rollout.RolloutAdmissions.Admission;
import dev.drover.rollout.rules.WavePlanner;
import dev.drover.spi.Dialect;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutStrategy.Progress;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles each policy that has a rollout or comes after others, by deciding which of its edges may update. The
 * rollout route reconciles one policy at a time under the lock. The gate and status read the result on any thread.
 */
public final class RolloutReconciler {
    /** The copies to requeue, whether the policy's status has news, and when to reconcile it again, if at all. */
    public record Result(List<CopyKey> woken, boolean isStatusDue, Optional<Duration> requeueAfter) {}

    /** One policy's state, written under the lock. Other threads read only the admissions and {@code progress}. */
    static final class RolloutState {
        final RolloutAdmissions waves = new RolloutAdmissions();
        final RolloutAdmissions after = new RolloutAdmissions();
        final RolloutTracker tracker;
        final String uid;

        volatile @Nullable Progress progress;
        Optional<String> cycle = Optional.empty();
        boolean isIdle;

        /** No reconcile starts before this reading of the ticker, so that a large policy uses only part of a core. */
        long notBefore;

        RolloutState(String uid, RolloutTracker tracker, long now) {
            this.uid = uid;
            this.tracker = tracker;
            this.notBefore = now;
        }
    }

    private static final Duration ACTIVE_INTERVAL = Duration.ofMillis(500);
    private static final Duration IDLE_INTERVAL = Duration.ofSeconds(5);
    /** After a reconcile, a policy pauses for this many times as long as the reconcile took. */
    private static final int PAUSE_FACTOR = 3;

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final Ticker ticker;
    private final Map<ObjectKey, RolloutState> states = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, EdgeRolloutProgress> edgeProgress = new HashMap<>();

    public RolloutReconciler(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            ReportBuilder reports,
            PreviousPolicies previousPolicies,
            Ticker ticker) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reports = reports;
        this.previousPolicies = previousPolicies;
        this.ticker = ticker;
    }

    /** Empty if the policy has just gone. */
    Optional<RolloutState> stateOf(ObjectKey policy) {
        return hub.get(policy)
                .map(object -> states.compute(
                        policy,
                        (same, state) -> state != null && state.uid.equals(object.uid()) ? state : newState(object)));
    }

    private RolloutState newState(HubObject policy) {
        Dialect dialect = hub.dialects().of(policy.key().kind()).orElseThrow();
        ReplicaCoverage coverage = new ReplicaCoverage(placements, copies);
        RolloutTracker tracker = new RolloutTracker(hub, edgeStates, ticker, coverage, dialect.savedProgress(policy));
        return new RolloutState(policy.uid(), tracker, ticker.nanos());
    }

    /** The policies whose admissions may change with the copies of this object. */
    public List<ObjectKey> affectedPolicies(ObjectKey object) {
        if (hub.policiesWithRollout().isEmpty()) {
            return List.of();
        }
        Set<ObjectKey> selecting = placements.policyMatches().of(object).policyKeys();
        // Any of the policies may have wanted a copy that is to go.
        boolean isLeaving = copies.of(object).stream().anyMatch(key -> copies.matches(key, copy -> !copy.isWanted()));
        return hub.policiesWithRollout().stream()
                .filter(policy -> isLeaving
                        || selecting.contains(policy.key())
                        || policy.after().stream().anyMatch(selecting::contains))
                .map(Policy::key)
                .toList();
    }

    /** Empty until every edge has reported since the start. */
    public Optional<Progress> progress(ObjectKey policy) {
        return Optional.ofNullable(states.get(policy)).map(state -> state.progress);
    }

    public synchronized Result reconcile(ObjectKey key) {
        Policy policy = hub.policiesWithRollout().stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElse(null);
        RolloutState state = policy == null ? null : stateOf(key).orElse(null);
        if (policy == null || state == null) {
            states.remove(key);
            edgeProgress.remove(key);
            return new Result(List.of(), false, Optional.empty());
        }
        long began = ticker.nanos();
        if (began - state.notBefore < 0) {
            return new Result(List.of(), false, Optional.of(Duration.ofNanos(state.notBefore - began)));
        }
        Progress progress = state.progress;
        Optional<String> cycle = state.cycle;
        state.cycle = PolicyDependencyGraph.cycle(policy, hub.policies());
        state.isIdle = false;
        Optional<EdgeRolloutProgress> own = edgeProgressOf(policy);
        // Admissions that stay the same are put into force again, for a copy that was held on an outdated one.
        List<CopyKey> wokenByAfter = state.after.replace(
                own.map(each -> planAfter(policy, state, each.snapshot())).orElseGet(state.after::current));
        List<CopyKey> wokenByWaves = state.waves.replace(
                own.flatMap(each -> planWaves(policy, state, each)).orElseGet(state.waves::current));
        state.notBefore = ticker.nanos() + ticker.since(began).toNanos() * PAUSE_FACTOR;
        List<CopyKey> woken = Stream.concat(wokenByWaves.stream(), wokenByAfter.stream())
                .filter(copy -> copies.get(copy).isPresent())
                .sorted(Comparator.comparing(copy -> !copy.object().isContainer()))
                .toList();
        boolean isStatusDue = !Objects.equals(progress, state.progress) || !cycle.equals(state.cycle);
        return new Result(woken, isStatusDue, Optional.of(state.isIdle ? IDLE_INTERVAL : ACTIVE_INTERVAL));
    }

    /** The new admissions of a policy's rollout. Empty if the last ones stay in force. */
    @GuardedBy("this")
    private Optional<Map<String, Admission>> planWaves(Policy policy, RolloutState state, EdgeRolloutProgress own) {
        RolloutStrategy rollout = policy.rollout().orElse(null);
        if (rollout == null) {
            state.progress = null;
            state.isIdle = true;
            return Optional.empty();
        }
        List<WavePlanner.Member> members = state.tracker.observeEdges(rollout, own);
        // The snapshot is read again after the edges. Had the hub changed meanwhile, one edge's passing with the old
        // objects would let another edge have the new ones.
        Optional<RolloutSnapshot> now = RolloutSnapshot.of(policy, placements);
        if (now.filter(own.snapshot()::isSameAs).isEmpty()) {
            return Optional.empty();
        }
        RolloutTracker.Plan plan = state.tracker.plan(rollout, own, members);
        state.progress = plan.progress();
        state.isIdle = plan.isIdle();
        return Optional.of(plan.admissions());
    }

    @GuardedBy("this")
    private Optional<EdgeRolloutProgress> edgeProgressOf(Policy policy) {
        return RolloutSnapshot.of(policy, placements)
                .map(now -> edgeProgress.compute(policy.key(), (same, last) -> {
                    if (last == null || !last.snapshot().isSameAs(now)) {
                        return new EdgeRolloutProgress(reports, previousPolicies, now);
                    }
                    last.dropStale();
                    return last;
                }));
    }

    @GuardedBy("this")
    private Map<String, Admission> planAfter(Policy policy, RolloutState state, RolloutSnapshot snapshot) {
        Map<String, Admission> admissions = new HashMap<>();
        for (ObjectKey key : policy.after()) {
            Optional<Policy> earlier = Optional.ofNullable(hub.policies().get(key));
            Optional<EdgeRolloutProgress> theirs = earlier.flatMap(this::edgeProgressOf);
            String lead = policy.key() + " comes after " + key + ", which ";
            for (String edge : snapshot.edges()) {
                Optional<String> whyNot = earlier.isEmpty()
                        ? Optional.of("does not exist")
                        : whyNotReady(earlier.get(), theirs.orElse(null), edge);
                state.cycle
                        .or(() -> whyNot.map(why -> why.isEmpty() ? why : lead + why))
                        .ifPresent(cause -> admissions.putIfAbsent(edge, Admission.waiting(cause)));
            }
        }
        if (!policy.after().isEmpty()) {
            snapshot.edges().forEach(edge -> admissions.putIfAbsent(edge, new Admission(snapshot, "")));
        }
        return admissions;
    }

    /** Why a policy does not count as ready on an edge; the empty string if it has yet to choose its edges. */
    private Optional<String> whyNotReady(Policy earlier, @Nullable EdgeRolloutProgress theirs, String edge) {
        if (theirs == null) {
            boolean isWaiting = placements.decision(earlier) instanceof PlacementDecision.Waiting;
            return Optional.of(isWaiting ? "" : "cannot be evaluated");
        }
        if (!theirs.snapshot().edges().contains(edge)) {
            return Optional.of("does not go to this edge");
        }
        if (theirs.snapshot().objects().isEmpty()) {
            return Optional.of("selects no object");
        }
        boolean isReady = edgeStates.get(edge).isOpen() && theirs.of(edge).isReady();
        return isReady ? Optional.empty() : Optional.of("is not ready on this edge");
    }
}
