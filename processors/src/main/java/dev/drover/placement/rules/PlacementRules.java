package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.SyncOptions;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Joins what policies select with the edges that they chose. */
public final class PlacementRules {
    private PlacementRules() {}

    /** One copy for each edge of any policy that selects the object. */
    public static Set<CopyKey> targets(
            ObjectKey source, MatchingPolicies selection, Function<Policy, PlacementDecision> choices) {
        Set<CopyKey> targets = new LinkedHashSet<>();
        for (Policy policy : selection.matching()) {
            PlacementDecision decision = choices.apply(policy);
            for (String edge : decision.edges()) {
                targets.add(decision.copyOn(edge, source));
            }
        }
        return targets;
    }

    /** Whether the targets are all that there will be. */
    public static boolean isCertain(MatchingPolicies selection, Function<Policy, PlacementDecision> choices) {
        return selection.doubtful().isEmpty()
                && selection.matching().stream()
                        .allMatch(policy -> choices.apply(policy) instanceof PlacementDecision.Chosen);
    }

    /** What each policy has to say about one copy. */
    public interface Counsel {
        SyncOptions terms(Policy policy);

        /** What it would change in the copy after these claims have. Empty if it cannot tell. */
        Optional<List<CanonicalJson>> changes(Policy policy, List<CopyRequest> earlier);
    }

    /** The verdict on one copy of an object that exists, given every policy. */
    public static PlacementVerdict verdict(
            CopyKey copy,
            HubObject source,
            MatchingPolicies selection,
            Function<Policy, PlacementDecision> choices,
            Counsel counsel) {
        List<CopyRequest> claims = new ArrayList<>();
        List<Policy> undecided = new ArrayList<>();
        for (Policy policy : selection.matching()) {
            PlacementDecision decision = choices.apply(policy);
            if (!(decision instanceof PlacementDecision.Chosen)) {
                undecided.add(policy);
            } else if (decision.edges().contains(copy.edge())
                    && decision.details().identityOf(source.key()).equals(copy.object())) {
                Optional<List<CanonicalJson>> known = counsel.changes(policy, claims);
                if (known.isEmpty()) {
                    return doubt(List.of(policy), choices);
                }
                claims.add(new CopyRequest(policy.key(), copy, counsel.terms(policy), known.get()));
            }
        }
        for (Policy policy : selection.doubtful()) {
            PlacementDecision decision = choices.apply(policy);
            if (!(decision instanceof PlacementDecision.Chosen)
                    || decision.edges().contains(copy.edge())) {
                undecided.add(policy);
            }
        }
        if (claims.isEmpty()) {
            return undecided.isEmpty() ? new PlacementVerdict.Unwanted() : doubt(undecided, choices);
        }
        SyncOptions claimed = merged(claims);
        if (undecided.isEmpty()) {
            return new PlacementVerdict.Wanted(source, List.copyOf(claims), claimed);
        }
        // A copy that was written without these would be written again, and might lose an override meanwhile.
        List<Policy> awaited = undecided.stream()
                .filter(policy ->
                        counsel.changes(policy, claims).filter(List::isEmpty).isEmpty()
                                || (choices.apply(policy) instanceof PlacementDecision.Waiting
                                        && changesRecord(claimed, claimed.merge(counsel.terms(policy)))))
                .toList();
        if (!awaited.isEmpty()) {
            return doubt(awaited, choices);
        }
        // Any other policy that may yet claim the copy has its say already, since merging only ever destroys less.
        SyncOptions options = undecided.stream().map(counsel::terms).reduce(claimed, SyncOptions::merge);
        return new PlacementVerdict.Wanted(source, List.copyOf(claims), options);
    }

    /**
     * The choices among whose edges an object's replicas are divided. There is none if any policy that sends it
     * somewhere duplicates it.
     */
    public static List<PlacementDecision.Chosen> dividers(
            MatchingPolicies selection, Function<Policy, PlacementDecision> choices) {
        List<PlacementDecision.Chosen> dividers = new ArrayList<>(0);
        for (Policy policy : selection.matching()) {
            if (choices.apply(policy) instanceof PlacementDecision.Chosen chosen
                    && !chosen.edges().isEmpty()) {
                if (chosen.weights().isEmpty()) {
                    return List.of();
                }
                dividers.add(chosen);
            }
        }
        return dividers;
    }

    /** The verdict on a copy whose share depends on a policy that has yet to choose, or to be evaluated. */
    public static PlacementVerdict undivided(MatchingPolicies selection, Function<Policy, PlacementDecision> choices) {
        Stream<Policy> waiting = selection.matching().stream()
                .filter(policy -> !(choices.apply(policy) instanceof PlacementDecision.Chosen));
        return doubt(Stream.concat(waiting, selection.doubtful().stream()).toList(), choices);
    }

    private static SyncOptions merged(List<CopyRequest> claims) {
        SyncOptions options = claims.get(0).terms();
        for (int next = 1; next < claims.size(); next++) {
            options = options.merge(claims.get(next).terms());
        }
        return options;
    }

    private static boolean changesRecord(SyncOptions before, SyncOptions after) {
        return before.removal() != after.removal()
                || before.isSuspended() != after.isSuspended()
                || before.omitsUnknownFields() != after.omitsUnknownFields()
                || !before.edgeOwned().equals(after.edgeOwned());
    }

    private static PlacementVerdict doubt(List<Policy> undecided, Function<Policy, PlacementDecision> choices) {
        return undecided.stream()
                .filter(policy -> !(choices.apply(policy) instanceof PlacementDecision.Waiting))
                .findFirst()
                .map(policy -> PlacementVerdict.Unknown.because(policy.key() + " cannot be evaluated for it"))
                .orElse(PlacementVerdict.Unknown.FOR_NOW);
    }

    /** A Namespace that no policy selects, but that a wanted copy lives in. Nothing but its name travels. */
    public static PlacementVerdict.Wanted impliedNamespace(ObjectKey source, boolean isSuspended) {
        ObjectNode bare = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        bare.putObject("metadata").put("name", source.name());
        return new PlacementVerdict.Wanted(
                HubObject.of(bare), List.of(), new SyncOptions(false, DeletionPolicy.DELETE, true, isSuspended));
    }
}
