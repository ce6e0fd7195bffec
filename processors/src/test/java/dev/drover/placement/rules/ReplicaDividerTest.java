package dev.drover.placement.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/** Checks how replicas are divided among edges by weight. */
class ReplicaDividerTest {
    private static Map<String, Integer> named(List<Integer> weights) {
        return IntStream.range(0, weights.size()).boxed().collect(Collectors.toMap(index -> "e" + index, weights::get));
    }

    @Test
    void sharesFollowTheWeights() {
        assertThat(ReplicaDivider.divide(10, named(List.of(3, 1, 1)), "web")).isEqualTo(named(List.of(6, 2, 2)));
        // D'Hondt's method would give 4, 2, 1.
        assertThat(ReplicaDivider.divide(7, named(List.of(53, 24, 23)), "web")).isEqualTo(named(List.of(3, 2, 2)));
    }

    @Test
    void anEdgeWithoutWeightGetsNothingUnlessNoneHasAny() {
        assertThat(ReplicaDivider.divide(9, named(List.of(0, 1)), "web")).isEqualTo(named(List.of(0, 9)));
        assertThat(ReplicaDivider.divide(4, named(List.of(0, 0)), "web")).isEqualTo(named(List.of(2, 2)));
    }

    @Test
    void theOddReplicasOfManyObjectsGoToManyEdges() {
        Map<String, Integer> even = named(List.of(1, 1, 1));
        assertThat(IntStream.range(0, 30)
                        .mapToObj(index -> ReplicaDivider.divide(1, even, "web-" + index))
                        .distinct())
                .hasSize(3);
    }

    @Property(seed = "6")
    void theSumIsExactAndScalingUpTakesFromNoEdge(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 1_000_000) Integer> weights,
            @ForAll @IntRange(max = Integer.MAX_VALUE - 1) int replicas) {
        Map<String, Integer> before = ReplicaDivider.divide(replicas, named(weights), "web");
        Map<String, Integer> after = ReplicaDivider.divide(replicas + 1, named(weights), "web");
        assertThat(before.values().stream().mapToLong(Integer::longValue).sum()).isEqualTo(replicas);
        assertThat(after.values().stream().mapToLong(Integer::longValue).sum()).isEqualTo(replicas + 1);
        before.forEach((edge, share) -> assertThat(after.get(edge)).isGreaterThanOrEqualTo(share));
    }

    @Property(seed = "6")
    void anEdgeThatJoinsAddsToNoOther(
            @ForAll @Size(min = 2, max = 8) List<@IntRange(min = 1, max = 4) Integer> weights,
            @ForAll @IntRange(max = 40) int replicas) {
        Map<String, Integer> with = ReplicaDivider.divide(replicas, named(weights), "web");
        ReplicaDivider.divide(replicas, named(weights.subList(0, weights.size() - 1)), "web")
                .forEach((edge, share) -> assertThat(with.get(edge)).isLessThanOrEqualTo(share));
    }
}
