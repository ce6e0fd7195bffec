package dev.drover.monitor.rules;

import dev.drover.core.MessageText;
import java.util.Optional;

/**
 * Tells the fleet page whether this process is starting, live, a standby, or cut off from the hub.
 *
 * @param detail the Lease's holder on a standby, and the cause while the hub is lost
 * @param queries the fleet's queries; empty unless the routes run, or ran until the hub was lost
 */
public record PageState(Phase phase, String detail, Optional<FleetQueries> queries) {
    public static final PageState STARTING = new PageState(Phase.STARTING, "", Optional.empty());

    public enum Phase {
        /** The hub is not fully listed yet. */
        STARTING,
        LIVE,
        STANDBY,
        HUB_LOST
    }

    public static PageState standby(String holder) {
        return new PageState(Phase.STANDBY, MessageText.oneLine(holder), Optional.empty());
    }

    /** Keeps what was last known of the fleet. */
    public PageState withHubLost(String cause) {
        return new PageState(Phase.HUB_LOST, MessageText.oneLine(cause), queries);
    }
}
