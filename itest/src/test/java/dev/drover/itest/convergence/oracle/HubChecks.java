package dev.drover.itest.convergence.oracle;

import static dev.drover.itest.support.TestFleet.hasTrueCondition;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Coverage;
import dev.drover.itest.support.ObjectRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that the hub's objects are as the test left them, and that their status is true. */
record HubChecks(
        HubModel model,
        CopyMetadata ownership,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> expectedCopies,
        AllowedRolloutWaits rolloutWaits,
        CheckResults findings) {
    private static final int MOST_PROBLEMS = 20;

    void check() {
        now.hub().keySet().stream()
                .filter(ref -> !ref.apiVersion().startsWith("drover.dev/"))
                .forEach(ref -> findings.expect(model.objects().containsKey(ref), ref + " is still on the hub"));
        model.objects().values().forEach(this::hubObject);
        model.policies().values().forEach(this::policy);
        model.edges().values().forEach(this::edge);
    }

    private void hubObject(ModelObject hubObject) {
        JsonNode object = now.onHub(hubObject.ref());
        findings.require(
                hubObject.kind().comparedFields(object).equals(hubObject.kind().comparedFields(hubObject.body()))
                        && !object.at("/metadata/finalizers").toString().contains("drover"),
                hubObject.ref() + " was changed on the hub: " + object);
        List<CopyId> targets = expectedCopies.keySet().stream()
                .filter(copyId -> copyId.ref().equals(hubObject.ref()))
                .toList();
        String says = hubObject.ref() + " with the targets " + targets + " says " + object.path("status");
        switch (hubObject.kind()) {
            case DEPLOYMENT -> deployment(object, targets, says);
            case GADGET -> gadget(object, targets, says);
            default -> {}
        }
    }

    /** Each edge has all its pods ready or none, so its share, or its part of a sum, is all or nothing too. */
    private void deployment(JsonNode object, List<CopyId> targets, String says) {
        boolean isApplied = !targets.isEmpty()
                && targets.stream().allMatch(copyId -> expectedStatus(copyId).isApplied());
        boolean isReady = isApplied
                && targets.stream().allMatch(copyId -> expectedStatus(copyId).isReady());
        int all = object.at("/spec/replicas").asInt();
        int shares = targets.stream()
                .filter(copyId -> expectedStatus(copyId).isReady())
                .mapToInt(copyId -> expectedCopies.get(copyId).share().orElse(0))
                .sum();
        int ready = isReady ? all : shares;
        findings.count(shares > 0 ? Coverage.DIVIDED : Coverage.WORKLOAD_STATUS);
        findings.expect(
                object.at("/status/readyReplicas").asInt() == ready
                        && object.at("/status/availableReplicas").asInt() == ready
                        && hasTrueCondition(object, "Available") == isReady,
                says + ", but " + ready + " are ready");
        findings.expect(
                // Where the sum is whole though an edge is not ready, only the generation keeps kubectl waiting.
                targets.isEmpty() || isObserved(object) == (isApplied && (isReady || ready < all)),
                says + ", but its copies are " + (isApplied ? "current" : "not all current"));
    }

    private void gadget(JsonNode object, List<CopyId> targets, String says) {
        boolean mayBeReady = !targets.isEmpty()
                && targets.stream()
                        .allMatch(copyId ->
                                expectedStatus(copyId).isReady() && hasTrueCondition(now.at(copyId), "Ready"));
        findings.expect(hasTrueCondition(object, "Ready") == mayBeReady, says);
    }

    private void policy(ModelPolicy policy) {
        JsonNode object = now.onHub(ObjectRef.ofPolicy(policy.name()));
        Map<String, ExpectedStatus> copies = new HashMap<>();
        expectedCopies.forEach((copyId, expected) -> {
            if (expected.policies().contains(policy)) {
                copies.put(copyId.toString(), expectedStatus(copyId));
            }
        });
        JsonNode status = object.path("status");
        long atMost = copies.values().stream().filter(ExpectedStatus::isApplied).count();
        long applied = Math.max(
                atMost - unlistedNamespaces(policy, status.path("problems")),
                Math.min(atMost, status.at("/copies/applied").asLong()));
        long ready = copies.values().stream().filter(ExpectedStatus::isReady).count() - (atMost - applied);
        findings.count(Coverage.POLICY_STATUS);
        findings.expect(
                isObserved(object)
                        && status.at("/copies/desired").asLong() == copies.size()
                        && status.at("/copies/applied").asLong() == applied
                        && status.at("/copies/ready").asLong() == ready
                        && hasTrueCondition(object, "Applied") == (applied > 0 && applied == copies.size())
                        && hasTrueCondition(object, "Ready") == (ready > 0 && ready == copies.size()),
                "policy %s has %d copies desired, %d applied and %d ready, but says %s"
                        .formatted(policy.name(), copies.size(), applied, ready, status));
        long updated = status.at("/rollout/updated").asLong(-1);
        findings.expect(
                policy.rollout().rollsOut()
                        ? updated >= rolloutWaits.updated(policy, false)
                                && updated <= rolloutWaits.updated(policy, true)
                        : updated < 0,
                "policy " + policy.name() + " has " + rolloutWaits.updated(policy, true) + " edges updated, but says "
                        + status);
        if (rolloutWaits.isInACycle(policy)) {
            now.chosenBy(policy).stream()
                    .findFirst()
                    .ifPresent(edge -> copies.put(
                            ObjectRef.ofPolicy(policy.name()) + " on " + edge,
                            new ExpectedStatus(false, false, Set.of("Held"))));
        }
        problems(policy, copies, status.path("problems"));
    }

    private void problems(ModelPolicy policy, Map<String, ExpectedStatus> copies, JsonNode problems) {
        Map<String, JsonNode> shown = byCopyId(problems);
        shown.forEach((copyId, problem) -> {
            Set<String> reasons =
                    copies.containsKey(copyId) ? copies.get(copyId).reasons() : reasonsToStay(copyId);
            String reason = problem.path("reason").asText();
            findings.expect(
                    reasons.contains(reason), "policy " + policy.name() + " shows " + problem + ", not " + reasons);
            if (reason.equals("Conflict")) {
                findings.count(Coverage.CONFLICT);
            }
        });
        copies.forEach((copyId, expectedStatus) -> findings.expect(
                expectedStatus.reasons().isEmpty() || shown.containsKey(copyId) || problems.size() == MOST_PROBLEMS,
                "policy " + policy.name() + " does not show " + expectedStatus.reasons() + " for " + copyId));
    }

    private void edge(ModelEdge edge) {
        JsonNode object = now.onHub(ObjectRef.ofEdge(edge.name()));
        List<CopyId> copies = now.copies(ownership)
                .filter(copyId -> copyId.edge().equals(edge.name()))
                .toList();
        findings.expect(
                isObserved(object)
                        && hasTrueCondition(object, "Ready")
                        && hasTrueCondition(object, "Drained") == (edge.isDraining() && copies.isEmpty())
                        && !hasTrueCondition(object, "HubBehind"),
                edge + " holds " + copies.size() + " copies, and says " + object.path("status"));
        Map<String, JsonNode> shown = byCopyId(object.at("/status/problems"));
        shown.forEach((copyId, problem) -> findings.expect(
                reasonsToStay(copyId).contains(problem.path("reason").asText()), edge.name() + " shows " + problem));
        copies.stream()
                .filter(copyId -> !expectedCopies.containsKey(copyId) && copyId.kind() != TestKind.NAMESPACE)
                .forEach(copyId -> findings.expect(
                        shown.containsKey(copyId.toString()) || shown.size() == MOST_PROBLEMS,
                        edge.name() + " does not show what keeps " + copyId));
    }

    /** Returns the allowed reasons for a problem that is not about a wanted copy. Its copy must still exist. */
    private Set<String> reasonsToStay(String copyId) {
        boolean remains = now.copies(ownership)
                .anyMatch(copy ->
                        !expectedCopies.containsKey(copy) && copy.toString().equals(copyId));
        return remains ? Set.of("Held") : Set.of();
    }

    private static Map<String, JsonNode> byCopyId(JsonNode problems) {
        Map<String, JsonNode> shown = new HashMap<>();
        problems.forEach(problem -> shown.put(
                problem.path("object").asText() + " on "
                        + problem.path("cluster").asText(),
                problem));
        return shown;
    }

    private ExpectedStatus expectedStatus(CopyId copyId) {
        return isUnseenNamespace(copyId)
                ? new ExpectedStatus(false, false, Set.of("Held"))
                : ExpectedStatus.of(copyId, expectedCopies.get(copyId), now.at(copyId), ownership);
    }

    private boolean isUnseenNamespace(CopyId copyId) {
        return mayBeUnseenNamespace(copyId)
                && expectedCopies.get(copyId).policies().stream()
                        .map(policy ->
                                now.onHub(ObjectRef.ofPolicy(policy.name())).at("/status/problems"))
                        .anyMatch(problems -> byCopyId(problems).containsKey(copyId.toString()));
    }

    /** Counts the unmanaged Namespaces that a full list of problems may have had no room for. */
    private long unlistedNamespaces(ModelPolicy policy, JsonNode problems) {
        return problems.size() < MOST_PROBLEMS
                ? 0
                : expectedCopies.keySet().stream()
                        .filter(copyId -> expectedCopies.get(copyId).policies().contains(policy))
                        .filter(copyId -> mayBeUnseenNamespace(copyId)
                                && expectedStatus(copyId).isApplied())
                        .count();
    }

    /**
     * Drover's watches do not show an unmanaged Namespace. Under a hold, Drover misses a Namespace that was created
     * after it looked, and an agent that was never sent the copy does not look at all. Both show the Namespace as Held
     * until the hold ends.
     */
    private boolean mayBeUnseenNamespace(CopyId copyId) {
        ExpectedCopy expected = expectedCopies.get(copyId);
        return copyId.kind() == TestKind.NAMESPACE
                && (expected.isHeld() || expected.hasRolloutOrAfter())
                && ownership.isUnmanaged(copyId.ref(), now.at(copyId));
    }

    static boolean isObserved(JsonNode object) {
        return object.at("/status/observedGeneration").equals(object.at("/metadata/generation"));
    }
}
