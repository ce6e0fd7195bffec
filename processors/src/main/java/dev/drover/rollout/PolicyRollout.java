package dev.drover.rollout;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.revision.RolloutRecordCodec;
import dev.drover.revision.StoredRollout;
import dev.drover.rollout.RolloutWrite.Purpose;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.rollout.rules.RequestRules;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RevisionRules.UndoEffect;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.StartRules;
import dev.drover.rollout.rules.StorageQuota;
import dev.drover.rollout.rules.WindowSchedule;
import dev.drover.spi.Dialect;
import dev.drover.spi.HubWrite;
import dev.drover.spi.Policy;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutWait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles the rollout of one policy: plans its revisions and its edges, puts the stored result into force, and names
 * the next write to the hub. Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class PolicyRollout {
    /** A record that only notes progress is written at most this often while a rollout is under way. */
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(5);

    /** The slots that come free within this time are given out with one write. */
    private static final Duration ADMISSION_INTERVAL = Duration.ofSeconds(1);

    /** The copies to requeue, the write that is due, and whether only an event or a window can change anything. */
    record Step(List<CopyKey> woken, Optional<RolloutWrite> write, boolean isIdle) {
        static final Step UNKNOWN = new Step(List.of(), Optional.empty(), false);
    }

    private final RolloutContext context;
    private final RolloutState state;
    private final RevisionCutTimer cutTimer;
    private final HistoryPlanner histories;
    private final EdgeObserver observer;
    private final PositionPlanner positions;
    private final Cache<RolloutStrategy, WindowSchedule> schedules = IdentityCaches.create();

    /** The record in force: the last that was stored, with what the edges have shown since. Null until it is read. */
    private @Nullable RolloutRecord record;

    private long recordWrittenAt;

    /** The last plan, if it left nothing to do. */
    private Optional<PositionPlanner.Plan> finished = Optional.empty();

    PolicyRollout(RolloutContext context, RolloutState state, Optional<RolloutProgress> saved) {
        this.context = context;
        this.state = state;
        this.cutTimer = new RevisionCutTimer(context.ticker);
        this.histories = new HistoryPlanner(context.hub, cutTimer);
        this.observer = new EdgeObserver(context, saved);
        this.positions = new PositionPlanner(context, observer, saved);
        this.recordWrittenAt = context.ticker.nanos();
    }

    Optional<Duration> timeToCut() {
        return cutTimer.timeLeft();
    }

    Step reconcile(HubObject object, EdgeRolloutProgress perEdge, RolloutWriteTracker writes) {
        RolloutInputs inputs = read(object, perEdge).orElse(null);
        RolloutRecord before = record;
        if (inputs == null || before == null) {
            return Step.UNKNOWN;
        }
        StorageQuota quota = inputs.stored().quota();
        HistoryPlanner.Step step = histories.plan(inputs, before.history(), writes);
        boolean isSameHistory = step.history().equals(before.history());
        StartRules starts = startRules(inputs, step.history());
        // Between an edit and its revision, reading every edge again could only delay the cut.
        Optional<PositionPlanner.Plan> plan = finished.filter(last -> isSameHistory
                        && cutTimer.timeLeft().isPresent()
                        && last.proposed().pruned(quota).equals(before))
                .or(() -> positions.plan(inputs, before.with(step.history()), starts));
        finished = plan.filter(each -> each.waves().waiting().isEmpty()
                && each.proposed().history().undo().isEmpty());
        RolloutRecord proposed = plan.map(PositionPlanner.Plan::proposed)
                .orElse(before.with(step.history()))
                .pruned(quota);
        // What the edges show of a history that is not yet stored comes into force only with that history.
        RolloutRecord inForce = plan.filter(any -> isSameHistory)
                .map(each -> each.observed().pruned(quota))
                .orElse(before);
        inForce = inputs.stored().record().equals(Optional.of(proposed)) ? proposed : inForce;
        record = inForce;
        boolean isStored = proposed.history().revisions().isEmpty()
                || inputs.stored().record().equals(Optional.of(proposed));
        // A failure is over once nothing is left to store, as when the change has been taken back.
        Optional<String> failure = inputs.isOutOfRoomFor(inputs.draft())
                ? Optional.of(StorageQuota.EXHAUSTED)
                : writes.failure(Purpose.STORE).filter(any -> !isStored || cutTimer.isStoring());
        List<CopyKey> woken = enforce(inputs, inForce, plan, starts, failure);
        boolean isUnderWay = plan.flatMap(each -> each.waves().waiting())
                .filter(wait -> !needsEvent(wait))
                .isPresent();
        boolean isDue = !isUnderWay
                || !proposed.history().equals(inForce.history())
                || context.ticker.hasPassed(
                        proposed.equals(inForce) ? PROGRESS_INTERVAL : ADMISSION_INTERVAL, recordWrittenAt);
        Optional<RolloutWrite> write = step.write();
        if (write.isEmpty() && !writes.isWatchBehind()) {
            write = isStored
                    ? prune(inputs, proposed, writes)
                    : storeRecord(inputs, proposed, writes).filter(any -> isDue);
        }
        return new Step(woken, write, isStored && !isUnderWay && !isAnyInFlight(proposed));
    }

    private boolean isAnyInFlight(RolloutRecord next) {
        return next.edges().values().stream()
                        .anyMatch(position -> position.isInFlight() && position.stage() != EdgePosition.Stage.FAILED)
                || state.hooks.current().values().stream()
                        .anyMatch(hook -> !hook.hookVersion().isEmpty());
    }

    /** For a preview: plans as if every write had succeeded at once, and returns the copies to requeue. */
    List<CopyKey> simulate(HubObject object, EdgeRolloutProgress perEdge) {
        RolloutInputs inputs = read(object, perEdge).orElse(null);
        RolloutRecord before = record;
        if (inputs == null || before == null) {
            return List.of();
        }
        RolloutRecord cut = before.with(histories.simulate(inputs, before.history()));
        StartRules starts = startRules(inputs, cut.history());
        Optional<PositionPlanner.Plan> plan = positions.plan(inputs, cut, starts);
        return enforce(inputs, plan.map(PositionPlanner.Plan::proposed).orElse(cut), plan, starts, Optional.empty());
    }

    private static boolean needsEvent(RolloutWait wait) {
        return HookPlanner.isForApprovalOrWindow(wait) || wait.reason() == RolloutWait.Reason.FAILED;
    }

    /** Empty while the hub's lists or the policy's objects are unknown. A lost record is rebuilt from the status. */
    private Optional<RolloutInputs> read(HubObject object, EdgeRolloutProgress perEdge) {
        Policy policy = perEdge.snapshot().policy();
        if (!context.storedRollouts.isListed()) {
            return Optional.empty();
        }
        StoredRollout stored = context.storedRollouts.of(object);
        state.setStore(stored.store());
        Dialect dialect = context.hub.dialects().of(object.key().kind()).orElseThrow();
        RolloutRecord known = Optional.ofNullable(record)
                .or(stored::record)
                .orElseGet(() -> new RolloutRecord(dialect.savedHistory(object), Map.of()));
        record = known;
        Optional<Revision> last =
                known.history().present().flatMap(item -> stored.store().revision(item.digest()));
        return context.drafter
                .draft(policy, last)
                .map(draft -> new RolloutInputs(
                        policy, object, policy.rollout().orElseThrow(), perEdge, stored, draft, context.now()));
    }

    private StartRules startRules(RolloutInputs inputs, RevisionHistory history) {
        WindowSchedule windows = schedules.get(inputs.rollout(), rollout -> new WindowSchedule(rollout.windows()));
        return new StartRules(
                inputs.policy(),
                windows,
                history.presentNumber(),
                inputs.stored().requests(),
                inputs.now());
    }

    /** Tells the gate and the status what follows from a record, and returns the copies to requeue. */
    private List<CopyKey> enforce(
            RolloutInputs inputs,
            RolloutRecord inForce,
            Optional<PositionPlanner.Plan> plan,
            StartRules starts,
            Optional<String> failure) {
        List<CopyKey> woken = new ArrayList<>();
        UndoEffect undo = histories.effectOfUndo(inputs, inForce.history());
        context.undos
                .put(inputs.policy().key(), undo.withdrawn())
                .forEach(object -> woken.addAll(context.copies.of(object)));

        Optional<PositionPlanner.Plan> complete = plan.filter(any -> observer.haveAllReported());
        List<String> departing = plan.stream()
                .flatMap(each -> each.observations().stream())
                .filter(EdgeObserver.Observation::isDeparting)
                .map(EdgeObserver.Observation::name)
                .toList();
        DirectiveBuilder directives = new DirectiveBuilder(context, inputs, inForce);
        Map<String, EdgeDirective> next = directives.build(
                complete.map(each -> each.waves().causes()).orElse(Map.of()), positions.departures(), departing);
        woken.addAll(directives.concerned(state.directives.current(), next));
        woken.addAll(state.directives.replace(next));

        HookPlanner.Plan hooks = new HookPlanner(context, inputs, starts).plan(state.hooks.current());
        woken.addAll(state.hooks.replace(hooks.admissions()));

        // The progress of a plan for a history that is not yet stored would name a revision that the status lacks.
        RolloutSummaryBuilder summaries = new RolloutSummaryBuilder(context, inputs, inForce);
        Optional<RolloutProgress> progress = complete.filter(
                        each -> each.observed().history().presentNumber()
                                == inForce.history().presentNumber())
                .map(each -> summaries.progress(each, hooks.waiting()));
        Optional<Revision> present = inForce.history().present().flatMap(inputs::revision);
        state.publish(Optional.of(new RolloutState.Published(
                inputs.policy(), present, summaries.build(progress, starts, undo.left(), failure))));
        return woken;
    }

    private static Optional<RolloutWrite> storeRecord(
            RolloutInputs inputs, RolloutRecord next, RolloutWriteTracker writes) {
        return Optional.of(next)
                .filter(any -> !writes.isBackingOff(Purpose.STORE))
                .map(each -> new RolloutWrite(
                        Purpose.STORE,
                        RolloutRecordCodec.write(
                                each, inputs.object(), inputs.stored().recordObject()),
                        Optional.of(each)));
    }

    /**
     * Nothing is pruned while a revision is about to be cut, since its blobs are stored before a record names it. If
     * that revision waits for room, all but its own blobs may go.
     */
    private Optional<RolloutWrite> prune(RolloutInputs inputs, RolloutRecord stored, RolloutWriteTracker writes) {
        boolean isOutOfRoom = inputs.isOutOfRoomFor(inputs.draft());
        if (writes.isBackingOff(Purpose.PRUNE) || (cutTimer.isStoring() && !isOutOfRoom)) {
            return Optional.empty();
        }
        RevisionHistory history = stored.history();
        Set<String> kept =
                history.revisions().stream().map(RevisionHistory.Item::digest).collect(Collectors.toSet());
        return inputs.store()
                .nextPrune(kept, isOutOfRoom ? inputs.draft().sources().keySet() : Set.of())
                .or(() -> RequestRules.obsolete(inputs.stored().requests(), history.presentNumber()).stream()
                        .filter(request -> !request.object().isDeleting())
                        .findFirst()
                        .map(request -> new HubWrite.Delete(request.object(), List.of())))
                .map(write -> new RolloutWrite(Purpose.PRUNE, write));
    }

    /**
     * Whether the hub's counter must rise before a record is acted on, so that a backup which lacks the record lacks
     * the counter too. The edit that made a revision has just raised it for the edges that are admitted with the cut.
     * Under windows it always rises, since only a higher counter shows that an edge has begun.
     */
    private static boolean needsCounter(Policy policy, RolloutRecord before, RolloutRecord after) {
        boolean isCut = after.history().presentNumber() != before.history().presentNumber();
        boolean hasWindows =
                policy.rollout().filter(rollout -> !rollout.windows().isEmpty()).isPresent();
        return !after.edges().equals(before.edges()) && (!isCut || hasWindows);
    }

    /** Puts a record that the hub has stored into force. The next reconcile tells the gate. */
    void recordResult(Policy policy, RolloutWrite write, boolean isWritten) {
        if (!isWritten && write.purpose() == Purpose.STORE) {
            cutTimer.abandon();
        }
        write.record().filter(any -> isWritten).ifPresent(stored -> {
            if (record == null || needsCounter(policy, record, stored)) {
                context.hub.countEdit(policy.key());
            }
            record = stored;
            recordWrittenAt = context.ticker.nanos();
        });
    }
}
