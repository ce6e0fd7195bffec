package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Picks the conditions that decide readiness for custom kinds, and for built-in kinds without a rule of their own. */
final class ReadinessConditions {
    private static final Set<String> MUST_BE_TRUE = Set.of("Ready", "Available", "Accepted", "Programmed");
    private static final Set<String> MUST_NOT_BE_TRUE = Set.of(Conditions.STALLED, Conditions.RECONCILING);

    private ReadinessConditions() {}

    /** A Gateway API route keeps its conditions under {@code parents}, and a policy under {@code ancestors}. */
    static Stream<JsonNode> of(JsonNode status) {
        Stream<JsonNode> attachments =
                Stream.of("parents", "ancestors").map(status::path).flatMap(JsonNode::valueStream);
        return Stream.concat(Stream.of(status), attachments)
                .flatMap(Conditions::all)
                .filter(condition -> MUST_BE_TRUE.contains(Conditions.type(condition))
                        || MUST_NOT_BE_TRUE.contains(Conditions.type(condition)));
    }

    static Optional<JsonNode> firstUnmet(JsonNode status) {
        return of(status)
                .filter(condition -> Conditions.isTrue(condition) != MUST_BE_TRUE.contains(Conditions.type(condition)))
                .findFirst();
    }
}
