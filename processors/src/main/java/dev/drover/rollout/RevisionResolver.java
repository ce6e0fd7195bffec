package dev.drover.rollout;

import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Wanted;
import dev.drover.core.team.Teams;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.revision.RevisionDrafter;
import dev.drover.revision.RevisionStore;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RevisionRules;
import dev.drover.spi.Policy;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Works out what a stored revision asks of one copy, so that it revives nothing dangerous. Any thread may call it. */
final class RevisionResolver {

    /** Where the desired state of a copy comes from. */
    sealed interface Source {}

    enum Fixed implements Source {
        /** The hub's present object is what the revision asks for. */
        PRESENT,
        /** The copy stays as it is, and is not created. */
        AS_IS,
        /** The revision lacks the object. */
        ABSENT
    }

    record Stored(Wanted wanted) implements Source {}

    private final PlacementIndex placements;
    private final HubQueries hub;
    private final EdgeStateQueries edgeStates;
    private final RevisionDrafter drafter;
    private final Cache<Policy, Map<List<String>, Policy>> policiesByOverrides = IdentityCaches.create();

    RevisionResolver(PlacementIndex placements, EdgeStateQueries edgeStates, RevisionDrafter drafter) {
        this.placements = placements;
        this.hub = placements.hub();
        this.edgeStates = edgeStates;
        this.drafter = drafter;
    }

    /** {@code exists} tells whether the edge holds the copy. */
    Source resolve(Policy policy, RevisionTarget target, RevisionStore store, CopyKey key, boolean exists) {
        ObjectKey object = key.object();
        Revision.Entry entry = target.revision().entries().get(object);
        if (entry == null) {
            return Fixed.ABSENT;
        }
        boolean isLeftByUndo = target.isUndo() && !RevisionRules.isRevertedByUndo(object.kind());
        if (isLeftByUndo && exists) {
            return Fixed.AS_IS;
        }
        if (drafter.entryOf(policy, object).filter(entry::equals).isPresent()) {
            return Fixed.PRESENT;
        }
        PlacementVerdict present = presentVerdict(policy, key);
        boolean isShared = present instanceof Wanted wanted
                && wanted.requests().stream()
                        .anyMatch(request -> !request.policy().equals(policy.key()));
        if (isShared || present instanceof PlacementVerdict.Unknown || (object.is(Kind.SECRET) && exists)) {
            return Fixed.AS_IS;
        }
        if (present instanceof Wanted && (isLeftByUndo || object.is(Kind.SECRET))) {
            return Fixed.PRESENT;
        }
        Optional<HubObject> live =
                hub.get(object).filter(each -> !each.isDeleting() && !hub.isInDeletedNamespace(object));
        Optional<Wanted> stored = object.is(Kind.SECRET)
                ? live.flatMap(secret -> deselectedSecret(policy, key, secret))
                : fromStore(policy, entry, store, key, live);
        return stored.<Source>map(Stored::new).orElse(Fixed.AS_IS);
    }

    /** The verdict that the hub's present objects give. For an admin's policy, it is as if there were no teams. */
    private PlacementVerdict presentVerdict(Policy policy, CopyKey key) {
        PlacementVerdict verdict = placements.verdict(key, key.object(), edgeStates.wasCustom(key));
        return !Teams.isTeamPolicy(policy.key()) && isDueToTeams(verdict, key)
                ? new PlacementVerdict.Unwanted()
                : verdict;
    }

    private boolean isDueToTeams(PlacementVerdict verdict, CopyKey key) {
        if (verdict instanceof Wanted wanted) {
            return wanted.requests().stream().anyMatch(request -> Teams.isTeamPolicy(request.policy()));
        }
        if (!(verdict instanceof PlacementVerdict.Unknown)) {
            return false;
        }
        List<Policy> possible = placements
                .policiesConcerning(key.object())
                .filter(each -> PlacementRules.mayInclude(placements.decision(each), key.edge()))
                .toList();
        return !possible.isEmpty() && possible.stream().allMatch(each -> Teams.isTeamPolicy(each.key()));
    }

    /** The revision's workloads may need a Secret that the present ones do not. The hub's present value is sent. */
    private Optional<Wanted> deselectedSecret(Policy policy, CopyKey key, HubObject secret) {
        return hub.candidate(secret)
                .filter(candidate -> !BuiltInExclusions.excludes(secret) && policy.excepts(candidate) == MatchResult.NO)
                .flatMap(candidate -> placements.wantedFromRevision(key, secret, policy, policy));
    }

    private Optional<Wanted> fromStore(
            Policy policy, Revision.Entry entry, RevisionStore store, CopyKey key, Optional<HubObject> live) {
        Kind kind = key.object().kind();
        // Only the hub's API server can convert an object to another API version, and only one that it still has.
        String apiVersion = kind.apiVersion(edgeStates.versionFor(key, hub.discovery()));
        Optional<HubObject> object = live.filter(
                        each -> each.hasContent() && drafter.digestOf(each).equals(entry.content()))
                .or(() -> store.object(entry.content())
                        .filter(each -> each.key().equals(key.object())
                                && each.apiVersion().equals(apiVersion)))
                .filter(each -> live.isPresent() || !RevisionRules.grantsRights(kind))
                .filter(each ->
                        !kind.equals(Kind.JOB) || live.map(HubObject::uid).equals(Optional.of(each.uid())));
        return object.flatMap(each -> withOverrides(policy, entry.overrides(), store)
                .flatMap(asStored -> placements.wantedFromRevision(key, each, policy, asStored)));
    }

    /** Empty if an override is missing from the store. */
    private Optional<Policy> withOverrides(Policy policy, List<String> digests, RevisionStore store) {
        return Optional.ofNullable(policiesByOverrides
                .get(policy, same -> new ConcurrentHashMap<>())
                .computeIfAbsent(digests, same -> {
                    List<CanonicalJson> found = digests.stream()
                            .flatMap(digest -> store.read(digest).stream())
                            .toList();
                    return found.size() == digests.size() ? policy.withOverrides(found) : null;
                }));
    }
}
