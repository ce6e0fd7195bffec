package dev.drover.model;

import java.util.Optional;

/**
 * How much this process can tell of the fleet just now.
 *
 * @param detail the Lease's holder on a standby, and the cause while the hub is lost
 * @param lookout empty unless the routes run, or ran until the hub was lost
 */
public record Outlook(Standing standing, String detail, Optional<Lookout> lookout) {
    public static final Outlook STARTING = new Outlook(Standing.STARTING, "", Optional.empty());

    public enum Standing {
        /** The hub is not fully listed yet. */
        STARTING,
        LIVE,
        STANDBY,
        HUB_LOST
    }

    public static Outlook standby(String holder) {
        return new Outlook(Standing.STANDBY, Text.oneLine(holder), Optional.empty());
    }

    /** Keeps what was last known of the fleet. */
    public Outlook withHubLost(String cause) {
        return new Outlook(Standing.HUB_LOST, Text.oneLine(cause), lookout);
    }
}
