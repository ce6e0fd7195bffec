package dev.drover.delivery;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Header;

/**
 * The Camel bean {@code teamAccess}: reads a team's {@link TeamAccess} on an edge from the caches, and says which
 * copies to requeue as that changes. The hub and an agent both use it, from any thread.
 */
public final class TeamAccessBean {
    private final String hubId;
    private final CopyIndex copies;

    /** Each team's access on each edge as of the last reconcile of its Namespace or RoleBinding, by Namespace. */
    private final Map<CopyKey, TeamAccess> announced = new ConcurrentHashMap<>();

    public TeamAccessBean(String hubId, CopyIndex copies) {
        this.hubId = hubId;
        this.copies = copies;
    }

    private static CopyKey namespaceOf(CopyKey copy) {
        return new CopyKey(copy.edge(), ObjectKey.ofNamespace(copy.object().ownNamespace()));
    }

    /** The access of the team in whose namespace a copy is. */
    TeamAccess of(CopyKey copy) {
        Optional<CopyState> namespace = copies.get(namespaceOf(copy));
        Optional<CopyState> binding = copies.get(Teams.bindingBeside(copy));
        return new TeamAccess(
                namespace.flatMap(TeamAccessBean::levelOf).orElse(null),
                binding.flatMap(TeamAccessBean::rightsInForce)
                        .map(TeamRights::clusterRole)
                        .orElse(null),
                namespace.flatMap(this::problemOfNamespace).orElse(null),
                binding.map(CopyState::problem)
                        .map(each -> about("RoleBinding", each))
                        .orElse(null));
    }

    /** The rights with which a Namespace or RoleBinding was rendered, if the edge still matches that render. */
    private static Optional<TeamRights> rightsInForce(CopyState copy) {
        return Optional.ofNullable(copy.delivery().lastInSync())
                .map(DeliveryState.LastInSync::put)
                .filter(copy::isInSyncWith)
                .map(put -> put.options().team());
    }

    private static Optional<PodSecurityLevel> levelOf(CopyState namespace) {
        ObservedCopy observed = namespace.observed();
        if (observed == null) {
            return rightsInForce(namespace)
                    .filter(any -> namespace.delivery().isOpenToTeam())
                    .map(TeamRights::podSecurity);
        }
        return PodSecurityLevel.enforcedIn(observed.provenance().metadata().tree())
                .filter(any -> !observed.spec().isDeleting());
    }

    private Optional<Problem> problemOfNamespace(CopyState namespace) {
        PodSecurityLevel wanted =
                rightsInForce(namespace).map(TeamRights::podSecurity).orElse(null);
        if (wanted == null || levelOf(namespace).equals(Optional.of(wanted))) {
            return Optional.ofNullable(namespace.problem()).map(each -> about("Namespace", each));
        }
        String cause =
                "an admin's policy keeps the team's Namespace from getting the Pod Security level " + wanted.text();
        return Optional.of(
                namespace.observed() == null ? TeamAccess.conflict(hubId) : new Problem(ProblemReason.HELD, cause));
    }

    private static Problem about(String kind, Problem problem) {
        return new Problem(problem.reason(), "it waits for the team's " + kind + ": " + problem.message());
    }

    /** Starts to track the Namespace and the RoleBinding that a copy waits for. Returns those not under way. */
    public List<CopyKey> requirePrerequisites(@Header(Headers.COPY) CopyKey copy) {
        List<CopyKey> missing = new ArrayList<>();
        if (NamespaceFirstRule.mustWaitOnPullEdge(copies, copy)) {
            missing.add(copy.namespace());
        }
        if (!copies.matches(Teams.bindingBeside(copy), CopyState::isWanted) && !Teams.isBinding(copy.object())) {
            missing.add(Teams.bindingBeside(copy));
        }
        missing.forEach(copies::track);
        return missing;
    }

    /**
     * The copies to requeue after a Namespace or a RoleBinding has been reconciled. If the team's access has changed,
     * those are the copies that wait for it. Once the team's RoleBinding has gone, they are the copies to withdraw.
     */
    public List<CopyKey> dependentsOf(CopyKey reconciled) {
        boolean isBinding = Teams.isBinding(reconciled.object());
        if (!isBinding && !reconciled.object().is(Kind.NAMESPACE)) {
            return List.of();
        }
        CopyKey namespace = namespaceOf(reconciled);
        TeamAccess access = copies.get(Teams.bindingBeside(reconciled)).isEmpty() ? TeamAccess.NONE : of(reconciled);
        TeamAccess before =
                access.equals(TeamAccess.NONE) ? announced.remove(namespace) : announced.put(namespace, access);
        boolean hasChanged = !access.equals(Objects.requireNonNullElse(before, TeamAccess.NONE));
        boolean hasGone = isBinding && !copies.matches(reconciled, CopyState::isInForce);
        if (!hasChanged && !hasGone) {
            return List.of();
        }
        // A Namespace that is closed to the team also concerns the copies that were in sync.
        return copies.in(
                        namespace,
                        (key, copy) -> copy.isUnwanted()
                                ? hasGone && copy.team().isPresent()
                                : hasChanged && !key.equals(reconciled.object()) && mayWait(copy, access))
                .toList();
    }

    private static boolean mayWait(CopyState copy, TeamAccess access) {
        return copy.delivery().parkedFor() == Action.Need.TEAM_ACCESS || access.ofNamespace() != null;
    }
}
