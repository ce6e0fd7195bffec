package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.Teams;
import dev.drover.gate.Gate;
import dev.drover.placement.PreviousPolicies;
import dev.drover.placement.rules.PolicyDependencyGraph;
import dev.drover.rollout.EdgeDirective.Mode;
import dev.drover.rollout.rules.RevisionRules;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutWait;
import dev.drover.state.CopyState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** The gate for {@code rollout} and {@code after}: holds a change until each of the copy's policies allows it. */
public record RolloutGate(RolloutContext context, RolloutReconciler reconciler) implements Gate {

    /** One policy's objection to a change. The cause is empty while the policy has yet to be reconciled for it. */
    private record Objection(String cause, boolean isFrozen) {
        static Objection byRollout(Policy policy, String cause, boolean isFrozen) {
            return new Objection(cause.isEmpty() ? "" : RolloutWait.HOLDER + policy.key() + " " + cause, isFrozen);
        }
    }

    @Override
    public Role role() {
        return Role.PACE;
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        List<Policy> policies = context.policiesBearingOn(key.object());
        if (policies.isEmpty()) {
            return desired;
        }
        CopyState copy = context.copies.get(key).orElse(null);
        EdgeClusterSpec edge = context.hub.edge(key.edge()).orElse(null);
        if (copy == null || edge == null || edge.isDraining() || isAwaitedNamespace(key, copy)) {
            return desired;
        }
        if (RolloutContext.isForTeam(desired) && policies.stream().anyMatch(each -> keepsFromTeam(each, key, copy))) {
            return new DesiredState.Hold(desired, RolloutContext.KEPT_BY_ADMIN, false);
        }
        List<Objection> objections = new ArrayList<>(0);
        Map<ObjectKey, RolloutState> rollouts = new LinkedHashMap<>();
        for (Policy policy : policies) {
            boolean isConcerned = desired instanceof DesiredState.Put put
                    ? put.origin().policies().contains(policy.key())
                    : context.hasWanted(policy, key, copy);
            RolloutState state = isConcerned ? reconciler.stateOf(policy.key()).orElse(null) : null;
            if (state != null) {
                askAfter(policy, state, key, copy, desired).ifPresent(objections::add);
                if (policy.rollout().isPresent()) {
                    rollouts.put(policy.key(), state);
                    askRollout(policy, state, key, copy, desired).ifPresent(objections::add);
                }
            }
        }
        return objections.isEmpty() ? desired : hold(key, desired, objections, rollouts);
    }

    /** A team takes a copy over from an admin's policy only once the edge's revision of that policy lacks it. */
    private boolean keepsFromTeam(Policy policy, CopyKey key, CopyState copy) {
        boolean isAdminsRollout =
                !Teams.isTeamPolicy(policy.key()) && policy.rollout().isPresent();
        RolloutState state = isAdminsRollout ? reconciler.stateOf(policy.key()).orElse(null) : null;
        if (state == null) {
            return false;
        }
        EdgeDirective directive = state.directives.of(key.edge());
        RevisionTarget target = directive.target();
        ObservedCopy observed = copy.observed();
        boolean isKept = target != null
                ? target.revision().has(key.object())
                : observed != null
                        && observed.provenance().namesPolicy(policy.key())
                        && PreviousPolicies.hasChosen(context.hub, policy, key.edge());
        if (isKept) {
            state.directives.recordDependent(key, key.edge(), directive);
        }
        return isKept;
    }

    private static DesiredState hold(
            CopyKey key, DesiredState desired, List<Objection> objections, Map<ObjectKey, RolloutState> rollouts) {
        Optional<Objection> frozen =
                objections.stream().filter(Objection::isFrozen).findFirst();
        if (frozen.isPresent()) { // Unlike a hold by a wave, this one keeps an agent from repairing the copy.
            return new DesiredState.Hold(desired, frozen.get().cause(), true);
        }
        Optional<String> cause = objections.stream()
                .map(Objection::cause)
                .filter(text -> !text.isEmpty())
                .findFirst();
        if (rollouts.size() > 1) { // The explanation depends on every rollout of the copy.
            rollouts.values()
                    .forEach(state ->
                            state.directives.recordDependent(key, key.edge(), state.directives.of(key.edge())));
            cause = cause.map(own -> deadlock(key.edge(), rollouts).orElse(own));
        }
        return DesiredState.Hold.byRollout(desired, cause.orElse(""));
    }

    /** Present if one rollout admits this edge, and holds back an edge that a rollout which waits here admits. */
    private static Optional<String> deadlock(String edge, Map<ObjectKey, RolloutState> rollouts) {
        for (Map.Entry<ObjectKey, RolloutState> holder : rollouts.entrySet()) {
            for (Map.Entry<ObjectKey, RolloutState> other : rollouts.entrySet()) {
                RolloutAdmissions<String, EdgeDirective> theirs = other.getValue().directives;
                if (waits(holder.getValue().directives.of(edge))
                        && theirs.of(edge).mode() == Mode.ADMITTED
                        && holder.getValue().directives.current().entrySet().stream()
                                .anyMatch(each ->
                                        each.getValue().mode() == Mode.ADMITTED && waits(theirs.of(each.getKey())))) {
                    return Optional.of("the rollouts of " + holder.getKey() + " and " + other.getKey()
                            + " hold each other up, since they start on different edges; give them the same waves");
                }
            }
        }
        return Optional.empty();
    }

    private static boolean waits(EdgeDirective directive) {
        return directive.mode() == Mode.KEPT && !directive.cause().isEmpty();
    }

    private Optional<Objection> askRollout(
            Policy policy, RolloutState state, CopyKey key, CopyState copy, DesiredState desired) {
        EdgeDirective directive = state.directives.of(key.edge());
        boolean isFrozen = directive.mode() == Mode.FROZEN;
        if (desired instanceof DesiredState.Put put && !isFrozen && changesNoContent(key, copy, put)) {
            return Optional.empty();
        }
        if (desired instanceof DesiredState.Put && !isFrozen && isHook(copy)) {
            return askHook(policy, state, key, copy);
        }
        boolean isAllowed = !isFrozen
                && (desired instanceof DesiredState.Put put
                        ? allowsPut(policy, state, directive, key, copy, put)
                        : allowsRemoval(directive, key, copy));
        if (isAllowed && desired instanceof DesiredState.Put && awaitsOtherRevision(policy, directive, key, copy)) {
            state.directives.recordDependent(key, key.edge(), EdgeDirective.ASK_AGAIN);
            return Optional.of(new Objection("", false));
        }
        if (isAllowed) {
            return Optional.empty();
        }
        state.directives.recordDependent(key, key.edge(), directive);
        return Optional.of(Objection.byRollout(policy, directive.cause(), isFrozen));
    }

    /** Whether the edge holds this very content, so that a write could only correct drift. */
    private static boolean changesNoContent(CopyKey key, CopyState copy, DesiredState.Put put) {
        ObservedCopy observed = copy.observed();
        return observed != null
                && (put.options().isCreateOnly() || observed.spec().hash().equals(put.hash()))
                && (!key.object().is(Kind.JOB)
                        || observed.provenance().sourceUid().equals(put.origin().uid()));
    }

    private boolean isHook(CopyState copy) {
        return copy.fromRevision() == null
                && context.hub
                        .get(copy.source())
                        .filter(object -> HookAnnotations.isHook(object.content()))
                        .isPresent();
    }

    private static Optional<Objection> askHook(Policy policy, RolloutState state, CopyKey key, CopyState copy) {
        HookPlanner.Admission admission = state.hooks.of(key);
        state.hooks.recordDependent(key, key, admission); // A window that closes takes an admission back.
        CopyState.Rendering rendering = copy.rendering();
        return rendering != null && rendering.inputs().revision().equals(admission.hookVersion())
                ? Optional.empty()
                : Optional.of(Objection.byRollout(policy, admission.cause(), false));
    }

    private boolean allowsPut(
            Policy policy,
            RolloutState state,
            EdgeDirective directive,
            CopyKey key,
            CopyState copy,
            DesiredState.Put put) {
        RevisionTarget target = directive.target();
        if (target == null) {
            return false;
        }
        RevisionResolver.Source source =
                context.resolver.resolve(policy, target, state.store(), key, copy.observed() != null);
        CopyState.Rendering rendering = copy.renderingToDeliver();
        // The render's own inputs are compared, since the hub may have changed since the render.
        boolean isRevisions = rendering != null
                && (source instanceof RevisionResolver.Stored stored
                        ? stored.wanted().renderInputs().equals(rendering.inputs())
                        : source == RevisionResolver.Fixed.PRESENT
                                && context.placements.isWantedWith(key, copy.source(), rendering.inputs()));
        // Other content under the same revision, as from an edge's new labels or a new transform, waits for its turn.
        boolean isRepair =
                copy.observed() == null || copy.delivery().repairsOf(put).isPresent();
        return isRevisions && (directive.mode() == Mode.ADMITTED || isRepair);
    }

    /** An edge that has lost all its copies is about to be given the last revision that passed. */
    private boolean awaitsOtherRevision(Policy policy, EdgeDirective directive, CopyKey key, CopyState copy) {
        return directive.yieldsIfEmptied()
                && copy.observed() == null
                && !key.object().isContainer()
                && context.isEmptyOf(policy, key.edge());
    }

    private boolean allowsRemoval(EdgeDirective directive, CopyKey key, CopyState copy) {
        RevisionTarget target = directive.target();
        if (target != null && target.revision().has(key.object())) {
            return false;
        }
        if (directive.mode() == Mode.DEPARTING || context.isDeletedHook(copy)) {
            return true;
        }
        return directive.mode() == Mode.ADMITTED
                && target != null
                && (!target.isUndo()
                        || RevisionRules.isWithdrawnByUndo(key.object().kind(), context.edgeStates.wasCustom(key)));
    }

    /** A copy that no rollout holds back gets its Namespace, whichever policy selects that. */
    private boolean isAwaitedNamespace(CopyKey key, CopyState copy) {
        BiPredicate<ObjectKey, CopyState> awaitsIt =
                (object, inside) -> inside.delivery().isParkedForNamespace();
        return key.object().is(Kind.NAMESPACE)
                && copy.observed() == null
                && context.copies.in(key, awaitsIt).findAny().isPresent();
    }

    private Optional<Objection> askAfter(
            Policy policy, RolloutState state, CopyKey key, CopyState copy, DesiredState desired) {
        if (!awaitsOthers(policy, copy, desired)) {
            return Optional.empty();
        }
        PolicyOrderPlanner.Admission admission = state.after.of(key.edge());
        RolloutSnapshot snapshot = admission.snapshot();
        if (snapshot != null && (copy.fromRevision() != null || snapshot.covers(copy, context.placements))) {
            return Optional.empty();
        }
        state.after.recordDependent(key, key.edge(), admission);
        return Optional.of(new Objection(admission.cause(), false));
    }

    /** Only a first delivery waits, and not that of a copy which the awaited policies want too. */
    private boolean awaitsOthers(Policy policy, CopyState copy, DesiredState desired) {
        boolean isFirst = copy.observed() == null
                && copy.delivery().write() == null
                && copy.delivery().lastInSync() == null;
        return !policy.after().isEmpty()
                && isFirst
                && desired instanceof DesiredState.Put put
                && PolicyDependencyGraph.before(policy, context.hub.policies()).keySet().stream()
                        .noneMatch(earlier -> !earlier.equals(policy.key())
                                && put.origin().policies().contains(earlier));
    }
}
