package dev.drover.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.model.Choice;
import dev.drover.model.HubObject;
import dev.drover.model.Policy;
import dev.drover.model.Verdict;
import dev.drover.placement.Placement;
import dev.drover.placement.Selection;
import dev.drover.placement.Webster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** Gives a wanted copy its share of the replicas. An object is divided once for all of its edges. */
final class Divisions {
    /** There are no shares if the object has no replicas. */
    private record Division(List<Choice.Chosen> among, Map<String, Integer> shares) {}

    private final Cache<HubObject, Division> known =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    Verdict apply(Verdict.Wanted wanted, String edge, Selection selection, Function<Policy, Choice> choices) {
        List<Choice.Chosen> among = Placement.dividers(selection, choices);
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
        return share != null && Placement.isCertain(selection, choices)
                ? new Verdict.Wanted(wanted.source(), wanted.claims(), wanted.terms(), OptionalInt.of(share))
                : Placement.undivided(selection, choices);
    }

    private static Map<String, Integer> divide(HubObject object, List<Choice.Chosen> among) {
        JsonNode replicas = object.content().tree().at("/spec/replicas");
        if (!replicas.isInt() || replicas.asInt() < 0) {
            return Map.of();
        }
        Map<String, Integer> weights = new HashMap<>();
        among.forEach(choice -> weights.putAll(choice.weights()));
        return Webster.divide(replicas.asInt(), weights, object.key().id());
    }
}
