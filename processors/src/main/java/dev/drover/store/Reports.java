package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Finding;
import dev.drover.model.Health;
import dev.drover.model.HubObject;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Recipe;
import dev.drover.model.Report;
import dev.drover.model.Seen;
import dev.drover.model.Verdict;
import dev.drover.status.EdgeStatus;
import dev.drover.status.Findings;
import dev.drover.status.Readiness;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/** Reads reports, and the summaries of edges, from what the store holds now. */
public final class Reports {
    private final Store store;

    public Reports(Store store) {
        this.store = store;
    }

    /** One for each target whose status is asked for. Where those are in doubt, one more stands for the unknown. */
    public List<Report> of(HubObject source, Askers askers) {
        List<Report> reports = new ArrayList<>();
        counted(askers).forEach(target -> reports.add(of(target, source)));
        if (!askers.isCertain()) {
            reports.add(new Report(
                    new CopyKey("its undecided edges", source.key()),
                    false,
                    askers.obstacle(store.demand()).orElse(null),
                    Seen.Condition.NONE));
        }
        return reports;
    }

    /** It looks no further than the first target that is not. */
    public boolean areAllReady(HubObject source, Askers askers) {
        return counted(askers).stream().allMatch(target -> of(target, source).isReady());
    }

    /** The targets, without the unreachable ones if every policy that asks tolerates so many. */
    private Collection<CopyKey> counted(Askers askers) {
        Demand demand = store.demand();
        Set<CopyKey> targets = askers.shown();
        int allowance = askers.selection().matching().stream()
                .filter(policy -> !demand.choice(policy).edges().isEmpty())
                .mapToInt(policy ->
                        policy.tolerance().among(demand.choice(policy).edges().size()))
                .min()
                .orElse(0);
        if (allowance == 0) {
            return targets;
        }
        Set<String> excused = store.edges()
                .excused(targets.stream().map(CopyKey::edge).distinct().toList(), allowance);
        return targets.stream()
                .filter(target -> !excused.contains(target.edge()))
                .toList();
    }

    public Report of(CopyKey key, HubObject source) {
        Copy copy = store.copies().get(key).orElseGet(() -> Copy.of(source.key()));
        return of(key, copy, recipe -> isFollowed(recipe, key, source));
    }

    /** As the copy's last exchange left it, which is much quicker to read than whether it is still due for one. */
    Report asLastJudged(CopyKey key, Copy copy) {
        return of(key, copy, recipe -> true);
    }

    private Report of(CopyKey key, Copy copy, Predicate<Recipe> isFollowed) {
        Seen seen = copy.seen();
        Seen.Condition condition = seen == null ? Seen.Condition.NONE : seen.condition();
        Health health = store.edges().get(key.edge()).health();
        if (health.is(Health.State.DOWN)) {
            return new Report(key, false, new Problem(Reason.UNREACHABLE, health.message()), condition);
        }
        Copy.Rendering rendering = copy.rendering();
        boolean isCurrent = copy.isWanted()
                && rendering != null
                && copy.isMet(rendering.put())
                && isFollowed.test(rendering.variant().recipe());
        if (isCurrent && seen == null) {
            // A Job that has run and gone, a hook that has expired, or a Namespace that is used as it is.
            condition = store.runs()
                    .spent(key)
                    .filter(run -> rendering != null
                            && run.uid().equals(rendering.put().origin().uid()))
                    .map(run -> Readiness.of(run.asJob()))
                    .orElseGet(() -> new Seen.Condition(Document.EMPTY, 0, true, null));
        } else if (store.hub().declaresConditions(copy.source().kind())) {
            condition = Readiness.expectingConditions(condition);
        }
        return new Report(
                key,
                isCurrent,
                copy.progress().problem(),
                condition,
                rendering == null || !isCurrent
                        ? OptionalInt.empty()
                        : rendering.variant().recipe().share());
    }

    /** An edit of a policy or an edge counts at once, though its copies may have yet to be rendered again. */
    private boolean isFollowed(Recipe recipe, CopyKey key, HubObject source) {
        return recipe.revision().equals(source.revision())
                && store.demand().verdict(key, source.key(), false) instanceof Verdict.Wanted wanted
                && wanted.recipe().equals(recipe);
    }

    /** An edge's own problems: the copies that cannot be withdrawn, and the kinds that cannot be listed. */
    List<Finding> leftovers(String edge) {
        List<Finding> findings = new ArrayList<>();
        store.copies().stuck(edge).forEach((copy, problem) -> findings.add(new Finding(copy, problem)));
        store.edges()
                .get(edge)
                .listingProblems()
                .forEach((kind, problem) -> findings.add(new Finding(edge, kind.name(), problem)));
        return findings;
    }

    public EdgeStatus of(Edge edge) {
        EdgeState state = store.edges().get(edge.name());
        Findings findings = new Findings();
        leftovers(edge.name()).forEach(findings::add);
        state.unsearched()
                .problem()
                .ifPresent(problem -> findings.add(new Finding(edge.name(), "API groups", problem)));
        EdgeStatus.Holds holds = new EdgeStatus.Holds(
                store.brake().get().explain(edge.name()), store.counter().isBehind(edge.name()), state.hasLeft());
        return new EdgeStatus(
                edge,
                state.health(),
                store.edges().listingFailure(edge.name()),
                new EdgeStatus.Versions(state.version(), state.agent().version()),
                store.copies().count(edge.name()),
                store.isCounted(edge),
                state.unsearched(),
                holds,
                findings.toList());
    }
}
