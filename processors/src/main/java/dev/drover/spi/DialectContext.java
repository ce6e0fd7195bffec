package dev.drover.spi;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the engine has decided and seen, for a dialect to put into its own objects and words. */
public interface DialectContext {
    HubView hub();

    PlacementDecision decision(Policy policy);

    /** Sorted: those that it has chosen or, while it cannot choose, those that it chose last. */
    List<String> edgesOf(Policy policy);

    /** The objects that a policy selects, or cannot tell about. */
    List<ObjectKey> objectsOf(ObjectKey policy);

    /** The policies that select an object, or cannot tell. */
    List<Policy> policiesOf(ObjectKey object);

    /** The policies that wish for an object's status on the hub. Empty while they, or their edges, are in doubt. */
    Optional<List<Policy>> statusRequesters(HubObject object);

    /** Of how many edges an object shows the status, whoever asks for it. */
    int statusEdgeCount(HubObject object);

    /**
     * One report for each edge of a policy. Empty for a moment while a change is on its way, and after a start until
     * those edges have been heard from.
     *
     * @param job the key on the dialect's queue, which is what has been kept waiting
     */
    Optional<List<CopyReport>> reports(Object job, Policy policy, HubObject object);

    /** When a copy's status was last written on its edge, or else when it was made. */
    Optional<Instant> statusTime(CopyKey copy);

    /** What each edge shows of its own, by the edge's name. One that has not been reached for that is absent. */
    Map<String, EdgeLocalObjects> edgeLocalObjects();

    /** Why the hub has refused the last amendments that were made on behalf of a policy. */
    List<String> rejections(ObjectKey policy);
}
