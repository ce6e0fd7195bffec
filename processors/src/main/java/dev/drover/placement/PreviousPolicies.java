package dev.drover.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the existing policies that wanted a copy before, which can still suspend its removal or ask to orphan it. */
public record PreviousPolicies(HubQueries hub, PlacementIndex placements, CopyQueries copies) {

    /**
     * A suspended policy that wanted the copy. The names on the copy count too: a drain or an edit reaches policies and
     * objects one by one, so the last render may have been for another policy alone, or for a Namespace's contents.
     */
    public Optional<Policy> suspended(CopyKey key) {
        return find(key, SyncOptions::isSuspended)
                .or(() -> copies.observed(key)
                        .flatMap(observed -> hub
                                .policyIndex()
                                .concerning(key.object().namespace())
                                .stream()
                                .filter(policy -> policy.syncOptions().isSuspended()
                                        && observed.provenance().namesPolicy(policy.key())
                                        && hasSay(policy, key))
                                .findFirst()));
    }

    /** Whether an unwanted copy is to be released though it may record otherwise, as when one edit changed both. */
    boolean shouldOrphan(CopyKey key) {
        if (Teams.isBinding(key.object()) || (Teams.confersRights(key.object().kind()) && isTeams(key))) {
            return false; // A released Role or RoleBinding would outlast the team's grant.
        }
        Optional<CopyState> copy = copies.get(key);
        Optional<DeletionPolicy> asked = copy.flatMap(each -> hub.get(each.source()))
                .map(HubObject::content)
                .flatMap(PreviousPolicies::ownRule);
        if (asked.isPresent()) {
            return asked.get() == DeletionPolicy.ORPHAN;
        }
        // An object's own rule outranks its policies, and is in the copy's record already.
        Optional<DeletionPolicy> recorded = copy.map(CopyState::observed)
                .flatMap(observed -> ownRule(observed.provenance().metadata()));
        Predicate<SyncOptions> orphans = options -> options.deletionPolicy() == DeletionPolicy.ORPHAN;
        return recorded.isEmpty() && find(key, orphans).isPresent();
    }

    private boolean isTeams(CopyKey key) {
        return copies.observed(key).flatMap(copy -> copy.provenance().team()).isPresent();
    }

    /** A team's policy has no say in the removal of an admin's copy, even if it has tried to take the copy over. */
    private boolean hasSay(Policy policy, CopyKey key) {
        return placements.hasSay(policy, key, copies.sourceOf(key))
                && (!Teams.isTeamPolicy(policy.key()) || copies.observed(key).isEmpty() || isTeams(key));
    }

    private static Optional<DeletionPolicy> ownRule(CanonicalJson object) {
        return Optional.of(object)
                .filter(any -> object.text().contains(Ownership.ON_REMOVAL)) // Few have it, and parsing is costly.
                .map(any -> Ownership.annotation(object.tree(), Ownership.ON_REMOVAL))
                .filter(rule -> !rule.isEmpty())
                .map(DeletionPolicy::parse);
    }

    private Optional<Policy> find(CopyKey key, Predicate<SyncOptions> test) {
        return copies.get(key)
                .flatMap(copy -> hub.policyIndex().concerning(key.object().namespace()).stream()
                        .filter(policy ->
                                test.test(policy.syncOptions()) && wanted(policy, key, copy) && hasSay(policy, key))
                        .findFirst());
    }

    public boolean wanted(Policy policy, CopyKey key, CopyState copy) {
        if (copy.rendering() != null) {
            return copy.rendering().inputs().policies().contains(policy.key());
        }
        if (copy.observed() == null) {
            return false;
        }
        // The copy has been unwanted since the start, so only its annotations or its mailbox can tell.
        boolean isNamed = copy.observed().provenance().namesPolicy(policy.key());
        // A policy that came while Drover was not running, or the edge was away, is not named on the copy.
        return isNamed || copies.wasInMailboxFor(key, policy.key()) || wouldSelect(policy, key, copy);
    }

    /** Whether a policy has the copy's edge, and would select a hub object with the copy's name and labels. */
    public boolean wouldSelect(Policy policy, CopyKey key, CopyState copy) {
        ObjectKey source = copy.source();
        ObservedCopy observed = copy.observed();
        ObjectNode object =
                (observed == null ? CanonicalJson.EMPTY : observed.provenance().metadata()).tree();
        object.put("apiVersion", source.kind().apiVersion("v1"))
                .put("kind", source.kind().name());
        object.withObjectProperty("metadata")
                .put("namespace", source.namespace())
                .put("name", source.name());
        return hasChosen(hub, policy, key.edge())
                && hub.candidate(HubObject.of(object))
                        .filter(candidate -> policy.selects(candidate) == MatchResult.YES)
                        .isPresent();
    }

    /** Whether a policy's saved choice has the edge. This is asked before the first choice is in force. */
    public static boolean hasChosen(HubQueries hub, Policy policy, String edge) {
        return hub.savedEdges(policy.key()).contains(edge);
    }
}
