package dev.drover.cli.hub;

import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.kube.ApiPaths;

/** Spells the key of a Propagation or a TeamPropagation, for people and for the hub's API. */
public final class PolicyNames {
    private PolicyNames() {}

    /** The name that the commands print and accept: NAME, or NAMESPACE/NAME for a team's policy. */
    public static String title(ObjectKey policy) {
        return policy.isNamespaced() ? policy.namespace() + "/" + policy.name() : policy.name();
    }

    public static String plural(ObjectKey policy) {
        return Teams.isTeamPolicy(policy) ? TeamOption.TEAM_POLICIES : TeamOption.ADMIN_POLICIES;
    }

    public static String path(ObjectKey policy) {
        return ApiPaths.object(BlockingKubeClient.API, plural(policy), policy.namespace(), policy.name());
    }

    public static DroverException notFound(ObjectKey policy) {
        String remedy = Teams.isTeamPolicy(policy)
                ? "`drover status -n " + policy.namespace() + "` lists those it has"
                : "`drover status` lists those it has, and -n names a team's";
        return new DroverException("the hub has no " + policy.kind().name() + " " + title(policy) + "; " + remedy);
    }
}
