package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;

/** The edges, as one policy sees them when it chooses. */
public interface SchedulingContext {
    /**
     * How much of a policy's objects an edge holds already. Namespaces do not count, since policies share them.
     *
     * @param unclaimed the held copies that no other policy wants there
     */
    record Holding(int selected, int held, int unclaimed) {}

    Collection<EdgeClusterSpec> edges();

    /** The view of the hub that the edges were read from. */
    HubView hub();

    /** The policy's last choice. */
    Set<String> saved();

    EdgeHealth.State health(String edge);

    /** Whether the edge is not Ready, and was lost so long ago. If it is too early, the policy will choose again. */
    boolean isLostFor(String edge, Duration span);

    /** Likewise, but counted from when it ceased to be Ready. */
    boolean isDownFor(String edge, Duration span);

    /** Whether a time of day has come. If it has not, the policy will choose again. */
    boolean hasCome(Instant time);

    /** Of the copies as they would be under some details. Takes time in proportion to the policy's objects. */
    Holding holding(String edge, PlacementDecision.Details details);

    default Holding holding(String edge) {
        return holding(edge, PlacementDecision.Details.NONE);
    }
}
