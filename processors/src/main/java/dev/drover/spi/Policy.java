package dev.drover.spi;

import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.SyncOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A parsed policy of any dialect, which says which hub objects go to which edges, and with what options. A policy is
 * immutable and shared between threads: an edit on the hub makes a new one.
 */
public interface Policy {
    ObjectKey key();

    /** The policy after a check against the kinds that the hub serves, which can reveal a {@link #specError}. */
    default Policy checkedAgainst(ApiDiscovery discovery) {
        return this;
    }

    MatchResult selects(SelectionCandidate candidate);

    /** Whether the policy excludes an object explicitly. Such an object is not sent as a dependency either. */
    default MatchResult excepts(SelectionCandidate candidate) {
        return MatchResult.NO;
    }

    /** Whether the policy's rules match an object, regardless of Drover's built-in exclusions. */
    default boolean matchesRule(SelectionCandidate candidate) {
        return selects(candidate) == MatchResult.YES;
    }

    /** Whether the policy could select some object of a kind, and so must report that the kind cannot be listed. */
    boolean mightSelect(ApiResource resource);

    /** Whether the policy could have selected a deleted object, and so must report a copy that stays behind. */
    boolean mightSelect(ApiResource resource, ObjectKey key);

    PlacementDecision choose(SchedulingContext scheduling);

    /** Whether the policy could choose an edge. A change to any other edge does not reschedule the policy. */
    default boolean mightChoose(EdgeClusterSpec edge) {
        return true;
    }

    /** Whether the policy's status says which versions of the hub's objects it covers, as {@code drover wait} needs. */
    default boolean supportsWait() {
        return false;
    }

    /** A spec error that the hub's kinds reveal, and that does not stop the policy from working. */
    default Optional<String> warning(ApiDiscovery discovery) {
        return Optional.empty();
    }

    /** Explains why the policy does not select an object. Call it only for such an object. */
    SkipReason whySkipped(SelectionCandidate candidate);

    /** Explains why the policy has not chosen an edge. Call it only for such an edge. */
    SkipReason whySkipped(SchedulingContext scheduling, EdgeClusterSpec edge);

    /** The options that apply to every object of the policy. */
    SyncOptions syncOptions();

    default SyncOptions syncOptions(SelectionCandidate candidate) {
        return syncOptions();
    }

    default StatusReturnMode statusReturnMode(SelectionCandidate candidate) {
        return StatusReturnMode.ALWAYS;
    }

    /**
     * An error that leaves the policy's matches unknown until someone corrects it. Such a policy keeps copies from
     * being withdrawn, but affects another policy's copy only where it wanted that copy before.
     */
    default Optional<String> specError() {
        return Optional.empty();
    }

    /** The problem to report for the objects whose match is unknown, if the policy knows the cause. */
    default Optional<Problem> causeOfUnknown() {
        return Optional.empty();
    }

    /** Whether the dialect's objects on the hub record that the policy wanted an object on an edge before. */
    default boolean wantedBefore(SelectionCandidate candidate, String edge, HubView hub) {
        return false;
    }

    /**
     * The changes to an object's copy on an edge, which {@link Dialect#render} applies. Empty if they are unknown, as
     * they may be when the EdgeCluster has just been deleted. Changes that need no context hold for every edge.
     */
    Optional<List<CanonicalJson>> changes(SelectionCandidate candidate, Optional<OverrideContext> context);

    /**
     * The overrides that apply to an object on any edge, in the form that a revision stores. Empty if that is unknown.
     */
    default Optional<List<CanonicalJson>> overridesOf(SelectionCandidate candidate) {
        return Optional.of(List.of());
    }

    /** This policy for one object, with what {@link #overridesOf} once gave in place of its present overrides. */
    default Policy withOverrides(List<CanonicalJson> stored) {
        return this;
    }

    /** Whether the policy sends whole Namespaces. Only such a policy can select the Namespace {@code default}. */
    default boolean sendsNamespaces() {
        return false;
    }

    default EdgeAllowance tolerance() {
        return EdgeAllowance.NONE;
    }

    /** Whether the policy also selects what its objects' pod templates name, and the CRDs of its custom objects. */
    default boolean sendsDependencies() {
        return false;
    }

    /** The Helm releases whose records the policy's rules may look up. */
    default List<HelmRelease> helmReleases() {
        return List.of();
    }

    /** The policies that must be ready on an edge before this policy's copies are first delivered there. */
    default List<ObjectKey> after() {
        return List.of();
    }

    /** Whether the policy's workloads restart when a ConfigMap or Secret that they name changes on their edge. */
    default boolean restartsOnChange() {
        return false;
    }

    /** The longest time for which a replaced edge keeps its copies while its replacement is not ready. */
    default Duration overlap() {
        return Duration.ZERO;
    }

    /** Which objects of the policy's edges are mirrored on the hub. The rules have no bearing on any copy. */
    default List<CollectRule> collectRules() {
        return List.of();
    }

    /** Empty if all the policy's edges take a change at once. */
    default Optional<RolloutStrategy> rollout() {
        return Optional.empty();
    }
}
