package dev.drover.itest.convergence.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.TestFleet;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;

/** The two ways in which a Job can end, with the conditions that show each. */
public enum JobResult {
    COMPLETE("Complete", "SuccessCriteriaMet", "CompletionsReached"),
    FAILED("Failed", "FailureTarget", "BackoffLimitExceeded");

    private final String condition;
    private final String interimCondition;
    private final String reason;

    JobResult(String condition, String interimCondition, String reason) {
        this.condition = condition;
        this.interimCondition = interimCondition;
        this.reason = reason;
    }

    /** Empty for a Job that is missing or has not ended. */
    public static Optional<JobResult> of(JsonNode job) {
        return Stream.of(values())
                .filter(end -> TestFleet.hasTrueCondition(job, end.condition))
                .findFirst();
    }

    /**
     * Builds a merge patch with the status that the Job controller would write. That controller ignores an ended Job.
     */
    public String statusYaml(JsonNode job) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String rest = "status: 'True', reason: %s, lastTransitionTime: '%s'".formatted(reason, now);
        return "status: {startTime: '%s', active: 0, ready: 0, %s, conditions: [{type: %s, %s}, {type: %s, %s}]}"
                .formatted(
                        job.at("/status/startTime").asText(now),
                        this == COMPLETE ? "succeeded: 1, completionTime: '" + now + "'" : "failed: 1",
                        interimCondition,
                        rest,
                        condition,
                        rest);
    }
}
