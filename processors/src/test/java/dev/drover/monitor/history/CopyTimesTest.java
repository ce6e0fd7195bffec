package dev.drover.monitor.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.ObjectKey;
import dev.drover.monitor.rules.Since;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTimesTest {
    private static final int LIMIT = 5;

    private final CopyTimes times = new CopyTimes();

    private static ObjectKey object(int number) {
        return ObjectKey.ofNamespace("n" + number);
    }

    @Test
    void aProblemKeepsItsTimeThroughAnyNumberOfOtherChanges() {
        times.record(object(0), "Failed", Since.exactly(0), true, LIMIT);
        for (int number = 1; number <= 100; number++) {
            times.record(object(number), "Ready", Since.exactly(number), false, LIMIT);
        }

        assertThat(times.since(object(0), "Failed")).contains(Since.exactly(0));
        assertThat(times.since(object(100), "Ready")).contains(Since.exactly(100));
        assertThat(times.since(object(1), "Ready")).contains(Since.atLeast(96));
        assertThat(times.since(object(0), "Ready")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itKeepsFewTimesAndNeverSaysThatAStateBeganEarlierThanItDid(long seed) {
        record Change(String state, long time) {}
        Random random = new Random(seed);
        Map<ObjectKey, Change> truth = new HashMap<>();

        for (long now = 0; now < 300; now++) {
            ObjectKey changed = object(random.nextInt(20));
            String state = List.of("Ready", "Pending", "Failed").get(random.nextInt(3));
            times.record(changed, state, Since.exactly(now), state.equals("Failed"), LIMIT);
            truth.put(changed, new Change(state, now));

            int exact = 0;
            for (var each : truth.entrySet()) {
                Since since =
                        times.since(each.getKey(), each.getValue().state()).orElseThrow();
                long began = each.getValue().time();
                assertThat(since.time()).isBetween(began, since.isExact() ? began : now);
                exact += since.isExact() ? 1 : 0;
            }
            assertThat(exact).isEqualTo(Math.min(LIMIT, truth.size()));
        }
    }
}
