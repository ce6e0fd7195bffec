package dev.drover.rollout.rules;

import dev.drover.core.MessageText;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Says what a wave waits for, in words that follow the rollout's name. */
public final class WaveWaits {
    private WaveWaits() {}

    /**
     * The wait that matters most: one that needs a person, then one that ends by itself.
     *
     * @param unpassed the edges that the wave waits for
     * @param obstacles what keeps some of them from starting
     */
    static RolloutWait of(int wave, List<WaveMember> unpassed, Set<String> admitted, List<RolloutWait> obstacles) {
        Optional<RolloutWait> needsPerson = obstacles.stream()
                .filter(each -> each.reason() != Reason.WINDOW)
                .findFirst();
        if (needsPerson.isPresent()) {
            return needsPerson.get();
        }
        List<String> notReady = names(
                unpassed,
                member -> member.is(State.NOT_READY) || (member.is(State.STUCK) && admitted.contains(member.edge())));
        if (!notReady.isEmpty()) {
            return waitFor(Reason.NOT_READY, wave, notReady, "to be ready");
        }
        List<String> updating = names(
                unpassed,
                member -> member.isBehind()
                        ? admitted.contains(member.edge())
                        : member.is(State.UNKNOWN) || member.is(State.NOT_REPORTED));
        if (!updating.isEmpty()) {
            return waitFor(Reason.UPDATING, wave, updating, "to take the change");
        }
        Optional<Instant> soakEnds =
                unpassed.stream().flatMap(member -> member.soakEnds().stream()).max(Comparator.naturalOrder());
        if (soakEnds.isPresent()) {
            return new RolloutWait(Reason.SOAK, wave, "soaks wave " + wave + " until " + soakEnds.get(), soakEnds);
        }
        return obstacles.stream()
                .min(Comparator.comparing(window -> window.until().orElse(Instant.MAX)))
                .orElseGet(() -> waitFor(Reason.UNREACHABLE, wave, names(unpassed, any -> true), "to be reachable"));
    }

    private static RolloutWait waitFor(Reason reason, int wave, List<String> edges, String what) {
        return new RolloutWait(
                reason, wave, "waits in wave " + wave + " for " + MessageText.firstFew(edges) + " " + what);
    }

    /** Why the later waves wait. It names no edge and no time, since each new text requeues every held copy. */
    static String asBarrier(RolloutWait wait) {
        String wave = "waits for wave " + wait.wave();
        return switch (wait.reason()) {
            case UPDATING, NOT_READY, UNREACHABLE -> wave;
            case SOAK -> wave + " to soak";
            case WINDOW -> wave + ", which waits for a window";
            case APPROVAL -> wave + ", which waits for an approval";
            case BLOCKED -> wait.message();
            case FAILED -> "is halted, since edges missed the deadline in wave " + wait.wave();
        };
    }

    public static List<String> names(List<WaveMember> members, Predicate<WaveMember> test) {
        return members.stream().filter(test).map(WaveMember::edge).sorted().toList();
    }
}
