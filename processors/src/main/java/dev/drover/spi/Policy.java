package dev.drover.spi;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.SyncOptions;
import java.util.List;
import java.util.Optional;

/** Which objects go to which edges, on what terms. It is immutable: an edit makes a new one. */
public interface Policy {
    /** The hub object that states it. */
    ObjectKey key();

    /** The policy as it stands on a hub that serves these kinds. They can reveal a {@link #mistake} in it. */
    default Policy checkedAgainst(ApiDiscovery discovery) {
        return this;
    }

    MatchResult selects(SelectionCandidate candidate);

    /** Whether it leaves an object out in so many words. It then does not send the object as a dependency either. */
    default MatchResult excepts(SelectionCandidate candidate) {
        return MatchResult.NO;
    }

    /** Whether its rules ask for an object, if what Drover never sends is disregarded. */
    default boolean matchesRule(SelectionCandidate candidate) {
        return selects(candidate) == MatchResult.YES;
    }

    /** Whether it could select some object of a kind. Says whom it concerns that the kind cannot be listed. */
    boolean mightSelect(ApiResource resource);

    /** Whether it could have selected an object that is gone. Says whom it concerns that a copy stays behind. */
    boolean mightSelect(ApiResource resource, ObjectKey key);

    PlacementDecision choose(SchedulingContext scheduling);

    /** Whether its choice could include an edge. A change of any other edge does not concern it. */
    default boolean mightChoose(EdgeClusterSpec edge) {
        return true;
    }

    /** Whether its status says which versions of the hub's objects it speaks of, as {@code drover wait} needs. */
    default boolean supportsWait() {
        return false;
    }

    /** A mistake that does not keep it from being carried out, and that a hub with these kinds reveals. */
    default Optional<String> warning(ApiDiscovery discovery) {
        return Optional.empty();
    }

    /** Why it does not select an object, given that it does not. */
    default SkipReason objection(SelectionCandidate candidate) {
        return new SkipReason("spec", "it does not select the object");
    }

    /** Why it has not chosen an edge, given that it has not. */
    default SkipReason objection(SchedulingContext scheduling, EdgeClusterSpec edge) {
        return new SkipReason("spec", "it has not chosen the edge");
    }

    /** Those that hold whatever the object. */
    SyncOptions terms();

    default SyncOptions terms(SelectionCandidate candidate) {
        return terms();
    }

    default StatusReturnMode statusWish(SelectionCandidate candidate) {
        return StatusReturnMode.ALWAYS;
    }

    /**
     * A mistake that leaves it in doubt until someone corrects it. It then keeps copies from being withdrawn, but has
     * no say in the work of other policies, except where it wanted the copy before.
     */
    default Optional<String> mistake() {
        return Optional.empty();
    }

    /** The problem to list for the objects that it cannot tell about, if it knows why it cannot. */
    default Optional<Problem> causeOfDoubt() {
        return Optional.empty();
    }

    /** Whether its own records on the hub say that it wanted an object on an edge before. */
    default boolean hasWanted(SelectionCandidate candidate, String edge, HubView hub) {
        return false;
    }

    /**
     * What it changes in an object's copy on an edge, for its dialect to carry out. Empty if it cannot tell, as it may
     * not where the EdgeCluster has just gone.
     */
    default Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context) {
        return Optional.of(List.of());
    }

    /** Whether it sends Namespaces as wholes. It is then asked about {@code default} too, unlike any other. */
    default boolean sendsNamespaces() {
        return false;
    }

    default UnreachableTolerance tolerance() {
        return UnreachableTolerance.NONE;
    }

    /** Whether it also selects what its objects' pod templates name, and the CRDs of its custom objects. */
    default boolean sendsDependencies() {
        return false;
    }

    /** The Helm releases whose records it may ask about. */
    default List<HelmRelease> helmReleases() {
        return List.of();
    }

    /** The policies that must be ready on an edge before a copy of this one's is first delivered there. */
    default List<ObjectKey> after() {
        return List.of();
    }

    /** Empty if all its edges take a change at once. */
    default Optional<RolloutStrategy> rollout() {
        return Optional.empty();
    }
}
