package dev.drover.preview;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.delivery.rules.Action;
import dev.drover.hub.HubLedger;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.VerdictResolver;
import dev.drover.report.ReportBuilder;
import dev.drover.safety.BrakeGate;
import dev.drover.safety.DeletionConfirmationGate;
import dev.drover.safety.SafeguardReconciler;
import dev.drover.state.BrakeState;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubCache;
import dev.drover.state.RestoreGuard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes every copy through the pipeline's steps once. Where the pipeline would come back to a copy after another's
 * write, as to a Namespace once its contents have gone, that write is made in the store.
 */
final class PlanSimulator {
    private final HubCache hub;
    private final PlacementIndex placements;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final ReportBuilder reportBuilder;
    private final VerdictResolver verdicts;
    private final PreviewSteps steps;
    private final DryRunApplier applier;
    private final DeletionConfirmationGate confirmationGate;
    private final SafeguardReconciler safeguards;
    private final Map<CopyKey, DryRunApplier.Walk> walks = new HashMap<>();
    private final Map<CopyKey, CopyPlan> prospects = new HashMap<>();

    PlanSimulator(
            HubCache hub,
            PlacementIndex placements,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            RestoreGuard restoreGuard,
            BrakeState brakeState,
            ReportBuilder reportBuilder,
            VerdictResolver verdicts,
            BrakeGate brakeGate,
            DeletionConfirmationGate confirmationGate,
            PreviewSteps steps,
            DryRunApplier applier,
            HubLedger ledger) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reportBuilder = reportBuilder;
        this.verdicts = verdicts;
        this.steps = steps;
        this.applier = applier;
        this.confirmationGate = confirmationGate;
        this.safeguards = new SafeguardReconciler(copies, restoreGuard, brakeState, ledger, brakeGate);
    }

    Collection<CopyPlan> run() {
        steps.place();
        walk(copies((object, copy) -> object.is(Kind.DEFINITION))).forEach(this::serveKind);
        walk(copies((object, copy) -> !object.isContainer())).forEach(this::needNamespace);
        walk(copies((object, copy) -> object.is(Kind.NAMESPACE)));
        steps.review();
        walks.values().forEach(this::awaitNamespace);
        safeguards.review(List.of()).join(); // A release may be waiting, or the brake be due to let go.
        conclude(List.copyOf(walks.values()));

        Map<CopyKey, String> late = withdrawContents();
        List<DryRunApplier.Walk> containers = walk(copies((object, copy) -> object.isContainer() && !copy.isWanted()));
        conclude(containers);
        late.forEach((container, cause) -> prospects.computeIfPresent(container, (same, each) -> held(each, cause)));
        return prospects.values();
    }

    private List<CopyKey> copies(BiPredicate<ObjectKey, CopyState> test) {
        return copies.all(test).filter(key -> hub.edge(key.edge()).isPresent()).toList();
    }

    /** The reads run side by side, a few to an edge. */
    private List<DryRunApplier.Walk> walk(List<CopyKey> keys) {
        Map<CopyKey, DesiredState> orders = new ConcurrentHashMap<>();
        ParallelTasks.each(keys, steps.ordersAtOnce(), key -> orders.put(key, steps.order(key)));
        Set<CopyKey> released = walks.values().stream()
                .filter(walk -> walk.action() instanceof Action.Release)
                .map(DryRunApplier.Walk::key)
                .collect(Collectors.toSet());
        Collection<List<CopyKey>> lanes = keys.stream()
                .collect(Collectors.groupingBy(
                        key -> List.of(key.edge(), Math.floorMod(key.object().hashCode(), ParallelTasks.PER_SERVER))))
                .values();
        List<DryRunApplier.Walk> done = ParallelTasks.map(
                        lanes,
                        ParallelTasks.PER_FLEET,
                        lane -> lane.stream()
                                .map(key -> applier.walk(key, Objects.requireNonNull(orders.get(key)), released))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        done.forEach(walk -> walks.put(walk.key(), walk));
        return done;
    }

    /** An edge that gets a CRD goes on to serve its kind. */
    private void serveKind(DryRunApplier.Walk walk) {
        if (walk.change() != null && walk.order() instanceof DesiredState.Put put) {
            EdgeState state = edgeStates.get(walk.key().edge());
            edgeStates.recordDiscovery(
                    walk.key().edge(),
                    CrdDiscovery.with(state.catalog(), put.body().tree()),
                    state.version());
        }
    }

    private void needNamespace(DryRunApplier.Walk walk) {
        if (isNewInNamespace(walk)) {
            NamespaceFirstRule.requireNamespace(copies, walk.key());
        }
    }

    /** A copy that nothing holds back gets its Namespace out of turn. */
    private void awaitNamespace(DryRunApplier.Walk walk) {
        if (isNewInNamespace(walk) && hold(walk).isEmpty()) {
            NamespaceFirstRule.park(copies, walk.key());
        }
    }

    private boolean isNewInNamespace(DryRunApplier.Walk walk) {
        return walk.key().object().isNamespaced()
                && walk.change() != null
                && copies.get(walk.key()).map(CopyState::seen).isEmpty();
    }

    /** Has the brake count the removals, and the gates say what waits. */
    private void conclude(List<DryRunApplier.Walk> done) {
        List<CopyKey> removals = new ArrayList<>();
        for (DryRunApplier.Walk walk : done) {
            if (walk.change() != null && walk.order() instanceof DesiredState.Remove && isFree(walk)) {
                removals.add(walk.key());
            }
        }
        if (!removals.isEmpty()) {
            safeguards.review(removals).join();
        }
        Map<CopyKey, CopyReport> reports = new HashMap<>();
        ReportBuilder reader = reportBuilder;
        done.stream()
                .flatMap(walk -> copies.get(walk.key()).stream())
                .map(CopyState::source)
                .distinct()
                .flatMap(source -> hub.get(source).stream())
                .flatMap(source -> placements.targets(source.key()).stream().map(target -> reader.of(target, source)))
                .forEach(report -> reports.put(report.copy(), report));
        for (DryRunApplier.Walk walk : done) {
            prospects.remove(walk.key());
            copies.get(walk.key())
                    .ifPresent(copy -> prospects.put(walk.key(), prospect(walk, copy, reports.get(walk.key()))));
        }
    }

    /** The listing that has just been made stands for the grace and the fresh read. */
    private boolean isFree(DryRunApplier.Walk removal) {
        CopyState copy = copies.get(removal.key()).orElseThrow();
        if (copy.wish() instanceof CopyState.Wish.Unwanted wish) {
            confirmationGate.grant(new DeletionConfirmationGate.Due(removal.key(), copy.source(), wish));
        }
        return hold(removal).isEmpty();
    }

    private String hold(DryRunApplier.Walk walk) {
        DesiredState passed = steps.pass(walk.key(), walk.order());
        if (passed instanceof DesiredState.Hold hold) {
            String cause = hold.cause().isEmpty() ? "its edge has yet to be given its turn" : hold.cause();
            return hold.keepsRecord() && walk.action() instanceof Action.Mark ? "" : cause;
        }
        if (passed instanceof DesiredState.Keep keep) {
            return keep.problem() == null ? "it has to wait" : keep.problem().message();
        }
        return "";
    }

    private CopyPlan prospect(DryRunApplier.Walk walk, CopyState copy, @Nullable CopyReport report) {
        PlannedChange change = walk.change();
        List<ObjectKey> policies =
                placements.verdict(walk.key(), copy.source(), false) instanceof PlacementVerdict.Wanted wanted
                        ? wanted.recipe().policies()
                        : List.of();
        return new CopyPlan(
                walk.key(),
                copy.source(),
                copy.isWanted(),
                policies,
                change == null ? null : change.heldBy(hold(walk)),
                change == null ? problem(walk, copy, report) : null);
    }

    private @Nullable Problem problem(DryRunApplier.Walk walk, CopyState copy, @Nullable CopyReport report) {
        EdgeHealth health = edgeStates.get(walk.key().edge()).health();
        Problem own = copy.progress().problem();
        if (own != null) {
            return own;
        }
        if (health.is(EdgeHealth.State.DOWN)) {
            return new Problem(ProblemReason.UNREACHABLE, health.message());
        }
        if (walk.action() instanceof Action.Right || walk.action() instanceof Action.Borrow) {
            return report == null ? null : report.obstacle().orElse(null);
        }
        if (walk.order() instanceof DesiredState.Remove) {
            return null;
        }
        return new Problem(
                ProblemReason.HELD,
                walk.order() instanceof DesiredState.Keep && walk.key().object().isContainer()
                        ? "it stays for the copies that need it"
                        : "it changed while it was being read; look again");
    }

    /** Takes the copies that are to go out of the store. Returns the containers of those that a hold keeps for now. */
    private Map<CopyKey, String> withdrawContents() {
        Map<CopyKey, String> late = new HashMap<>();
        for (CopyPlan each : prospects.values()) {
            CopyKey key = each.copy();
            if (!key.object().isContainer() && !each.isWanted() && each.problem() == null) {
                PlannedChange change = each.change();
                if (change != null && change.isHeld()) {
                    verdicts.containersOf(key).forEach(container -> late.put(container, change.hold()));
                }
                copies.forget(key);
            }
        }
        return late;
    }

    private static CopyPlan held(CopyPlan container, String cause) {
        PlannedChange change = container.change();
        return container.isWanted() || change == null
                ? container
                : new CopyPlan(container.copy(), container.source(), false, List.of(), change.heldBy(cause), null);
    }
}
