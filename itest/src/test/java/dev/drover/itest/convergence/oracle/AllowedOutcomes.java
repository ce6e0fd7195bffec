package dev.drover.itest.convergence.oracle;

import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.HubModel;
import dev.drover.itest.convergence.model.ModelEdge;
import dev.drover.itest.convergence.model.ModelObject;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Works out all that Drover was allowed to do to one copy, at any time in a round. How far Drover had got when the next
 * step came is up to chance, so the checks accept each of these outcomes, and no other.
 */
public final class AllowedOutcomes {
    public static final Duration GRACE = Duration.ofSeconds(2);

    /** Whether Drover may have created the copy, or taken back a released copy. */
    boolean mayCreate;

    boolean mayUpdate;
    boolean mayAdopt;

    /** Whether an agent may have put a Namespace back as it was at the checkpoint. */
    boolean mayRepair;

    /** Whether Drover may have overwritten a field that {@code edgeOwned} can leave to the edge. */
    boolean mayReset;

    /** Whether a rollout has kept every change of this round from the copy. */
    final boolean isBarred;

    /** The steps that wrote the versions which a revision may have sent. */
    final Set<Integer> revisionSteps = new HashSet<>();

    /** The removal rules that the copy may have recorded. */
    final Set<ExpectedRemoval> rules = EnumSet.noneOf(ExpectedRemoval.class);

    /**
     * The policies that may ever have wanted the copy. While they exist, their suspend and their Orphan still count.
     */
    final Set<String> formerPolicies = new HashSet<>();

    /** False if the copy was suspended throughout, or was never unwanted for as long as the grace period. */
    public final boolean mayWithdraw;

    /** Whether one policy has had the edge, and has selected every version of the object, since the checkpoint. */
    final boolean isClaimedThroughout;

    private final CheckpointInterval round;
    private final PlacementBounds placement;
    private final String edge;
    private final Set<String> claimants = new HashSet<>();

    public AllowedOutcomes(CopyId copyId, CheckpointInterval round, PlacementBounds placement) {
        this.round = round;
        this.placement = placement;
        this.edge = copyId.edge();
        // A Namespace is wanted either for its own sake or for its contents.
        List<ObjectRef> causes = round.refs().stream()
                .filter(ref -> new CopyId(edge, ref).isWithin(copyId))
                .toList();
        causes.forEach(ref -> consider(ref, ref.equals(copyId.ref())));
        round.policiesWithRollout().forEach(policy -> considerRevisions(policy, copyId));
        isBarred = copyId.kind() != TestKind.NAMESPACE
                && round.model().policies().values().stream().anyMatch(policy -> bars(policy, copyId.ref()));
        mayRepair = isInAMailboxForItsContents(copyId);
        boolean isFrozen = round.versionsOfEdge(edge).stream().allMatch(ModelEdge::isSuspended);
        mayCreate &= !isFrozen;
        mayUpdate &= !isFrozen;
        mayRepair &= !isFrozen;
        mayAdopt &= !isFrozen && copyId.kind() != TestKind.NAMESPACE;
        mayWithdraw = !isFrozen && !wasSuspendedThroughout(copyId.ref()) && !wasWantedThroughout(causes);
        isClaimedThroughout = round.model().policies().values().stream()
                .anyMatch(policy -> isSteady(policy, round.versions(copyId.ref()), round.states.size() - 1));
        formerPolicies.addAll(claimants);
        formerPolicies.addAll(round.formerPolicies.getOrDefault(copyId, Set.of()));
        if (mayOrphan(copyId.ref())) {
            rules.add(ExpectedRemoval.ORPHAN);
        }
    }

    /**
     * A Namespace stays in the mailbox while a copy in it does, so the agent recreates it though no policy wants it.
     */
    private boolean isInAMailboxForItsContents(CopyId copyId) {
        return round.pullEdges.contains(edge)
                && copyId.kind() == TestKind.NAMESPACE
                && round.before.edges().keySet().stream()
                        .anyMatch(inside ->
                                !inside.equals(copyId) && inside.namespaceId().equals(copyId));
    }

    /** Whether a policy may have wanted the copy, or anything in it, at any time in the round. */
    boolean mayBeWanted() {
        return !claimants.isEmpty();
    }

    /** Whether anything asked for a release when the copy was already unwanted, and so could no longer record it. */
    private boolean mayOrphan(ObjectRef ref) {
        List<ModelObject> versions = round.versions(ref);
        boolean isLeftToPolicies = round.states.stream()
                .map(state -> state.model().objects().get(ref))
                .anyMatch(hubObject -> hubObject == null || hubObject.removal().isEmpty());
        return versions.stream()
                        .anyMatch(hubObject -> CopyMetadata.annotation(hubObject.body(), CopyMetadata.ON_REMOVAL)
                                .equals(ExpectedRemoval.ORPHAN.text))
                || (isLeftToPolicies
                        && formerPolicies.stream()
                                .flatMap(name ->
                                        round.versions(model -> model.policies().get(name)).stream())
                                .anyMatch(policy -> policy.options().removal() == ExpectedRemoval.ORPHAN));
    }

    /** Whether the copy was wanted at the checkpoint, and every policy that may have wanted it stayed suspended. */
    private boolean wasSuspendedThroughout(ObjectRef ref) {
        return isCertainlyWanted(ref, 0)
                && claimants.stream()
                        .allMatch(name -> round.states.stream()
                                .map(state -> state.model().policies().get(name))
                                .allMatch(policy ->
                                        policy != null && policy.options().isSuspended()));
    }

    private void consider(ObjectRef ref, boolean isItself) {
        List<ModelObject> versions = round.versions(ref);
        Map<ModelPolicy, Boolean> mayClaim = new HashMap<>();
        for (int state = 0; state < round.states.size(); state++) {
            Map<String, ModelPolicy> policies = round.states.get(state).model().policies();
            if (state > 0 && policies.equals(round.states.get(state - 1).model().policies())) {
                continue;
            }
            int upTo = state;
            List<ModelPolicy> possible = policies.values().stream()
                    .filter(policy -> mayClaim.computeIfAbsent(policy, each -> mayClaim(each, versions)))
                    .toList();
            List<ModelPolicy> steady = possible.stream()
                    .filter(policy -> isSteady(policy, versions, upTo))
                    .toList();
            Predicate<Predicate<ModelPolicy.Options>> binds = option -> steady.stream()
                    .anyMatch(policy ->
                            placement.versionsUpTo(policy, upTo).allMatch(each -> option.test(each.options())));

            possible.forEach(
                    policy -> allow(policy.options(), versions, binds, isItself && awaitsMissingPolicy(policy, ref)));

            possible.forEach(policy -> claimants.add(policy.name()));
            if (!isItself && !possible.isEmpty()) {
                rules.add(ExpectedRemoval.DELETE);
            }
        }
    }

    /** Allows for a revision that holds what the policy no longer selects, or an earlier version of what it does. */
    private void considerRevisions(ModelPolicy policy, CopyId copyId) {
        // An edge that the policy has let go of is kept at its revision until its turn comes.
        boolean mayHaveEdge =
                placement.versionsUpTo(policy, round.states.size() - 1).anyMatch(each -> placement.mayHave(each, edge))
                        || round.formerPolicies.entrySet().stream()
                                .anyMatch(each -> each.getKey().edge().equals(edge)
                                        && each.getValue().contains(policy.name()));
        List<ModelObject> stored = round.revisions
                .versionsOf(policy)
                .filter(version -> mayHaveEdge && new CopyId(edge, version.ref()).isWithin(copyId))
                .toList();
        for (ModelObject version : stored) {
            claimants.add(policy.name());
            if (version.ref().equals(copyId.ref())) {
                revisionSteps.add(CopyMetadata.step(version.body()));
            } else {
                rules.add(ExpectedRemoval.DELETE);
            }
            boolean couldCreate = mayCreate;
            allow(policy.options(), List.of(version), option -> false, false);
            mayCreate &= couldCreate || mayRevive(version);
        }
    }

    /** A revision creates no Secret or ClusterRole that the hub has lost, and no Job whose UID it has lost. */
    private boolean mayRevive(ModelObject version) {
        return switch (version.kind()) {
            case SECRET, CLUSTER_ROLE -> !round.versions(version.ref()).isEmpty();
            case JOB ->
                round.versions(version.ref()).stream().anyMatch(job -> job.createdAtStep() == version.createdAtStep());
            default -> true;
        };
    }

    /**
     * Whether the policy wanted the copy throughout, and the edge's turn never came. A revision can pass without an
     * edge that is suspended or tolerated, and then goes to that edge at once if it is empty.
     */
    private boolean bars(ModelPolicy policy, ObjectRef ref) {
        int last = round.states.size() - 1;
        boolean wasClosed = placement
                .versionsUpTo(policy, last)
                .allMatch(each -> !each.clusterChoice().isTolerant()
                        && round.versionsOfEdge(edge).stream()
                                .allMatch(version -> each.rollout().isClosedFor(version) && !version.isSuspended()));
        return isSteady(policy, round.versions(ref), last) && (wasClosed || isStuckAtItsCanary(policy));
    }

    /** Whether this edge came after a canary that could never pass, since it had a Job that did not complete. */
    private boolean isStuckAtItsCanary(ModelPolicy policy) {
        HubModel model = round.model();
        return round.versions(each -> List.of(
                                        Optional.ofNullable(each.policies().get(policy.name())), each.edges()))
                                .size()
                        == 1
                && policy.rollout().isLate(model.edges().get(edge))
                && model.edges().values().stream()
                        .anyMatch(canary -> !policy.rollout().isLate(canary)
                                && !canary.isSuspended()
                                && placement.keeps(policy, canary.name(), round.states.size() - 1)
                                && hasAnIncompleteJob(policy, canary.name()));
    }

    private boolean hasAnIncompleteJob(ModelPolicy policy, String canary) {
        return !round.lostLedgers.contains(canary)
                && round.model().objects().keySet().stream()
                        .filter(TestKind.JOB::is)
                        .filter(job -> round.versions(job).stream()
                                .noneMatch(each -> round.jobs.mayCountAsComplete(new CopyId(canary, job), each)))
                        .anyMatch(job -> round.states.stream()
                                        .allMatch(
                                                state -> state.model().objects().containsKey(job))
                                && isSteady(policy, round.versions(job), round.states.size() - 1));
    }

    /** Whether the copy is new, and its policy comes after one that has never existed in this round. */
    private boolean awaitsMissingPolicy(ModelPolicy policy, ObjectRef ref) {
        return !TestKind.NAMESPACE.is(ref)
                && !round.states.get(0).model().objects().containsKey(ref)
                && round.before.at(new CopyId(edge, ref)).isMissingNode()
                && policy.after()
                        .filter(name -> round.versions(model -> model.policies().get(name))
                                .isEmpty())
                        .isPresent();
    }

    /** @param binds whether a policy that certainly wants the copy has had an option all along, which then prevails */
    private void allow(
            ModelPolicy.Options options,
            List<ModelObject> versions,
            Predicate<Predicate<ModelPolicy.Options>> binds,
            boolean waits) {
        boolean mayWrite = !waits && !options.isSuspended() && !binds.test(ModelPolicy.Options::isSuspended);
        mayCreate |= mayWrite;
        mayUpdate |= mayWrite && !options.isCreateOnly() && !binds.test(ModelPolicy.Options::isCreateOnly);
        mayReset |= mayWrite && !options.leavesFields() && !binds.test(ModelPolicy.Options::leavesFields);
        mayAdopt |= mayWrite && options.adopts() && !binds.test(each -> !each.adopts());
        ExpectedRemoval rule = binds.test(each -> each.removal() == ExpectedRemoval.ORPHAN)
                ? ExpectedRemoval.ORPHAN
                : options.removal();
        versions.forEach(hubObject -> rules.add(hubObject.removal().orElse(rule)));
    }

    private boolean mayClaim(ModelPolicy policy, List<ModelObject> versions) {
        return versions.stream()
                        .anyMatch(hubObject ->
                                placement.selections(policy, hubObject).anyMatch(is -> is))
                && placement.mayHave(policy, edge);
    }

    private boolean isSteady(ModelPolicy policy, List<ModelObject> versions, int state) {
        return placement.keeps(policy, edge, state)
                && placement
                        .versionsUpTo(policy, state)
                        .distinct()
                        .allMatch(each -> versions.stream()
                                .allMatch(hubObject ->
                                        placement.selections(each, hubObject).allMatch(is -> is)));
    }

    /** A withdrawal needs a fresh read of the hub, so only states that the hub was really in count here. */
    private boolean wasWantedThroughout(List<ObjectRef> causes) {
        int[] maybeUnwanted = IntStream.range(0, round.states.size())
                .filter(state -> causes.stream().noneMatch(ref -> isCertainlyWanted(ref, state)))
                .toArray();
        if (maybeUnwanted.length == 0) {
            return true;
        }
        int wantedAgain = maybeUnwanted[maybeUnwanted.length - 1] + 1;
        return wantedAgain < round.states.size()
                && round.states
                                .get(wantedAgain)
                                .notAfter()
                                .minus(round.states.get(maybeUnwanted[0]).notBefore())
                                .compareTo(GRACE)
                        < 0;
    }

    private boolean isCertainlyWanted(ObjectRef ref, int state) {
        HubModel model = round.states.get(state).model();
        ModelObject hubObject = model.objects().get(ref);
        return hubObject != null
                && model.policies().values().stream()
                        .filter(policy -> model.selects(policy, hubObject))
                        .anyMatch(policy ->
                                policy.mustChoose(model.edges().get(edge)) || placement.keeps(policy, edge, state));
    }
}
