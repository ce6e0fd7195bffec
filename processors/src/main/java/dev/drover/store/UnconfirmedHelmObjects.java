package dev.drover.store;

import dev.drover.model.HelmRecords;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Subject;
import dev.drover.placement.Selection;
import java.util.stream.Stream;

/**
 * Finds the policies that would send an object if Helm's record of a release confirmed it. Such an object is not
 * selected, so that a forged annotation cannot hold a policy up. But a record that is missing is no reason to withdraw.
 */
final class UnconfirmedHelmObjects {
    private final HubStore hub;
    private final Selections selections;

    UnconfirmedHelmObjects(HubStore hub, Selections selections) {
        this.hub = hub;
        this.selections = selections;
    }

    /** The policies that would select the object, or send it as a dependency. */
    Stream<Policy> policiesOf(ObjectKey key) {
        Stream<Policy> needing = hub.senders().isEmpty()
                ? Stream.empty()
                : hub.needing(key).stream()
                        .flatMap(this::wouldSelect)
                        .filter(policy -> policy.sendsDependencies() && !excepts(policy, key));
        return Stream.concat(wouldSelect(key), needing);
    }

    private boolean excepts(Policy policy, ObjectKey key) {
        return hub.get(key).flatMap(hub::subject).map(policy::excepts).orElse(Match.YES) == Match.YES;
    }

    private Stream<Policy> wouldSelect(ObjectKey key) {
        if (!hub.helmRecords().namesRelease(key)) {
            return Stream.empty();
        }
        HelmRecords assumed = hub.helmRecords().withUnconfirmedAsListed();
        return hub.get(key).flatMap(hub::subject).stream()
                .map(known -> new Subject(
                        known.object(), known.resource(), known.namespaceLabels(), known.isGuarded(), assumed))
                .flatMap(subject -> Selection.of(subject, hub.policies().values(), hub.dialects())
                        .policies())
                .filter(policy -> selections.of(key).by(policy.key()) == Match.NO);
    }
}
