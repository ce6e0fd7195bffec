package dev.drover.itest.convergence.generator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** The run's only source of chance. {@link Random}'s sequence is the same on every JVM. */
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

    /** Deals each card once before any comes again, so that a short run sees them all. */
    <T> Supplier<T> deck(List<T> cards) {
        Deque<T> rest = new ArrayDeque<>();
        return () -> {
            if (rest.isEmpty()) {
                List<T> shuffled = new ArrayList<>(cards);
                Collections.shuffle(shuffled, random);
                rest.addAll(shuffled);
            }
            return rest.pop();
        };
    }
}
