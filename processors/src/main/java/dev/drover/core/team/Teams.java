package dev.drover.core.team;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.Optional;

/**
 * The names by which a team is known on the hub and on its edges. A team is one namespace of the hub. Edges store these
 * names, so none may change.
 */
public final class Teams {
    /** Label on a Namespace of an edge: the id of the hub whose team may use it. */
    public static final String NAMESPACE_LABEL = "drover.dev/team";

    /** Annotation on a team's Role or RoleBinding: a digest of the name of the ClusterRole that the team had then. */
    public static final String ROLE_ANNOTATION = "drover.dev/team-role";

    private static final String BINDING = "drover:team";

    private Teams() {}

    public static boolean isTeamPolicy(ObjectKey policy) {
        return policy.is(Kind.TEAM_PROPAGATION);
    }

    /** The team whose policy this is. Empty for an admin's policy. */
    public static Optional<String> teamOf(ObjectKey policy) {
        return isTeamPolicy(policy) ? Optional.of(policy.namespace()) : Optional.empty();
    }

    /** The team whose copy these policies send. A copy is sent either by one team's policies, or by admins'. */
    public static Optional<String> teamOf(List<ObjectKey> policies) {
        return policies.isEmpty() ? Optional.empty() : teamOf(policies.get(0));
    }

    /** The user that Drover impersonates on an edge to write a team's copies. */
    public static String userOf(String namespace) {
        return BINDING + ":" + namespace;
    }

    /** The RoleBinding that gives the team's user its rights on an edge. No hub object stands behind it. */
    public static ObjectKey bindingIn(String namespace) {
        return new ObjectKey(Kind.ROLE_BINDING, namespace, BINDING);
    }

    /** The team's RoleBinding on the edge and in the namespace of a copy. */
    public static CopyKey bindingBeside(CopyKey copy) {
        return new CopyKey(copy.edge(), bindingIn(copy.object().ownNamespace()));
    }

    public static boolean isBinding(ObjectKey key) {
        return key.is(Kind.ROLE_BINDING) && key.name().equals(BINDING);
    }

    /** Whether objects of a kind pass rights on to others. */
    public static boolean confersRights(Kind kind) {
        return kind.equals(Kind.ROLE) || kind.equals(Kind.ROLE_BINDING);
    }
}
