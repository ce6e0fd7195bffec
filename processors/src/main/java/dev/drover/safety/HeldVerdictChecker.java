package dev.drover.safety;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.placement.PlacementIndex;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.PendingDeletion;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells whether the verdict on every copy that a brake holds is known. An instance serves one review on one thread, and
 * reads each edge's copies once for all the brakes.
 */
final class HeldVerdictChecker {

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;

    /** By edge and by owner, the digests of the objects whose copies have no known verdict. */
    private final Map<String, Map<String, List<String>>> unknown = new HashMap<>();

    HeldVerdictChecker(PlacementIndex placements, CopyQueries copies, EdgeStateQueries edgeStates) {
        this.hub = placements.hub();
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.placements = placements;
    }

    /** An admin's policy may come to send a team's copy, so a team's brake also waits for the admins' policies. */
    boolean isFullyKnown(String owner, DeletionBrake.Scope held) {
        return placements.isDecided(owner)
                && hub.edges().stream()
                        .map(EdgeClusterSpec::name)
                        .filter(held::hasEdge)
                        .allMatch(edge -> isListed(edge) && !hasUnknown(owner, held, edge));
    }

    private boolean isListed(String edge) {
        EdgeState state = edgeStates.get(edge);
        return state.connections() > 0
                && state.agent().isListed()
                && state.syncStates().allMatch(CacheSyncState::isComplete);
    }

    private boolean hasUnknown(String owner, DeletionBrake.Scope held, String edge) {
        return unknown.computeIfAbsent(edge, this::readUnknown).getOrDefault(owner, List.of()).stream()
                .anyMatch(object -> held.has(object, edge));
    }

    private Map<String, List<String>> readUnknown(String edge) {
        Map<String, List<String>> byOwner = new HashMap<>();
        copies.forEach(edge, (key, copy) -> {
            if (copy.desire() instanceof CopyState.Desire.Unknown
                    && !key.object().isContainer()) {
                String digest = PendingDeletion.digest(copy.source());
                byOwner.computeIfAbsent(PendingDeletionBuilder.ownerOf(copy), same -> new ArrayList<>())
                        .add(digest);
            }
        });
        return byOwner;
    }
}
