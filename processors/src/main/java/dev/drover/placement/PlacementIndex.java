package dev.drover.placement;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Unknown;
import dev.drover.core.copy.PlacementVerdict.Wanted;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.RenderInputs;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.GrantResult;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.placement.rules.TeamRules;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.PlacementDecision.Waiting;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.HubCache;
import dev.drover.state.HubQueries;
import dev.drover.state.PolicyIndex;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Computes which copies one view of the hub wants on which edges, from the objects that each policy selects and the
 * edges that it has chosen. The policies route commits the choices, and any thread may ask.
 */
public final class PlacementIndex {
    private record Decided(Policy policy, PlacementDecision decision) {}

    private final HubCache hub;
    private final CopyQueries copies;
    private final PolicyMatchIndex policyMatches;
    private final Map<ObjectKey, Decided> decisions = new ConcurrentHashMap<>();

    private final ReplicaShareCache replicaShares = new ReplicaShareCache();
    private final AutoscaledReplicas autoscaledReplicas;
    private final PlacementEpochs epochs;

    public PlacementIndex(HubCache hub, CopyIndex copies) {
        this.hub = hub;
        this.copies = copies;
        this.epochs = new PlacementEpochs(hub);
        this.policyMatches = new PolicyMatchIndex(hub);
        this.autoscaledReplicas =
                new AutoscaledReplicas(hub, copies, this::isTarget, copy -> isSentByAdmin(copy, copy.object()));
    }

    public HubQueries hub() {
        return hub;
    }

    public PolicyMatchIndex policyMatches() {
        return policyMatches;
    }

    AutoscaledReplicas autoscaledReplicas() {
        return autoscaledReplicas;
    }

    /**
     * A policy's choice of edges. A choice is valid only for the very instance of the policy that made it, so after an
     * edit the policy is waiting until it has chosen again.
     */
    @SuppressWarnings("ReferenceEquality")
    public PlacementDecision decision(Policy policy) {
        Decided decided = decisions.get(policy.key());
        return decided != null && decided.policy() == policy ? decided.decision() : new Waiting();
    }

    /**
     * Like {@link #decision}, but reads each policy's decision only once. Use it for one computation on one thread.
     * With two reads, a policy could be waiting when its targets are listed, and have chosen when they are checked for
     * completeness, so that an object would seem to have no targets.
     */
    public Function<Policy, PlacementDecision> stableDecisions() {
        IdentityHashMap<Policy, PlacementDecision> read = new IdentityHashMap<>(2);
        return policy -> read.computeIfAbsent(policy, this::decision);
    }

    public void commit(Policy policy, PlacementDecision decision) {
        hub.countEdit(policy.key()); // The choice is in the policy's status, which a backup can lack.
        decisions.put(policy.key(), new Decided(policy, decision));
        epochs.recordCommit(policy.key());
    }

    public void forget(ObjectKey policy) {
        decisions.remove(policy);
        epochs.forget(policy);
    }

    public PlacementEpochs epochs() {
        return epochs;
    }

    /** Whether every policy is known, and the admins' have made their choice. No team's policy can hold this up. */
    public boolean isDecided() {
        return hub.hasSynced() && haveChosen(hub.policyIndex().ofAdmins());
    }

    /** Whether the admins' policies, and the TeamPropagations of one namespace, are known and have chosen. */
    public boolean isDecided(String namespace) {
        return isDecided() && haveChosen(hub.policyIndex().ofTeam(namespace));
    }

    /** Whether every policy that could still choose a copy's edge for the copy's namespace has made its choice. */
    public boolean isDecided(CopyKey copy) {
        String namespace = copy.object().ownNamespace();
        boolean isClosedToTeam =
                isDraining(copy.edge()) || hub.grantFor(namespace, copy.edge()).isDenied();
        return isClosedToTeam ? isDecided() : isDecided(namespace);
    }

    private boolean isDraining(String edge) {
        return hub.edge(edge).filter(EdgeClusterSpec::isDraining).isPresent();
    }

    /**
     * Whether a team's policy has no choice in force, and so would keep its copies on a draining edge for as long as
     * that lasts. A policy with an overlap is waited for, since its next choice may keep the copies for a while.
     */
    private boolean wouldHoldUpDrain(Policy policy, String edge) {
        if (!Teams.isTeamPolicy(policy.key()) || !isDraining(edge)) {
            return false;
        }
        PlacementDecision decision = decision(policy);
        return decision instanceof PlacementDecision.Failed
                || (decision instanceof Waiting && policy.overlap().isZero());
    }

    private boolean haveChosen(PolicyIndex.Group policies) {
        return policies.all().stream().noneMatch(policy -> decision(policy) instanceof Waiting);
    }

    /**
     * Whether every copy on a draining edge is known, and no policy will add one. A team's undecided policy is not
     * waited for, since no choice of a team that has a draining edge is put into force.
     */
    public boolean isDrainCounted(EdgeClusterSpec edge, EdgeState state) {
        return edge.isDraining()
                && state.isFullyListed()
                && state.unsearched().problem().isEmpty()
                && isDecided()
                && hub.policies().values().stream()
                        .noneMatch(policy -> decision(policy).edges().contains(edge.name()));
    }

    public Set<CopyKey> targets(ObjectKey source) {
        return PlacementRules.targets(source, policyMatches.of(source), this::decision);
    }

    /** Whether {@link #targets} has this copy. */
    private boolean isTarget(ObjectKey source, CopyKey copy) {
        return policyMatches.of(source).matching().stream()
                .map(this::decision)
                .anyMatch(chosen -> chosen.edges().contains(copy.edge())
                        && chosen.copyOn(copy.edge(), source).equals(copy));
    }

    /** Whether a mistake in a policy's spec keeps the policy from telling where an object goes. */
    public boolean isStuck(Policy policy, MatchingPolicies matches) {
        return policy.specError().isPresent()
                && (decision(policy) instanceof PlacementDecision.Failed
                        || matches.unknown().contains(policy));
    }

    /** Whether a policy wanted a copy when the copy was last rendered or written, or says itself that it did. */
    public boolean hasWanted(Policy policy, CopyKey key) {
        CopyState copy = copies.get(key).orElse(null);
        if (copy == null) {
            return false;
        }
        CopyState.Rendering rendering = copy.rendering();
        return (rendering != null && rendering.inputs().policies().contains(policy.key()))
                || (copy.observed() != null && copy.observed().provenance().namesPolicy(policy.key()))
                || hub.get(copy.source())
                        .flatMap(hub::candidate)
                        .filter(candidate -> policy.wantedBefore(candidate, key.edge(), hub))
                        .isPresent();
    }

    /**
     * Whether a policy's holds, revisions and options count for a copy. An admin's always do. A team's do not where it
     * has no grant, where an admin's policy sends the copy, or where the copy is withdrawn against the team's will.
     */
    public boolean hasSay(Policy policy, CopyKey key, ObjectKey source) {
        if (!Teams.isTeamPolicy(policy.key())) {
            return true;
        }
        String team = policy.key().namespace();
        return key.object().namespace().equals(team)
                && !Teams.isBinding(key.object())
                && !hub.grantFor(team, key.edge()).isDenied()
                && !copies.matches(key, PlacementIndex::isTakenFromTeam)
                && !isSentByAdmin(key, source);
    }

    private boolean isSentByAdmin(CopyKey key, ObjectKey source) {
        return TeamRules.isSentByAdmin(policyMatches.of(source), key.edge(), this::decision);
    }

    private static boolean isTakenFromTeam(CopyState copy) {
        return copy.isUnwanted()
                && copy.observed() != null
                && (copy.team().isEmpty() || copy.removalMode() == RemovalMode.DELETE);
    }

    /**
     * Whether one copy is wanted, unwanted or unknown.
     *
     * @param wasCustom whether a CRD defined the copy's kind when it was sent; only such a kind can be known to be gone
     */
    public PlacementVerdict verdict(CopyKey copy, ObjectKey source, boolean wasCustom) {
        return verdict(copy, source, wasCustom, hub.grantFor(copy.object().ownNamespace(), copy.edge()));
    }

    /** The verdict on a copy if no team had a grant for its edge. */
    PlacementVerdict verdictOfAdmins(CopyKey copy, ObjectKey source, boolean wasCustom) {
        return verdict(copy, source, wasCustom, GrantResult.NONE);
    }

    private PlacementVerdict verdict(CopyKey copy, ObjectKey source, boolean wasCustom, GrantResult grant) {
        // The order of these two reads keeps a wanted copy from being deleted. Were the object read first, its listing
        // could finish between the miss and the check, and the copy would look unwanted.
        Optional<PlacementVerdict> unlisted = unknownUnlessListed(source.kind(), wasCustom);
        HubObject object = hub.get(source).orElse(null);
        if (object == null) {
            return unlisted.orElseGet(PlacementVerdict.Unwanted::new);
        }
        Optional<PlacementVerdict> maybeNeeded = unknownIfMaybeNeeded(source, copy.edge());
        MatchingPolicies matches = TeamRules.withinGrant(policyMatches.of(source), grant)
                .where(policy -> !wouldHoldUpDrain(policy, copy.edge()));
        PlacementRules.OverrideSource overrides = overridesOf(hub.candidate(object), copy.edge());
        // A stuck policy keeps any copy from being withdrawn, but only its own copies from being written.
        MatchingPolicies sound = matches.where(policy -> !isStuck(policy, matches) || hasWanted(policy, copy));
        Function<Policy, PlacementDecision> choices = stableDecisions();
        MatchingPolicies effective = TeamRules.deciding(sound, copy.edge(), choices);
        PlacementVerdict verdict = PlacementRules.verdict(copy, object, effective, choices, overrides);
        if (verdict instanceof Wanted && !object.hasContent()) {
            return unknownUnlessListed(hub.sync().contentRead(source.kind())).orElse(Unknown.PENDING);
        }
        if (verdict instanceof Wanted wanted) {
            PlacementVerdict divided = replicaShares.apply(wanted, copy.edge(), effective, choices);
            PlacementVerdict scaled =
                    divided instanceof Wanted shared ? autoscaledReplicas.apply(shared, copy) : divided;
            return TeamRules.underGrant(scaled, grant);
        }
        if (verdict instanceof PlacementVerdict.Unwanted && !effective.equals(matches)) {
            verdict = PlacementRules.verdict(copy, object, matches, choices, overrides);
        }
        return verdict instanceof PlacementVerdict.Unwanted
                ? unlisted.or(() -> maybeNeeded)
                        .or(() -> unknownIfNotInHelmRecord(source, copy.edge()))
                        .orElse(verdict)
                : verdict;
    }

    /**
     * The copy that one policy would want if the hub held this version of an object. Empty if that cannot be told.
     *
     * @param asStored the policy with the overrides that a revision has for the object
     */
    public Optional<Wanted> wantedFromRevision(CopyKey copy, HubObject object, Policy policy, Policy asStored) {
        PlacementDecision decision = decision(policy);
        MatchingPolicies alone = new MatchingPolicies(List.of(asStored), List.of(), Set.of());
        PlacementRules.OverrideSource overrides = overridesOf(hub.candidate(object), copy.edge());
        PlacementVerdict verdict = PlacementRules.verdict(copy, object, alone, any -> decision, overrides);
        verdict = verdict instanceof Wanted whole
                ? replicaShares.apply(whole, copy.edge(), alone, any -> decision)
                : verdict;
        verdict = verdict instanceof Wanted divided ? autoscaledReplicas.apply(divided, copy) : verdict;
        verdict = TeamRules.underGrant(verdict, hub.grantFor(copy.object().ownNamespace(), copy.edge()));
        return verdict instanceof Wanted wanted && object.hasContent()
                ? Optional.of(new Wanted(object, wanted.requests(), wanted.options(), wanted.share(), true))
                : Optional.empty();
    }

    /** Asks each policy for the sync options and the overrides that it gives one object's copy on one edge. */
    private PlacementRules.OverrideSource overridesOf(Optional<SelectionCandidate> candidate, String edgeName) {
        return new PlacementRules.OverrideSource() {
            @Override
            public SyncOptions syncOptions(Policy policy) {
                return candidate.map(policy::syncOptions).orElseGet(policy::syncOptions);
            }

            @Override
            public Optional<List<CanonicalJson>> changes(Policy policy, List<CopyRequest> earlier) {
                Optional<OverrideContext> context = hub.edge(edgeName).map(edge -> {
                    HubObject values = edge.valuesSecret().flatMap(hub::get).orElse(null);
                    return new OverrideContext(edge, values, earlier, decision(policy), hub);
                });
                return candidate.flatMap(each -> policy.changes(each, context));
            }
        };
    }

    /** The policies whose choice of edges bears on an object's copies. */
    public Stream<Policy> policiesConcerning(ObjectKey source) {
        return Stream.concat(policyMatches.of(source).policies(), policyMatches.ifInHelmRecord(source));
    }

    /** An unknown verdict if a policy would send the object to the edge, were it in the record of its Helm release. */
    public Optional<PlacementVerdict> unknownIfNotInHelmRecord(ObjectKey source, String edge) {
        return policyMatches
                .ifInHelmRecord(source)
                .map(this::decision)
                .filter(decision -> PlacementRules.mayInclude(decision, edge))
                .findFirst()
                .map(decision -> decision instanceof Waiting ? Unknown.PENDING : Unknown.NOT_IN_HELM_RECORD);
    }

    /** Whether Helm has left an object behind on the hub. A record that is missing does not prove that. */
    public boolean isLeftByHelm(ObjectKey source, String edge) {
        return unknownIfNotInHelmRecord(source, edge).isPresent() && !policyMatches.dependsOnMissingHelmRecord(source);
    }

    /** An unknown verdict if an object of a kind that is not fully listed might depend on this one on the edge. */
    private Optional<PlacementVerdict> unknownIfMaybeNeeded(ObjectKey source, String edge) {
        List<Policy> sending = hub.policyIndex().withDependencies(source.namespace());
        if (sending.isEmpty() || !PodTemplateReferences.canBeDependency(source.kind())) {
            return Optional.empty();
        }
        return hub.sync().unlisted().stream()
                .filter(resource -> PodTemplateReferences.canDependOn(resource, source))
                .filter(resource -> sending.stream()
                        .anyMatch(policy ->
                                policy.mightSelect(resource) && PlacementRules.mayInclude(decision(policy), edge)))
                .findFirst()
                .map(resource ->
                        unknownUnlessListed(hub.syncState(resource.kind())).orElse(Unknown.PENDING));
    }

    /** An unknown verdict unless the kind, the policies and the edges are listed. A partial list proves no absence. */
    private Optional<PlacementVerdict> unknownUnlessListed(Kind kind, boolean wasCustom) {
        for (Kind control : hub.dialects().controlKinds()) {
            if (!hub.syncState(control).isComplete()) {
                return unknownUnlessListed(hub.syncState(control));
            }
        }
        if (hub.discovery().find(kind).isPresent()) {
            return unknownUnlessListed(hub.syncState(kind));
        }
        if (wasCustom && hub.lacksCrd(kind)) {
            return Optional.empty();
        }
        boolean isPending = hub.syncState(Kind.CRD).isPending();
        return Optional.of(isPending ? Unknown.PENDING : Unknown.because("the hub's discovery omits " + kind));
    }

    static Optional<PlacementVerdict> unknownUnlessListed(CacheSyncState listing) {
        if (listing.isComplete()) {
            return Optional.empty();
        }
        Problem problem = listing.problem();
        return Optional.of(problem == null ? Unknown.PENDING : Unknown.because(problem.message()));
    }

    /** As {@link #isWantedWith}, for many copies of one object. */
    public RenderInputsCheck renderInputsCheck(ObjectKey source) {
        return new RenderInputsCheck(this, source);
    }

    /** Whether a copy is wanted, and would be rendered from these very inputs. */
    public boolean isWantedWith(CopyKey copy, ObjectKey source, RenderInputs inputs) {
        return verdict(copy, source, false) instanceof Wanted wanted
                && wanted.renderInputs().equals(inputs);
    }
}
