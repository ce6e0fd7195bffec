package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ObservedGenerations;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a hub object from looking current to kstatus while an edge lacks the current copy, or no edge is targeted.
 * kstatus calls a custom object or a Service current unless it is {@code Reconciling}, or reports an old {@code
 * observedGeneration}. {@link StatusAggregator} does the same for the other built-in kinds.
 */
public record UndeliveredStatus(HubObject object, boolean hasSubresource, StatusSchema schema) {
    /** Whether the object would look current with no status, and its kind leaves a way to say otherwise. */
    public boolean isNeeded() {
        // Without a subresource, a status that Drover has not written is part of the user's manifest.
        boolean isWritable = hasSubresource
                || object.status().isEmpty()
                || object.statusManagers().hasDrover();
        return isWritable
                && (StatusAggregator.looksCurrentWithoutGeneration(object)
                        || acceptsCondition()
                        || acceptsGeneration());
    }

    /** Puts a status that is not current before the candidates, which remain in case the hub refuses that status. */
    public List<CanonicalJson> prependTo(List<CanonicalJson> candidates, List<CopyReport> reports, Instant now) {
        ObjectNode status = candidates.get(0).tree();
        List<ParsedReport> targets = ParsedReport.weakestFirst(reports);
        JsonNode previous = object.status().tree();
        JsonNode conditions = status.path("conditions");
        Optional<ObjectNode> condition = ConditionAggregator.reconciling(targets, previous, now)
                .filter(any -> acceptsCondition() && !conditions.isValueNode() && !conditions.isObject());
        if (condition.isPresent()) {
            if (!Conditions.isTrue(status, Conditions.RECONCILING)) {
                status.withArrayProperty("conditions")
                        .removeIf(each -> Conditions.type(each).equals(Conditions.RECONCILING))
                        .add(schema.pruneCondition(condition.get()));
            }
        } else if (acceptsGeneration() && !status.has(ObservedGenerations.OBSERVED)) {
            status.put(ObservedGenerations.OBSERVED, object.generation() - 1);
        }
        schema.complete(status, status.objectNode());
        return Stream.concat(Stream.of(CanonicalJson.of(status)), candidates.stream())
                .distinct()
                .toList();
    }

    private boolean acceptsCondition() {
        return object.key().is(Kind.SERVICE) || schema.acceptsCondition(Conditions.RECONCILING);
    }

    /** Without a subresource each write raises the generation, so Drover could never report the present one. */
    private boolean acceptsGeneration() {
        return hasSubresource && schema.declaresInteger(ObservedGenerations.OBSERVED);
    }
}
