package dev.drover.delivery.rules;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import org.jspecify.annotations.Nullable;

/**
 * How far a team's Namespace and RoleBinding on an edge have come, and what that lets Drover do for the team. A team's
 * copy is written only while both are as its EdgeGrant says, so no write lands under rights that the team has lost.
 *
 * @param level the Pod Security level that the Namespace is known to enforce; null unless the team may use it
 * @param clusterRole the role that the RoleBinding is known to give; null if there is none
 * @param ofNamespace what keeps the Namespace from being as the grant says
 * @param ofBinding likewise for the RoleBinding
 */
public record TeamAccess(
        @Nullable PodSecurityLevel level,
        @Nullable String clusterRole,
        @Nullable Problem ofNamespace,
        @Nullable Problem ofBinding) {
    public static final TeamAccess NONE = new TeamAccess(null, null, null, null);

    /** The problem of a team whose Namespace on an edge belongs to someone else. */
    public static Problem conflict(String hubId) {
        return new Problem(
                ProblemReason.CONFLICT,
                "the edge has a Namespace of this name that this hub did not create; the edge's admin can open it to"
                        + " the team with the label " + Teams.NAMESPACE_LABEL + "=" + hubId);
    }

    /** Whether a desired state is of a team's copy or of its RoleBinding, which {@link #limit} applies to. */
    public static boolean concerns(ObjectKey key, DesiredState desired) {
        return desired.withoutHold() instanceof DesiredState.Put put
                && put.options().team() != null
                && !key.is(Kind.NAMESPACE);
    }

    /** Returns the planned action if the team's access allows it, and otherwise what to do instead. */
    public Action limit(ObjectKey key, DesiredState desired, Action planned, @Nullable ObservedCopy copy) {
        TeamRights rights = desired.withoutHold() instanceof DesiredState.Put put
                ? put.options().team()
                : null;
        boolean isRequest = planned instanceof Action.Call
                || (planned instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD);
        boolean isClosed = desired instanceof DesiredState.Put
                && ofNamespace != null
                && ofNamespace.reason() == ProblemReason.CONFLICT;
        if (rights == null || !(isRequest || (isClosed && planned instanceof Action.InSync))) {
            return planned;
        }
        if (Teams.isBinding(key)) {
            if (isClosed && copy != null) { // The edge's admin has taken the label off.
                return new Action.Delete(copy.spec().uid(), copy.resourceVersion());
            }
            return level == null ? new Action.Wait(Action.Need.TEAM_ACCESS, ofNamespace) : planned;
        }
        if (level != rights.podSecurity()) {
            return new Action.Wait(Action.Need.TEAM_ACCESS, ofNamespace);
        }
        return rights.clusterRole().equals(clusterRole) ? planned : new Action.Wait(Action.Need.TEAM_ACCESS, ofBinding);
    }
}
