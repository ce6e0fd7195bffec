package dev.drover.monitor.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import java.time.Instant;
import java.util.Optional;

/** Reads from the conditions that the hub stores when a state began, as a Unix time in milliseconds. */
public final class StoredTimes {
    private StoredTimes() {}

    /** When a condition last changed its status. */
    public static Optional<Long> of(JsonNode condition) {
        return Conditions.parseTime(Json.text(condition, Conditions.SINCE)).map(Instant::toEpochMilli);
    }

    /** Empty unless the condition of this type is True. */
    public static Optional<Long> trueSince(JsonNode status, String type) {
        return Optional.of(Conditions.find(status, type))
                .filter(Conditions::isTrue)
                .flatMap(StoredTimes::of);
    }

    /** Empty unless an EdgeCluster's status shows the flag. */
    static Optional<Long> ofFlag(JsonNode status, String word) {
        JsonNode ready = Conditions.find(status, "Ready");
        return switch (word) {
            case EdgeFlags.CONNECTED -> trueSince(status, "Ready");
            case EdgeFlags.UNREACHABLE -> of(ready).filter(any -> ListingFailure.meansOutage(ready));
            case EdgeFlags.LIST_FAILED ->
                of(ready).filter(any -> Conditions.reason(ready).equals(word));
            default -> trueSince(status, word);
        };
    }
}
