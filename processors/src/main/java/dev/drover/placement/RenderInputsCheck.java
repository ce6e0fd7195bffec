package dev.drover.placement;

import dev.drover.core.CopyKey;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.RenderInputs;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tells, for the copies of one hub object, whether each is wanted and would be rendered from given inputs. Edges that
 * the same policies have chosen share one verdict, unless something treats the object differently on some edge. Use an
 * instance for one computation on one thread.
 */
public final class RenderInputsCheck {

    private final PlacementIndex placements;
    private final ObjectKey source;

    /** The choices of the policies that select the object. Empty if each edge needs its own verdict. */
    private final List<PlacementDecision> decisions;

    /** By the set of those policies that have chosen an edge, as bits. */
    private final Map<Long, Optional<RenderInputs>> known = new HashMap<>();

    RenderInputsCheck(PlacementIndex placements, ObjectKey source) {
        this.placements = placements;
        this.source = source;
        MatchingPolicies matches = placements.policyMatches().of(source);
        List<PlacementDecision> all =
                matches.matching().stream().map(placements::decision).toList();
        this.decisions =
                isAlikeOnAllEdges(matches) && all.stream().allMatch(RenderInputsCheck::isPlain) ? all : List.of();
    }

    private boolean isAlikeOnAllEdges(MatchingPolicies matches) {
        HubQueries hub = placements.hub();
        SelectionCandidate candidate = hub.get(source).flatMap(hub::candidate).orElse(null);
        return candidate != null
                && matches.unknown().isEmpty()
                && matches.matching().size() < Long.SIZE
                && hub.isGranted(source.ownNamespace()) == MatchResult.NO
                && placements.autoscaledReplicas().isAlikeOnAllEdges(source)
                && matches.matching().stream()
                        .allMatch(policy -> !Teams.isTeamPolicy(policy.key())
                                && policy.changes(candidate, Optional.empty()).isPresent());
    }

    private static boolean isPlain(PlacementDecision decision) {
        return decision instanceof PlacementDecision.Chosen chosen
                && chosen.weights().isEmpty()
                && chosen.details().equals(PlacementDecision.Details.NONE);
    }

    public boolean isWantedWith(CopyKey copy, RenderInputs inputs) {
        if (decisions.isEmpty()
                || !copy.object().equals(source)
                || placements.autoscaledReplicas().hasAutoscaler(copy)) {
            return placements.isWantedWith(copy, source, inputs);
        }
        long choosing = 0;
        for (PlacementDecision decision : decisions) {
            choosing = choosing << 1 | (decision.edges().contains(copy.edge()) ? 1 : 0);
        }
        Optional<RenderInputs> wanted = known.computeIfAbsent(
                choosing,
                same -> placements.verdict(copy, source, false) instanceof PlacementVerdict.Wanted verdict
                        ? Optional.of(verdict.renderInputs())
                        : Optional.empty());
        return wanted.isPresent() && wanted.get().equals(inputs);
    }
}
