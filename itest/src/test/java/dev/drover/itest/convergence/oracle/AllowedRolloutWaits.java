package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.ModelRollout;
import dev.drover.itest.convergence.model.TestKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which copies may be waiting for a rollout, or for another policy, going by what the edges hold. A wait needs a cause
 * other than that very wait, so a rollout that has stopped for no reason does not pass.
 *
 * @param formers the names of the policies that may have wanted a copy
 */
record AllowedRolloutWaits(
        HubModel world,
        CopyMetadata marks,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> wishes,
        Function<CopyId, Set<String>> formers) {
    boolean mayWait(CopyId spot) {
        ModelEdge edge = world.edges().get(spot.edge());
        ExpectedCopy wish = wishes.get(spot);
        if (wish == null) {
            return !edge.isDraining() && formersOf(spot).anyMatch(policy -> mayHoldBack(policy, edge));
        }
        boolean isMissing = !marks.isOurs(spot.ref(), now.at(spot));
        return wish.policies().stream()
                .anyMatch(policy -> mayHoldBack(policy, edge) || (isMissing && awaitsAnother(policy, edge)));
    }

    boolean isInACycle(ModelPolicy policy) {
        return Stream.iterate(before(policy), Optional::isPresent, each -> before(each.get()))
                .limit(world.policies().size())
                .anyMatch(each -> each.get().equals(policy));
    }

    private Optional<ModelPolicy> before(ModelPolicy policy) {
        return policy.after().map(world.policies()::get);
    }

    private boolean awaitsAnother(ModelPolicy policy, ModelEdge edge) {
        boolean isMet = before(policy)
                .filter(other -> wanted(other, edge).findAny().isPresent() && hasPassed(other, edge))
                .isPresent();
        return policy.after().isPresent() && (!isMet || isInACycle(policy));
    }

    private boolean mayHoldBack(ModelPolicy policy, ModelEdge edge) {
        ModelRollout staging = policy.staging();
        List<ModelEdge> others = world.edges().values().stream()
                .filter(other -> !other.equals(edge))
                .toList();
        List<ModelEdge> canaries =
                others.stream().filter(other -> !staging.isLate(other)).toList();
        List<String> chosen = now.chosenBy(policy);
        boolean lacksCanary = chosen.contains(edge.name())
                && canaries.stream().map(ModelEdge::name).noneMatch(chosen::contains);
        boolean areAllSuspended = canaries.stream()
                        .anyMatch(other ->
                                other.isSuspended() && (chosen.contains(other.name()) || !hasPassed(policy, other)))
                && canaries.stream().noneMatch(other -> chosen.contains(other.name()) && !other.isSuspended());
        if (staging.isLate(edge)
                && (lacksCanary
                        || areAllSuspended
                        || lacksCanaryReplica(policy, canaries)
                        || canaries.stream().anyMatch(other -> !other.isSuspended() && !hasPassed(policy, other)))) {
            return true;
        }
        return others.stream()
                        .filter(other -> staging.isLate(other) == staging.isLate(edge)
                                && !other.isSuspended()
                                && isTroubled(policy, other))
                        .count()
                >= staging.slots();
    }

    /** Whether division leaves the canaries no replica of a workload that some edge lacks in its present form. */
    private boolean lacksCanaryReplica(ModelPolicy policy, List<ModelEdge> canaries) {
        return world.edges().values().stream()
                .flatMap(edge -> wanted(policy, edge))
                .filter(spot ->
                        wishes.get(spot).share().isPresent() && !standing(spot).isApplied())
                .anyMatch(changed -> canaries.stream()
                        .filter(canary -> !canary.isSuspended())
                        .flatMap(canary -> wanted(policy, canary))
                        .filter(spot -> spot.ref().equals(changed.ref()))
                        .allMatch(spot -> now.at(spot).at("/spec/replicas").asInt() == 0));
    }

    private boolean hasPassed(ModelPolicy policy, ModelEdge edge) {
        return wanted(policy, edge).allMatch(spot -> standing(spot).isReady())
                && leftovers(policy, edge).findAny().isEmpty();
    }

    /** Whether something other than this policy's rollout can keep an edge from passing. */
    private boolean isTroubled(ModelPolicy policy, ModelEdge edge) {
        Predicate<ModelPolicy> holds = each -> each.terms().isSuspended()
                || (!each.equals(policy) && each.staging().rollsOut());
        return leftovers(policy, edge)
                        .anyMatch(spot ->
                                now.isHeldByTheBrake(spot) || formersOf(spot).anyMatch(holds))
                || wanted(policy, edge)
                        .filter(spot -> !standing(spot).isReady())
                        .anyMatch(spot -> !standing(spot).reasons().equals(Set.of("Held"))
                                || spot.sort() == TestKind.JOB
                                || wishes.get(spot).policies().stream()
                                        .anyMatch(holds.or(each -> each.after().isPresent())));
    }

    /** How many of its edges have the current copies, with or without those that hold one which it may have wanted. */
    long updated(ModelPolicy policy, boolean despiteLeftovers) {
        return now.chosenBy(policy).stream()
                .map(world.edges()::get)
                .filter(edge ->
                        wanted(policy, edge).allMatch(spot -> standing(spot).isApplied()))
                .filter(edge ->
                        despiteLeftovers || leftovers(policy, edge).findAny().isEmpty())
                .count();
    }

    private Stream<CopyId> wanted(ModelPolicy policy, ModelEdge edge) {
        return wishes.keySet().stream()
                .filter(spot -> spot.edge().equals(edge.name())
                        && wishes.get(spot).policies().contains(policy));
    }

    /** A Namespace that is there for its contents is nobody's. */
    private Stream<CopyId> leftovers(ModelPolicy policy, ModelEdge edge) {
        return now.copies(marks)
                .filter(spot -> spot.edge().equals(edge.name()) && !wishes.containsKey(spot))
                .filter(spot -> Stream.concat(now.copies(marks), wishes.keySet().stream())
                        .noneMatch(other -> other.home().equals(spot)))
                .filter(spot -> formersOf(spot).anyMatch(policy::equals));
    }

    /** After a restart, a policy that selects what a copy says of itself takes it for one of its own. */
    private Stream<ModelPolicy> formersOf(CopyId spot) {
        ModelObject asCopied = new ModelObject(spot.ref(), 0, (ObjectNode) now.at(spot));
        return world.policies().values().stream()
                .filter(policy -> formers.apply(spot).contains(policy.name())
                        || (now.chosenBy(policy).contains(spot.edge())
                                && policy.selects(asCopied, world.homeLabels(asCopied), Optional.empty())));
    }

    private ExpectedStatus standing(CopyId spot) {
        return ExpectedStatus.of(spot, wishes.get(spot), now.at(spot), marks);
    }
}
