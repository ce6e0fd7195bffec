package dev.drover.itest.convergence.generator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Makes every random choice of a run from its seed. {@link Random}'s sequence is the same on every JVM. */
final class SeededRandom {
    private final Random random;

    SeededRandom(long seed) {
        random = new Random(seed);
    }

    boolean oneIn(int odds) {
        return random.nextInt(odds) == 0;
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    <T> T pick(Collection<T> ordered) {
        return List.copyOf(ordered).get(random.nextInt(ordered.size()));
    }

    /** Supplies each value once, in random order, before it repeats any, so that a short run sees them all. */
    <T> Supplier<T> shuffledCycle(List<T> values) {
        Deque<T> rest = new ArrayDeque<>();
        return () -> {
            if (rest.isEmpty()) {
                List<T> shuffled = new ArrayList<>(values);
                Collections.shuffle(shuffled, random);
                rest.addAll(shuffled);
            }
            return rest.pop();
        };
    }
}
