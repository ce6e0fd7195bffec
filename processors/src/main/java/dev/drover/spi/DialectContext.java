package dev.drover.spi;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a dialect may read of the engine's state, to build its status and its objects on the hub. Thread-safe. */
public interface DialectContext {
    HubView hub();

    PlacementDecision decision(Policy policy);

    /** The sorted edges of a policy's decision or, while the policy cannot decide, of its last saved decision. */
    List<String> edgesOf(Policy policy);

    /** The objects that a policy selects, and those for which its match is unknown. */
    List<ObjectKey> objectsOf(ObjectKey policy);

    /** The policies that select an object, and those whose match is unknown. */
    List<Policy> policiesOf(ObjectKey object);

    /** The policies that request an object's status on the hub. Empty while they or their edges are unknown. */
    Optional<List<Policy>> statusRequesters(HubObject object);

    /** The number of edges whose status the hub object shows, whichever policies request that. */
    int statusEdgeCount(HubObject object);

    /**
     * One report for each edge of a policy. Empty for a moment while a change is in flight, and after a start until
     * those edges have reported.
     *
     * @param job the key on the dialect's queue, for which the wait is timed
     */
    Optional<List<CopyReport>> reports(Object job, Policy policy, HubObject object);

    /** When a copy's status was last written on its edge, or else when the copy was created. */
    Optional<Instant> statusTime(CopyKey copy);

    /** The objects that {@link DialectHooks.Upsync} selects, by edge. An edge that is not yet watched is absent. */
    Map<String, EdgeLocalObjects> edgeLocalObjects();

    /** Why the hub rejected the latest writes that were made on behalf of a policy. */
    List<String> rejections(ObjectKey policy);
}
