package dev.drover.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Finding;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Survey;
import java.util.List;

/** Reads back what a policy's status on the hub says. */
public final class Published {
    private Published() {}

    /** Without Reconciling and Stalled, which only repeat for kstatus why the policy is not ready. */
    public static List<Survey.Condition> conditions(JsonNode status) {
        return status.path("conditions")
                .valueStream()
                .filter(each -> !Conditions.isForKstatus(each))
                .map(each -> new Survey.Condition(
                        each.path("type").asText(),
                        Conditions.isTrue(each),
                        each.path("reason").asText(),
                        each.path("message").asText()))
                .toList();
    }

    public static List<Finding> problems(JsonNode status) {
        return status.path("problems")
                .valueStream()
                .flatMap(each -> Reason.parse(each.path("reason").asText()).stream()
                        .map(reason -> new Finding(
                                each.path("cluster").asText(),
                                each.path("object").asText(),
                                new Problem(reason, each.path("message").asText()))))
                .toList();
    }
}
