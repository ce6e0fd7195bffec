package dev.drover.itest.convergence.oracle;

import static dev.drover.itest.support.TestFleet.claims;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedCopy;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.oracle.CheckResults.Seen;
import dev.drover.itest.support.ObjectRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that the hub's objects are as the test left them, and that their status is true. */
record HubChecks(
        HubModel world,
        CopyMetadata marks,
        ObservedFleet now,
        Map<CopyId, ExpectedCopy> wishes,
        AllowedRolloutWaits turns,
        CheckResults findings) {
    private static final int MOST_PROBLEMS = 20;

    void check() {
        now.hub().keySet().stream()
                .filter(ref -> !ref.apiVersion().startsWith("drover.dev/"))
                .forEach(ref -> findings.expect(world.items().containsKey(ref), ref + " is still on the hub"));
        world.items().values().forEach(this::item);
        world.policies().values().forEach(this::policy);
        world.edges().values().forEach(this::edge);
    }

    private void item(ModelObject item) {
        JsonNode object = now.onHub(item.ref());
        findings.insist(
                item.sort().essence(object).equals(item.sort().essence(item.body()))
                        && !object.at("/metadata/finalizers").toString().contains("drover"),
                item.ref() + " was changed on the hub: " + object);
        List<CopyId> targets = wishes.keySet().stream()
                .filter(spot -> spot.ref().equals(item.ref()))
                .toList();
        String says = item.ref() + " with the targets " + targets + " says " + object.path("status");
        switch (item.sort()) {
            case DEPLOYMENT -> deployment(object, targets, says);
            case GADGET -> gadget(object, targets, says);
            default -> {}
        }
    }

    /** Each edge has all its pods ready or none, so its share, or its part of a sum, is all or nothing too. */
    private void deployment(JsonNode object, List<CopyId> targets, String says) {
        boolean isApplied = !targets.isEmpty()
                && targets.stream().allMatch(spot -> standing(spot).isApplied());
        boolean isReady =
                isApplied && targets.stream().allMatch(spot -> standing(spot).isReady());
        int all = object.at("/spec/replicas").asInt();
        int shares = targets.stream()
                .filter(spot -> standing(spot).isReady())
                .mapToInt(spot -> wishes.get(spot).share().orElse(0))
                .sum();
        int ready = isReady ? all : shares;
        findings.count(shares > 0 ? Seen.DIVIDED : Seen.WORKLOAD_STATUS);
        findings.expect(
                object.at("/status/readyReplicas").asInt() == ready
                        && object.at("/status/availableReplicas").asInt() == ready
                        && claims(object, "Available") == isReady,
                says + ", but " + ready + " are ready");
        findings.expect(
                // Where the sum is whole though an edge is not ready, only the generation keeps kubectl waiting.
                targets.isEmpty() || isObserved(object) == (isApplied && (isReady || ready < all)),
                says + ", but its copies are " + (isApplied ? "current" : "not all current"));
    }

    private void gadget(JsonNode object, List<CopyId> targets, String says) {
        boolean mayBeReady = !targets.isEmpty()
                && targets.stream().allMatch(spot -> standing(spot).isReady() && claims(now.at(spot), "Ready"));
        findings.expect(claims(object, "Ready") == mayBeReady, says);
    }

    private void policy(ModelPolicy policy) {
        JsonNode object = now.onHub(ObjectRef.ofPolicy(policy.name()));
        Map<String, ExpectedStatus> copies = new HashMap<>();
        wishes.forEach((spot, wish) -> {
            if (wish.policies().contains(policy)) {
                copies.put(spot.toString(), standing(spot));
            }
        });
        JsonNode status = object.path("status");
        long atMost = copies.values().stream().filter(ExpectedStatus::isApplied).count();
        long applied = Math.max(
                atMost - unlistedNamespaces(policy, status.path("problems")),
                Math.min(atMost, status.at("/copies/applied").asLong()));
        long ready = copies.values().stream().filter(ExpectedStatus::isReady).count() - (atMost - applied);
        findings.count(Seen.POLICY_STATUS);
        findings.expect(
                isObserved(object)
                        && status.at("/copies/desired").asLong() == copies.size()
                        && status.at("/copies/applied").asLong() == applied
                        && status.at("/copies/ready").asLong() == ready
                        && claims(object, "Applied") == (applied > 0 && applied == copies.size())
                        && claims(object, "Ready") == (ready > 0 && ready == copies.size()),
                "policy %s has %d copies desired, %d applied and %d ready, but says %s"
                        .formatted(policy.name(), copies.size(), applied, ready, status));
        long updated = status.at("/rollout/updated").asLong(-1);
        findings.expect(
                policy.staging().rollsOut()
                        ? updated >= turns.updated(policy, false) && updated <= turns.updated(policy, true)
                        : updated < 0,
                "policy " + policy.name() + " has " + turns.updated(policy, true) + " edges updated, but says "
                        + status);
        if (turns.isInACycle(policy)) {
            now.chosenBy(policy).stream()
                    .findFirst()
                    .ifPresent(edge -> copies.put(
                            ObjectRef.ofPolicy(policy.name()) + " on " + edge,
                            new ExpectedStatus(false, false, Set.of("Held"))));
        }
        problems(policy, copies, status.path("problems"));
    }

    private void problems(ModelPolicy policy, Map<String, ExpectedStatus> copies, JsonNode problems) {
        Map<String, JsonNode> shown = bySpot(problems);
        shown.forEach((spot, problem) -> {
            Set<String> reasons = copies.containsKey(spot) ? copies.get(spot).reasons() : reasonsToStay(spot);
            String reason = problem.path("reason").asText();
            findings.expect(
                    reasons.contains(reason), "policy " + policy.name() + " shows " + problem + ", not " + reasons);
            if (reason.equals("Conflict")) {
                findings.count(Seen.CONFLICT);
            }
        });
        copies.forEach((spot, standing) -> findings.expect(
                standing.reasons().isEmpty() || shown.containsKey(spot) || problems.size() == MOST_PROBLEMS,
                "policy " + policy.name() + " does not show " + standing.reasons() + " for " + spot));
    }

    private void edge(ModelEdge edge) {
        JsonNode object = now.onHub(ObjectRef.ofEdge(edge.name()));
        List<CopyId> copies = now.copies(marks)
                .filter(spot -> spot.edge().equals(edge.name()))
                .toList();
        findings.expect(
                isObserved(object)
                        && claims(object, "Ready")
                        && claims(object, "Drained") == (edge.isDraining() && copies.isEmpty())
                        && !claims(object, "HubBehind"),
                edge + " holds " + copies.size() + " copies, and says " + object.path("status"));
        Map<String, JsonNode> shown = bySpot(object.at("/status/problems"));
        shown.forEach((spot, problem) -> findings.expect(
                reasonsToStay(spot).contains(problem.path("reason").asText()), edge.name() + " shows " + problem));
        copies.stream()
                .filter(spot -> !wishes.containsKey(spot) && spot.sort() != TestKind.NAMESPACE)
                .forEach(spot -> findings.expect(
                        shown.containsKey(spot.toString()) || shown.size() == MOST_PROBLEMS,
                        edge.name() + " does not show what keeps " + spot));
    }

    /** For a problem that is not about a wanted copy: it must be about one that is still there. */
    private Set<String> reasonsToStay(String spot) {
        boolean lingers = now.copies(marks)
                .anyMatch(copy -> !wishes.containsKey(copy) && copy.toString().equals(spot));
        return lingers ? Set.of("Held") : Set.of();
    }

    private static Map<String, JsonNode> bySpot(JsonNode problems) {
        Map<String, JsonNode> shown = new HashMap<>();
        problems.forEach(problem -> shown.put(
                problem.path("object").asText() + " on "
                        + problem.path("cluster").asText(),
                problem));
        return shown;
    }

    private ExpectedStatus standing(CopyId spot) {
        return isUnseenNamespace(spot)
                ? new ExpectedStatus(false, false, Set.of("Held"))
                : ExpectedStatus.of(spot, wishes.get(spot), now.at(spot), marks);
    }

    private boolean isUnseenNamespace(CopyId spot) {
        return mayBeUnseenNamespace(spot)
                && wishes.get(spot).policies().stream()
                        .map(policy ->
                                now.onHub(ObjectRef.ofPolicy(policy.name())).at("/status/problems"))
                        .anyMatch(problems -> bySpot(problems).containsKey(spot.toString()));
    }

    /** How many unseen Namespaces a full list of problems may have had no room for. */
    private long unlistedNamespaces(ModelPolicy policy, JsonNode problems) {
        return problems.size() < MOST_PROBLEMS
                ? 0
                : wishes.keySet().stream()
                        .filter(spot -> wishes.get(spot).policies().contains(policy))
                        .filter(spot ->
                                mayBeUnseenNamespace(spot) && standing(spot).isApplied())
                        .count();
    }

    /**
     * No watch shows another's Namespace. Under a hold, Drover misses one that was made after it looked, and an agent
     * that was never sent the order does not look at all. Both show it as Held until the hold ends.
     */
    private boolean mayBeUnseenNamespace(CopyId spot) {
        ExpectedCopy wish = wishes.get(spot);
        return spot.sort() == TestKind.NAMESPACE
                && (wish.isHeld() || wish.isStaged())
                && marks.isStranger(spot.ref(), now.at(spot));
    }

    static boolean isObserved(JsonNode object) {
        return object.at("/status/observedGeneration").equals(object.at("/metadata/generation"));
    }
}
