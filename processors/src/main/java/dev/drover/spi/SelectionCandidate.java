package dev.drover.spi;

import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A hub object, with everything that a policy's selectors may read about it.
 *
 * @param namespaceLabels those of the object's Namespace, or its own if it is one; null if no such Namespace is cached
 * @param isGuarded whether only a rule that names the object's namespace or Helm release may select the object
 * @param inTeamNamespace whether an EdgeGrant covers the namespace that the object is in
 * @param helmRecords tells whether a release in another namespace lists the object
 */
public record SelectionCandidate(
        HubObject object,
        ApiResource resource,
        @Nullable Map<String, String> namespaceLabels,
        boolean isGuarded,
        MatchResult inTeamNamespace,
        HelmRecords helmRecords) {
    public ObjectKey key() {
        return object.key();
    }

    /**
     * Whether an admin's rule counts for the object. In a team's namespace, the rule must name that namespace, since
     * the team decides which labels and names its objects have.
     */
    public MatchResult isOpenToAdmin(boolean ruleNamesNamespace) {
        return ruleNamesNamespace ? MatchResult.YES : inTeamNamespace.not();
    }

    public SelectionCandidate with(HelmRecords other) {
        return new SelectionCandidate(object, resource, namespaceLabels, isGuarded, inTeamNamespace, other);
    }
}
