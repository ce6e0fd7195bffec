package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.Teams;
import dev.drover.placement.OverlapIndex;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.revision.RevisionDrafter;
import dev.drover.revision.StoredRolloutIndex;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubCache;
import dev.drover.state.UndoIndex;
import dev.drover.state.WriteFreeze;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The caches and the collaborators that all rollouts share. */
public final class RolloutContext {
    /** What a team is told in place of the cause of such a hold, which names an admin's policy and edges. */
    static final String KEPT_BY_ADMIN = "an admin's rollout has yet to let go of it on this edge";

    final HubCache hub;
    final PlacementIndex placements;
    final CopyQueries copies;
    final EdgeStateQueries edgeStates;
    final ReportBuilder reports;
    final PreviousPolicies previousPolicies;
    final UndoIndex undos;
    final Ticker ticker;
    final RevisionDrafter drafter;
    final StoredRolloutIndex storedRollouts;
    final RevisionResolver resolver;

    private final WriteFreeze writeFreeze;
    private final OverlapIndex overlaps;
    private final Clock clock;

    public RolloutContext(
            HubCache hub,
            ReportBuilder reports,
            PreviousPolicies previousPolicies,
            WriteFreeze writeFreeze,
            UndoIndex undos,
            OverlapIndex overlaps,
            Ticker ticker,
            Clock clock) {
        this.hub = hub;
        this.placements = reports.placements();
        this.copies = reports.copies();
        this.edgeStates = reports.edgeStates();
        this.reports = reports;
        this.previousPolicies = previousPolicies;
        this.writeFreeze = writeFreeze;
        this.undos = undos;
        this.overlaps = overlaps;
        this.ticker = ticker;
        this.clock = clock;
        this.drafter = new RevisionDrafter(placements);
        this.storedRollouts = new StoredRolloutIndex(hub);
        this.resolver = new RevisionResolver(placements, edgeStates, drafter);
    }

    /** The time of day, to the precision that a rollout record stores. */
    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Whether an edge that a policy has let go of keeps its copies until its replacement is ready. */
    boolean isInOverlap(Policy policy, String edge) {
        return overlaps.find(policy.key(), edge).isPresent();
    }

    /** Why none of a policy's copies may be changed on an edge, whatever the rollout says. */
    Optional<String> pause(Policy policy, String edge) {
        if (policy.syncOptions().isSuspended()) {
            return Optional.of("the policy is suspended");
        }
        return hub.isSuspended(edge) ? Optional.of("the edge is suspended") : writeFreeze.reason(edge);
    }

    /**
     * The policies with a rollout or an {@code after} that can bear on an object, the admins' first. No team's policy
     * bears on the team's Namespace, and no policy on its RoleBinding.
     */
    List<Policy> policiesBearingOn(ObjectKey object) {
        return Teams.isBinding(object) ? List.of() : hub.policyIndex().withRollout(object.namespace());
    }

    /**
     * Whether a policy's rollout and {@code after} apply to a copy. An admin's always do. A team's do not where the
     * team has no say, or while an admin's rollout still delivers the copy from a revision.
     */
    boolean governs(Policy policy, CopyKey key, ObjectKey source) {
        return !Teams.isTeamPolicy(policy.key())
                || (placements.hasSay(policy, key, source)
                        && !copies.matches(key, RolloutContext::isFromAdminsRevision));
    }

    /** Whether a desired state is a write that a team's policy asks for. */
    static boolean isForTeam(DesiredState desired) {
        return desired instanceof DesiredState.Put put && put.user().isPresent();
    }

    private static boolean isFromAdminsRevision(CopyState copy) {
        CopyState.Rendering rendering = copy.rendering(true);
        return rendering != null && !isForTeam(rendering.put());
    }

    /** Whether a policy has wanted a copy, and so paces its withdrawal. No admin's policy paces a team's copy. */
    boolean hasWanted(Policy policy, CopyKey key, CopyState copy) {
        return Teams.isTeamPolicy(policy.key())
                ? governs(policy, key, copy.source()) && previousPolicies.wanted(policy, key, copy)
                : copy.team().isEmpty()
                        && !Teams.isBinding(key.object())
                        && (previousPolicies.wanted(policy, key, copy) || isAwaitedByTeam(policy, copy));
    }

    /** Whether a copy is still as an admin's policy wrote it, though it was last rendered for a team. */
    private static boolean isAwaitedByTeam(Policy policy, CopyState copy) {
        CopyState.Rendering rendering = copy.rendering();
        ObservedCopy observed = copy.observed();
        return rendering != null
                && isForTeam(rendering.put())
                && observed != null
                && observed.provenance().namesPolicy(policy.key());
    }

    /** Whether an admin's rollout keeps a team from taking a copy over. The copy then still awaits its wave. */
    static boolean isKeptFromTeam(Policy policy, CopyState copy) {
        Problem problem = copy.delivery().problem();
        return !Teams.isTeamPolicy(policy.key())
                && (isFromAdminsRevision(copy)
                        || (problem != null && problem.message().endsWith(KEPT_BY_ADMIN)))
                && isAwaitedByTeam(policy, copy);
    }

    /** Whether an edge is known to hold no copy that is the policy's alone, Namespaces, CRDs and hooks aside. */
    boolean isEmptyOf(Policy policy, String edge) {
        EdgeState state = edgeStates.get(edge);
        return state.isOpen()
                && state.isFullyListed()
                && copiesInReach(
                                policy,
                                edge,
                                (object, copy) -> copy.observed() != null
                                        && !object.isContainer()
                                        && hasWanted(policy, new CopyKey(edge, object), copy)
                                        && !HookAnnotations.isHook(
                                                copy.observed().provenance().metadata())
                                        && !isSentByAnother(policy, edge, copy.source()))
                        .findAny()
                        .isEmpty();
    }

    /** The copies on an edge that pass a test. For a team's policy, only its own namespace is searched. */
    Stream<CopyKey> copiesInReach(Policy policy, String edge, BiPredicate<ObjectKey, CopyState> test) {
        return Teams.teamOf(policy.key())
                .map(team -> copies.in(new CopyKey(edge, ObjectKey.ofNamespace(team)), test))
                .orElseGet(() -> copies.on(edge, test));
    }

    private boolean isSentByAnother(Policy policy, String edge, ObjectKey source) {
        return placements.policyMatches().of(source).matching().stream()
                .anyMatch(other -> !other.key().equals(policy.key())
                        && Teams.isTeamPolicy(other.key()) == Teams.isTeamPolicy(policy.key())
                        && placements.decision(other).edges().contains(edge));
    }

    /** Whether a copy is of a hook that the hub no longer has. Such a copy is withdrawn without waiting for a wave. */
    boolean isDeletedHook(CopyState copy) {
        ObservedCopy observed = copy.observed();
        return observed != null
                && HookAnnotations.isHook(observed.provenance().metadata())
                && hub.get(copy.source()).filter(object -> !object.isDeleting()).isEmpty();
    }
}
