package dev.drover.rollout.rules;

import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.rollout.rules.WaveMember.Slot;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.spi.EdgeAllowance;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Decides which edges of a rollout may take a change now, wave by wave, and why each of the others waits. */
public final class WavePlanner {

    /**
     * The result of planning.
     *
     * @param admitted the edges that may start on the change now, or have been admitted to it and not yet passed
     * @param causes why each other edge would have to wait, in words that follow the rollout's name
     * @param waiting what the first wave that has not passed waits for; empty if all have passed
     */
    public record WavePlan(
            Set<String> admitted,
            Map<String, String> causes,
            int wave,
            int waves,
            List<String> waitingFor,
            Optional<RolloutWait> waiting) {

        /** Whether more edges have failed than their wave allows. */
        public boolean isHalted() {
            return waiting.filter(each -> each.reason() == Reason.FAILED).isPresent();
        }
    }

    private final RolloutStrategy rollout;
    private final EdgeAllowance tolerance;
    private final Function<WaveMember, Optional<RolloutWait>> obstacles;
    private final IntFunction<Optional<ObjectKey>> untried;
    private final Set<String> admitted = new HashSet<>();
    private final Map<String, String> causes = new HashMap<>();

    /**
     * An instance plans once.
     *
     * @param obstacles what keeps an edge from starting though its turn has come, such as an approval or a window. The
     *     message follows the rollout's name
     * @param untried given a wave's number, names a changed workload of which that wave runs no replica
     */
    public WavePlanner(
            RolloutStrategy rollout,
            EdgeAllowance tolerance,
            Function<WaveMember, Optional<RolloutWait>> obstacles,
            IntFunction<Optional<ObjectKey>> untried) {
        this.rollout = rollout;
        this.tolerance = tolerance;
        this.obstacles = obstacles;
        this.untried = untried;
    }

    /** The plan while an undo sends every edge revision {@code to} at once. It waits for the reachable edges. */
    public static WavePlan ofUndo(RolloutStrategy rollout, List<WaveMember> members, int to) {
        List<String> behind = WaveWaits.names(members, member -> member.isActive() && !member.hasChange());
        int waves = members.stream()
                .map(WaveMember::wave)
                .reduce(Math.max(1, rollout.waves().size()), Math::max);
        String message = "waits for " + MessageText.firstFew(behind) + " to go back to revision " + to;
        Optional<RolloutWait> waiting =
                behind.isEmpty() ? Optional.empty() : Optional.of(new RolloutWait(Reason.UPDATING, 1, message));
        return new WavePlan(Set.of(), Map.of(), 1, waves, behind, waiting);
    }

    public WavePlan plan(List<WaveMember> members) {
        Map<Integer, List<WaveMember>> byWave = members.stream()
                .sorted(Comparator.comparing(WaveMember::edge))
                .collect(Collectors.groupingBy(WaveMember::wave));
        int listed = rollout.waves().size();
        int waves = listed + (listed == 0 || byWave.containsKey(listed + 1) ? 1 : 0);
        int current = 0;
        List<WaveMember> waitingFor = List.of();
        Optional<RolloutWait> waiting = Optional.empty();
        String barrier = "";
        // An empty wave stops no departure: where a policy lets go of all its edges, the canary has gone first.
        boolean isGap = false;
        for (int number = 1; number <= waves; number++) {
            List<WaveMember> wave = byWave.getOrDefault(number, List.of());
            Optional<RolloutWait> halt = halt(number, wave);
            List<RolloutWait> kept = halt.isPresent()
                    ? admit(wave, WaveWaits.asBarrier(halt.get()), false)
                    : admit(wave, barrier, isGap);
            List<WaveMember> unpassed = unpassed(wave, halt.isPresent());
            Optional<RolloutWait> blockage = current == 0 && number <= listed && halt.isEmpty()
                    ? blockage(number, wave, unpassed.isEmpty())
                    : Optional.empty();
            if (blockage.isPresent()) {
                unpassed = wave;
            }
            if (current == 0 && (blockage.isPresent() || !unpassed.isEmpty())) {
                current = number;
                waitingFor = unpassed;
                waiting = Optional.of(halt.orElse(blockage.orElse(WaveWaits.of(number, unpassed, admitted, kept))));
                barrier = WaveWaits.asBarrier(waiting.get());
                isGap = true;
            }
            waiting = halt.isPresent() ? halt : waiting;
            isGap &= unpassed.isEmpty();
        }
        List<String> names = waitingFor.stream().map(WaveMember::edge).toList();
        return new WavePlan(admitted, causes, current == 0 ? waves : current, waves, names, waiting);
    }

    private Optional<RolloutWait> halt(int number, List<WaveMember> wave) {
        List<String> failed = WaveWaits.names(wave, member -> member.is(State.FAILED));
        int allowed = number == 1 ? 0 : rollout.failures().allowed().among(wave.size());
        String message = "is halted, since " + MessageText.firstFew(failed) + " missed the deadline in wave " + number;
        return failed.size() > allowed
                ? Optional.of(new RolloutWait(Reason.FAILED, number, message))
                : Optional.empty();
    }

    /** Why a listed wave cannot show that a change works, however long the rollout waits. */
    private Optional<RolloutWait> blockage(int number, List<WaveMember> wave, boolean haveAllPassed) {
        Optional<String> cause = Optional.empty();
        if (wave.stream().noneMatch(WaveMember::isActive)) {
            boolean isAnySuspended = wave.stream().anyMatch(member -> member.is(State.SUSPENDED));
            cause = Optional.of("has no reachable edge" + (isAnySuspended ? " that is not suspended" : ""));
        } else if (haveAllPassed) {
            cause = wave.stream().anyMatch(member -> member.is(State.PASSED))
                    ? untried.apply(number).map(workload -> "runs no replica of " + workload)
                    : Optional.of("has no edge that has passed");
        }
        return cause.map(text -> new RolloutWait(Reason.BLOCKED, number, "is blocked: wave " + number + " " + text));
    }

    /**
     * Gives out the free slots by edge name, and returns the obstacles that keep edges back. Only the wave's own edges
     * count against the slots, or an edge that waits for this wave could hold the last.
     */
    private List<RolloutWait> admit(List<WaveMember> wave, String barrier, boolean isGap) {
        long free = rollout.maxInFlight().orElse(Integer.MAX_VALUE)
                - wave.stream().filter(WaveMember::isInFlight).count();
        List<RolloutWait> kept = new ArrayList<>();
        for (WaveMember member : wave) {
            if (member.slot() == Slot.THIS_CHANGE && member.keepsSlot()) {
                admitted.add(member.edge()); // An edge that has begun a change finishes it.
            } else if (!barrier.isEmpty() && !(isGap && member.isDeparting())) {
                causes.put(member.edge(), barrier);
            } else if (member.isBehind()) {
                Optional<RolloutWait> obstacle = obstacles.apply(member);
                if (obstacle.isPresent()) {
                    kept.add(obstacle.get());
                    causes.put(member.edge(), obstacle.get().message());
                } else if (member.keepsSlot() || free-- > 0) {
                    admitted.add(member.edge());
                } else {
                    causes.put(member.edge(), "has as many edges in flight as maxInFlight allows");
                }
            }
        }
        return kept;
    }

    private List<WaveMember> unpassed(List<WaveMember> wave, boolean isHalted) {
        int lost = WaveWaits.names(wave, member -> member.is(State.UNREACHABLE)).size();
        boolean isTolerated = EdgeAllowance.tolerates(tolerance.among(wave.size()), lost, wave.size());
        return wave.stream()
                .filter(member -> !member.is(State.PASSED) && !member.is(State.SUSPENDED))
                .filter(member -> !(isTolerated && member.is(State.UNREACHABLE)))
                .filter(member -> isHalted || !member.is(State.FAILED))
                .toList();
    }
}
