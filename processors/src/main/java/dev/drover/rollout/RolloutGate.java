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
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The gate for {@code after} and for rollouts. A copy passes if each policy's last review gave its edge the turn. */
public record RolloutGate(
        HubQueries hub,
        PlacementIndex placements,
        CopyQueries copies,
        PreviousPolicies previousPolicies,
        RolloutReconciler reconciler)
        implements Gate {
    /**
     * What one policy has said of a copy's edge.
     *
     * @param isOfWaves whether it is its rollout's word, or that on the policies which it comes after
     * @param isFree whether the edge needs no turn, being in a first wave of any size
     */
    private record Word(
            Policy policy, RolloutAdmissions turns, RolloutAdmissions.Turn turn, boolean isOfWaves, boolean isFree) {
        boolean saysToWait() {
            return !isFree && !turn.cause().isEmpty();
        }
    }

    @Override
    public Role role() {
        return Role.PACE;
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (hub.staged().isEmpty()) {
            return desired;
        }
        CopyState copy = copies.get(key).orElse(null);
        EdgeClusterSpec edge = hub.edge(key.edge()).orElse(null);
        if (copy == null || edge == null || edge.isDraining() || isAwaitedNamespace(key, copy)) {
            return desired;
        }
        List<Policy> policies = hub.staged().stream()
                .filter(policy -> desired instanceof DesiredState.Put put
                        ? put.origin().policies().contains(policy.key())
                        : previousPolicies.wanted(policy, key, copy))
                .toList();
        List<Word> words = new ArrayList<>();
        for (Policy policy : policies) {
            reconciler.of(policy.key()).ifPresent(state -> {
                if (awaitsOthers(policy, copy, desired)) {
                    words.add(new Word(policy, state.sequence, state.sequence.of(key.edge()), false, false));
                }
                policy.rollout()
                        .ifPresent(rollout -> words.add(new Word(
                                policy,
                                state.waves,
                                state.waves.of(key.edge()),
                                true,
                                rollout.maxInFlight().isEmpty() && rollout.waveOf(edge) == 1)));
            });
        }
        if (words.stream().allMatch(word -> word.isFree() || permits(word, key, copy, desired))) {
            return desired;
        }
        if (!copy.isMet(desired)) {
            words.forEach(word -> word.turns().await(key, word.turn()));
        }
        return DesiredState.Hold.byRollout(desired, cause(words), waitingRollouts(words));
    }

    private static Set<ObjectKey> waitingRollouts(List<Word> words) {
        return words.stream()
                .filter(word -> word.isOfWaves() && word.saysToWait())
                .map(word -> word.policy().key())
                .collect(Collectors.toUnmodifiableSet());
    }

    private boolean permits(Word word, CopyKey key, CopyState copy, DesiredState desired) {
        RolloutSnapshot permit = word.turn().permit();
        return permit != null && permit.covers(key.edge(), copy, desired, placements);
    }

    /** Empty while a policy has yet to give its word on this change. */
    private static String cause(List<Word> words) {
        Word holder = words.stream().filter(Word::saysToWait).findFirst().orElse(null);
        if (holder == null || !holder.isOfWaves()) {
            return holder == null ? "" : holder.turn().cause();
        }
        for (Word other : words) {
            if (other.isOfWaves() && other.turn().equals(RolloutAdmissions.Turn.NONE)) {
                return "";
            }
            // The other would let the copy change here, and holds it back where this one would.
            if (other.isOfWaves()
                    && other.turn().permit() != null
                    && holder.turns()
                            .open()
                            .anyMatch(edge -> !other.turns().of(edge).cause().isEmpty())) {
                return "the rollouts of " + holder.policy().key() + " and "
                        + other.policy().key()
                        + " hold each other up, since they start on different edges; give them the same waves";
            }
        }
        return "the rollout of " + holder.policy().key() + " " + holder.turn().cause();
    }

    /** A copy that no turn holds back gets its Namespace, whichever policy selects that. */
    private boolean isAwaitedNamespace(CopyKey key, CopyState copy) {
        return key.object().is(Kind.NAMESPACE)
                && copy.seen() == null
                && copies.on(
                                key.edge(),
                                (object, inside) -> inside.progress().isParked()
                                        && object.namespace()
                                                .equals(key.object().name()))
                        .findAny()
                        .isPresent();
    }

    /** Only a first delivery waits, and not that of a copy which the awaited policies want too. */
    private boolean awaitsOthers(Policy policy, CopyState copy, DesiredState desired) {
        boolean isFirst = copy.seen() == null
                && copy.progress().write() == null
                && copy.progress().proof() == null;
        return !policy.after().isEmpty()
                && isFirst
                && desired instanceof DesiredState.Put put
                && PolicyDependencyGraph.before(policy, hub.policies()).keySet().stream()
                        .noneMatch(earlier -> !earlier.equals(policy.key())
                                && put.origin().policies().contains(earlier));
    }
}
