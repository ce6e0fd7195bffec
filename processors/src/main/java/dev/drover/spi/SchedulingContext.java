package dev.drover.spi;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Set;

/** What a policy may read about the edges during one call of {@link Policy#choose}. */
public interface SchedulingContext {
    /**
     * How many of a policy's objects an edge already has. Namespaces do not count, since policies share them.
     *
     * @param unclaimed the held copies that no other policy wants there
     */
    record HeldCopies(int selected, int held, int unclaimed) {}

    Collection<EdgeClusterSpec> edges();

    /** The view of the hub that the edges were read from. */
    HubView hub();

    /** The edges of the policy's last decision. */
    Set<String> savedEdges();

    EdgeHealth.State health(String edge);

    /** Whether the edge is not Ready and was lost this long ago. If it is too early, the policy is requeued. */
    boolean isLostFor(String edge, Duration span);

    /** Like {@link #isLostFor}, but counted from when the edge stopped being Ready. */
    boolean isDownFor(String edge, Duration span);

    /** Whether a wall-clock time has passed. If it has not, the policy is requeued for then. */
    boolean hasPassed(Instant time);

    /** Counts the copies under the names that these details give. Takes time in proportion to the policy's objects. */
    HeldCopies heldCopies(String edge, PlacementDecision.Details details);

    default HeldCopies heldCopies(String edge) {
        return heldCopies(edge, PlacementDecision.Details.NONE);
    }
}
