package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.collect.CollectProblemIndex;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.placement.PlacementIndex;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RolloutSummary;
import dev.drover.state.HubQueries;
import dev.drover.status.rules.EarlyStatusRules;
import dev.drover.status.rules.PolicyCounts;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Computes a policy's status by counting its copies, lets the policy's dialect format it, and plans the write. */
public record PolicyStatusReconciler(
        PlacementIndex placements,
        PolicyCountsCache countsCache,
        ObservedVersionsTracker versions,
        PodDiagnosisCache pods,
        RolloutReconciler rollouts,
        CollectProblemIndex collectProblems,
        DialectContext dialectContext,
        StatusWritePlanner planner,
        Clock clock) {
    private static final StatusReconciler.Result WAIT = new StatusReconciler.Result(new StatusDecision.Wait());

    StatusReconciler.Result reconcile(HubObject object, Policy policy) {
        HubQueries hub = planner.hub();
        if (!hub.hasSynced() && planner.debouncer().shouldWait(object.key(), true, Stream.empty())) {
            return WAIT;
        }
        PlacementDecision decision = placements.decision(policy);
        List<ObjectKey> objects = placements.policyMatches().objectsOf(policy.key());
        if (planner.rateLimiter().isPaused(object) && !countsCache.areAllReady(policy, decision, objects)) {
            return WAIT;
        }
        boolean wasGuarded = planner.isGuarded(object);
        ObservedVersionsTracker.Inputs inputs = versions.readInputs(policy, decision, objects);
        PolicyCounts counts = countsCache.of(policy, decision, objects);
        Optional<RolloutSummary> rollout = rollouts.summary(policy);
        boolean awaitsRevision = policy.rollout().isPresent()
                && decision instanceof PlacementDecision.Chosen
                && rollout.map(each -> each.unsaved().isPresent()).orElse(true);
        boolean isChanging = decision instanceof PlacementDecision.Waiting
                || counts.isChangeInFlight()
                || !hub.hasSynced()
                || awaitsRevision;
        BooleanSupplier isKnownWrong = () -> EarlyStatusRules.isDue(object, counts);
        if (planner.debouncer().shouldWait(object.key(), isChanging, decision.edges().stream(), isKnownWrong)) {
            return WAIT;
        }

        addRefusedStatuses(counts, decision, objects);
        collectProblems.of(policy, object, decision.edges()).forEach(counts::addProblem);
        List<CopyKey> newlyNotReady = pods.appendDiagnoses(object, counts);
        Dialect dialect = hub.dialects().of(object.key().kind()).orElseThrow();
        PolicySummary summary = counts.summary(
                decision, objects.size(), countsCache.toleratedEdges(policy, decision), rollout.orElse(null));
        ObjectNode status = dialect.status(object, summary, dialectContext, clock.instant());
        boolean hasVersions = versions.addTo(status, object, inputs);

        long copies = (long) objects.size() * decision.edges().size();
        Duration pause = counts.isReady() ? Duration.ZERO : StatusRateLimiter.PER_COPY_OF_A_POLICY.multipliedBy(copies);
        StatusDecision planned = planner.planUnlessGuarded(object, status, wasGuarded, pause);
        // An edit that is taken back before its revision is cut leaves the rollout with no news to report.
        boolean mustPoll =
                (!hasVersions || (awaitsRevision && counts.isReady())) && !(planned instanceof StatusDecision.Write);
        return new StatusReconciler.Result(mustPoll ? new StatusDecision.Wait() : planned, newlyNotReady);
    }

    /** Lists each object whose status the hub refuses. A problem needs an edge, so it takes the policy's first. */
    private void addRefusedStatuses(PolicyCounts counts, PlacementDecision decision, List<ObjectKey> objects) {
        decision.edges().stream().findFirst().ifPresent(edge -> {
            for (ObjectKey key : objects) {
                Optional<Problem> refusal = planner.history().refusal(key);
                refusal.ifPresent(problem -> counts.addProblem(new ProblemEntry(decision.copyOn(edge, key), problem)));
            }
        });
    }

    void forget(ObjectKey policy) {
        pods.forget(policy);
        countsCache.forget(policy);
        versions.forget(policy);
    }
}
