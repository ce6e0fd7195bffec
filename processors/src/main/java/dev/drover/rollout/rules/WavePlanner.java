package dev.drover.rollout.rules;

import dev.drover.core.ObjectKey;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.UnreachableTolerance;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Decides which edges of a rollout may take a change now, wave by wave, and why each of the others waits. */
public final class WavePlanner {
    public enum State {
        /** The edge has the current copies, and they have been ready for the soak. */
        PASSED,
        /** The edge has the current copies, and has yet to pass with them. */
        SOAKING,
        /** The edge lacks a change, or holds a copy that should go. */
        BEHIND,
        /** The edge does not answer just now, or a write to it is under way. */
        UNKNOWN,
        /** The edge has not reported since the start, so it may be in flight. */
        NOT_REPORTED,
        UNREACHABLE,
        SUSPENDED
    }

    /**
     * One edge of a rollout.
     *
     * @param wave counted from 1
     * @param hasSlot whether the edge was admitted to a change, and has not passed since
     * @param isDeparting whether the policy has let go of the edge, which is there only to lose its copies
     * @param rank the lowest gets the next slot
     */
    public record Member(String edge, int wave, State state, boolean hasSlot, boolean isDeparting, long rank) {
        public boolean is(State other) {
            return state == other;
        }

        boolean isInFlight() {
            return is(State.SOAKING) || is(State.NOT_REPORTED) || keepsSlot();
        }

        /** Whether the edge can be given a change now. */
        public boolean isActive() {
            return !is(State.UNREACHABLE) && !is(State.SUSPENDED);
        }

        public boolean keepsSlot() {
            return hasSlot && !is(State.PASSED) && isActive();
        }
    }

    /** The edges that may take the change, and why others wait, in words that follow the rollout's name. */
    public record WavePlan(
            Set<String> admitted, Map<String, String> causes, int wave, int waves, List<String> waitingFor) {}

    private final RolloutStrategy rollout;
    private final Set<String> admitted = new HashSet<>();
    private final Map<String, String> causes = new HashMap<>();

    private WavePlanner(RolloutStrategy rollout) {
        this.rollout = rollout;
    }

    /** Given a wave's number, {@code untried} names a changed workload of which that wave runs no replica. */
    public static WavePlan plan(
            RolloutStrategy rollout,
            UnreachableTolerance tolerance,
            List<Member> members,
            IntFunction<Optional<ObjectKey>> untried) {
        return new WavePlanner(rollout).plan(tolerance, members, untried);
    }

    private WavePlan plan(
            UnreachableTolerance tolerance, List<Member> members, IntFunction<Optional<ObjectKey>> untried) {
        Map<Integer, List<Member>> byWave = members.stream().collect(Collectors.groupingBy(Member::wave));
        int listed = rollout.waves().size();
        int waves = listed + (listed == 0 || byWave.containsKey(listed + 1) ? 1 : 0);
        int current = 0;
        List<String> waitingFor = List.of();
        String barrier = "";
        // An empty wave stops no departure: where a policy lets go of all its edges, the canary has gone first.
        boolean isGap = false;
        for (int number = 1; number <= waves; number++) {
            List<Member> wave = byWave.getOrDefault(number, List.of());
            admit(wave, barrier, isGap);
            List<String> unpassed = unpassed(wave, tolerance);
            Optional<String> blockage = current == 0 && number <= listed
                    ? blockage(number, wave, unpassed.isEmpty(), untried)
                    : Optional.empty();
            if (blockage.isPresent()) {
                unpassed = wave.stream().map(Member::edge).sorted().toList();
            }
            if (current == 0 && (blockage.isPresent() || !unpassed.isEmpty())) {
                current = number;
                waitingFor = unpassed;
                barrier = blockage.map(cause -> "is blocked: " + cause).orElse("waits for wave " + number);
                isGap = true;
            }
            isGap &= unpassed.isEmpty();
        }
        return new WavePlan(admitted, causes, current == 0 ? waves : current, waves, waitingFor);
    }

    /** Why a listed wave cannot show that a change works, however long the rollout waits. */
    private static Optional<String> blockage(
            int number, List<Member> wave, boolean haveAllPassed, IntFunction<Optional<ObjectKey>> untried) {
        if (wave.stream().noneMatch(Member::isActive)) {
            boolean isAnySuspended = wave.stream().anyMatch(member -> member.is(State.SUSPENDED));
            return Optional.of(
                    "wave " + number + " has no reachable edge" + (isAnySuspended ? " that is not suspended" : ""));
        }
        return haveAllPassed
                ? untried.apply(number).map(workload -> "wave " + number + " runs no replica of " + workload)
                : Optional.empty();
    }

    /** Only the wave's own edges count against the slots, or an edge that waits for this wave could hold the last. */
    private void admit(List<Member> wave, String barrier, boolean isGap) {
        long free = rollout.maxInFlight().orElse(Integer.MAX_VALUE)
                - wave.stream().filter(Member::isInFlight).count();
        List<Member> queue = wave.stream()
                .sorted(Comparator.comparing(Member::rank).thenComparing(Member::edge))
                .toList();
        for (Member member : queue) {
            if (!barrier.isEmpty() && !(isGap && member.isDeparting())) {
                causes.put(member.edge(), barrier);
            } else if (member.keepsSlot()) {
                admitted.add(member.edge());
            } else if (member.is(State.BEHIND) && free > 0) {
                free--;
                admitted.add(member.edge());
            } else if (member.is(State.BEHIND)) {
                causes.put(member.edge(), "has as many edges in flight as maxInFlight allows");
            }
        }
    }

    private static List<String> unpassed(List<Member> wave, UnreachableTolerance tolerance) {
        int lost = (int)
                wave.stream().filter(member -> member.is(State.UNREACHABLE)).count();
        boolean isTolerated = UnreachableTolerance.tolerates(tolerance.among(wave.size()), lost, wave.size());
        return wave.stream()
                .filter(member -> !member.is(State.PASSED) && !member.is(State.SUSPENDED))
                .filter(member -> !(isTolerated && member.is(State.UNREACHABLE)))
                .map(Member::edge)
                .sorted()
                .toList();
    }
}
