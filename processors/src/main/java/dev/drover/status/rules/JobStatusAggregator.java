package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Aggregates a Job's status within what the API server allows: counters never fall, and a finished Job stays so. */
final class JobStatusAggregator {
    private JobStatusAggregator() {}

    /** The hub refuses indexes that only an override made possible, so the second candidate has none. */
    static List<CanonicalJson> candidates(ObjectNode previous, List<ParsedReport> targets, Instant now) {
        if (Conditions.isTrue(previous, "Complete") || Conditions.isTrue(previous, "Failed")) {
            return List.of(CanonicalJson.of(previous));
        }
        ObjectNode status = aggregate(previous, targets, now);
        ObjectNode indexed = GenericStatusAggregator.aggregate(targets).retain("completedIndexes", "failedIndexes");
        return Stream.of(indexed.<ObjectNode>setAll(status), status)
                .map(CanonicalJson::of)
                .distinct()
                .toList();
    }

    private static ObjectNode aggregate(ObjectNode previous, List<ParsedReport> targets, Instant now) {
        ObjectNode status = Json.object();
        long succeeded = counts(targets, "succeeded").min().orElse(0);
        long failed = counts(targets, "failed").max().orElse(0);
        status.put("succeeded", Math.max(succeeded, previous.path("succeeded").asLong()));
        status.put("failed", Math.max(failed, previous.path("failed").asLong()));
        Optional<String> start = Optional.ofNullable(previous.path("startTime").textValue())
                .or(() -> times(targets, "startTime").min(Comparator.naturalOrder()));
        start.ifPresent(time -> status.put("startTime", time));

        JsonNode aggregated = Json.object().set("conditions", ConditionAggregator.aggregate(targets, previous, now));
        String began = start.orElse(Conditions.timestamp(now));
        if (Conditions.isTrue(aggregated, "Failed")) {
            end(status, "FailureTarget", Conditions.find(aggregated, "Failed"), began);
        } else if (Conditions.isTrue(aggregated, "Complete")) {
            end(status, "SuccessCriteriaMet", Conditions.find(aggregated, "Complete"), began);
            Stream.concat(Stream.of(began), times(targets, "completionTime"))
                    .max(Comparator.naturalOrder())
                    .ifPresent(time -> status.put("completionTime", time));
        } else {
            status.put("active", counts(targets, "active").max().orElse(0));
            status.put("ready", counts(targets, "ready").min().orElse(0));
            if (Conditions.isTrue(aggregated, "Suspended")) { // Never as False, which Argo CD takes for the Job's end.
                status.putArray("conditions").add(Conditions.find(aggregated, "Suspended"));
            }
            // To kstatus a Job that has started is current, and a start cannot be taken back.
            start.ifPresent(time -> ConditionAggregator.addReconciling(status, targets, previous, now));
        }
        return status;
    }

    /** The server takes an end only together with the condition that leads up to it. */
    private static void end(ObjectNode status, String leadUp, JsonNode end, String startTime) {
        status.put("startTime", startTime);
        status.putArray("conditions")
                .add(end.<ObjectNode>deepCopy().put("type", leadUp))
                .add(end);
    }

    private static LongStream counts(List<ParsedReport> targets, String counter) {
        return targets.stream().mapToLong(target -> target.count(counter));
    }

    private static Stream<String> times(List<ParsedReport> targets, String field) {
        return targets.stream()
                .map(target -> target.status().path(field).textValue())
                .filter(Objects::nonNull);
    }
}
