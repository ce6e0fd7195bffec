package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.team.Teams;
import dev.drover.placement.OverlapIndex;
import dev.drover.placement.PlacementIndex;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * The gate for {@code clusters.overlap}: holds the withdrawal of a replaced edge's copies until the replacement is
 * ready. A copy of an object that the policy no longer selects is not held, since no replacement will have it. A team's
 * policy holds only the team's copies, and only while its grant lasts.
 */
public record OverlapGate(PlacementIndex placements, CopyQueries copies, OverlapIndex overlaps, Clock clock)
        implements Gate {
    @Override
    public Role role() {
        return Role.PACE;
    }

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (overlaps.isEmpty() || !(desired instanceof DesiredState.Remove remove) || remove.shouldOrphan()) {
            return desired;
        }
        ObjectKey source = copies.sourceOf(key);
        boolean isTeams = copies.matches(key, copy -> copy.team().isPresent());
        return placements.policyMatches().of(source).matching().stream()
                .filter(policy -> Teams.isTeamPolicy(policy.key()) == isTeams && placements.hasSay(policy, key, source))
                .flatMap(policy -> hold(policy, key.edge(), desired).stream())
                .findFirst()
                .orElse(desired);
    }

    private Optional<DesiredState> hold(Policy policy, String edge, DesiredState desired) {
        return overlaps.find(policy.key(), edge).flatMap(overlap -> {
            Instant end = overlap.since().plus(policy.overlap());
            String cause = "the overlap of " + policy.key() + " keeps it until the copies on "
                    + MessageText.firstFew(overlap.to()) + " are ready, or until "
                    + end.truncatedTo(ChronoUnit.SECONDS);
            return clock.instant().isBefore(end)
                    ? Optional.of(DesiredState.Hold.until(desired, cause, end))
                    : Optional.empty();
        });
    }
}
