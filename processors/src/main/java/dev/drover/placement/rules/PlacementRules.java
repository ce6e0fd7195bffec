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
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether a copy is wanted, unwanted or unknown, from the policies that select its object and their edges. */
public final class PlacementRules {
    private PlacementRules() {}

    /** One copy for each edge of any policy that selects the object. */
    public static Set<CopyKey> targets(
            ObjectKey source, MatchingPolicies matches, Function<Policy, PlacementDecision> decisions) {
        Set<CopyKey> targets = new LinkedHashSet<>();
        for (Policy policy : matches.matching()) {
            PlacementDecision decision = decisions.apply(policy);
            decision.edges().forEach(edge -> targets.add(decision.copyOn(edge, source)));
        }
        return targets;
    }

    /** Whether {@link #targets} is complete: no match is unknown, and every matching policy has decided. */
    public static boolean isCertain(MatchingPolicies matches, Function<Policy, PlacementDecision> decisions) {
        return matches.unknown().isEmpty()
                && matches.matching().stream()
                        .allMatch(policy -> decisions.apply(policy) instanceof PlacementDecision.Chosen);
    }

    /** Supplies each policy's sync options and overrides for one copy. */
    public interface OverrideSource {
        SyncOptions syncOptions(Policy policy);

        /** The policy's changes to the copy, after those of the earlier requests. Empty if they are unknown. */
        Optional<List<CanonicalJson>> changes(Policy policy, List<CopyRequest> earlier);
    }

    /** The verdict on one copy of an object that exists, given every policy. */
    public static PlacementVerdict verdict(
            CopyKey copy,
            HubObject source,
            MatchingPolicies matches,
            Function<Policy, PlacementDecision> decisions,
            OverrideSource overrides) {
        List<CopyRequest> requests = new ArrayList<>();
        List<Policy> undecided = new ArrayList<>();
        for (Policy policy : matches.matching()) {
            PlacementDecision decision = decisions.apply(policy);
            if (!(decision instanceof PlacementDecision.Chosen)) {
                undecided.add(policy);
            } else if (decision.edges().contains(copy.edge())
                    && decision.details().identityOf(source.key()).equals(copy.object())) {
                Optional<List<CanonicalJson>> known = overrides.changes(policy, requests);
                if (known.isEmpty()) {
                    return unknown(List.of(policy), decisions);
                }
                requests.add(new CopyRequest(policy.key(), copy, overrides.syncOptions(policy), known.get()));
            }
        }
        for (Policy policy : matches.unknown()) {
            if (mayInclude(decisions.apply(policy), copy.edge())) {
                undecided.add(policy);
            }
        }
        if (requests.isEmpty()) {
            return undecided.isEmpty() ? new PlacementVerdict.Unwanted() : unknown(undecided, decisions);
        }
        SyncOptions requested = requests.stream()
                .map(CopyRequest::options)
                .reduce(SyncOptions::merge)
                .orElseThrow();
        if (undecided.isEmpty()) {
            return new PlacementVerdict.Wanted(source, List.copyOf(requests), requested);
        }
        // Wait for the undecided policies that could change the copy. Otherwise it would be written twice, and might
        // lose an override in between.
        Predicate<Policy> mayOverride = policy ->
                overrides.changes(policy, requests).filter(List::isEmpty).isEmpty();
        Predicate<Policy> mayChangeOptions = policy -> decisions.apply(policy) instanceof PlacementDecision.Waiting
                && changesStoredOptions(requested, requested.merge(overrides.syncOptions(policy)));
        List<Policy> awaited =
                undecided.stream().filter(mayOverride.or(mayChangeOptions)).toList();
        if (!awaited.isEmpty()) {
            return unknown(awaited, decisions);
        }
        // The other undecided policies' options are merged in already, since merging only makes them less destructive.
        SyncOptions options = undecided.stream().map(overrides::syncOptions).reduce(requested, SyncOptions::merge);
        return new PlacementVerdict.Wanted(source, List.copyOf(requests), options);
    }

    /** The decisions among whose edges an object's replicas are divided. None if any policy duplicates the object. */
    public static List<PlacementDecision.Chosen> dividers(
            MatchingPolicies matches, Function<Policy, PlacementDecision> decisions) {
        List<PlacementDecision.Chosen> dividers = new ArrayList<>(0);
        for (Policy policy : matches.matching()) {
            if (decisions.apply(policy) instanceof PlacementDecision.Chosen chosen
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
    public static PlacementVerdict undivided(MatchingPolicies matches, Function<Policy, PlacementDecision> decisions) {
        Stream<Policy> waiting = matches.matching().stream()
                .filter(policy -> !(decisions.apply(policy) instanceof PlacementDecision.Chosen));
        return unknown(Stream.concat(waiting, matches.unknown().stream()).toList(), decisions);
    }

    /** Whether a policy has chosen the edge, or has yet to decide. */
    public static boolean mayInclude(PlacementDecision decision, String edge) {
        return !(decision instanceof PlacementDecision.Chosen)
                || decision.edges().contains(edge);
    }

    private static boolean changesStoredOptions(SyncOptions before, SyncOptions after) {
        return before.deletionPolicy() != after.deletionPolicy()
                || before.isSuspended() != after.isSuspended()
                || before.omitsUnknownFields() != after.omitsUnknownFields()
                || !before.edgeOwned().equals(after.edgeOwned());
    }

    private static PlacementVerdict unknown(List<Policy> undecided, Function<Policy, PlacementDecision> decisions) {
        return undecided.stream()
                .filter(policy -> !(decisions.apply(policy) instanceof PlacementDecision.Waiting))
                .findFirst()
                .map(policy -> PlacementVerdict.Unknown.because(policy.key() + " cannot be evaluated for it"))
                .orElse(PlacementVerdict.Unknown.PENDING);
    }

    /** The verdict on a Namespace that no policy selects, but that a wanted copy lives in. Only its name is sent. */
    public static PlacementVerdict.Wanted impliedNamespace(ObjectKey source, boolean isSuspended) {
        ObjectNode bare = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        bare.putObject("metadata").put("name", source.name());
        return new PlacementVerdict.Wanted(
                HubObject.of(bare), List.of(), new SyncOptions(false, DeletionPolicy.DELETE, true, isSuspended));
    }
}
