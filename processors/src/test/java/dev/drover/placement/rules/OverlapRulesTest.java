package dev.drover.placement.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.spi.PlacementDecision;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OverlapRulesTest {
    private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");
    private static final Duration LIMIT = Duration.ofMinutes(5);
    private static final Overlap A_TO_B = new Overlap(START, List.of("a"), List.of("b"));

    private static OverlapRules at(Instant now, String... ready) {
        return new OverlapRules(LIMIT, now, edge -> !edge.equals("lost"), Set.of(ready)::contains);
    }

    private static PlacementDecision.Chosen on(String... edges) {
        return new PlacementDecision.Chosen(Set.of(edges));
    }

    @Test
    void onlyAReachableEdgeWithAReplacementThatIsNotReadyWaits() {
        assertThat(at(START, "c").next(List.of(), Set.of("a", "c", "lost"), on("b", "c")))
                .containsExactly(A_TO_B);
        assertThat(at(START).next(List.of(), Set.of("a", "b"), on("b")))
                .as("a lowered count")
                .isEmpty();
        assertThat(at(START).next(List.of(), Set.of("a"), on("a", "b")))
                .as("a raised count")
                .isEmpty();
        assertThat(at(START, "b").next(List.of(A_TO_B), Set.of("b"), on("b"))).isEmpty();
    }

    @Test
    void aSecondMoveKeepsTheFirstLimitAndAMoveBackEndsIt() {
        Instant later = START.plusSeconds(60);
        assertThat(at(later).next(List.of(A_TO_B), Set.of("b"), on("c")))
                .containsExactly(
                        new Overlap(START, List.of("a"), List.of("c")), new Overlap(later, List.of("b"), List.of("c")));
        assertThat(at(later, "a").next(List.of(A_TO_B), Set.of("b"), on("a"))).isEmpty();
    }

    @Test
    void dividedReplicasWaitForTheEdgesThatStayToo() {
        PlacementDecision.Chosen divided = new PlacementDecision.Chosen(Set.of("b", "c"), Map.of("b", 1, "c", 9));
        assertThat(at(START, "b").next(List.of(), Set.of("a", "c"), divided))
                .containsExactly(new Overlap(START, List.of("a"), List.of("b", "c")));
    }

    @Test
    void noEdgeWaitsWhileItIsChosenOrForLongerThanTheLimit() {
        Random random = new Random(22);
        Map<String, Instant> leftAt = new HashMap<>();
        List<Overlap> overlaps = List.of();
        Set<String> before = Set.of();
        int waits = 0;
        for (int step = 0; step < 2000; step++) {
            Instant now = START.plusSeconds(100L * step);
            Set<String> edges = random.nextBoolean()
                    ? before
                    : Stream.of("a", "b", "c", "d")
                            .filter(any -> random.nextBoolean())
                            .collect(Collectors.toSet());
            before.stream().filter(edge -> !edges.contains(edge)).forEach(edge -> leftAt.put(edge, now));
            overlaps = at(now).next(overlaps, before, new PlacementDecision.Chosen(edges));
            for (Overlap overlap : overlaps) {
                assertThat(overlap.to()).isNotEmpty().isSubsetOf(edges);
                assertThat(overlap.from())
                        .allMatch(edge -> !edges.contains(edge)
                                && now.isBefore(leftAt.get(edge).plus(LIMIT)));
                waits++;
            }
            before = edges;
        }
        assertThat(waits).isPositive();
    }
}
