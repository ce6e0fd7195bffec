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

/** Decides, from where each edge stands, which may take a change now, and why each of the others waits. */
public final class WavePlanner {
    public enum State {
        /** It has the current copies, and they have been ready for the soak. */
        PASSED,
        /** It has them, and has yet to pass with them. */
        TRYING,
        /** It lacks something, or holds something that should go. */
        BEHIND,
        /** There is no telling just now. */
        UNSETTLED,
        /** It has not been known since the start, so it may be in flight. */
        UNHEARD,
        UNREACHABLE,
        SUSPENDED
    }

    /**
     * One edge of a rollout.
     *
     * @param wave counted from 1
     * @param hasSlot whether it was let take a change, and has not passed since
     * @param isDeparting whether the policy has let go of it, so that it is there only to lose its copies
     * @param rank the lowest gets the next slot
     */
    public record Member(String edge, int wave, State state, boolean hasSlot, boolean isDeparting, long rank) {
        boolean is(State other) {
            return state == other;
        }

        boolean isInFlight() {
            return is(State.TRYING) || is(State.UNHEARD) || keepsSlot();
        }

        /** Whether the edge can be given a change now. */
        public boolean isActive() {
            return !is(State.UNREACHABLE) && !is(State.SUSPENDED);
        }

        public boolean keepsSlot() {
            return hasSlot && !is(State.PASSED) && isActive();
        }
    }

    /**
     * What follows for each edge.
     *
     * @param open the edges that may take the change
     * @param causes why edges wait, in words that follow the rollout's name
     */
    public record Ruling(Set<String> open, Map<String, String> causes, int wave, int waves, List<String> waitingFor) {}

    private final RolloutStrategy rollout;
    private final Set<String> open = new HashSet<>();
    private final Map<String, String> causes = new HashMap<>();

    private WavePlanner(RolloutStrategy rollout) {
        this.rollout = rollout;
    }

    /** Given a wave's number, {@code untried} names a changed workload of which that wave runs no replica. */
    public static Ruling rule(
            RolloutStrategy rollout,
            UnreachableTolerance tolerance,
            List<Member> members,
            IntFunction<Optional<ObjectKey>> untried) {
        return new WavePlanner(rollout).rule(tolerance, members, untried);
    }

    private Ruling rule(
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
        return new Ruling(open, causes, current == 0 ? waves : current, waves, waitingFor);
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

    /** Only the wave's own edges count against the slots, or a later one that waits for this could hold the last. */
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
                open.add(member.edge());
            } else if (member.is(State.BEHIND) && free > 0) {
                free--;
                open.add(member.edge());
            } else if (member.is(State.BEHIND)) {
                causes.put(member.edge(), "has as many edges in flight as maxInFlight allows");
            }
        }
    }

    private static List<String> unpassed(List<Member> wave, UnreachableTolerance tolerance) {
        int lost = (int)
                wave.stream().filter(member -> member.is(State.UNREACHABLE)).count();
        boolean isExcused = UnreachableTolerance.excuses(tolerance.among(wave.size()), lost, wave.size());
        return wave.stream()
                .filter(member -> !member.is(State.PASSED) && !member.is(State.SUSPENDED))
                .filter(member -> !(isExcused && member.is(State.UNREACHABLE)))
                .map(Member::edge)
                .sorted()
                .toList();
    }
}
