package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HeaderCases;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemEntry;
import dev.drover.core.StatusManagers;
import dev.drover.core.Ticker;
import dev.drover.core.WireName;
import dev.drover.core.copy.CopyReport;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.StatusControllers;
import dev.drover.report.StatusTargets;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.StatusReturnMode;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.status.rules.EarlyStatusRules;
import dev.drover.status.rules.PolicyCounts;
import dev.drover.status.rules.StatusAggregator;
import dev.drover.status.rules.StatusSchema;
import dev.drover.status.rules.UndeliveredStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out which status a hub object should have now, and whether that takes a write. */
public final class StatusReconciler {
    @HeaderCases("DroverStatusDecision")
    public sealed interface Decision {
        @WireName("None")
        record None() implements Decision {}

        /** A change is on its way to the edges. Saying so at once would make the status flicker on every edit. */
        @WireName("Wait")
        record Wait() implements Decision {}

        /** A route or a controller keeps the status, and has this much longer to bring it up to date. */
        @WireName("Recheck")
        record Recheck(Duration delay) implements Decision {}

        /** The rest is how long the next status may be put off, unless that one is ready. */
        @WireName("Write")
        record Write(StatusWrite write, Duration rest) implements Decision {}

        /** A controller of the hub has turned out to keep the status, and is to be listed as such on the hub. */
        @WireName("Yield")
        record Yield(HubWrite.Write listing, String notice) implements Decision {}
    }

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final StatusWriter writer;
    private final StatusWriteHistory memory = new StatusWriteHistory();
    private final DialectContext fleet;
    private final PodDiagnosisCache pods;
    private final RolloutReconciler rollouts;
    private final StatusSchemaCache schemas;
    private final ReportBuilder reports;
    private final Clock clock;
    private final StatusDebouncer debouncer;
    private final StatusRateLimiter rateLimiter;
    private final PolicyCountsCache policyCounts;
    private final StatusConflictDetector conflicts;
    private final AbandonedStatusDetector abandoned;
    private final Predicate<String> isLoadedRoute;
    private final ObservedVersionsTracker versions;

    /**
     * After a start, status waits for each target's first listing, or until that edge counts as unreachable.
     *
     * @param isLoadedRoute whether a field manager is that of a {@code status-sink} in this process
     */
    public StatusReconciler(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            ReportBuilder reports,
            PreviousPolicies previousPolicies,
            PendingWithdrawals withdrawals,
            Ticker ticker,
            StatusWriter writer,
            DialectContext fleet,
            PodDiagnosisCache pods,
            RolloutReconciler rollouts,
            Clock clock,
            Duration unreachableAfter,
            Predicate<String> isLoadedRoute) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.writer = writer;
        this.fleet = fleet;
        this.pods = pods;
        this.rollouts = rollouts;
        this.schemas = new StatusSchemaCache(hub);
        this.reports = reports;
        this.clock = clock;
        this.policyCounts = new PolicyCountsCache(hub, placements, copies, edgeStates, reports, previousPolicies);
        this.conflicts = new StatusConflictDetector(ticker);
        this.abandoned = new AbandonedStatusDetector(ticker);
        this.isLoadedRoute = isLoadedRoute;
        this.versions = new ObservedVersionsTracker(
                hub, placements, copies, edgeStates, jobRuns, previousPolicies, withdrawals, ticker, clock);
        this.rateLimiter = new StatusRateLimiter(ticker);
        this.debouncer = new StatusDebouncer(hub, edgeStates, ticker, unreachableAfter);
    }

    public Decision decide(ObjectKey key) {
        HubObject object = hub.get(key).orElse(null);
        if (object == null) {
            memory.forget(key);
            pods.forget(key);
            debouncer.forget(key);
            rateLimiter.forget(key);
            policyCounts.forget(key);
            conflicts.forget(key);
            abandoned.forget(key);
            versions.forget(key);
            return new Decision.None();
        }
        if (key.is(Kind.EDGE)) {
            return ofEdge(object);
        }
        Policy policy = hub.policies().get(key);
        return policy == null ? ofWorkload(object) : ofPolicy(object, policy);
    }

    /** Takes the hub's answer to a write that was decided on. */
    public void record(Decision.Write decided, StatusWriter.Result result) {
        memory.record(decided.write(), result);
        if (result.verdict() == StatusWriter.Verdict.WRITTEN) {
            rateLimiter.recordStored(decided.write().object(), decided.rest());
            conflicts.recordWrite(decided.write().object(), result.detail());
            abandoned.recordWrite(decided.write().object().key());
        }
    }

    private Decision ofEdge(HubObject object) {
        boolean wasRejudging = isRejudging(object);
        return reports.of(EdgeClusterSpec.of(object))
                .toStatus(object, clock.instant())
                .map(status -> writeUnlessPremature(object, status, wasRejudging, Duration.ZERO))
                .orElseGet(Decision.None::new);
    }

    /** Copies are listed and judged while a status is put together, so this is asked both before and after. */
    private boolean isRejudging(HubObject object) {
        return debouncer.isStartingUp()
                && StartupStatusGuard.listsUnreconciledCopy(object.status().tree(), copies, debouncer::awaitsFirstList);
    }

    private Decision writeUnlessPremature(HubObject object, ObjectNode status, boolean wasRejudging, Duration rest) {
        return (wasRejudging || isRejudging(object))
                        && !StartupStatusGuard.hasOtherChanges(object.status().tree(), status)
                ? new Decision.Wait()
                : write(object, List.of(CanonicalJson.of(status)), rest);
    }

    private Decision ofPolicy(HubObject object, Policy policy) {
        if (!hub.isSettled() && debouncer.lasts(object.key(), true, Stream.empty())) {
            return new Decision.Wait();
        }
        PlacementDecision choice = placements.choice(policy);
        List<ObjectKey> objects = placements.selections().objectsOf(policy.key());
        if (rateLimiter.isPaused(object) && !policyCounts.areAllReady(policy, choice, objects)) {
            return new Decision.Wait();
        }
        boolean wasRejudging = isRejudging(object);
        ObservedVersionsTracker.Inputs inputs = versions.readInputs(policy, choice, objects);
        PolicyCounts tally = policyCounts.of(policy, choice, objects);
        if (debouncer.lasts(
                object.key(),
                choice instanceof PlacementDecision.Waiting || tally.isChangeInFlight() || !hub.isSettled(),
                choice.edges().stream(),
                () -> EarlyStatusRules.isDue(object, tally))) {
            return new Decision.Wait();
        }
        Duration rest = tally.isReady()
                ? Duration.ZERO
                : StatusRateLimiter.PER_COPY_OF_A_POLICY.multipliedBy(
                        (long) objects.size() * choice.edges().size());
        for (ObjectKey key : objects) {
            memory.refusal(key)
                    .ifPresent(problem -> choice.edges().stream()
                            .findFirst()
                            .ifPresent(edge -> tally.addProblem(new ProblemEntry(choice.copyOn(edge, key), problem))));
        }
        pods.appendDiagnoses(object, tally);
        Dialect dialect = hub.dialects().of(object.key().kind()).orElseThrow();
        PolicySummary summary = tally.summary(
                choice,
                objects.size(),
                policyCounts.toleratedEdges(policy, choice),
                rollouts.progress(policy.key()).orElse(null));
        ObjectNode status = dialect.status(object, summary, fleet, clock.instant());
        boolean isComplete = versions.addTo(status, object, inputs);
        Decision decision = writeUnlessPremature(object, status, wasRejudging, rest);
        return isComplete || decision instanceof Decision.Write ? decision : new Decision.Wait();
    }

    private Decision ofWorkload(HubObject object) {
        ObjectKey key = object.key();
        StatusManagers managers = object.statusManagers();
        if (!StatusTargets.canHave(object, hub)) {
            conflicts.forget(key);
            if (StatusTargets.hasWritableStatus(object, hub) && mayBeAbandoned(managers)) {
                return ofKeptStatus(object);
            }
            boolean mayProveCustom =
                    managers.hasDrover() && hub.listing(Kind.DEFINITION).isPending();
            return mayProveCustom ? new Decision.Wait() : new Decision.None();
        }
        boolean isDrovers = managers.hasDrover() && writer.isNoted(key.kind());
        if (!hub.isSteeringComplete()) {
            boolean isSelected = !placements.selections().of(key).equals(MatchingPolicies.NONE);
            return isDrovers || isSelected ? new Decision.Wait() : new Decision.None();
        }
        CacheSyncState controllers = hub.listing(StatusControllers.CONFIG_MAP.kind());
        if (!managers.unclassified().isEmpty() && controllers.isPending()) {
            return new Decision.Wait();
        }
        return conflicts
                .controllerOf(object)
                .map(manager -> controllers.isComplete() ? yieldTo(manager, key.kind()) : new Decision.None())
                .orElseGet(() -> fold(object, isDrovers));
    }

    /** A component of Kubernetes stays, a finalizer goes with its controller, and a loaded route is known to run. */
    private boolean mayBeAbandoned(StatusManagers managers) {
        return !managers.hasController() && managers.routes().stream().noneMatch(isLoadedRoute);
    }

    /** Takes a status back from a route or a listed controller that seems to have been removed. */
    private Decision ofKeptStatus(HubObject object) {
        ObjectKey key = object.key();
        StatusTargets askers = StatusTargets.of(hub, placements, copies, object);
        if (!askers.isCertain()) {
            return new Decision.None();
        }
        if (askers.mode() == StatusReturnMode.NEVER) {
            abandoned.forget(key);
            return new Decision.None();
        }
        Duration left = abandoned
                .timeLeft(object, reports.of(object, askers), hub.hasStatusSubresource(key.kind()))
                .orElse(null);
        if (left == null) {
            return new Decision.None();
        }
        if (!left.isZero()) {
            return new Decision.Recheck(left);
        }
        return hub.isSteeringComplete() ? fold(object, true) : new Decision.Wait();
    }

    private Decision yieldTo(String manager, Kind kind) {
        return new Decision.Yield(
                StatusControllers.adding(kind, manager, hub),
                MessageText.oneLine("The hub's controller " + manager + " keeps writing the status of " + kind
                        + ", so Drover leaves the status that it writes alone; see " + StatusControllers.CONFIG_MAP));
    }

    private Decision fold(HubObject object, boolean isDrovers) {
        ObjectKey key = object.key();
        StatusTargets askers = StatusTargets.of(hub, placements, copies, object);
        if (rateLimiter.isPaused(object) && !reports.areAllReady(object, askers)) {
            return new Decision.Wait();
        }
        List<CopyReport> targets = reports.of(object, askers);
        if (debouncer.lasts(
                key,
                targets.stream().anyMatch(CopyReport::isInMotion),
                targets.stream().filter(CopyReport::isInMotion).map(CopyReport::edge),
                () -> EarlyStatusRules.isDue(object, targets))) {
            return new Decision.Wait();
        }
        boolean hasSubresource = hub.hasStatusSubresource(key.kind());
        StatusSchema schema = schemas.of(key.kind());
        boolean isAskedFor = askers.mode() != StatusReturnMode.NEVER && !askers.isToBeEmptied(hub, placements, object);
        UndeliveredStatus undelivered = new UndeliveredStatus(object, hasSubresource, schema);
        boolean isUndelivered = isAskedFor
                && (targets.isEmpty() || !targets.stream().allMatch(CopyReport::isCurrent))
                && undelivered.isNeeded();
        boolean isEdited =
                isAskedFor && hasSubresource && object.statusManagers().hasManualEdit();
        if (!isDrovers
                && !isUndelivered
                && !isEdited
                && targets.stream()
                        .allMatch(target -> target.condition().status().isEmpty())) {
            return new Decision.None(); // There is nothing to tell, and nothing of Drover's to take back.
        }
        Duration rest = targets.stream().allMatch(CopyReport::isReady)
                ? Duration.ZERO
                : StatusRateLimiter.PER_EDGE_OF_A_WORKLOAD.multipliedBy(targets.size());
        List<CanonicalJson> candidates = StatusAggregator.candidates(
                object, targets, askers.isVerbatim(), hasSubresource, schema, clock.instant());
        if (isUndelivered) {
            return write(object, undelivered.prependTo(candidates, targets, clock.instant()), rest);
        }
        boolean isEmptied = askers.isToBeEmptied(hub, placements, object);
        return write(
                object,
                isEmptied ? StatusAggregator.emptied(key.kind(), hub.isCustom(key.kind()), candidates) : candidates,
                rest);
    }

    private Decision write(HubObject object, List<CanonicalJson> candidates, Duration rest) {
        boolean isCustom = hub.isCustom(object.key().kind());
        Optional<CanonicalJson> news = memory.firstWorthSending(object, candidates)
                .filter(status -> !StatusAggregator.isStored(status, object, isCustom));
        if (news.isPresent()) {
            return new Decision.Write(new StatusWrite(object, news.get(), false), rest);
        }
        rateLimiter.recordStored(object, rest);
        return new Decision.None();
    }
}
