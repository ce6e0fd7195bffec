package dev.drover.placement;

import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubQueries;
import java.util.stream.Stream;

/**
 * Finds the policies that would send an object if Helm's record of a release confirmed it. Such an object is not
 * selected, so that a forged annotation cannot hold a policy up. But a missing record is no reason to withdraw a copy.
 */
record UnconfirmedHelmObjects(HubQueries hub, PolicyMatchIndex policyMatches) {

    /** The policies that would select the object, or send it as a dependency. */
    Stream<Policy> policiesOf(ObjectKey key) {
        Stream<Policy> needing = hub.policiesWithDependencies().isEmpty()
                ? Stream.empty()
                : hub.dependencies().dependentsOf(key).stream()
                        .flatMap(this::wouldSelect)
                        .filter(policy -> policy.sendsDependencies() && !excepts(policy, key));
        return Stream.concat(wouldSelect(key), needing);
    }

    private boolean excepts(Policy policy, ObjectKey key) {
        return hub.get(key).flatMap(hub::candidate).map(policy::excepts).orElse(MatchResult.YES) == MatchResult.YES;
    }

    private Stream<Policy> wouldSelect(ObjectKey key) {
        if (!hub.helmRecords().namesRelease(key)) {
            return Stream.empty();
        }
        HelmRecords assumed = hub.helmRecords().withUnconfirmedAsListed();
        return hub.get(key).flatMap(hub::candidate).stream()
                .map(known -> new SelectionCandidate(
                        known.object(), known.resource(), known.namespaceLabels(), known.isGuarded(), assumed))
                .flatMap(candidate -> MatchingPolicies.of(
                                candidate, hub.policies().values(), hub.dialects())
                        .policies())
                .filter(policy -> policyMatches.of(key).matchOf(policy.key()) == MatchResult.NO);
    }
}
