package dev.drover.monitor.history;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the edges, so that a set of them takes a bit for each. Its {@link Timeline} guards it. */
final class EdgeNumbers {
    private static final int MIN_CAPACITY = 1024;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final BitSet taken = new BitSet();
    private int capacity = MIN_CAPACITY;

    /** Gives the edge the lowest free number, unless it has one. */
    int assign(String edge) {
        return numbers.computeIfAbsent(edge, same -> {
            int number = taken.nextClearBit(0);
            taken.set(number);
            names.put(number, edge);
            return number;
        });
    }

    /** -1 if the edge has no number. */
    int find(String edge) {
        return numbers.getOrDefault(edge, -1);
    }

    /** The names of the first few edges of a set, sorted. */
    List<String> namesOf(BitSet edges, int limit) {
        return edges.stream().limit(limit).mapToObj(names::get).sorted().toList();
    }

    /** Whether so many edges have come that it is time to free the numbers which are no longer used. */
    boolean isCrowded() {
        return numbers.size() >= capacity;
    }

    void retainOnly(BitSet used) {
        taken.and(used);
        numbers.values().removeIf(number -> !used.get(number));
        names.keySet().removeIf(number -> !used.get(number));
        capacity = Math.max(MIN_CAPACITY, 2 * numbers.size());
    }
}
