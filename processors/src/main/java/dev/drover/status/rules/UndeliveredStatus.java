package dev.drover.status.rules;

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
 * Keeps a selected hub object from looking current to kstatus while an edge lacks its current copy, or it has no edge.
 * kstatus calls a custom object or a Service current unless it is {@code Reconciling}, or reports an old
 * {@code observedGeneration}. For the other built-in kinds {@link StatusAggregator} sees to it.
 */
public record UndeliveredStatus(HubObject object, boolean hasSubresource, StatusSchema schema) {
    /** Whether the object would look current with no status, and its kind leaves a way to say otherwise. */
    public boolean isNeeded() {
        // Without a subresource, a status that Drover has not written is part of the user's manifest.
        boolean isWritable = hasSubresource
                || object.status().isEmpty()
                || object.statusManagers().hasDrover();
        return isWritable
                && (StatusAggregator.passesWithoutGeneration(object) || takesCondition() || takesGeneration());
    }

    /** The candidates for the status, led by one that is not current. The others remain in case the hub refuses it. */
    public List<CanonicalJson> lead(List<CanonicalJson> candidates, List<CopyReport> reports, Instant now) {
        ObjectNode status = candidates.get(0).tree();
        List<ParsedReport> targets = reports.stream()
                .map(ParsedReport::of)
                .sorted(ParsedReport.STRENGTH)
                .toList();
        Optional<ObjectNode> condition = ConditionAggregator.reconciling(
                        targets, object.status().tree(), now)
                .filter(any -> takesCondition()
                        && !status.path("conditions").isValueNode()
                        && !status.path("conditions").isObject());
        if (condition.isPresent()) {
            if (!Conditions.isTrue(Conditions.find(status, Conditions.RECONCILING))) {
                status.withArrayProperty("conditions")
                        .removeIf(each -> each.path("type").asText().equals(Conditions.RECONCILING))
                        .add(schema.pruneCondition(condition.get()));
            }
        } else if (takesGeneration() && !status.has(ObservedGenerations.OBSERVED)) {
            status.put(ObservedGenerations.OBSERVED, object.generation() - 1);
        }
        schema.complete(status, status.objectNode());
        return Stream.concat(Stream.of(CanonicalJson.of(status)), candidates.stream())
                .distinct()
                .toList();
    }

    private boolean takesCondition() {
        return object.key().is(Kind.SERVICE) || schema.takesCondition(Conditions.RECONCILING);
    }

    /** Without a subresource each write raises the generation, so Drover could never report the present one. */
    private boolean takesGeneration() {
        return hasSubresource && schema.declaresInteger(ObservedGenerations.OBSERVED);
    }
}
