package dev.drover.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Choice;
import dev.drover.model.Claim;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import dev.drover.model.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Joins what policies select with the edges that they chose. */
public final class Placement {
    private Placement() {}

    /** One copy for each edge of any policy that selects the object. */
    public static Set<CopyKey> targets(ObjectKey source, Selection selection, Function<Policy, Choice> choices) {
        Set<CopyKey> targets = new LinkedHashSet<>();
        for (Policy policy : selection.matching()) {
            Choice choice = choices.apply(policy);
            for (String edge : choice.edges()) {
                targets.add(choice.copyOn(edge, source));
            }
        }
        return targets;
    }

    /** Whether the targets are all that there will be. */
    public static boolean isCertain(Selection selection, Function<Policy, Choice> choices) {
        return selection.doubtful().isEmpty()
                && selection.matching().stream().allMatch(policy -> choices.apply(policy) instanceof Choice.Chosen);
    }

    /** What each policy has to say about one copy. */
    public interface Counsel {
        Terms terms(Policy policy);

        /** What it would change in the copy after these claims have. Empty if it cannot tell. */
        Optional<List<Document>> changes(Policy policy, List<Claim> earlier);
    }

    /** The verdict on one copy of an object that exists, given every policy. */
    public static Verdict verdict(
            CopyKey copy, HubObject source, Selection selection, Function<Policy, Choice> choices, Counsel counsel) {
        List<Claim> claims = new ArrayList<>();
        List<Policy> undecided = new ArrayList<>();
        for (Policy policy : selection.matching()) {
            Choice choice = choices.apply(policy);
            if (!(choice instanceof Choice.Chosen)) {
                undecided.add(policy);
            } else if (choice.edges().contains(copy.edge())
                    && choice.details().identityOf(source.key()).equals(copy.object())) {
                Optional<List<Document>> known = counsel.changes(policy, claims);
                if (known.isEmpty()) {
                    return doubt(List.of(policy), choices);
                }
                claims.add(new Claim(policy.key(), copy, counsel.terms(policy), known.get()));
            }
        }
        for (Policy policy : selection.doubtful()) {
            Choice choice = choices.apply(policy);
            if (!(choice instanceof Choice.Chosen) || choice.edges().contains(copy.edge())) {
                undecided.add(policy);
            }
        }
        if (claims.isEmpty()) {
            return undecided.isEmpty() ? new Verdict.Unwanted() : doubt(undecided, choices);
        }
        Terms claimed = merged(claims);
        if (undecided.isEmpty()) {
            return new Verdict.Wanted(source, List.copyOf(claims), claimed);
        }
        // A copy that was written without these would be written again, and might lose an override meanwhile.
        List<Policy> awaited = undecided.stream()
                .filter(policy ->
                        counsel.changes(policy, claims).filter(List::isEmpty).isEmpty()
                                || (choices.apply(policy) instanceof Choice.Waiting
                                        && changesRecord(claimed, claimed.merge(counsel.terms(policy)))))
                .toList();
        if (!awaited.isEmpty()) {
            return doubt(awaited, choices);
        }
        // Any other policy that may yet claim the copy has its say already, since merging only ever destroys less.
        Terms terms = undecided.stream().map(counsel::terms).reduce(claimed, Terms::merge);
        return new Verdict.Wanted(source, List.copyOf(claims), terms);
    }

    /**
     * The choices among whose edges an object's replicas are divided. There is none if any policy that sends it
     * somewhere duplicates it.
     */
    public static List<Choice.Chosen> dividers(Selection selection, Function<Policy, Choice> choices) {
        List<Choice.Chosen> dividers = new ArrayList<>(0);
        for (Policy policy : selection.matching()) {
            if (choices.apply(policy) instanceof Choice.Chosen chosen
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
    public static Verdict undivided(Selection selection, Function<Policy, Choice> choices) {
        Stream<Policy> waiting =
                selection.matching().stream().filter(policy -> !(choices.apply(policy) instanceof Choice.Chosen));
        return doubt(Stream.concat(waiting, selection.doubtful().stream()).toList(), choices);
    }

    private static Terms merged(List<Claim> claims) {
        Terms terms = claims.get(0).terms();
        for (int next = 1; next < claims.size(); next++) {
            terms = terms.merge(claims.get(next).terms());
        }
        return terms;
    }

    private static boolean changesRecord(Terms before, Terms after) {
        return before.removal() != after.removal()
                || before.isSuspended() != after.isSuspended()
                || before.omitsUnknownFields() != after.omitsUnknownFields()
                || !before.edgeOwned().equals(after.edgeOwned());
    }

    private static Verdict doubt(List<Policy> undecided, Function<Policy, Choice> choices) {
        return undecided.stream()
                .filter(policy -> !(choices.apply(policy) instanceof Choice.Waiting))
                .findFirst()
                .map(policy -> Verdict.Unknown.because(policy.key() + " cannot be evaluated for it"))
                .orElse(Verdict.Unknown.FOR_NOW);
    }

    /** A Namespace that no policy selects, but that a wanted copy lives in. Nothing but its name travels. */
    public static Verdict.Wanted impliedNamespace(ObjectKey source, boolean isSuspended) {
        ObjectNode bare = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        bare.putObject("metadata").put("name", source.name());
        return new Verdict.Wanted(HubObject.of(bare), List.of(), new Terms(false, Removal.DELETE, true, isSuspended));
    }
}
