package dev.drover.core.team;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.MatchResult;
import java.util.List;

/**
 * The EdgeGrants that cover one namespace of the hub.
 *
 * @param grants sorted by name
 * @param isComplete false if a further grant may cover the namespace, since the Namespace's labels are not known
 */
public record NamespaceGrants(List<EdgeGrant> grants, boolean isComplete) {
    public static final NamespaceGrants NONE = new NamespaceGrants(List.of(), true);

    /** Whether the namespace is a team's, even if its grants match no edge. */
    public MatchResult isGranted() {
        return MatchResult.of(!grants.isEmpty()).or(isComplete ? MatchResult.NO : MatchResult.UNKNOWN);
    }

    /** Where several grants match an edge, the first by name counts. */
    public GrantResult on(EdgeClusterSpec edge) {
        if (!isComplete) {
            return GrantResult.UNKNOWN;
        }
        for (EdgeGrant grant : grants) {
            MatchResult match = grant.edges().test(edge.labels());
            if (match != MatchResult.NO) {
                return match == MatchResult.YES ? new GrantResult(match, grant.rights()) : GrantResult.UNKNOWN;
            }
        }
        return GrantResult.NONE;
    }
}
