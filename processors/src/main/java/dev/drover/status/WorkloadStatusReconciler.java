package dev.drover.status;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.StatusManagers;
import dev.drover.core.Ticker;
import dev.drover.core.copy.CopyReport;
import dev.drover.hub.StatusWriter;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.StatusControllers;
import dev.drover.report.StatusTargets;
import dev.drover.spi.StatusReturnMode;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.EarlyStatusRules;
import dev.drover.status.rules.StatusAggregator;
import dev.drover.status.rules.StatusSchema;
import dev.drover.status.rules.UndeliveredStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Aggregates the edges' reports into the status of a user's hub object, such as a Deployment, and plans the write. It
 * leaves a status alone while a hub controller or a user's route writes it. The status queue calls this, for one object
 * from one thread at a time.
 */
public final class WorkloadStatusReconciler {
    private final HubQueries hub;
    private final ReportBuilder reports;
    private final StatusWriter writer;
    private final StatusWritePlanner planner;
    private final Clock clock;
    private final Predicate<String> isLoadedRoute;
    private final StatusSchemaCache schemas;
    private final StatusConflictDetector conflicts;
    private final AbandonedStatusDetector abandoned;

    /** The predicate says whether a field manager is that of a {@code status-sink} in this process. */
    public WorkloadStatusReconciler(
            HubQueries hub,
            ReportBuilder reports,
            StatusWriter writer,
            StatusWritePlanner planner,
            Ticker ticker,
            Clock clock,
            Predicate<String> isLoadedRoute) {
        this.hub = hub;
        this.reports = reports;
        this.writer = writer;
        this.planner = planner;
        this.clock = clock;
        this.isLoadedRoute = isLoadedRoute;
        this.schemas = new StatusSchemaCache(hub);
        this.conflicts = new StatusConflictDetector(ticker);
        this.abandoned = new AbandonedStatusDetector(ticker);
    }

    StatusDecision reconcile(HubObject object) {
        ObjectKey key = object.key();
        StatusManagers managers = object.statusManagers();
        if (!StatusTargets.isDroversToWrite(object, hub)) {
            conflicts.forget(key);
            if (StatusTargets.hasWritableStatus(object, hub) && mayBeAbandoned(managers)) {
                return reclaimIfAbandoned(object);
            }
            boolean mayProveCustom =
                    managers.hasDrover() && hub.syncState(Kind.CRD).isPending();
            return mayProveCustom ? new StatusDecision.Wait() : new StatusDecision.None();
        }
        boolean isDrovers = managers.hasDrover() && writer.isInLedger(key.kind());
        if (!hub.hasListedControlKinds()) {
            boolean isSelected = !reports.placements().policyMatches().of(key).equals(MatchingPolicies.NONE);
            return isDrovers || isSelected ? new StatusDecision.Wait() : new StatusDecision.None();
        }
        CacheSyncState controllers = hub.syncState(StatusControllers.CONFIG_MAP.kind());
        if (!managers.unclassified().isEmpty() && controllers.isPending()) {
            return new StatusDecision.Wait();
        }
        return conflicts
                .controllerOf(object)
                .map(manager -> controllers.isComplete() ? yieldTo(manager, key.kind()) : new StatusDecision.None())
                .orElseGet(() -> aggregate(object, isDrovers));
    }

    /** A component of Kubernetes stays, a finalizer goes with its controller, and a loaded route is known to run. */
    private boolean mayBeAbandoned(StatusManagers managers) {
        return !managers.hasController() && managers.routes().stream().noneMatch(isLoadedRoute);
    }

    /** Takes a status back from a route or a listed controller that seems to have been removed. */
    private StatusDecision reclaimIfAbandoned(HubObject object) {
        StatusTargets targets = reports.statusTargets(object);
        if (!targets.isCertain()) {
            return new StatusDecision.None();
        }
        if (targets.mode() == StatusReturnMode.NEVER) {
            abandoned.forget(object.key());
            return new StatusDecision.None();
        }
        List<CopyReport> copies = reports.of(object, targets);
        Optional<Duration> left = abandoned.timeLeft(
                object, copies, hub.hasStatusSubresource(object.key().kind()));
        if (left.isEmpty()) {
            return new StatusDecision.None();
        }
        if (!left.get().isZero()) {
            return new StatusDecision.Recheck(left.get());
        }
        return hub.hasListedControlKinds() ? aggregate(object, true) : new StatusDecision.Wait();
    }

    private StatusDecision yieldTo(String manager, Kind kind) {
        return new StatusDecision.Yield(
                StatusControllers.adding(kind, manager, hub),
                MessageText.oneLine("The hub's controller " + manager + " keeps writing the status of " + kind
                        + ", so Drover leaves the status that it writes alone; see " + StatusControllers.CONFIG_MAP));
    }

    /** If {@code isDrovers}, Drover owns the stored status, and so must clear it when the edges report none. */
    private StatusDecision aggregate(HubObject object, boolean isDrovers) {
        Kind kind = object.key().kind();
        StatusTargets targets = reports.statusTargets(object);
        if (planner.rateLimiter().isPaused(object) && !reports.areAllReady(object, targets)) {
            return new StatusDecision.Wait();
        }
        List<CopyReport> copies = reports.of(object, targets);
        boolean isChanging = copies.stream().anyMatch(CopyReport::isInProgress);
        Stream<String> awaited =
                copies.stream().filter(CopyReport::isInProgress).map(CopyReport::edge);
        if (planner.debouncer()
                .shouldWait(object.key(), isChanging, awaited, () -> EarlyStatusRules.isDue(object, copies))) {
            return new StatusDecision.Wait();
        }

        boolean hasSubresource = hub.hasStatusSubresource(kind);
        StatusSchema schema = schemas.of(kind);
        boolean isRequested = targets.mode() != StatusReturnMode.NEVER && !reports.isToBeEmptied(object, targets);
        UndeliveredStatus undelivered = new UndeliveredStatus(object, hasSubresource, schema);
        boolean isUndelivered = isRequested
                && (copies.isEmpty() || !copies.stream().allMatch(CopyReport::isCurrent))
                && undelivered.isNeeded();
        boolean isEdited =
                isRequested && hasSubresource && object.statusManagers().hasManualEdit();
        boolean isReported =
                copies.stream().anyMatch(copy -> !copy.statusDigest().status().isEmpty());
        if (!isDrovers && !isUndelivered && !isEdited && !isReported) {
            return new StatusDecision.None();
        }

        List<CanonicalJson> candidates = StatusAggregator.candidates(
                object, copies, targets.isVerbatim(), hasSubresource, schema, clock.instant());
        if (isUndelivered) {
            candidates = undelivered.prependTo(candidates, copies, clock.instant());
        } else if (reports.isToBeEmptied(object, targets)) {
            candidates = StatusAggregator.emptied(kind, hub.isCustom(kind), candidates);
        }
        Duration pause = copies.stream().allMatch(CopyReport::isReady)
                ? Duration.ZERO
                : StatusRateLimiter.PER_EDGE_OF_A_WORKLOAD.multipliedBy(copies.size());
        return planner.plan(object, candidates, pause);
    }

    void recordWrite(HubObject object, String newVersion) {
        conflicts.recordWrite(object, newVersion);
        abandoned.recordWrite(object.key());
    }

    void forget(ObjectKey key) {
        conflicts.forget(key);
        abandoned.forget(key);
    }
}
