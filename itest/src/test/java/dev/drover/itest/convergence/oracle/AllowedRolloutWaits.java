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
 * Works out which copies may be waiting for a rollout or for another policy, from what the edges hold. A wait needs a
 * cause other than that very wait, so a rollout that has stopped for no reason fails the test.
 *
 * @param formerPolicies the names of the policies that may have wanted a copy
 */
record AllowedRolloutWaits(
        HubModel model,
        CopyMetadata ownership,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> expectedCopies,
        Function<CopyId, Set<String>> formerPolicies) {
    boolean mayWait(CopyId copyId) {
        ModelEdge edge = model.edges().get(copyId.edge());
        ExpectedCopy expected = expectedCopies.get(copyId);
        if (expected == null) {
            return !edge.isDraining() && formerPoliciesOf(copyId).anyMatch(policy -> mayHoldBack(policy, edge));
        }
        boolean isMissing = !ownership.isOurs(copyId.ref(), now.at(copyId));
        return expected.policies().stream()
                .anyMatch(policy -> mayHoldBack(policy, edge) || (isMissing && awaitsAnother(policy, edge)));
    }

    boolean isInACycle(ModelPolicy policy) {
        return Stream.iterate(before(policy), Optional::isPresent, each -> before(each.get()))
                .limit(model.policies().size())
                .anyMatch(each -> each.get().equals(policy));
    }

    private Optional<ModelPolicy> before(ModelPolicy policy) {
        return policy.after().map(model.policies()::get);
    }

    private boolean awaitsAnother(ModelPolicy policy, ModelEdge edge) {
        boolean isMet = before(policy)
                .filter(other -> wanted(other, edge).findAny().isPresent() && hasPassed(other, edge))
                .isPresent();
        return policy.after().isPresent() && (!isMet || isInACycle(policy));
    }

    private boolean mayHoldBack(ModelPolicy policy, ModelEdge edge) {
        ModelRollout rollout = policy.rollout();
        if (rollout.isClosedFor(edge)) {
            return true;
        }
        List<ModelEdge> others = model.edges().values().stream()
                .filter(other -> !other.equals(edge))
                .toList();
        List<ModelEdge> canaries =
                others.stream().filter(other -> !rollout.isLate(other)).toList();
        List<String> chosen = now.chosenBy(policy);
        boolean lacksCanary = chosen.contains(edge.name())
                && canaries.stream().map(ModelEdge::name).noneMatch(chosen::contains);
        boolean areAllSuspended = canaries.stream()
                        .anyMatch(other ->
                                other.isSuspended() && (chosen.contains(other.name()) || !hasPassed(policy, other)))
                && canaries.stream().noneMatch(other -> chosen.contains(other.name()) && !other.isSuspended());
        if (rollout.isLate(edge)
                && (lacksCanary
                        || areAllSuspended
                        || lacksCanaryReplica(policy, canaries)
                        || canaries.stream().anyMatch(other -> !other.isSuspended() && !hasPassed(policy, other)))) {
            return true;
        }
        return others.stream()
                        .filter(other -> rollout.isLate(other) == rollout.isLate(edge)
                                && !other.isSuspended()
                                && (hasOtherBlocker(policy, other) || mayHoldASlotWhileClosed(policy, other)))
                        .count()
                >= rollout.slots();
    }

    /** An edge can still be in flight with an earlier revision when its window has closed. */
    private boolean mayHoldASlotWhileClosed(ModelPolicy policy, ModelEdge edge) {
        return policy.rollout().isClosedFor(edge)
                && now.copies(ownership).anyMatch(copyId -> copyId.edge().equals(edge.name()))
                && !hasPassed(policy, edge);
    }

    /** Whether division leaves the canaries no replica of a workload that some edge lacks in its present form. */
    private boolean lacksCanaryReplica(ModelPolicy policy, List<ModelEdge> canaries) {
        return model.edges().values().stream()
                .flatMap(edge -> wanted(policy, edge))
                .filter(copyId -> expectedCopies.get(copyId).share().isPresent()
                        && !expectedStatus(copyId).isApplied())
                .anyMatch(changed -> canaries.stream()
                        .filter(canary -> !canary.isSuspended())
                        .flatMap(canary -> wanted(policy, canary))
                        .filter(copyId -> copyId.ref().equals(changed.ref()))
                        .allMatch(copyId -> now.at(copyId).at("/spec/replicas").asInt() == 0));
    }

    private boolean hasPassed(ModelPolicy policy, ModelEdge edge) {
        return wanted(policy, edge).allMatch(copyId -> expectedStatus(copyId).isReady())
                && leftovers(policy, edge).findAny().isEmpty();
    }

    /** Whether something other than this policy's rollout can keep an edge from passing. */
    private boolean hasOtherBlocker(ModelPolicy policy, ModelEdge edge) {
        Predicate<ModelPolicy> holds = each -> each.options().isSuspended()
                || (!each.equals(policy) && each.rollout().rollsOut());
        return leftovers(policy, edge)
                        .anyMatch(copyId -> now.isHeldByTheBrake(copyId)
                                || formerPoliciesOf(copyId).anyMatch(holds))
                || wanted(policy, edge)
                        .filter(copyId -> !expectedStatus(copyId).isReady())
                        .anyMatch(copyId -> !expectedStatus(copyId).reasons().equals(Set.of("Held"))
                                || copyId.kind() == TestKind.JOB
                                || expectedCopies.get(copyId).policies().stream()
                                        .anyMatch(holds.or(each -> each.after().isPresent())));
    }

    /**
     * Counts the policy's edges that have the current copies, with or without edges that still hold an unwanted copy.
     */
    long updated(ModelPolicy policy, boolean despiteLeftovers) {
        return now.chosenBy(policy).stream()
                .map(model.edges()::get)
                .filter(edge -> wanted(policy, edge)
                        .allMatch(copyId -> expectedStatus(copyId).isApplied()))
                .filter(edge ->
                        despiteLeftovers || leftovers(policy, edge).findAny().isEmpty())
                .count();
    }

    private Stream<CopyId> wanted(ModelPolicy policy, ModelEdge edge) {
        return expectedCopies.keySet().stream()
                .filter(copyId -> copyId.edge().equals(edge.name())
                        && expectedCopies.get(copyId).policies().contains(policy));
    }

    /** Returns the unwanted copies that the policy may have wanted. A Namespace that has contents is no policy's. */
    private Stream<CopyId> leftovers(ModelPolicy policy, ModelEdge edge) {
        return now.copies(ownership)
                .filter(copyId -> copyId.edge().equals(edge.name()) && !expectedCopies.containsKey(copyId))
                .filter(copyId -> Stream.concat(now.copies(ownership), expectedCopies.keySet().stream())
                        .noneMatch(other -> other.namespaceId().equals(copyId)))
                .filter(copyId -> formerPoliciesOf(copyId).anyMatch(policy::equals));
    }

    /** After a restart, a policy counts a copy as its own if it selects the copy's own name and labels. */
    private Stream<ModelPolicy> formerPoliciesOf(CopyId copyId) {
        ModelObject asCopied = new ModelObject(copyId.ref(), 0, (ObjectNode) now.at(copyId));
        return model.policies().values().stream()
                .filter(policy -> formerPolicies.apply(copyId).contains(policy.name())
                        || (now.chosenBy(policy).contains(copyId.edge())
                                && policy.selects(asCopied, model.namespaceLabels(asCopied), Optional.empty())));
    }

    private ExpectedStatus expectedStatus(CopyId copyId) {
        return ExpectedStatus.of(copyId, expectedCopies.get(copyId), now.at(copyId), ownership);
    }
}
