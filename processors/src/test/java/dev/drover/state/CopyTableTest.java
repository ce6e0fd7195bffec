package dev.drover.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CopyTableTest {
    private static CopyKey key(int edge, int object) {
        return new CopyKey("edge-" + edge, new ObjectKey(Kind.CONFIG_MAP, "ns-" + object % 2, "c" + object));
    }

    /** Edges come and go, so that their numbers are used again, and there are enough of them for several pages. */
    @Property(seed = "5", tries = 30)
    void theIndexAnswersAsAPlainMapWould(@ForAll long seed) {
        Random random = new Random(seed);
        int edges = random.nextBoolean() ? 3 : 150;
        CopyIndex index = new CopyIndex();
        Map<CopyKey, String> model = new HashMap<>();
        for (int step = 0; step < 1500; step++) {
            CopyKey key = key(random.nextInt(edges), random.nextInt(6));
            long version = index.changedAt(key.edge());
            if (random.nextInt(100) < (step / 500 == 1 ? 80 : 30)) {
                index.forget(key);
                assertThat(index.changedAt(key.edge()) != version).isEqualTo(model.remove(key) != null);
            } else {
                model.put(key, "cause " + random.nextInt(3));
                index.track(key);
                index.recordProblem(key, new Problem(ProblemReason.HELD, model.get(key)));
                assertThat(index.changedAt(key.edge())).isGreaterThan(version);
            }
            List<CopyKey> onEdge = model.keySet().stream()
                    .filter(each -> each.edge().equals(key.edge()))
                    .toList();
            assertThat(index.on(key.edge(), (object, copy) -> true)).containsExactlyInAnyOrderElementsOf(onEdge);
            assertThat(index.count(key.edge())).isEqualTo(onEdge.size());
        }
        for (int object = 0; object < 6; object++) {
            ObjectKey source = key(0, object).object();
            assertThat(index.of(source))
                    .containsExactlyInAnyOrderElementsOf(model.keySet().stream()
                            .filter(each -> each.object().equals(source))
                            .toList());
            for (int edge = 0; edge < edges; edge++) {
                CopyKey key = key(edge, object);
                assertThat(index.get(key).map(copy -> copy.problem().message()).orElse(null))
                        .isEqualTo(model.get(key));
            }
        }
    }

    @Test
    void edgesThatAreAlikeShareOneRecord() {
        CopyIndex index = new CopyIndex();
        for (int edge = 0; edge < 100; edge++) {
            index.track(key(edge, 0));
            index.recordProblem(key(edge, 0), new Problem(ProblemReason.HELD, "the same cause"));
        }
        assertThat(index.get(key(99, 0)).orElseThrow())
                .isSameAs(index.get(key(10, 0)).orElseThrow());
    }
}
