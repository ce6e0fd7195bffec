package dev.drover.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.status.rules.PolicyCounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ObjectCountsTest {
    private static final ObjectKey OBJECT = new ObjectKey(Kind.CONFIG_MAP, "shop", "settings");
    private static final ObjectKey OTHER = new ObjectKey(Kind.CONFIG_MAP, "shop", "other");

    private final CopyIndex copies = new CopyIndex();
    private final EdgeStateIndex edgeStates = new EdgeStateIndex(() -> 0);
    private final Set<String> edges = IntStream.range(1000, 1000 + 3 * EdgeBlock.SIZE)
            .mapToObj(number -> "edge-" + number)
            .collect(Collectors.toCollection(TreeSet::new));
    private final List<String> counted = new ArrayList<>();
    private final ObjectCounts counts = new ObjectCounts(OBJECT, block -> {
        counted.add(block.edges().get(0));
        return new PolicyCounts();
    });

    @BeforeEach
    void countOnce() {
        edges.forEach(edge -> change(edge, OBJECT));
        assertThat(recounted()).containsExactly("edge-1000", "edge-1128", "edge-1256");
    }

    private void change(String edge, ObjectKey object) {
        copies.track(new CopyKey(edge, object));
        copies.recordProblem(new CopyKey(edge, object), null);
    }

    private List<String> recounted(Runnable... afterTheBlocksAreRead) {
        counted.clear();
        long before = copies.changedAt(OBJECT);
        List<EdgeBlock> blocks = EdgeBlock.of(edges, Set.of(), copies, edgeStates);
        Stream.of(afterTheBlocksAreRead).forEach(Runnable::run);
        counts.update(blocks, before, copies);
        return List.copyOf(counted);
    }

    @Test
    void oneEdgeCostsOneBlockAndAnotherObjectCostsNone() {
        edgeStates.markLost("edge-1300", new EdgeHealth(EdgeHealth.State.DOWN, "Unreachable", "no answer"));
        assertThat(recounted()).containsExactly("edge-1256");
        change("edge-1130", OBJECT);
        assertThat(recounted()).containsExactly("edge-1128");
        edges.forEach(edge -> change(edge, OTHER));
        assertThat(recounted()).isEmpty();
        change("edge-1001", OBJECT);
        assertThat(recounted()).containsExactly("edge-1000");
    }

    @Test
    void aChangeDuringACountIsSeenByTheNext() {
        assertThat(recounted(() -> change("edge-1130", OBJECT))).isEmpty();
        assertThat(recounted()).containsExactly("edge-1128");
    }
}
