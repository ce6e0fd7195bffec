package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.team.Teams;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.VerdictResolver;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.preview.DryRunApplier.Result;
import dev.drover.report.ReportBuilder;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Simulates one reconcile of every copy, without a write to any server, to find what Drover would change. Where the
 * pipeline would requeue a copy after another copy's write, such as a Namespace once its contents have gone, that write
 * is made in the caches. The command's thread runs an instance once.
 */
public final class PlanSimulator {
    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyIndex copies;
    private final EdgeStateIndex edgeStates;
    private final ReportBuilder reportBuilder;
    private final VerdictResolver verdicts;
    private final PreviewSteps steps;
    private final DryRunApplier applier;
    private final Map<CopyKey, Result> results = new HashMap<>();
    private final Map<CopyKey, CopyPlan> plans = new HashMap<>();

    public PlanSimulator(
            HubQueries hub,
            PlacementIndex placements,
            CopyIndex copies,
            EdgeStateIndex edgeStates,
            ReportBuilder reportBuilder,
            VerdictResolver verdicts,
            PreviewSteps steps,
            DryRunApplier applier) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reportBuilder = reportBuilder;
        this.verdicts = verdicts;
        this.steps = steps;
        this.applier = applier;
    }

    public Collection<CopyPlan> run() {
        steps.place();
        dryRun(select((object, copy) -> object.is(Kind.CRD))).forEach(this::serveKind);
        List<Result> settings = dryRun(select((object, copy) -> PodTemplateReferences.isSetting(object)));
        steps.assumeWritten(settings.stream()
                .filter(result -> result.change() != null)
                .map(Result::key)
                .collect(Collectors.toSet()));
        List<Result> others = dryRun(select((object, copy) ->
                !object.isContainer() && !PodTemplateReferences.isSetting(object) && !Teams.isBinding(object)));
        Stream.concat(settings.stream(), others.stream())
                .filter(result -> isNewInNamespace(result) || isTeams(result))
                .forEach(result -> NamespaceFirstRule.requireNamespace(copies, result.key()));
        dryRun(select((object, copy) -> object.is(Kind.NAMESPACE)));
        dryRunTeamAccess();
        Set<CopyKey> atRevision = steps.reviewRollouts();
        results.values().forEach(this::awaitNamespace);
        steps.reviewBrake(List.of()); // A release may be waiting, or the brake may be due to disengage.
        withdrawBindings();
        recordPlans(List.copyOf(results.values()));
        planReturnToRevision(atRevision);

        Map<CopyKey, String> heldContainers = withdrawContents();
        List<Result> containers = dryRun(select((object, copy) -> object.isContainer() && !copy.isWanted()));
        recordPlans(containers);
        heldContainers.forEach(
                (container, cause) -> plans.computeIfPresent(container, (same, each) -> held(each, cause)));
        return plans.values();
    }

    private List<CopyKey> select(BiPredicate<ObjectKey, CopyState> test) {
        return copies.all(test).filter(key -> hub.edge(key.edge()).isPresent()).toList();
    }

    private static boolean isTeams(Result result) {
        return TeamAccess.concerns(result.key().object(), result.desired());
    }

    /** A team's copies bring its RoleBinding, and none is written in a Namespace that the edge keeps closed to it. */
    private void dryRunTeamAccess() {
        Predicate<Result> isClosed =
                result -> Optional.ofNullable(results.get(result.key().namespace()))
                        .filter(namespace -> namespace.action().equals(new Action.UseExistingNamespace(false)))
                        .isPresent();
        results.values().stream()
                .filter(result -> isTeams(result) && !isClosed.test(result))
                .forEach(result -> copies.track(Teams.bindingBeside(result.key())));
        dryRun(select((object, copy) -> Teams.isBinding(object)));
        results.replaceAll(
                (key, result) -> isTeams(result) && isClosed.test(result) ? applier.inClosedNamespace(result) : result);
    }

    /** When a grant ends, the team's copies are held until its RoleBinding has gone, so that is planned first. */
    private void withdrawBindings() {
        List<Result> unwanted = results.values().stream()
                .filter(result -> Teams.isBinding(result.key().object())
                        && result.desired() instanceof DesiredState.Remove
                        && result.change() != null)
                .toList();
        recordPlans(unwanted);
        for (Result binding : unwanted) {
            results.remove(binding.key());
            if (holdCause(binding).isEmpty()) {
                copies.forget(binding.key());
            }
        }
    }

    /** A repair or an undo that is due replaces a copy's plan, which could only show a change that is held. */
    private void planReturnToRevision(Set<CopyKey> keys) {
        List<CopyKey> contents = keys.stream()
                .filter(key ->
                        !key.object().isContainer() && hub.edge(key.edge()).isPresent())
                .toList();
        recordPlans(dryRun(contents, steps::desiredStateAtRevision).stream()
                .filter(result -> result.change() != null)
                .toList());
    }

    private List<Result> dryRun(List<CopyKey> keys) {
        return dryRun(keys, steps::desiredState);
    }

    /** Renders the copies and dry-runs them. The reads run in parallel, a few to each edge. */
    private List<Result> dryRun(List<CopyKey> keys, Function<CopyKey, DesiredState> render) {
        Map<CopyKey, DesiredState> desired = new ConcurrentHashMap<>();
        ParallelTasks.each(keys, steps.renderThreads(), key -> desired.put(key, render.apply(key)));
        Set<CopyKey> released = results.values().stream()
                .filter(result -> result.action() instanceof Action.Release)
                .map(Result::key)
                .collect(Collectors.toSet());
        Collection<List<CopyKey>> batches = keys.stream()
                .collect(Collectors.groupingBy(
                        key -> List.of(key.edge(), Math.floorMod(key.object().hashCode(), ParallelTasks.PER_SERVER))))
                .values();
        Map<CopyKey, Result> done = new ConcurrentHashMap<>();
        Consumer<CopyKey> dryRun =
                key -> done.put(key, applier.dryRun(key, Objects.requireNonNull(desired.get(key)), released));
        ParallelTasks.each(batches, ParallelTasks.PER_FLEET, batch -> batch.forEach(dryRun));
        List<Result> ordered =
                batches.stream().flatMap(List::stream).map(done::get).toList();
        ordered.forEach(result -> results.put(result.key(), result));
        return ordered;
    }

    /** An edge that gets a CRD goes on to serve its kind. */
    private void serveKind(Result result) {
        if (result.change() != null && result.desired() instanceof DesiredState.Put put) {
            String edge = result.key().edge();
            EdgeState state = edgeStates.get(edge);
            ObjectNode crd = put.body().tree();
            edgeStates.recordDiscovery(edge, CrdDiscovery.with(state.discovery(), crd), state.version());
        }
    }

    /** A copy that no gate holds gets its Namespace ahead of that Namespace's own rollout. */
    private void awaitNamespace(Result result) {
        if (isNewInNamespace(result) && holdCause(result).isEmpty()) {
            NamespaceFirstRule.park(copies, result.key());
        }
    }

    private boolean isNewInNamespace(Result result) {
        return result.key().object().isNamespaced()
                && result.change() != null
                && copies.get(result.key()).map(CopyState::observed).isEmpty();
    }

    /** Has the brake count the removals, asks the gates which changes wait, and records a plan for each copy. */
    private void recordPlans(List<Result> done) {
        List<CopyKey> removals = new ArrayList<>();
        for (Result result : done) {
            if (result.change() != null && result.desired() instanceof DesiredState.Remove) {
                steps.confirmRemoval(result.key());
                if (holdCause(result).isEmpty()) {
                    removals.add(result.key());
                }
            }
        }
        if (!removals.isEmpty()) {
            steps.reviewBrake(removals);
        }
        Map<CopyKey, CopyReport> reports = new HashMap<>();
        done.stream()
                .flatMap(result -> copies.get(result.key()).stream())
                .map(CopyState::source)
                .distinct()
                .flatMap(source -> hub.get(source).stream())
                .flatMap(source ->
                        placements.targets(source.key()).stream().map(target -> reportBuilder.of(target, source)))
                .forEach(report -> reports.put(report.copy(), report));
        for (Result result : done) {
            CopyKey key = result.key();
            plans.remove(key);
            copies.get(key).ifPresent(copy -> plans.put(key, plan(result, copy, reports.get(key))));
        }
    }

    private String holdCause(Result result) {
        DesiredState passed = steps.passGates(result.key(), result.desired());
        if (passed instanceof DesiredState.Hold hold) {
            String cause = hold.cause().isEmpty() ? "its edge has yet to be given its turn" : hold.cause();
            return hold.updatesAnnotations() && result.action() instanceof Action.PatchAnnotations ? "" : cause;
        }
        if (passed instanceof DesiredState.Keep keep) {
            return keep.problem() == null ? "it has to wait" : keep.problem().message();
        }
        return "";
    }

    private CopyPlan plan(Result result, CopyState copy, @Nullable CopyReport report) {
        PlannedChange change = result.change();
        List<ObjectKey> policies =
                placements.verdict(result.key(), copy.source(), false) instanceof PlacementVerdict.Wanted wanted
                        ? wanted.renderInputs().policies()
                        : List.of();
        PlannedChange gated = change == null ? null : change.heldBy(holdCause(result));
        Problem problem = change == null ? problem(result, copy, report) : null;
        return new CopyPlan(result.key(), copy.source(), copy.isWanted(), policies, gated, problem);
    }

    private @Nullable Problem problem(Result result, CopyState copy, @Nullable CopyReport report) {
        CopyKey key = result.key();
        EdgeHealth health = edgeStates.get(key.edge()).health();
        Problem own = copy.delivery().problem();
        if (own != null) {
            return own;
        }
        if (health.is(EdgeHealth.State.DOWN)) {
            return new Problem(ProblemReason.UNREACHABLE, health.message());
        }
        if (result.action() instanceof Action.InSync || result.action() instanceof Action.UseExistingNamespace) {
            return report == null ? null : report.notReadyProblem().orElse(null);
        }
        if (result.desired() instanceof DesiredState.Remove) {
            return null;
        }
        String cause =
                result.desired() instanceof DesiredState.Keep && key.object().isContainer()
                        ? "it stays for the copies that need it"
                        : "it changed while it was being read; look again";
        return new Problem(ProblemReason.HELD, cause);
    }

    /** Drops the copies to be withdrawn from the cache. Returns the containers of held copies, with the cause. */
    private Map<CopyKey, String> withdrawContents() {
        Map<CopyKey, String> heldContainers = new HashMap<>();
        for (CopyPlan each : plans.values()) {
            CopyKey key = each.copy();
            if (!key.object().isContainer() && !each.isWanted() && each.problem() == null) {
                PlannedChange change = each.change();
                if (change != null && change.isHeld()) {
                    verdicts.containersOf(key).forEach(container -> heldContainers.put(container, change.hold()));
                }
                copies.forget(key);
            }
        }
        return heldContainers;
    }

    private static CopyPlan held(CopyPlan container, String cause) {
        PlannedChange change = container.change();
        return container.isWanted() || change == null
                ? container
                : new CopyPlan(container.copy(), container.source(), false, List.of(), change.heldBy(cause), null);
    }
}
