package dev.drover.rollout;

import dev.drover.core.ObjectKey;
import dev.drover.rollout.EdgeObserver.Observation;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.StartRules;
import dev.drover.rollout.rules.WaveMember;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.rollout.rules.WavePlanner.WavePlan;
import dev.drover.rollout.rules.WaveWaits;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutSummary;
import dev.drover.spi.RolloutWait;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Describes one reconcile of a rollout for the policy's status. */
record RolloutSummaryBuilder(RolloutContext context, RolloutInputs inputs, RolloutRecord record) {
    static final String UNCUT = "its latest change has yet to be stored as a revision";

    /** {@code failure} tells why the last write of a revision or of the record failed, if it did. */
    RolloutSummary build(
            Optional<RolloutProgress> progress,
            StartRules starts,
            List<ObjectKey> leftByUndo,
            Optional<String> failure) {
        RevisionHistory history = record.history();
        Set<Integer> lost = history.revisions().stream()
                .filter(inputs::isLost)
                .map(RevisionHistory.Item::number)
                .collect(Collectors.toUnmodifiableSet());
        boolean isStored = history.present()
                .filter(present -> inputs.isDraft(present)
                        && inputs.store().revision(present.digest()).isPresent())
                .isPresent();
        return new RolloutSummary(
                progress,
                history,
                record.edgesByRevision(),
                lost,
                leftByUndo.stream().map(ObjectKey::toString).toList(),
                starts.invalid(inputs.chosenEdges().stream().flatMap(edge -> context.hub.edge(edge).stream())),
                failure.or(() -> isStored ? Optional.empty() : Optional.of(UNCUT)));
    }

    RolloutProgress progress(PositionPlanner.Plan plan, Optional<RolloutWait> ofHooks) {
        RolloutStrategy rollout = inputs.rollout();
        WavePlan waves = plan.waves();
        List<WaveMember> members = plan.members();
        Set<String> updated = plan.observations().stream()
                .filter(seen -> !seen.isDeparting() && seen.summary().isCurrent())
                .map(Observation::name)
                .collect(Collectors.toSet());
        Map<String, Instant> soakingSince = new HashMap<>();
        plan.observations().forEach(seen -> seen.soakStart().ifPresent(start -> soakingSince.put(seen.name(), start)));
        long hubCounter = plan.observations().stream()
                .filter(seen -> seen.state() == State.SOAKING || seen.state() == State.PASSED)
                .mapToLong(seen -> seen.summary().hubCounter())
                .max()
                .orElse(0);
        return new RolloutProgress(
                inputs.perEdge().snapshot().hash(),
                waves.wave(),
                waves.waves(),
                updated.size(),
                waves.waitingFor(),
                rollout.maxInFlight().isPresent()
                        ? WaveWaits.names(
                                members,
                                member -> member.keepsSlot() || waves.admitted().contains(member.edge()))
                        : List.of(),
                soakingSince,
                rollout.soak().isZero() ? OptionalLong.empty() : OptionalLong.of(hubCounter),
                IntStream.rangeClosed(1, waves.waves())
                        .mapToObj(wave -> counts(members, wave, updated))
                        .toList(),
                WaveWaits.names(members, member -> member.is(State.FAILED)),
                waiting(plan, ofHooks));
    }

    private static RolloutProgress.WaveCounts counts(List<WaveMember> members, int wave, Set<String> updated) {
        List<WaveMember> own =
                members.stream().filter(member -> member.wave() == wave).toList();
        return new RolloutProgress.WaveCounts(
                own.size(),
                (int) own.stream()
                        .filter(member -> updated.contains(member.edge()))
                        .count(),
                (int) own.stream().filter(member -> member.is(State.PASSED)).count(),
                (int) own.stream().filter(member -> member.is(State.FAILED)).count());
    }

    /**
     * A hook that waits for an approval or a window comes first, since Helm waits for it. Once a revision has passed,
     * an edge that falters keeps nothing back unless another edge lacks a change.
     */
    private Optional<RolloutWait> waiting(PositionPlanner.Plan plan, Optional<RolloutWait> ofHooks) {
        boolean isOver = record.history().undo().isEmpty()
                && record.history()
                        .present()
                        .filter(RevisionHistory.Item::isGood)
                        .isPresent()
                && plan.members().stream().noneMatch(member -> member.isBehind() || member.keepsSlot());
        return ofHooks.filter(HookPlanner::isForApprovalOrWindow)
                .or(() -> plan.waves().waiting().filter(any -> !isOver).map(wait -> wait.withSubject("the rollout")))
                .or(() -> ofHooks);
    }
}
