package dev.drover.rollout.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.LabelSelector;
import dev.drover.core.ObjectKey;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.UnreachableTolerance;
import java.time.Duration;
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

    private static RolloutStrategy rollout(int listed, int slots) {
        return new RolloutStrategy(
                Collections.nCopies(listed, ANY),
                slots == 0 ? OptionalInt.empty() : OptionalInt.of(slots),
                Duration.ZERO);
    }

    /** Each edge is its name, which ends in its wave; its state; and any of slot and departing. */
    private static WavePlanner.WavePlan rule(int listed, int slots, int tolerated, String edges) {
        return rule(listed, slots, tolerated, edges, wave -> Optional.empty());
    }

    private static WavePlanner.WavePlan rule(
            int listed, int slots, int tolerated, String edges, IntFunction<Optional<ObjectKey>> untried) {
        List<WavePlanner.Member> members = Stream.of(edges.split(", "))
                .map(each -> List.of(each.split(" ")))
                .map(words -> new WavePlanner.Member(
                        words.get(0),
                        words.get(0).charAt(1) - '0',
                        WavePlanner.State.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                        words.contains("slot"),
                        words.contains("departing"),
                        0))
                .toList();
        return WavePlanner.plan(rollout(listed, slots), new UnreachableTolerance(tolerated, false), members, untried);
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
            """)
    void anEdgeIsAdmittedOnceTheEarlierWavesHavePassedAndASlotIsFree(
            int listed, int slots, int tolerated, String edges, String open, String waitingFor) {
        WavePlanner.WavePlan ruling = rule(listed, slots, tolerated, edges);
        assertThat(String.join(" ", new TreeSet<>(ruling.admitted()))).isEqualTo(open);
        assertThat(String.join(" ", ruling.waitingFor())).isEqualTo(waitingFor);
    }

    @Test
    void eachEdgeThatWaitsIsToldWhy() {
        assertThat(rule(2, 1, 0, "a1 passed, b2 soaking, c2 behind, d3 behind"))
                .returns(2, WavePlanner.WavePlan::wave)
                .returns(3, WavePlanner.WavePlan::waves)
                .returns(
                        Map.of("c2", "has as many edges in flight as maxInFlight allows", "d3", "waits for wave 2"),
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
        List<WavePlanner.State> states = new ArrayList<>(Collections.nCopies(waves.size(), WavePlanner.State.BEHIND));
        Set<String> holders = new HashSet<>();
        int changes = 2;
        while (states.stream().anyMatch(state -> state != WavePlanner.State.PASSED)) {
            List<WavePlanner.Member> members = IntStream.range(0, waves.size())
                    .mapToObj(edge -> new WavePlanner.Member(
                            "" + edge, waves.get(edge), states.get(edge), holders.contains("" + edge), false, 0))
                    .toList();
            List<Integer> open = WavePlanner.plan(
                            rollout(2, slots), UnreachableTolerance.NONE, members, wave -> Optional.empty())
                    .admitted()
                    .stream()
                    .map(Integer::valueOf)
                    .sorted()
                    .toList();
            int current = members.stream()
                    .filter(member -> member.state() != WavePlanner.State.PASSED)
                    .mapToInt(WavePlanner.Member::wave)
                    .min()
                    .orElseThrow();
            assertThat(open).hasSizeBetween(1, slots).allMatch(edge -> waves.get(edge) == current);
            open.forEach(edge -> holders.add("" + edge));
            int edge = open.get(random.nextInt(open.size()));
            states.set(
                    edge,
                    states.get(edge) == WavePlanner.State.BEHIND
                            ? WavePlanner.State.SOAKING
                            : WavePlanner.State.PASSED);
            holders.removeIf(holder -> states.get(Integer.parseInt(holder)) == WavePlanner.State.PASSED);
            if (changes > 0 && random.nextInt(6) == 0) {
                changes--;
                Collections.fill(states, WavePlanner.State.BEHIND);
            }
        }
    }
}
