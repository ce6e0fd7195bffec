package dev.drover.report.rules;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Describes an edge that answers, but fails to list some kinds that may have copies there. Those copies are neither
 * observed nor changed, so the edge is not Ready. Its other kinds are still delivered. The failure is lasting once a
 * second try has failed too.
 */
public record ListingFailure(String message, boolean isLasting) {
    /** The reason of the EdgeCluster's condition Ready. */
    public static final String REASON = "ListFailed";

    /** Whether an edge's condition Ready is False because Drover cannot work with the edge at all. */
    public static boolean meansOutage(JsonNode ready) {
        return Conditions.isFalse(ready) && !Conditions.reason(ready).equals(REASON);
    }
}
