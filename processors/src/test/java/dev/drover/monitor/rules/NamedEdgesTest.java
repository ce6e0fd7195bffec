package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ProblemReason;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NamedEdgesTest {
    private static <V> Map<String, V> fleet(int edges, V ofEach) {
        Map<String, V> byEdge = new HashMap<>();
        IntStream.range(0, edges).forEach(n -> byEdge.put("e" + n, ofEach));
        return byEdge;
    }

    @Test
    void aThousandEdgesAreAllNamed() {
        Map<String, Map<ProblemReason, Long>> problems = fleet(1000, Map.of(ProblemReason.HELD, 2L));

        assertThat(NamedEdges.readiness(fleet(1000, true), Set.of())).hasSize(1000);
        assertThat(NamedEdges.problems(problems, Set.of())).isEqualTo(problems);
    }

    @Test
    void anEdgeThatIsNotReadyTakesTheSeriesOfOneThatIs() {
        Map<String, Boolean> fleet = fleet(10_000, true);
        Set<String> named = fleet(1000, true).keySet();
        fleet.put("e9000", false);

        Map<String, Boolean> next = NamedEdges.readiness(fleet, named);

        assertThat(next).hasSize(1000).containsEntry("e9000", false);
        assertThat(next.keySet()).filteredOn(named::contains).hasSize(999);
    }

    @Test
    void anEdgeThatIsNotReadyKeepsItsSeriesWhenOthersFail() {
        Set<String> named = fleet(1000, false).keySet();

        assertThat(NamedEdges.readiness(fleet(10_000, false), named).keySet()).isEqualTo(named);
    }

    @Test
    void theWorstProblemsAreNamedAndTheOthersAreSummedByReason() {
        Map<String, Map<ProblemReason, Long>> problems = fleet(10_000, Map.of(ProblemReason.HELD, 2L));
        problems.put("e9000", Map.of(ProblemReason.REJECTED, 1L, ProblemReason.HELD, 1L));
        problems.put("e9001", Map.of(ProblemReason.NOT_READY, 2L));

        assertThat(NamedEdges.problems(problems, fleet(1000, 0).keySet()))
                .hasSize(1001)
                .containsKeys("e9000", "e9001")
                .containsEntry(NamedEdges.OTHERS, Map.of(ProblemReason.HELD, 18_000L));
    }
}
