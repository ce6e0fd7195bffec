package dev.drover.rollout.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.LabelSelector;
import dev.drover.core.ObjectKey;
import dev.drover.rollout.rules.WaveMember.Slot;
import dev.drover.spi.EdgeAllowance;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WavePlannerTest {
    private static final LabelSelector ANY = new LabelSelector(List.of());

    private static final Instant SOAK_ENDS = Instant.parse("2027-01-01T00:05:00Z");

    private static RolloutStrategy rollout(int listed, int slots) {
        return new RolloutStrategy(
                Collections.nCopies(listed, ANY),
                slots == 0 ? OptionalInt.empty() : OptionalInt.of(slots),
                Duration.ZERO,
                Set.of(),
                List.of(),
                new RolloutStrategy.FailurePolicy(Optional.empty(), new EdgeAllowance(1, false), false),
                false);
    }

    /**
     * Each edge is its name, which ends in its wave; its state; and any of slot (for an earlier change), admitted (to
     * this change), departing, approval and window. A later wave allows one failure.
     */
    private static WavePlanner.WavePlan rule(int listed, int slots, int tolerated, String edges) {
        return rule(listed, slots, tolerated, edges, wave -> Optional.empty());
    }

    private static WavePlanner.WavePlan rule(
            int listed, int slots, int tolerated, String edges, IntFunction<Optional<ObjectKey>> untried) {
        List<WaveMember> members = Stream.of(edges.split(", "))
                .map(each -> List.of(each.split(" ")))
                .map(words -> new WaveMember(
                        words.get(0),
                        words.get(0).charAt(1) - '0',
                        WaveMember.State.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                        words.contains("admitted")
                                ? Slot.THIS_CHANGE
                                : words.contains("slot") ? Slot.EARLIER_CHANGE : Slot.NONE,
                        words.contains("departing"),
                        Optional.of(SOAK_ENDS).filter(any -> words.contains("soaking"))))
                .toList();
        Function<WaveMember, Optional<RolloutWait>> obstacles = member -> Stream.of(Reason.APPROVAL, Reason.WINDOW)
                .filter(reason -> edges.contains(
                        member.edge() + " behind " + reason.name().toLowerCase(Locale.ROOT)))
                .map(reason -> new RolloutWait(reason, member.wave(), "waits for " + reason.text()))
                .findFirst();
        return new WavePlanner(rollout(listed, slots), new EdgeAllowance(tolerated, false), obstacles, untried)
                .plan(members);
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', textBlock = """
            1 | 0 | 0 | a1 behind, b2 behind | a1 | a1
            1 | 0 | 0 | a1 soaking, b2 behind | '' | a1
            1 | 0 | 0 | a1 unknown, b2 behind | '' | a1
            1 | 0 | 0 | a1 passed, b2 behind, c2 behind | b2 c2 | b2 c2
            1 | 0 | 0 | a1 suspended, b2 behind | '' | a1
            1 | 0 | 0 | a1 suspended, b2 behind departing | '' | a1
            1 | 0 | 1 | a1 suspended, b1 unreachable, c2 behind | '' | a1 b1
            1 | 0 | 0 | a1 suspended, b1 passed, c2 behind | c2 | c2
            1 | 0 | 0 | a1 passed, b2 suspended | '' | ''
            0 | 1 | 0 | a1 behind, b1 behind | a1 | a1 b1
            0 | 1 | 0 | a1 behind, b1 soaking | '' | a1 b1
            0 | 1 | 0 | a1 behind, b1 not_reported | '' | a1 b1
            0 | 1 | 0 | a1 behind, b1 behind slot | b1 | a1 b1
            0 | 1 | 0 | a1 unreachable slot, b1 behind | b1 | a1 b1
            1 | 1 | 0 | a1 behind, b2 behind slot | a1 | a1
            1 | 0 | 0 | a1 passed, b1 unreachable, c2 behind | '' | b1
            1 | 0 | 1 | a1 passed, b1 unreachable, c2 behind, d2 unreachable | c2 | c2
            1 | 0 | 1 | a1 unreachable, b2 behind | '' | a1
            1 | 0 | 0 | b2 behind | '' | ''
            1 | 0 | 0 | b2 behind departing | b2 | ''
            2 | 0 | 0 | b2 behind departing, c3 behind departing | b2 | ''
            1 | 0 | 0 | a1 soaking, b2 behind departing | '' | a1
            1 | 0 | 0 | a1 not_ready, b2 behind admitted, c2 behind | b2 | a1
            1 | 1 | 0 | a1 passed, b2 behind window, c2 behind | c2 | b2 c2
            1 | 0 | 0 | a1 passed, b2 behind approval slot | '' | b2
            1 | 1 | 0 | a1 passed, b2 failed admitted, c2 behind | c2 | c2
            1 | 0 | 0 | a1 passed, b2 failed admitted, c2 failed admitted, d2 behind | '' | b2 c2 d2
            1 | 0 | 0 | a1 passed, b1 failed admitted, c1 behind, d2 behind | '' | b1 c1
            2 | 0 | 0 | a1 passed, b2 failed admitted, c3 behind | '' | b2
            """)
    void anEdgeIsAdmittedOnceTheEarlierWavesHavePassedAndASlotIsFree(
            int listed, int slots, int tolerated, String edges, String open, String waitingFor) {
        WavePlanner.WavePlan ruling = rule(listed, slots, tolerated, edges);
        assertThat(String.join(" ", new TreeSet<>(ruling.admitted()))).isEqualTo(open);
        assertThat(String.join(" ", ruling.waitingFor())).isEqualTo(waitingFor);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a1 behind, b2 behind | UPDATING | waits in wave 1 for a1 to take the change | waits for wave 1
            a1 not_ready, b2 behind | NOT_READY | waits in wave 1 for a1 to be ready | waits for wave 1
            a1 stuck admitted, b2 behind | NOT_READY | waits in wave 1 for a1 to be ready | waits for wave 1
            a1 soaking, b2 behind | SOAK | soaks wave 1 until 2027-01-01T00:05:00Z | waits for wave 1 to soak
            a1 behind window, b2 behind | WINDOW | waits for Window | waits for wave 1, which waits for a window
            a1 passed, b2 behind approval | APPROVAL | waits for Approval | waits for Approval
            a1 passed, c1 unreachable, b2 behind | UNREACHABLE | waits in wave 1 for c1 to be reachable | waits for \
            wave 1
            a1 failed, b2 behind | FAILED | is halted, since a1 missed the deadline in wave 1 | is halted
            """)
    void theRolloutSaysWhatItWaitsFor(String edges, Reason reason, String message, String causeOfB2) {
        WavePlanner.WavePlan plan = rule(1, 0, 0, edges);
        assertThat(plan.waiting().orElseThrow())
                .returns(reason, RolloutWait::reason)
                .returns(message, RolloutWait::message);
        assertThat(plan.causes().get("b2")).startsWith(causeOfB2);
    }

    @Test
    void eachEdgeThatWaitsIsToldWhy() {
        assertThat(rule(2, 1, 0, "a1 passed, b2 soaking, c2 behind, d3 behind"))
                .returns(2, WavePlanner.WavePlan::wave)
                .returns(3, WavePlanner.WavePlan::waves)
                .returns(
                        Map.of(
                                "c2",
                                "has as many edges in flight as maxInFlight allows",
                                "d3",
                                "waits for wave 2 to soak"),
                        WavePlanner.WavePlan::causes);
        assertThat(rule(1, 0, 0, "b2 behind").causes().get("b2")).contains("wave 1 has no reachable edge");
        assertThat(rule(1, 0, 0, "a1 suspended, b2 behind").causes().get("b2")).endsWith("that is not suspended");
    }

    @Test
    void aListedWaveThatRunsNoReplicaOfAChangedWorkloadBlocks() {
        Optional<ObjectKey> web = ObjectKey.parse("Deployment.apps/shop/web");
        assertThat(rule(2, 0, 0, "a1 passed, b2 passed, c3 behind", wave -> web.filter(any -> wave == 2)))
                .returns(Set.of(), WavePlanner.WavePlan::admitted)
                .returns(List.of("b2"), WavePlanner.WavePlan::waitingFor)
                .returns(
                        Map.of("c3", "is blocked: wave 2 runs no replica of Deployment shop/web"),
                        WavePlanner.WavePlan::causes);
    }

    /** Edges with a turn take the change and pass, in any order, and the hub changes again at any moment. */
    @Property(seed = "6")
    void everyRolloutEndsAndNoneRunsAheadOfItsWavesOrSlots(
            @ForAll @Size(max = 10) List<@IntRange(min = 1, max = 3) Integer> more,
            @ForAll @IntRange(min = 1, max = 3) int slots,
            @ForAll long seed) {
        Random random = new Random(seed);
        List<Integer> waves = Stream.concat(Stream.of(1, 2), more.stream()).toList();
        List<WaveMember.State> states = new ArrayList<>(Collections.nCopies(waves.size(), WaveMember.State.BEHIND));
        Set<String> holders = new HashSet<>();
        int changes = 2;
        while (states.stream().anyMatch(state -> state != WaveMember.State.PASSED)) {
            List<WaveMember> members = IntStream.range(0, waves.size())
                    .mapToObj(edge -> new WaveMember(
                            "" + edge,
                            waves.get(edge),
                            states.get(edge),
                            holders.contains("" + edge) ? Slot.EARLIER_CHANGE : Slot.NONE,
                            false,
                            Optional.empty()))
                    .toList();
            List<Integer> open = new WavePlanner(
                            rollout(2, slots), EdgeAllowance.NONE, member -> Optional.empty(), wave -> Optional.empty())
                    .plan(members).admitted().stream()
                            .map(Integer::valueOf)
                            .sorted()
                            .toList();
            int current = members.stream()
                    .filter(member -> member.state() != WaveMember.State.PASSED)
                    .mapToInt(WaveMember::wave)
                    .min()
                    .orElseThrow();
            List<Integer> inFlight = IntStream.range(0, waves.size())
                    .filter(edge -> open.contains(edge) || states.get(edge) == WaveMember.State.SOAKING)
                    .boxed()
                    .toList();
            assertThat(inFlight).hasSizeBetween(1, slots).allMatch(edge -> waves.get(edge) == current);
            open.forEach(edge -> holders.add("" + edge));
            int edge = inFlight.get(random.nextInt(inFlight.size()));
            states.set(
                    edge,
                    states.get(edge) == WaveMember.State.BEHIND ? WaveMember.State.SOAKING : WaveMember.State.PASSED);
            holders.removeIf(holder -> states.get(Integer.parseInt(holder)) == WaveMember.State.PASSED);
            if (changes > 0 && random.nextInt(6) == 0) {
                changes--;
                Collections.fill(states, WaveMember.State.BEHIND);
            }
        }
    }
}
