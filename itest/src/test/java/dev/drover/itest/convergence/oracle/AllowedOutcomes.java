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
 * What Drover was entitled to do at one spot, at any time in a round. How far it had got when the next move came is up
 * to chance, so the checks allow all of this, and nothing else.
 */
public final class AllowedOutcomes {
    public static final Duration GRACE = Duration.ofSeconds(2);

    /** To create a copy, or take back a released one. */
    boolean mayCreate;

    boolean mayUpdate;
    boolean mayAdopt;

    /** To put a copy back as it was at the checkpoint. A rollout stops that only while it holds a change back. */
    boolean mayRepair;

    /** To overwrite a field that {@code edgeOwned} can leave to the edge. */
    boolean mayReset;

    /** The rules that a copy may have recorded. */
    final Set<ExpectedRemoval> rules = EnumSet.noneOf(ExpectedRemoval.class);

    /** The policies that may ever have wanted it. While they exist, their suspend and their Orphan still count. */
    final Set<String> formers = new HashSet<>();

    /** False if the copy was suspended throughout, or was never unwanted for as long as the grace period. */
    public final boolean mayWithdraw;

    /** Whether one policy has had the edge, and has selected every version of the object, since the checkpoint. */
    final boolean isClaimedThroughout;

    private final CheckpointInterval round;
    private final PlacementBounds choices;
    private final String edge;
    private final Set<String> claimants = new HashSet<>();

    public AllowedOutcomes(CopyId spot, CheckpointInterval round, PlacementBounds choices) {
        this.round = round;
        this.choices = choices;
        this.edge = spot.edge();
        // A Namespace is there for its own sake, or for what is in it.
        List<ObjectRef> causes = round.refs().stream()
                .filter(ref -> new CopyId(edge, ref).isWithin(spot))
                .toList();
        causes.forEach(ref -> consider(ref, ref.equals(spot.ref())));
        mayRepair |= isInAMailboxForItsContents(spot);
        boolean isFrozen = round.versionsOfEdge(edge).stream().allMatch(ModelEdge::isSuspended);
        mayCreate &= !isFrozen;
        mayUpdate &= !isFrozen;
        mayRepair &= !isFrozen;
        mayAdopt &= !isFrozen && spot.sort() != TestKind.NAMESPACE;
        mayWithdraw = !isFrozen && !wasSuspendedThroughout(spot.ref()) && !wasWantedThroughout(causes);
        isClaimedThroughout = round.world().policies().values().stream()
                .anyMatch(policy -> isSteady(policy, round.versions(spot.ref()), round.states.size() - 1));
        formers.addAll(claimants);
        formers.addAll(round.formers.getOrDefault(spot, Set.of()));
        if (maySpare(spot.ref())) {
            rules.add(ExpectedRemoval.ORPHAN);
        }
    }

    /** A Namespace stays in its mailbox while a copy in it does, so the agent puts it back though nothing wants it. */
    private boolean isInAMailboxForItsContents(CopyId spot) {
        return round.pullEdges.contains(edge)
                && spot.sort() == TestKind.NAMESPACE
                && round.before.edges().keySet().stream()
                        .anyMatch(
                                inside -> !inside.equals(spot) && inside.home().equals(spot));
    }

    /** Whether a policy may have wanted it, or anything in it, at any time in the round. */
    boolean mayBeWanted() {
        return !claimants.isEmpty();
    }

    /** Whether anything asked for a release when the copy was already unwanted, and so could no longer record it. */
    private boolean maySpare(ObjectRef ref) {
        List<ModelObject> versions = round.versions(ref);
        boolean isLeftToPolicies = round.states.stream()
                .map(state -> state.world().items().get(ref))
                .anyMatch(item -> item == null || item.removal().isEmpty());
        return versions.stream()
                        .anyMatch(item -> CopyMetadata.annotation(item.body(), CopyMetadata.ON_REMOVAL)
                                .equals(ExpectedRemoval.ORPHAN.word))
                || (isLeftToPolicies
                        && formers.stream()
                                .flatMap(name ->
                                        round.versions(world -> world.policies().get(name)).stream())
                                .anyMatch(policy -> policy.terms().removal() == ExpectedRemoval.ORPHAN));
    }

    /** Whether it was wanted at the checkpoint, and all that may have wanted it since were suspended all along. */
    private boolean wasSuspendedThroughout(ObjectRef ref) {
        return isCertainlyWanted(ref, 0)
                && claimants.stream()
                        .allMatch(name -> round.states.stream()
                                .map(state -> state.world().policies().get(name))
                                .allMatch(policy ->
                                        policy != null && policy.terms().isSuspended()));
    }

    private void consider(ObjectRef ref, boolean isItself) {
        List<ModelObject> versions = round.versions(ref);
        Map<ModelPolicy, Boolean> mayClaim = new HashMap<>();
        for (int state = 0; state < round.states.size(); state++) {
            Map<String, ModelPolicy> policies = round.states.get(state).world().policies();
            if (state > 0 && policies.equals(round.states.get(state - 1).world().policies())) {
                continue;
            }
            int upTo = state;
            List<ModelPolicy> possible = policies.values().stream()
                    .filter(policy -> mayClaim.computeIfAbsent(policy, each -> mayClaim(each, versions)))
                    .toList();
            List<ModelPolicy> steady = possible.stream()
                    .filter(policy -> isSteady(policy, versions, upTo))
                    .toList();
            Predicate<Predicate<ModelPolicy.Terms>> binds = term -> steady.stream()
                    .anyMatch(policy -> choices.versionsUpTo(policy, upTo).allMatch(each -> term.test(each.terms())));
            boolean isBarred = isItself
                    && !TestKind.NAMESPACE.is(ref)
                    && steady.stream().anyMatch(policy -> isStuckAtItsCanary(policy));
            possible.forEach(policy ->
                    allow(policy.terms(), versions, binds, isBarred || (isItself && awaitsNoOne(policy, ref))));
            mayRepair |= isBarred && round.pullEdges.contains(edge) && !binds.test(ModelPolicy.Terms::isSuspended);
            possible.forEach(policy -> claimants.add(policy.name()));
            if (!isItself && !possible.isEmpty()) {
                rules.add(ExpectedRemoval.DELETE);
            }
        }
    }

    /** Whether this edge came after a canary that could never pass, since it had a Job that did not complete. */
    private boolean isStuckAtItsCanary(ModelPolicy policy) {
        HubModel world = round.world();
        return round.versions(each -> List.of(
                                        Optional.ofNullable(each.policies().get(policy.name())), each.edges()))
                                .size()
                        == 1
                && policy.staging().isLate(world.edges().get(edge))
                && world.edges().values().stream()
                        .anyMatch(canary -> !policy.staging().isLate(canary)
                                && !canary.isSuspended()
                                && choices.keeps(policy, canary.name(), round.states.size() - 1)
                                && hasAnIncompleteJob(policy, canary.name()));
    }

    private boolean hasAnIncompleteJob(ModelPolicy policy, String canary) {
        return !round.lostLedgers.contains(canary)
                && round.world().items().keySet().stream()
                        .filter(TestKind.JOB::is)
                        .filter(job -> round.versions(job).stream()
                                .noneMatch(each -> round.jobs.mayCountAsComplete(new CopyId(canary, job), each)))
                        .anyMatch(job -> round.states.stream()
                                        .allMatch(state -> state.world().items().containsKey(job))
                                && isSteady(policy, round.versions(job), round.states.size() - 1));
    }

    /** Whether the copy is new, and its policy comes after one that has never existed in this round. */
    private boolean awaitsNoOne(ModelPolicy policy, ObjectRef ref) {
        return !TestKind.NAMESPACE.is(ref)
                && !round.states.get(0).world().items().containsKey(ref)
                && round.before.at(new CopyId(edge, ref)).isMissingNode()
                && policy.after()
                        .filter(name -> round.versions(world -> world.policies().get(name))
                                .isEmpty())
                        .isPresent();
    }

    /** @param binds whether a policy that certainly claims the copy has had a term all along, which then prevails */
    private void allow(
            ModelPolicy.Terms terms,
            List<ModelObject> versions,
            Predicate<Predicate<ModelPolicy.Terms>> binds,
            boolean waits) {
        boolean mayWrite = !waits && !terms.isSuspended() && !binds.test(ModelPolicy.Terms::isSuspended);
        mayCreate |= mayWrite;
        mayUpdate |= mayWrite && !terms.isCreateOnly() && !binds.test(ModelPolicy.Terms::isCreateOnly);
        mayReset |= mayWrite && !terms.leavesFields() && !binds.test(ModelPolicy.Terms::leavesFields);
        mayAdopt |= mayWrite && terms.adopts() && !binds.test(each -> !each.adopts());
        ExpectedRemoval rule =
                binds.test(each -> each.removal() == ExpectedRemoval.ORPHAN) ? ExpectedRemoval.ORPHAN : terms.removal();
        versions.forEach(item -> rules.add(item.removal().orElse(rule)));
    }

    private boolean mayClaim(ModelPolicy policy, List<ModelObject> versions) {
        return versions.stream()
                        .anyMatch(item -> choices.selections(policy, item).anyMatch(is -> is))
                && choices.mayHave(policy, edge);
    }

    private boolean isSteady(ModelPolicy policy, List<ModelObject> versions, int state) {
        return choices.keeps(policy, edge, state)
                && choices.versionsUpTo(policy, state)
                        .distinct()
                        .allMatch(each -> versions.stream()
                                .allMatch(item -> choices.selections(each, item).allMatch(is -> is)));
    }

    /** A withdrawal needs a fresh read of the hub, so only states that the hub was really in count here. */
    private boolean wasWantedThroughout(List<ObjectRef> causes) {
        int[] doubtful = IntStream.range(0, round.states.size())
                .filter(state -> causes.stream().noneMatch(ref -> isCertainlyWanted(ref, state)))
                .toArray();
        if (doubtful.length == 0) {
            return true;
        }
        int wantedAgain = doubtful[doubtful.length - 1] + 1;
        return wantedAgain < round.states.size()
                && round.states
                                .get(wantedAgain)
                                .notAfter()
                                .minus(round.states.get(doubtful[0]).notBefore())
                                .compareTo(GRACE)
                        < 0;
    }

    private boolean isCertainlyWanted(ObjectRef ref, int state) {
        HubModel world = round.states.get(state).world();
        ModelObject item = world.items().get(ref);
        return item != null
                && world.policies().values().stream()
                        .filter(policy -> world.selects(policy, item))
                        .anyMatch(policy ->
                                policy.mustChoose(world.edges().get(edge)) || choices.keeps(policy, edge, state));
    }
}
