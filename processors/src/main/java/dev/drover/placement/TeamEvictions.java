package dev.drover.placement;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.team.TeamRights;
import dev.drover.core.team.Teams;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the copies that are withdrawn although a team's policy selects them, because keeping them would give the team
 * more than its EdgeGrant. The team can create such a copy again, with the rights that it has now. There are two cases:
 *
 * <ul>
 *   <li>The team wrote a Role or RoleBinding while its grant named another ClusterRole.
 *   <li>An admin's policy has let go of a copy, and the team has failed for a minute to take the copy over.
 * </ul>
 *
 * <p>A copy's own exchange updates its entry, and any thread may read.
 */
public final class TeamEvictions {
    /** Longer than two retries at the longest backoff, so that a passing refusal withdraws nothing. */
    static final Duration HANDOVER_LIMIT = Duration.ofSeconds(65);

    private record Handover(long since, boolean hasFailed) {}

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final WriteFreeze writeFreeze;
    private final Ticker ticker;
    private final Map<CopyKey, Handover> handovers = new ConcurrentHashMap<>();

    public TeamEvictions(
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            WriteFreeze writeFreeze,
            Ticker ticker) {
        this.hub = placements.hub();
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.writeFreeze = writeFreeze;
        this.ticker = ticker;
    }

    /** The verdict on a copy in one view of the hub, where no team's policy counts if the copy is evicted. */
    public PlacementVerdict verdictIn(PlacementIndex view, CopyKey key, ObjectKey source) {
        Handover handover = handovers.get(key);
        boolean isEvicted = (handover != null && handover.hasFailed()) || hasFormerRole(key);
        return isEvicted
                ? view.verdictOfAdmins(key, source, edgeStates.wasCustom(key))
                : view.verdict(key, source, edgeStates.wasCustom(key));
    }

    /** Whether a copy is a team's Role or RoleBinding, written under another ClusterRole than the grant's. */
    boolean hasFormerRole(CopyKey key) {
        if (!Teams.confersRights(key.object().kind())) {
            return false;
        }
        TeamRights rights = hub.grantFor(key.object().namespace(), key.edge()).rights();
        return rights != null
                && copies.observed(key)
                        .map(ObservedCopy::provenance)
                        .filter(provenance -> provenance.team().isPresent())
                        .map(provenance ->
                                Ownership.annotation(provenance.metadata().tree(), Teams.ROLE_ANNOTATION))
                        .filter(digest -> !digest.equals(rights.roleDigest()))
                        .isPresent();
    }

    /** Whether the team is still trying to take a copy over. No event says when its time is up. */
    boolean isHandingOver(CopyKey key) {
        Handover handover = handovers.get(key);
        return handover != null && !handover.hasFailed();
    }

    /** Starts, ends or fails a copy's handover. Time counts only while Drover can write to the edge. */
    void updateHandover(CopyKey key, ObjectKey source) {
        CopyState copy = isLeftToTeam(key, source) ? copies.get(key).orElse(null) : null;
        if (copy == null) {
            handovers.remove(key);
            return;
        }
        boolean isStuck = isWritable(key.edge()) && isFailing(copy);
        handovers.compute(key, (same, before) -> {
            if (before != null && before.hasFailed()) {
                return before;
            }
            return before == null || !isStuck
                    ? new Handover(ticker.nanos(), false)
                    : new Handover(before.since(), ticker.hasPassed(HANDOVER_LIMIT, before.since()));
        });
    }

    /** A wanted copy that is held waits for an admin, as for a rollout or a newer agent. That is no failure. */
    private static boolean isFailing(CopyState copy) {
        Problem problem = copy.problem();
        return !copy.isWanted()
                || (problem != null
                        && problem.reason() != ProblemReason.HELD
                        && problem.reason() != ProblemReason.UNREACHABLE);
    }

    private boolean isWritable(String edge) {
        return edgeStates.get(edge).isOpen()
                && !hub.isSuspended(edge)
                && writeFreeze.reason(edge).isEmpty();
    }

    /** Whether an edge holds an admin's copy that only a team's policy keeps there. */
    private boolean isLeftToTeam(CopyKey key, ObjectKey source) {
        if (hub.grantFor(key.object().namespace(), key.edge()).isDenied()) {
            return false;
        }
        boolean wasCustom = edgeStates.wasCustom(key);
        return copies.observed(key)
                        .filter(copy -> copy.provenance().team().isEmpty())
                        .isPresent()
                && placements.verdictOfAdmins(key, source, wasCustom) instanceof PlacementVerdict.Unwanted
                && !(placements.verdict(key, source, wasCustom) instanceof PlacementVerdict.Unwanted);
    }
}
