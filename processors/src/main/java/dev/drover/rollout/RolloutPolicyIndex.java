package dev.drover.rollout;

import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the policies with a rollout or an {@code after} that can bear on an object: the admins', and those of the team
 * whose namespace the object is in. A copy's cost thus does not grow with the number of teams. Any thread may call it.
 */
final class RolloutPolicyIndex {

    private record Grouped(List<Policy> all, List<Policy> ofAdmins, Map<String, List<Policy>> byTeam) {}

    private final HubQueries hub;
    private volatile Grouped grouped = new Grouped(List.of(), List.of(), Map.of());

    RolloutPolicyIndex(HubQueries hub) {
        this.hub = hub;
    }

    /** The admins' policies come first. No team's policy bears on its Namespace, and no policy on its RoleBinding. */
    List<Policy> bearingOn(ObjectKey object) {
        if (Teams.isBinding(object)) {
            return List.of();
        }
        Grouped now = current();
        List<Policy> ofTeam = now.byTeam().get(object.namespace());
        return ofTeam == null
                ? now.ofAdmins()
                : Stream.concat(now.ofAdmins().stream(), ofTeam.stream()).toList();
    }

    @SuppressWarnings("ReferenceEquality")
    private Grouped current() {
        List<Policy> all = hub.policiesWithRollout();
        Grouped known = grouped;
        if (known.all() != all) {
            known = new Grouped(
                    all,
                    all.stream().filter(each -> !Teams.isTeamPolicy(each.key())).toList(),
                    all.stream()
                            .filter(each -> Teams.isTeamPolicy(each.key()))
                            .collect(Collectors.groupingBy(each -> each.key().namespace())));
            grouped = known;
        }
        return known;
    }
}
