package dev.drover.placement;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Wanted;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.placement.rules.ReplicaDivider;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PlacementDecision.Chosen;
import dev.drover.spi.Policy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * Gives a wanted copy its share of a workload's replicas, and caches the division for all of the workload's edges. An
 * entry is valid for one instance of the hub object and equal choices of edges. Any thread may call it.
 */
final class ReplicaShareCache {
    /** There are no shares if the object has no replicas. */
    private record Division(List<Chosen> among, Map<String, Integer> shares) {}

    private final Cache<HubObject, Division> known = IdentityCaches.create();

    PlacementVerdict apply(
            Wanted wanted, String edge, MatchingPolicies matches, Function<Policy, PlacementDecision> decisions) {
        List<Chosen> among = PlacementRules.dividers(matches, decisions);
        if (among.isEmpty()) {
            return wanted;
        }
        Division division = known.getIfPresent(wanted.source());
        if (division == null || !division.among().equals(among)) {
            division = new Division(among, divide(wanted.source(), among));
            known.put(wanted.source(), division);
        }
        if (division.shares().isEmpty()) {
            return wanted;
        }
        Integer share = division.shares().get(edge);
        return share != null && PlacementRules.isCertain(matches, decisions)
                ? new Wanted(wanted.source(), wanted.requests(), wanted.options(), OptionalInt.of(share))
                : PlacementRules.undivided(matches, decisions);
    }

    private static Map<String, Integer> divide(HubObject object, List<Chosen> among) {
        JsonNode replicas = object.at("/spec/replicas");
        if (!replicas.isInt() || replicas.asInt() < 0) {
            return Map.of();
        }
        Map<String, Integer> weights = new HashMap<>();
        among.forEach(decision -> weights.putAll(decision.weights()));
        return ReplicaDivider.divide(replicas.asInt(), weights, object.key().id());
    }
}
