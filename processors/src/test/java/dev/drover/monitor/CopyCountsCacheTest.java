package dev.drover.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.InMemoryHubState;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.monitor.FleetCounter.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checks how many copies a count reads, on a fleet that has more of them than one refresh may read. */
class CopyCountsCacheTest {
    private static final List<String> EDGES =
            IntStream.range(0, 1500).mapToObj(n -> "e" + n).toList();
    private static final List<ObjectKey> OBJECTS = IntStream.range(0, 200)
            .mapToObj(n -> Fixtures.key("ConfigMap/shop/c" + n))
            .toList();
    private static final long COPIES = 300_000;
    private static final EdgeHealth DOWN = new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "it is away");
    private static final Problem REJECTED = new Problem(ProblemReason.REJECTED, "no");

    private final InMemoryHubState state = new InMemoryHubState(new DroverDialect());
    private final CopyCountsCache cache =
            new CopyCountsCache(state.wiring.reports, state.wiring.history.copies, state.wiring.ticker);

    @BeforeEach
    void countTheFleet() {
        for (String edge : EDGES) {
            state.put("EdgeCluster.drover.dev//" + edge, "spec: {pull: {}}");
            OBJECTS.forEach(object -> state.wiring.copies.track(new CopyKey(edge, object)));
        }
        settle();

        assertThat(cache.states()).isEqualTo(Map.of(State.PENDING, COPIES));
    }

    private void settle() {
        for (long read = 1; read > 0; ) {
            read = cache.refresh();
            assertThat(read).isLessThan(COPIES);
        }
    }

    @Test
    void anEdgeThatIsLostOrReturnsCostsItsOwnCopiesThoughItMarksEveryObject() {
        state.wiring.edgeStates.recordHealth("e7", DOWN);
        OBJECTS.forEach(cache::markChanged);

        assertThat(cache.refresh()).isEqualTo(200);
        assertThat(cache.problems()).isEqualTo(Map.of("e7", Map.of(ProblemReason.UNREACHABLE, 200L)));

        state.wiring.edgeStates.recordHealth("e7", EdgeHealth.READY);
        state.wiring.copies.recordProblem(new CopyKey("e7", OBJECTS.get(3)), REJECTED);
        OBJECTS.forEach(cache::markChanged);

        assertThat(cache.refresh()).isEqualTo(200);
        assertThat(cache.states()).isEqualTo(Map.of(State.PENDING, COPIES - 1, State.FAILED, 1L));
        assertThat(cache.refresh()).isZero();
    }

    @Test
    void anEditShowsAtOnceAndCostsOneObjectsCopies() {
        EDGES.forEach(edge -> state.wiring.copies.recordProblem(new CopyKey(edge, OBJECTS.get(0)), REJECTED));
        cache.markChanged(OBJECTS.get(0));

        assertThat(cache.refresh()).isEqualTo(EDGES.size() + CopyCountsCache.ROUTINE_BUDGET);
        assertThat(cache.states()).containsEntry(State.FAILED, 1500L);
    }

    @Test
    void copiesThatComeAndGoWithoutAMarkAreFound() {
        state.wiring.copies.forget(new CopyKey("e1", OBJECTS.get(0)));
        state.wiring.copies.track(new CopyKey("e2", Fixtures.key("Secret/shop/one")));
        state.wiring.copies.track(new CopyKey("e2", Fixtures.key("Secret/shop/two")));

        assertThat(cache.refresh()).isEqualTo(199 + 202);
        assertThat(cache.states()).isEqualTo(Map.of(State.PENDING, COPIES + 1));
    }

    @Test
    void theLossOfEveryEdgeAndTheRoutineCountAreSpreadOverSeveralRefreshes() {
        EDGES.forEach(edge -> state.wiring.edgeStates.recordHealth(edge, DOWN));
        settle();

        assertThat(cache.states()).isEqualTo(Map.of(State.UNREACHABLE, COPIES));

        state.pass(Duration.ofMinutes(1));

        assertThat(IntStream.range(0, 31).mapToLong(n -> cache.refresh()))
                .containsOnly((long) CopyCountsCache.ROUTINE_BUDGET, 0L)
                .containsOnlyOnce(0L);
    }
}
