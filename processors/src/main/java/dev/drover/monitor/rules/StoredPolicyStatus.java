package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import java.util.List;

/** Reads back what a policy's status on the hub says. */
public final class StoredPolicyStatus {
    private StoredPolicyStatus() {}

    /** Without Reconciling and Stalled, which only repeat for kstatus why the policy is not ready. */
    public static List<FleetSnapshot.Condition> conditions(JsonNode status) {
        return status.path("conditions")
                .valueStream()
                .filter(each -> !Conditions.isForKstatus(each))
                .map(each -> new FleetSnapshot.Condition(
                        each.path("type").asText(),
                        Conditions.isTrue(each),
                        each.path("reason").asText(),
                        each.path("message").asText()))
                .toList();
    }

    public static List<ProblemEntry> problems(JsonNode status) {
        return status.path("problems")
                .valueStream()
                .flatMap(each -> ProblemReason.parse(each.path("reason").asText()).stream()
                        .map(reason -> new ProblemEntry(
                                each.path("cluster").asText(),
                                each.path("object").asText(),
                                new Problem(reason, each.path("message").asText()))))
                .toList();
    }
}
