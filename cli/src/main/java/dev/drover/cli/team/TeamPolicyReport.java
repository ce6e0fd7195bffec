package dev.drover.cli.team;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.hub.PolicyNames;
import dev.drover.cli.hub.StatusCondition;
import dev.drover.cli.output.FleetOverview;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.ProblemReason;
import dev.drover.status.rules.TopProblems;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What one TeamPropagation's status tells of its single copies. A status only counts its copies and lists the first
 * problems, so the state of a copy can be unknown.
 *
 * @param policy the policy with its status, as the hub serves it
 * @param objects the objects that the policy selects, as far as the account may list them
 * @param outdatedKinds the kinds that have changed on the hub since the status said Ready
 */
public record TeamPolicyReport(
        ObjectKey key, JsonNode policy, Set<ObjectKey> objects, List<Kind> outdatedKinds, Set<String> edges) {
    static final String READY = "Ready";

    /** A state as {@code explain} prints it, and its cause. */
    record CopyOutcome(String state, String message) {}

    public TeamPolicyReport(ObjectKey key, JsonNode policy, Set<ObjectKey> objects, List<Kind> outdatedKinds) {
        this(key, policy, objects, outdatedKinds, new TreeSet<>(FleetOverview.chosenEdges(policy)));
    }

    String title() {
        return PolicyNames.title(key);
    }

    List<FleetOverview.Problem> problems() {
        return FleetOverview.problems(policy);
    }

    StatusCondition ready() {
        return StatusCondition.of(policy, READY);
    }

    /** The first problem that the status lists for a copy, whether or not the policy still wants the copy. */
    Optional<CopyOutcome> problemOf(String object, String edge) {
        return problems().stream()
                .filter(each -> each.cluster().equals(edge) && each.object().equals(object))
                .findFirst()
                .map(each -> new CopyOutcome(each.reason(), each.message()));
    }

    /** The state of a copy that the policy wants. */
    CopyOutcome outcomeOf(ObjectKey object, String edge) {
        return problemOf(object.toString(), edge).orElseGet(() -> withoutProblem(object));
    }

    private CopyOutcome withoutProblem(ObjectKey object) {
        StatusCondition ready = ready();
        if (outdatedKinds.contains(object.kind())) {
            return new CopyOutcome("Unknown", "Drover has not reported on the latest change of " + object.kind());
        }
        if (problems().size() >= TopProblems.LIMIT) {
            return new CopyOutcome("Unknown", "the policy lists only its first " + TopProblems.LIMIT + " problems");
        }
        return ready.isTrue() || (ready.status().equals("False") && listsEveryCopyThatIsNotReady())
                ? new CopyOutcome(READY, "")
                : new CopyOutcome("Unknown", ready.message());
    }

    /** A copy that is still on its way is not ready either, and has no problem. */
    private boolean listsEveryCopyThatIsNotReady() {
        long desired = policy.at("/status/copies/desired").asLong();
        long notReady = desired - policy.at("/status/copies/ready").asLong();
        Set<String> names = objects.stream().map(ObjectKey::toString).collect(Collectors.toSet());
        // The counts leave out tolerated edges, so they then fall short of the copies, and prove nothing.
        boolean countsEveryCopy = desired >= (long) objects.size() * edges.size();
        long listed = problems().stream()
                .filter(each -> names.contains(each.object()) && edges.contains(each.cluster()))
                .filter(each -> !each.reason().equals(ProblemReason.DROPPED.text()))
                .map(each -> List.of(each.cluster(), each.object()))
                .distinct()
                .count();
        return countsEveryCopy && notReady > 0 && listed >= notReady;
    }
}
