package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.gate.Gate;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.rollout.RolloutAdmissions.Admission;
import dev.drover.rollout.RolloutReconciler.RolloutState;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The gate for {@code rollout} and {@code after}: holds a change until each of the copy's policies admits its edge. */
public record RolloutGate(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        PreviousPolicies previousPolicies,
        RolloutReconciler reconciler)
        implements Gate {
    /**
     * One policy's admission of a copy's edge, either from the waves of its rollout or from its {@code after}. An edge
     * in a first wave of any size is exempt, and needs no admission.
     */
    private record PolicyAdmission(
            ObjectKey policy, RolloutAdmissions all, Admission ofEdge, boolean isFromWaves, boolean isExempt) {
        boolean isWaiting() {
            return !isExempt && !ofEdge.cause().isEmpty();
        }
    }

    @Override
    public Role role() {
        return Role.PACE;
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (hub.policiesWithRollout().isEmpty()) {
            return desired;
        }
        CopyState copy = copies.get(key).orElse(null);
        EdgeClusterSpec edge = hub.edge(key.edge()).orElse(null);
        if (copy == null || edge == null || edge.isDraining() || isAwaitedNamespace(key, copy)) {
            return desired;
        }
        List<Policy> policies = hub.policiesWithRollout().stream()
                .filter(policy -> desired instanceof DesiredState.Put put
                        ? put.origin().policies().contains(policy.key())
                        : previousPolicies.wanted(policy, key, copy))
                .toList();
        List<PolicyAdmission> admissions = new ArrayList<>();
        for (Policy policy : policies) {
            RolloutState state = reconciler.stateOf(policy.key()).orElse(null);
            if (state == null) {
                continue;
            }
            if (awaitsOthers(policy, copy, desired)) {
                admissions.add(
                        new PolicyAdmission(policy.key(), state.after, state.after.of(key.edge()), false, false));
            }
            policy.rollout().ifPresent(rollout -> {
                boolean isExempt = rollout.maxInFlight().isEmpty() && rollout.waveOf(edge) == 1;
                Admission ofEdge = state.waves.of(key.edge());
                admissions.add(new PolicyAdmission(policy.key(), state.waves, ofEdge, true, isExempt));
            });
        }
        if (admissions.stream().allMatch(admission -> admission.isExempt() || admits(admission, key, copy, desired))) {
            return desired;
        }
        if (!copy.isInSyncWith(desired)) {
            admissions.forEach(admission -> admission.all().recordHeld(key, admission.ofEdge()));
        }
        return DesiredState.Hold.byRollout(desired, cause(admissions), waitingRollouts(admissions));
    }

    private static Set<ObjectKey> waitingRollouts(List<PolicyAdmission> admissions) {
        return admissions.stream()
                .filter(admission -> admission.isFromWaves() && admission.isWaiting())
                .map(PolicyAdmission::policy)
                .collect(Collectors.toUnmodifiableSet());
    }

    private boolean admits(PolicyAdmission admission, CopyKey key, CopyState copy, DesiredState desired) {
        RolloutSnapshot snapshot = admission.ofEdge().snapshot();
        return snapshot != null && snapshot.covers(key.edge(), copy, desired, placements);
    }

    /** Why the copy waits. Empty while a policy has yet to be reconciled for this change. */
    private static String cause(List<PolicyAdmission> admissions) {
        PolicyAdmission holder = admissions.stream()
                .filter(PolicyAdmission::isWaiting)
                .findFirst()
                .orElse(null);
        if (holder == null || !holder.isFromWaves()) {
            return holder == null ? "" : holder.ofEdge().cause();
        }
        for (PolicyAdmission other : admissions) {
            if (other.isFromWaves() && other.ofEdge().equals(Admission.NONE)) {
                return "";
            }
            // The other rollout admits this edge, and holds back an edge that the first one admits.
            Predicate<String> isHeldByOther =
                    edge -> !other.all().of(edge).cause().isEmpty();
            if (other.isFromWaves()
                    && other.ofEdge().snapshot() != null
                    && holder.all().admittedEdges().anyMatch(isHeldByOther)) {
                return "the rollouts of " + holder.policy() + " and " + other.policy()
                        + " hold each other up, since they start on different edges; give them the same waves";
            }
        }
        return "the rollout of " + holder.policy() + " " + holder.ofEdge().cause();
    }

    /** A copy that no rollout holds back gets its Namespace, whichever policy selects that. */
    private boolean isAwaitedNamespace(CopyKey key, CopyState copy) {
        String name = key.object().name();
        BiPredicate<ObjectKey, CopyState> awaitsIt = (object, inside) ->
                inside.delivery().isParkedForNamespace() && object.namespace().equals(name);
        return key.object().is(Kind.NAMESPACE) && copy.observed() == null && copies.anyOn(key.edge(), awaitsIt);
    }

    /** Only a first delivery waits, and not that of a copy which the awaited policies want too. */
    private boolean awaitsOthers(Policy policy, CopyState copy, DesiredState desired) {
        boolean isFirst = copy.observed() == null
                && copy.delivery().write() == null
                && copy.delivery().lastInSync() == null;
        return !policy.after().isEmpty()
                && isFirst
                && desired instanceof DesiredState.Put put
                && PolicyDependencyGraph.before(policy, hub.policies()).keySet().stream()
                        .noneMatch(earlier -> !earlier.equals(policy.key())
                                && put.origin().policies().contains(earlier));
    }
}
